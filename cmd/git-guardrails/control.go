package main

import (
	"errors"

	"github.com/spf13/pflag"

	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/control"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/shim"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

// controlCommands are those that a user can also give in their agent.
func controlCommands() []command {
	var commands []command
	for _, c := range control.Commands() {
		row := command{name: c.Name, operands: c.Operands, summary: c.Summary, define: defineControl(c)}
		if c.Name == "switch" {
			row.words = "local remote on off"
		}
		commands = append(commands, row)
	}
	return commands
}

func defineControl(c control.Command) definition {
	return func(flags *pflag.FlagSet) action {
		do, id := c.Define(flags), ""
		if c.InSession {
			flags.StringVar(&id, "session", "", "the session's `ID`; by default the agent's own, or the latest in this folder")
		}
		return func(a *app, operands []string) error {
			store, settings := state.Open(a.env), config.LoadIn(a.env, a.dir)
			user := control.User{
				Ctx: a.ctx, Env: a.env, Dir: a.dir, Now: a.now, Config: settings, InTerminal: true, Confined: a.confined(),
				Session: session.Session{Store: store, ID: control.FindSession(store, a.env, a.dir, id), Start: settings.Start},
			}
			err := do(&user, operands)
			for _, line := range user.Lines {
				a.say(line)
			}
			for _, notice := range user.Notices {
				a.warn(notice)
			}
			return err
		}
	}
}

// confined returns the answer to a command that would loosen the guard, if this process may give none.
func (a *app) confined() error {
	if shim.IsUnderRun(a.env) {
		return errors.New("a program under git-guardrails run cannot loosen the guard; the user can, in another terminal")
	}
	return nil
}
