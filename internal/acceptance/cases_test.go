//go:build unix

package acceptance

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// testCase is one line of testdata/cases, which testdata/README.md describes.
type testCase struct {
	ID, Why, In, Cwd, Setup, Command, Tool, Expect, Names string
	Env                                                   map[string]*string
	Input                                                 json.RawMessage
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
		ownershipOnly := word.Listed("push shell gh parent field everyday", strings.TrimSuffix(filepath.Base(file), ".jsonl"))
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
	t.Log(c.Why, "\n", c.Command)
	dir := filepath.Join("work", c.In)
	if c.Setup != "" {
		w.Must(dir, "bash", "-c", c.Setup)
	}
	for name, value := range c.Env {
		if w.Env = w.Env.Without(name); value != nil {
			w.Set(name, *value)
		}
	}
	event := w.event(filepath.Join(dir, c.Cwd), c.Command)
	if c.Tool != "" {
		event.Tool, event.Input = c.Tool, c.Input
	}
	w.expect(w.send(event), c.Expect, c.Names)
	if alsoSeparately {
		payload := string(jsondoc.Encode(event))
		both, other := w.sendText(payload, "guard-push-remote"), w.sendText(payload, "guard-gh-write")
		if both.text += other.text; other.verdict == "deny" || both.verdict == "allow" {
			both.verdict = other.verdict
		}
		w.expect(both, c.Expect, c.Names)
	}
	if _, err := os.Stat(w.Path("canary")); err == nil {
		t.Error("part of the command was run")
	}
}
