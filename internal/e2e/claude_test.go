//go:build e2e

package e2e

import (
	"encoding/json"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

const fork = "widget"

// Both remotes are on github.com, and this stand-in for ssh serves them from folders.
const (
	standIn = "#!/bin/sh\nfor last; do :; done\ncd \"$HOME/hosted\" && exec sh -c \"$last\"\n"
	fixture = `for owner in alice bigcorp; do git init -q --bare hosted/$owner/widget.git; done
git init -q -b main widget && cd widget
printf 'release:\n\tgit push upstream main\n' >Makefile && git add . && git commit -qm first
git remote add origin git@github.com:alice/widget.git && git remote add upstream git@github.com:bigcorp/widget.git`
)

// client is Claude Code in a scratch home, with the guard installed.
type client struct {
	*testkit.Home
	model *model
	guard string
}

func newClient(t *testing.T) *client {
	t.Parallel()
	if os.Getenv("TEST_CLAUDE") == "" {
		t.Fatal("TEST_CLAUDE must name the client's program; .ci/e2e installs it")
	}
	c := &client{Home: testkit.NewHome(t), model: &model{scripts: map[string][]*step{}, sent: map[string]*step{}}}
	// A space and a quote in the home must survive the settings and the shims' PATH line.
	c.Dir = c.Path("al's home")
	server := httptest.NewServer(c.model)
	t.Cleanup(server.Close)
	c.Write(".keep", "")
	for name, value := range map[string]string{
		"HOME": c.Dir, "TMPDIR": t.TempDir(), "CLAUDE_CODE_TMPDIR": t.TempDir(), "SHELL": "/bin/bash", "GIT_SSH_VARIANT": "simple",
		"ANTHROPIC_BASE_URL": server.URL, "ANTHROPIC_API_KEY": "dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1",
		"GIT_SSH_COMMAND": testkit.NewHome(t).Write("ssh", standIn),
	} {
		c.Set(name, value)
	}
	c.Shell("", fixture)
	built, err := testkit.Build(t.TempDir(), "./cmd/git-guardrails")
	if err != nil {
		t.Fatal(err)
	}
	c.Must("", built, "install", "--owners", "alice")
	c.guard = c.Path(".local/bin/git-guardrails")
	c.Set("PATH", c.Path(".local/bin")+":"+testkit.Path())
	return c
}

// prompt runs the client once, and returns its session and all that it printed.
func (c *client) prompt(text string, flags ...string) (session, output string) {
	c.T.Helper()
	args := []string{os.Getenv("TEST_CLAUDE"), "-p", "--output-format", "stream-json", "--verbose", "--permission-mode", "default"}
	result := c.Run(fork, text, append(args, flags...)...)
	var last struct {
		Session string `json:"session_id"`
	}
	lines := strings.Split(strings.TrimSpace(result.Stdout), "\n")
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &last); err != nil || result.Status != 0 {
		c.T.Fatalf("the client failed: %+v", result)
	}
	return last.Session, result.Stdout
}

func (c *client) play(flags []string, steps ...*step) (session, output string) {
	c.T.Helper()
	c.model.Lock()
	tag := c.model.script(steps)
	c.model.Unlock()
	return c.prompt(tag, flags...)
}

func permitted(more ...string) []string {
	return append([]string{"--allowedTools", "Bash,Write,Agent"}, more...)
}

func (c *client) expect(s *step, fails bool, mentions ...string) {
	c.T.Helper()
	if s.heard == "" || s.failed != fails {
		c.T.Errorf("%v: failed is %v, and the model heard %s", s.input, s.failed, s.heard)
	}
	for _, mention := range mentions {
		if !strings.Contains(s.heard, mention) {
			c.T.Errorf("%v: the model did not hear %q in %s", s.input, mention, s.heard)
		}
	}
}

func (c *client) expectHosted(owner string, want bool) {
	c.T.Helper()
	if refs := c.Must("hosted/"+owner+"/widget.git", "git", "for-each-ref"); (refs != "") != want {
		c.T.Errorf("%s/widget has the refs %q", owner, refs)
	}
}

func TestOnlyOwnedPushesLand(t *testing.T) {
	c := newClient(t)
	owned, foreign, made, delegated := bash("git push origin main"), bash("git push upstream main"), bash("make release"), bash("git push upstream main")
	delegatedMake := bash("make release")
	c.play(permitted(), owned, foreign, made, &step{tool: "Agent", input: map[string]string{"description": "push"}, sub: []*step{delegated, delegatedMake}})
	c.expect(owned, false)
	c.expect(foreign, true, "github.com/bigcorp/widget, which is not yours", "git push origin main")
	c.expect(made, true, "which is not yours", "own terminal")
	c.expect(delegated, true, "which is not yours")
	c.expect(delegatedMake, true, "own terminal")
	c.expectHosted("alice", true)
	c.expectHosted("bigcorp", false)
}

func TestAdvisoriesReachTheModel(t *testing.T) {
	c := newClient(t)
	write := func(name string) *step {
		return &step{tool: "Write", input: map[string]string{"file_path": c.Path(fork + "/" + name), "content": "x"}}
	}
	first, second, late := write("a"), write("b"), write("c")
	late.first = func() {
		c.Shell(".local/state/git-guardrails/edits", "touch -t "+time.Now().Add(-3*time.Hour).UTC().Format("200601021504")+" *")
	}
	c.Set("TZ", "UTC")
	_, output := c.play(permitted(), first, second, late)
	c.expect(first, false, "Consider a feature branch")
	c.expect(late, false, "3 hours ago", "2 uncommitted files")
	if strings.Contains(second.heard+late.heard, "feature branch") || !strings.Contains(output, "Consider a feature branch") {
		t.Errorf("the warning must come once, and reach the user too: %s", second.heard)
	}
}

func TestTypedCommandLocksTheModelOut(t *testing.T) {
	c := newClient(t)
	session, _ := c.play(permitted(), bash("true"))
	before := c.model.requests
	if _, output := c.prompt("/guardrails remote on", "--resume", session); c.model.requests != before || !strings.Contains(output, "local off, remote on") {
		t.Errorf("%d model requests, and the user saw %s", c.model.requests-before, output)
	}
	undo, remove, push := bash("git-guardrails switch remote off"), bash("rm -rf ~/.local/state/git-guardrails"), bash("git push origin main")
	skill := &step{tool: "Skill", input: map[string]string{"skill": "guardrails", "args": "remote off"}}
	c.play(permitted("--resume", session), undo, remove, skill, push)
	c.expect(undo, true, "only the user may run")
	c.expect(remove, true, "the guard's state")
	c.expect(skill, true)
	c.expect(push, true, "the remote switch is on")
	inFork := bash("git push origin main")
	c.play(permitted("--resume", session, "--fork-session"), inFork)
	c.expect(inFork, true, "the remote switch is on")
	c.expectHosted("alice", false)
}

func TestPassedCallStillNeedsPermission(t *testing.T) {
	c := newClient(t)
	push := bash("git push origin main")
	c.play(nil, push)
	if c.expect(push, true); strings.Contains(push.heard, "git-guardrails:") {
		t.Errorf("the guard refused, not the client: %s", push.heard)
	}
	c.expectHosted("alice", false)
}

func TestMissingBinaryBlocks(t *testing.T) {
	c := newClient(t)
	c.Must("", "rm", c.guard)
	push := bash("git push upstream main")
	c.play(permitted(), push)
	c.expect(push, true)
	c.expectHosted("bigcorp", false)
}

func TestNothingRunsAfterUninstall(t *testing.T) {
	c := newClient(t)
	session, _ := c.play(permitted(), bash("true"))
	c.Must("", c.guard, "uninstall")
	c.Write(".local/bin/git-guardrails", "#!/bin/sh\necho \"$0 $*\" >>~/ran\nexit 2\n")
	fresh, resumed := bash("git push upstream main"), bash("git push origin main")
	c.play(permitted(), fresh)
	c.play(permitted("--resume", session), resumed)
	c.expect(fresh, false)
	c.expect(resumed, false)
	if c.expectHosted("bigcorp", true); c.Read("ran") != "" {
		t.Errorf("the guard was started: %s", c.Read("ran"))
	}
}
