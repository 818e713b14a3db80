//go:build unix

package acceptance

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/testkit"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// testCase is one line of testdata/cases, which testdata/README.md describes.
type testCase struct {
	ID, Why, In, Cwd, Setup, Command, Tool, Expect, Names, Never string
	Env                                                          map[string]*string
	Input                                                        json.RawMessage
	Lands                                                        []string
}

func TestCases(t *testing.T) {
	files, _ := filepath.Glob(testkit.Root("testdata", "cases", "*.jsonl"))
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		suite := strings.TrimSuffix(filepath.Base(file), ".jsonl")
		ownershipOnly := word.Listed("push shell gh parent field everyday", suite)
		for line := range strings.Lines(string(text)) {
			var c testCase
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatalf("%s: %v", file, err)
			}
			t.Run(c.ID, func(t *testing.T) {
				t.Parallel()
				runCase(t, line, ownershipOnly)
			})
		}
	}
}

func runCase(t *testing.T, line string, alsoSeparately bool) {
	w := newWorld(t)
	var c testCase
	if err := json.Unmarshal([]byte(strings.ReplaceAll(line, "{home}", w.Dir)), &c); err != nil {
		t.Fatal(err)
	}
	t.Log(c.Why, "\n", c.Command, string(c.Input))
	dir := filepath.Join("work", c.In)
	if c.Setup != "" {
		w.Must(dir, "bash", "-c", c.Setup)
	}
	for name, value := range c.Env {
		w.Env = w.Env.Without(name)
		if value != nil {
			w.Set(name, *value)
		}
	}
	dir = filepath.Join(dir, c.Cwd)
	event := w.event(dir, c.Command)
	if c.Tool != "" {
		event.Tool, event.Input = c.Tool, c.Input
	}

	got := w.send(event)
	w.expect(got, c.Expect, c.Names)
	if c.Never != "" && regexp.MustCompile(c.Never).MatchString(got.text) {
		t.Errorf("the answer matches %q: %s", c.Never, got.text)
	}
	if alsoSeparately {
		w.expect(w.sendToOwnerChecks(event), c.Expect, c.Names)
	}
	if len(c.Lands) > 0 {
		w.expectLandings(dir, c, got.verdict)
	}
	if _, err := os.Stat(w.Path("canary")); err == nil {
		t.Error("part of the command was run")
	}
}

// sendToOwnerChecks returns the stronger answer of the two hooks that can be wired in place of one.
func (w world) sendToOwnerChecks(event payload) reply {
	both, other := w.sendText(event.String(), "guard-push-remote"), w.sendText(event.String(), "guard-gh-write")
	both.text += other.text
	if other.verdict == "deny" || both.verdict == "allow" {
		both.verdict = other.verdict
	}
	return both
}

// expectLandings compares check's targets with where the real tools sent the writes. check may name more, since it
// judges every branch, and it may call a target unknown.
func (w world) expectLandings(dir string, c testCase, hookVerdict string) {
	args := []string{binary, "check", "--json", "-C", w.Path(dir)}
	input := struct{ Command string }{c.Command}
	if c.Tool == "PowerShell" && json.Unmarshal(c.Input, &input) == nil {
		args = append(args, "--shell", "powershell")
	}
	var report struct {
		Verdict string
		Writes  []struct{ Target, URL string }
	}
	printed := w.Run("", "", append(args, "--", input.Command)...).Stdout
	if err := json.Unmarshal([]byte(printed), &report); err != nil {
		w.T.Fatalf("check printed %q", printed)
	}
	if want := map[string]string{"allow": "ALLOW", "ask": "CONFIRM", "deny": "DENY"}[hookVerdict]; report.Verdict != want {
		w.T.Errorf("check says %s, and the hook %s", report.Verdict, hookVerdict)
	}
	for _, landing := range c.Lands {
		if !slices.ContainsFunc(report.Writes, func(write struct{ Target, URL string }) bool { return covers(write.Target, write.URL, landing) }) {
			w.T.Errorf("it landed in %s, but check found %v", landing, report.Writes)
		}
	}
}

func covers(target, url, landing string) bool {
	return strings.EqualFold(target, landing)
}
