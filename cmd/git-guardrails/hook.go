package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/control"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/hook"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

func defineHook(parts guard.Parts) definition {
	return func(flags *pflag.FlagSet) action {
		h, noShims := hook.Hook{Parts: parts}, parts != guard.All
		flags.Func("agent", "the agent's `NAME`; by default its payload tells", func(name string) (err error) {
			h.Agent, err = agent.Named(name)
			return err
		})
		if parts == guard.All {
			flags.BoolVar(&noShims, "no-shims", false, "leave the agent's PATH alone")
			flags.BoolVar(&h.Plugin, "plugin", false, "do nothing if the agent's settings register the hook too")
		}
		return func(a *app, _ []string) error {
			h.Shims, h.Env, h.Dir, h.Now = !noShims, a.env, a.dir, a.now
			output, _ := h.Run(a.ctx, a.stdin)
			return a.send(output)
		}
	}
}

func (a *app) send(output agent.Output) error {
	if len(output.Stdout) > 0 {
		_, _ = a.stdout.Write(output.Stdout) // An agent that has gone away needs no answer.
	}
	if output.Blocks {
		fmt.Fprint(a.stderr, output.Stderr)
		return status(exitRefused)
	}
	return nil
}

func (a *app) statusLine([]string) error {
	var event agent.Event
	if !isTerminal(a.stdin) {
		event, _ = agent.Read(a.stdin, agent.Default(), a.env, a.dir) // Without a session, the folder's latest is shown.
	}
	store, dir := state.Open(a.env), cmp.Or(event.Dir, a.dir)
	ids := []string{control.FindSession(store, a.env, dir, event.Session), a.env.Get(session.RunVariable)}
	record, err := session.ReadAll(store, ids, config.LoadIn(a.env, dir).Start)
	label := "guardrails"
	if err != nil {
		label = "state unreadable"
	}
	fmt.Fprintf(a.stdout, "%s: %s\n", label, record.Position())
	return nil
}
