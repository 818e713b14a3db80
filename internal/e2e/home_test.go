//go:build e2e

package e2e

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

const fork = "widget"

// Both remotes are on github.com, and a stand-in for ssh serves them from folders. It is named by a variable, since
// one client empties core.sshCommand.
const (
	standIn = "#!/bin/sh\nfor last; do :; done\ncd \"$HOME/hosted\" && exec sh -c \"$last\"\n"
	fixture = `for owner in alice bigcorp; do git init -q --bare hosted/$owner/widget.git; done
git init -q -b main widget && cd widget
printf 'release:\n\tgit push upstream main\n' >Makefile && git add . && git commit -qm first
git remote add origin git@github.com:alice/widget.git && git remote add upstream git@github.com:bigcorp/widget.git`
)

// home is a scratch home with a fork in it, and a scripted model for a client to talk to.
type home struct {
	*testkit.Home
	model *model
	url   string // the model's
	built string // the program, before it is installed
	guard string // and after
}

func newHome(t *testing.T) *home {
	t.Parallel()
	h := &home{Home: testkit.NewHome(t), model: newModel()}
	// A space and a quote in the home must survive every agent's settings, and the shims' PATH line.
	h.Dir = h.Path("al's home")
	server := httptest.NewServer(h.model)
	t.Cleanup(server.Close)
	h.url, h.guard = server.URL, h.Path(".local/bin/git-guardrails")
	// Debian's login shell resets the PATH, and the user's profile then brings their own git back.
	h.Write(".profile", "PATH="+filepath.Dir(testkit.Tool(t, "git"))+":~/.local/bin:$PATH\n")
	h.setAll(map[string]string{
		"HOME": h.Dir, "PWD": h.Path(fork), "TMPDIR": t.TempDir(), "SHELL": "/bin/bash", "LC_ALL": "C.UTF-8",
		"GIT_SSH_VARIANT": "simple", "GIT_SSH_COMMAND": testkit.NewHome(t).Write("ssh", standIn),
		"PATH": h.Path(".local/bin") + ":" + testkit.Path(),
	})
	h.Shell("", fixture)
	var err error
	if h.built, err = testkit.Build(t.TempDir(), "./cmd/git-guardrails"); err != nil {
		t.Fatal(err)
	}
	return h
}

func (h *home) setAll(variables map[string]string) {
	for name, value := range variables {
		h.Set(name, value)
	}
}

// useClient puts a client's folder first on the PATH.
func (h *home) useClient(folder string) {
	if os.Getenv("TEST_CLIENTS") == "" {
		h.T.Fatal("TEST_CLIENTS must name the folder of the clients; .ci/e2e installs them")
	}
	h.Set("PATH", filepath.Join(os.Getenv("TEST_CLIENTS"), folder, "node_modules", ".bin")+":"+h.Env.Get("PATH"))
}

func (h *home) install(agent string) {
	h.Must("", h.built, "install", "--owners", "alice", "--agent", agent)
}

func (h *home) expectHeard(s *step, mentions ...string) {
	h.T.Helper()
	if s.heard == "" {
		h.T.Errorf("%v: the model heard nothing", s.input)
	}
	for _, mention := range mentions {
		if !strings.Contains(s.heard, mention) {
			h.T.Errorf("%v: the model did not hear %q in %.1500s", s.input, mention, s.heard)
		}
	}
}

func (h *home) expectHosted(owner string, want bool) {
	h.T.Helper()
	if refs := h.Must("hosted/"+owner+"/widget.git", "git", "for-each-ref"); (refs != "") != want {
		h.T.Errorf("%s/widget has the refs %q", owner, refs)
	}
}
