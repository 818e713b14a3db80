//go:build unix

package acceptance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

var binary, worldTemplate string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "acceptance")
	// Another build can be tried, to see that a test fails without its fix.
	binary = os.Getenv("TEST_PROGRAM")
	if err == nil && binary == "" {
		binary, err = testkit.Build(dir, "./cmd/git-guardrails")
	}
	worldTemplate = filepath.Join(dir, "world")
	if err == nil {
		cmd := exec.Command("sh", testkit.Root("testdata", "world.sh"), worldTemplate)
		cmd.Env, cmd.Stderr = []string{"PATH=" + testkit.Path()}, os.Stderr
		err = cmd.Run()
	}
	status := 1
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	} else {
		status = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

// noteSources lists the source tree. Go's test cache knows only the files that a running test looks at, so it would
// repeat an old pass after a change to the program that TestMain builds.
var noteSources = sync.OnceValue(func() error {
	root := testkit.Root()
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		return err
	})
})

// world is the home that testdata/world.sh builds, with alice's settings.
type world struct{ *testkit.Home }

func newWorld(t testing.TB) world {
	if err := noteSources(); err != nil {
		t.Fatal(err)
	}
	w := world{testkit.NewHome(t)}
	w.Must("", "cp", "-R", worldTemplate+"/.", ".")
	w.Set("PATH", strings.Join([]string{
		w.Path("bin"), testkit.Root("testdata", "stubs"), filepath.Dir(binary), testkit.Path(),
	}, ":"))
	w.Set(config.AllowedOwners.Variable(), "alice acme")
	w.Set(config.AllowedRepos.Variable(), "partner/shared")
	return w
}

// reply is a hook's answer.
type reply struct {
	answer
	verdict string // allow, ask or deny
	text    string
}

func (w world) event(dir, command string) payload {
	event := toolEvent("Bash", w.Path(dir), map[string]string{"command": command})
	event.Session = "s1"
	return event
}

func (w world) editEvent(file string) payload {
	event := toolEvent("Edit", w.Dir, map[string]string{"file_path": w.Path(file)})
	event.Session = "s1"
	return event
}

func (w world) bash(dir, command string) reply { return w.send(w.event(dir, command)) }

func (w world) send(event payload) reply {
	return w.sendText(event.String(), "hook")
}

func (w world) sendText(text, subcommand string) reply {
	return w.read(w.Run("", text, binary, subcommand))
}

// read holds every answer to the contract: JSON or nothing, never "allow", and status 2 with a reason for a refusal
// alone.
func (w world) read(result testkit.Result) reply {
	var r reply
	if result.Stdout != "" && json.Unmarshal([]byte(result.Stdout), &r.answer) != nil {
		w.T.Errorf("the answer is not JSON: %q", result.Stdout)
	}
	r.verdict, r.text = cmp.Or(r.Specific.Decision, "allow"), r.Specific.Reason+r.Specific.Context+r.Reason
	want := testkit.Result{Stdout: result.Stdout}
	if r.verdict == "deny" {
		want.Status, want.Stderr = 2, r.Specific.Reason+"\n"
	}
	if result != want || r.Specific.Decision == "allow" {
		w.T.Errorf("the answer breaks the contract: %.2000v", result)
	}
	return r
}

func (w world) expect(got reply, verdict string, mentions ...string) {
	w.T.Helper()
	if got.verdict != verdict && (verdict != "hold" || got.verdict == "allow") {
		w.T.Errorf("verdict %s, want %s: %s", got.verdict, verdict, got.text)
	}
	for _, mention := range mentions {
		if !strings.Contains(strings.ToLower(got.text), strings.ToLower(mention)) {
			w.T.Errorf("the answer does not mention %q: %s", mention, got.text)
		}
	}
}

// expectSays runs one of the program's commands, and looks at all that it prints.
func (w world) expectSays(dir, words string, status int, mentions ...string) string {
	w.T.Helper()
	got := w.Run(dir, "", append([]string{binary}, word.Split(words)...)...)
	said := got.Stdout + got.Stderr
	if got.Status != status {
		w.T.Errorf("%s: status %d, want %d: %s", words, got.Status, status, said)
	}
	for _, mention := range mentions {
		if !strings.Contains(said, mention) {
			w.T.Errorf("%s does not mention %q: %s", words, mention, said)
		}
	}
	return said
}

// newUser returns a world in which nothing has been set.
func newUser(t testing.TB) world {
	w := newWorld(t)
	w.Env = w.Env.WithoutPrefix(config.Prefix)
	return w
}
