package setup

import (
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
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/hook"
	"github.com/git-guardrails/git-guardrails/internal/shim"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

const demoSession = "demo"

type demo struct {
	*sandbox
	ctx context.Context
	out io.Writer
	now time.Time
}

// Demo shows the guard at work in a temporary fork, and leaves nothing behind. The calls go through the real hook, and
// none is run.
func Demo(ctx context.Context, env environ.Env, out io.Writer) (err error) {
	box, err := newSandbox(env, "https://github.com/alice/widget.git", "https://github.com/bigcorp/widget.git")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, box.close()) }()
	_, err = config.Edit(box.env, func(file config.File) { file.Set(config.AllowedOwners, []string{"alice", "acme"}) })
	if err != nil {
		return err
	}
	d := &demo{box, ctx, out, time.Now()}
	fmt.Fprintln(out, "A temporary fork: origin is alice/widget, upstream is bigcorp/widget, and main tracks upstream.")
	fmt.Fprintln(out, "The allowed owners are alice and acme.")

	d.heading("Ordinary work passes")
	d.briefly(`git commit -am "explain why git push upstream is wrong"`)
	d.briefly("git push origin main")
	d.briefly("gh pr create -R bigcorp/widget --fill")

	d.heading("A write to someone else's repository does not")
	d.inFull("git push")
	d.briefly("gh issue create --title Todo --body Later")
	d.briefly(`for r in origin upstream; do git push "$r" main; done`)
	d.briefly("git remote set-url origin git@github.com:bigcorp/widget && git push origin")
	d.briefly("curl -X DELETE https://api.github.com/repos/bigcorp/engine/git/refs/heads/main")
	d.briefly("gh pr merge 7 -R bigcorp/widget")

	d.heading("From a refusal to a lasting grant, which opens no more than was needed")
	d.inFull("gh issue create -R golang/go --title Crash --body Details")
	d.typed("allow --always --contribute golang/go")
	d.briefly("gh issue create -R golang/go --title Crash --body Details")
	d.briefly("git push https://github.com/golang/go main")

	d.heading("Two advisories")
	if err := d.edits(); err != nil {
		return err
	}

	d.heading("Switches that only the user can move")
	d.typed("remote on")
	d.inFull("git push origin main")
	d.briefly("git-guardrails switch remote off")
	d.typed("remote off")

	d.heading("A push from inside a program, which only the shim can see")
	d.briefly("make release")
	return d.pushThroughShim()
}

func (d *demo) heading(text string) { fmt.Fprintf(d.out, "\n== %s\n", text) }

func (d *demo) step(label, what, outcome string) {
	fmt.Fprintf(d.out, "%-8s %s\n", label, what)
	for line := range strings.Lines(strings.TrimSpace(outcome)) {
		fmt.Fprintln(d.out, "        ", strings.TrimSuffix(line, "\n"))
	}
}

func (d *demo) send(event agent.Event) agent.Answer {
	event.Agent, event.Session, event.Dir = agent.Default(), demoSession, d.fork
	return hook.Hook{Parts: guard.All, Env: d.env, Now: d.now}.Answer(d.ctx, event)
}

func (d *demo) judge(command string) (label, reason string) {
	call := agent.Default().ShellCall(command, d.fork, d.env)
	answer := d.send(agent.Event{Kind: agent.BeforeCall, Call: call})
	return [...]string{agent.Pass: "ALLOW", agent.Ask: "CONFIRM", agent.Deny: "DENY"}[answer.Decision], answer.Reason
}

func (d *demo) inFull(command string) {
	label, reason := d.judge(command)
	d.step(label, command, reason)
}

func (d *demo) briefly(command string) {
	label, reason := d.judge(command)
	headline, _, _ := strings.Cut(reason, "\n")
	d.step(label, command, headline)
}

func (d *demo) edits() error {
	file := filepath.Join(d.fork, "parser.go")
	for _, when := range []string{"on main", "again", "after a 20-minute pause"} {
		if strings.HasPrefix(when, "after") {
			d.now = d.now.Add(20*time.Minute + time.Second)
		}
		answer := d.send(agent.Event{Kind: agent.BeforeCall, Call: agent.Default().EditCall(file, d.fork, d.env)})
		d.step("ALLOW", "edit parser.go "+when, cmp.Or(answer.Advice, "(nothing more is said)"))
		if err := os.WriteFile(file, []byte("package parser\n"), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (d *demo) typed(words string) {
	answer := d.send(agent.Event{Kind: agent.Typed, Words: strings.Fields(words)})
	d.step("USER", agent.Default().Control+" "+words, answer.Reply)
}

// pushThroughShim starts git as make would.
func (d *demo) pushThroughShim() error {
	dir, err := shim.Make(state.Open(d.env), demoSession, agent.Default(), d.env)
	if err != nil {
		return err
	}
	output, refused := d.pushThrough(d.ctx, dir, "main")
	if !refused {
		return fmt.Errorf("the shim did not stop the push: %s", output)
	}
	d.step("DENY", "git push upstream main, started by that program", output)
	return nil
}
