//go:build unix

package acceptance

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/forge"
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
	var input map[string]json.RawMessage
	_ = json.Unmarshal(c.Input, &input) // A case with a command has none.
	text := func(name string) (value string) {
		_ = json.Unmarshal(input[name], &value) // Only texts name a target.
		return value
	}
	switch {
	case strings.HasPrefix(c.Tool, "mcp__"):
		args = append(args, "--mcp", c.Tool)
		for name := range input {
			args = append(args, name+"="+text(name))
		}
	case c.Tool == "PowerShell":
		args = append(args, "--shell", "powershell", "--", text("command"))
	default:
		args = append(args, "--", c.Command)
	}
	var report struct {
		Verdict string
		Writes  []struct{ Target, URL string }
	}
	printed := w.Run("", "", args...).Stdout
	if err := json.Unmarshal([]byte(printed), &report); err != nil {
		w.T.Fatalf("check printed %q", printed)
	}
	if want := map[string]string{"allow": "ALLOW", "ask": "CONFIRM", "deny": "DENY"}[hookVerdict]; report.Verdict != want {
		w.T.Errorf("check says %s, and the hook %s", report.Verdict, hookVerdict)
	}
	if len(report.Writes) == 0 && report.Verdict != "ALLOW" {
		return // It is held as code that cannot be read.
	}
	for _, landing := range c.Lands {
		isThere := func(write struct{ Target, URL string }) bool { return covers(write.Target, write.URL, landing) }
		if !slices.ContainsFunc(report.Writes, isThere) {
			w.T.Errorf("it landed in %s, but check found %v", landing, report.Writes)
		}
	}
}

// covers reports whether a target is the place where a write landed. A landing is spelled as it was on the wire, so
// it may be the push's URL rather than the repository that the URL stands for.
func covers(target, address, landing string) bool {
	spelled := func(text string) string {
		text, _ = url.PathUnescape(strings.ToLower(text))
		return strings.TrimSuffix(text, ".git")
	}
	at := forge.ParseAddress(address)
	host, _, _ := strings.Cut(at.Host, ":")
	target, landing = spelled(target), spelled(landing)
	switch {
	case target == "unknown" || target == "your account" || strings.Contains(target, forge.Self):
		return true
	case address != "" && spelled(host+"/"+strings.Trim(at.Path, "/")) == landing:
		return true
	}
	// A write to an owner lands in its repositories, and a transfer or a fork of a repository at an owner.
	return strings.HasPrefix(landing+"/", target+"/") || strings.HasPrefix(target, landing+"/")
}
