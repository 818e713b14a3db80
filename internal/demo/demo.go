// Package demo shows the guard at work in a temporary fork. The calls go through the real hook, and none is run.
package demo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/hook"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/options"
	"github.com/git-guardrails/git-guardrails/internal/sandbox"
	"github.com/git-guardrails/git-guardrails/internal/shim"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

const sessionID = "demo"

type show struct {
	*sandbox.Sandbox
	ctx context.Context
	out io.Writer
	now time.Time
}

// Run prints the demonstration, and leaves nothing behind.
func Run(ctx context.Context, env environ.Env, out io.Writer) (err error) {
	box, err := sandbox.New(ctx, env, "https://github.com/alice/widget.git", "https://github.com/bigcorp/widget.git")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, box.Close()) }()
	box.Env = box.Env.With(options.AllowedOwners, "alice acme")
	s := &show{box, ctx, out, time.Now()}
	fmt.Fprintln(out, "A temporary fork: origin is alice/widget, upstream is bigcorp/widget, and main tracks upstream.")
	fmt.Fprintln(out, "The allowed owners are alice and acme.")

	s.heading("Ordinary work passes")
	s.commands(false, `git commit -am "explain why git push upstream is wrong"`, "git push origin main", "gh pr create -R bigcorp/widget --fill")
	s.heading("A write to someone else's repository does not")
	s.commands(true, "git push", "gh issue create --title Todo --body Later")
	s.commands(false, `for r in origin upstream; do git push "$r" main; done`, "git remote set-url origin git@github.com:bigcorp/widget && git push origin",
		"curl -X DELETE https://api.github.com/repos/bigcorp/engine/git/refs/heads/main", "gh pr merge 7 -R bigcorp/widget")
	s.heading("Two advisories")
	if err := s.edits(); err != nil {
		return err
	}
	s.heading("Switches that only the user can move")
	s.typed("remote on")
	s.commands(true, "git push origin main")
	s.commands(false, "git-guardrails switch remote off")
	s.typed("remote off")
	s.heading("A push from inside a program, which only the shim can see")
	s.commands(false, "make release")
	return s.pushThroughShim()
}

func (s *show) heading(text string) { fmt.Fprintf(s.out, "\n== %s\n", text) }

func (s *show) indented(text string) {
	for line := range strings.Lines(strings.TrimSpace(text) + "\n") {
		fmt.Fprint(s.out, "         ", line)
	}
}

func (s *show) send(event agent.Event) agent.Answer {
	event.Session, event.Dir = sessionID, s.Fork
	return hook.Hook{Parts: guard.All, Env: s.Env, Now: s.now}.Answer(s.ctx, bytes.NewReader(jsondoc.Encode(event)))
}

func (s *show) commands(inFull bool, commands ...string) {
	for _, command := range commands {
		answer := s.send(agent.ToolEvent("Bash", s.Fork, map[string]string{"command": command})).Specific
		fmt.Fprintf(s.out, "%-8s %s\n", map[string]string{"": "ALLOW", "ask": "CONFIRM", "deny": "DENY"}[answer.Decision], command)
		if headline, _, _ := strings.Cut(answer.Reason, "\n"); inFull {
			s.indented(answer.Reason)
		} else if headline != "" {
			s.indented(headline)
		}
	}
}

func (s *show) edits() error {
	file := filepath.Join(s.Fork, "parser.go")
	for _, when := range []string{"on main", "again", "after a 20-minute pause"} {
		if strings.HasPrefix(when, "after") {
			s.now = s.now.Add(20*time.Minute + time.Second)
		}
		fmt.Fprintf(s.out, "%-8s edit parser.go %s\n", "ALLOW", when)
		s.indented(cmp.Or(s.send(agent.ToolEvent("Edit", s.Fork, map[string]string{"file_path": file})).Specific.Context, "(nothing more is said)"))
		if err := os.WriteFile(file, []byte("package parser\n"), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (s *show) typed(words string) {
	fmt.Fprintf(s.out, "%-8s /guardrails %s\n", "USER", words)
	s.indented(s.send(agent.Event{Name: agent.UserPromptExpansion, CommandName: "guardrails", CommandArgs: words}).Reason)
}

// pushThroughShim starts git as make would.
func (s *show) pushThroughShim() error {
	dir, err := shim.Make(state.Open(s.Env), sessionID, s.Env)
	if err != nil {
		return err
	}
	output, refused := s.PushThrough(s.ctx, dir, "main")
	if !refused {
		return fmt.Errorf("the shim did not stop the push: %s", output)
	}
	fmt.Fprintf(s.out, "%-8s git push upstream main, started by that program\n", "DENY")
	s.indented(output)
	return nil
}
