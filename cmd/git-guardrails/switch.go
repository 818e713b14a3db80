package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/options"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/switches"
)

const sessionUsage = "the session's `ID`; by default the agent's own, or else the latest in this folder"

var errNoSession = errors.New("no agent session has run in this folder; run this where the agent works, or pass --session ID")

func (a *app) findSession(id string) (session.Session, error) {
	store := state.Open(a.env)
	found := session.Session{Store: store, ID: cmp.Or(id, a.env.Get(agent.SessionVariable)), Start: options.Read(a.storedEnv(a.dir)).Start}
	if found.ID == "" {
		if found.ID, _ = session.Latest(store, a.dir); found.ID == "" {
			return found, errNoSession
		}
	}
	return found, nil
}

func (a *app) showSession(record session.Record, err error) error {
	if record.ID != "" {
		a.say(record.String(), "  (session ", record.ID, ")")
	}
	return err
}

func defineSwitch(flags *flag.FlagSet) action {
	id := flags.String("session", "", sessionUsage)
	return func(a *app, operands []string) error {
		current, err := a.findSession(*id)
		if len(operands) == 0 && err != nil {
			a.say(current.Start.String(), "  (how a session starts; none has run in this folder)")
			return nil
		} else if len(operands) == 0 {
			record, _, err := current.Read()
			return a.showSession(record, err)
		}
		move, mistake := switches.ParseMove(operands)
		if mistake != nil {
			return usageError{mistake}
		} else if err != nil {
			return err
		}
		return a.showSession(current.Move(move))
	}
}

func defineAllow(flags *flag.FlagSet) action {
	id := flags.String("session", "", sessionUsage)
	revoke := flags.Bool("revoke", false, "close the repository again")
	return func(a *app, operands []string) error {
		if len(operands) != 1 {
			return misuse("allow takes one OWNER/REPO")
		}
		current, err := a.findSession(*id)
		if err != nil {
			return err
		}
		record, err := current.Grant(operands[0], !*revoke)
		if err == nil && !*revoke && record.Position().Remote {
			a.warn("the remote switch is on, and still stops every push; to release it: git-guardrails switch remote off")
		}
		return a.showSession(record, err)
	}
}

func (a *app) statusLine([]string) error {
	var event agent.Event
	if !isTerminal(a.stdin) {
		event, _ = agent.ReadEvent(a.stdin) // Without a session, the folder's latest is shown.
	}
	a.dir = cmp.Or(event.Dir, a.dir)
	current, _ := a.findSession(event.Session)
	record, _, err := current.Read()
	label := "guardrails"
	if err != nil {
		label = "state unreadable"
	}
	fmt.Fprintf(a.stdout, "%s: %s\n", label, record.Position())
	return nil
}
