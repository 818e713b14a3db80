package main

import (
	"errors"
	"flag"

	"github.com/git-guardrails/git-guardrails/internal/install"
	"github.com/git-guardrails/git-guardrails/internal/places"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/shim"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

func defineUninstall(flags *flag.FlagSet) action {
	project := flags.Bool("project", false, projectUsage)
	return func(a *app, _ []string) error {
		settings, err := a.openSettings(*project)
		if err != nil {
			return err
		}
		store := state.Open(a.env)
		settings.Unregister(settings.InstalledVariables(store))
		if err := settings.Save(); err != nil {
			return err
		}
		if settings.Changed() {
			a.say("Removed from ", a.env.Abbreviate(settings.Path), ". Restart Claude Code to finish.")
			a.say("Another project may still use the program and its state, so these stay: ", a.env.Abbreviate(places.Binary(a.env)), ", ", a.env.Abbreviate(store.Dir))
		} else {
			a.say("Not installed in ", a.env.Abbreviate(settings.Path), "; nothing changed.")
		}
		return errors.Join(settings.RemoveCommand(), settings.Receipt(store).Remove(), a.removeStrayShims())
	}
}

// removeStrayShims takes the shims from the agent's sessions in folders whose settings no longer give them.
func (a *app) removeStrayShims() error {
	store := state.Open(a.env)
	return shim.RemoveWhere(store, func(id string) bool {
		record, _, _ := session.Session{Store: store, ID: id}.Read()
		return record.PID == 0 && !install.GivesShims(a.env, record.Dir)
	})
}
