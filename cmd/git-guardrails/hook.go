package main

import (
	"flag"

	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/hook"
	"github.com/git-guardrails/git-guardrails/internal/install"
	"github.com/git-guardrails/git-guardrails/internal/options"
)

func defineHook(parts guard.Parts) func(*flag.FlagSet) action {
	return func(flags *flag.FlagSet) action {
		noShims := parts != guard.All
		if !noShims {
			flags.BoolVar(&noShims, "no-shims", false, "leave the agent's PATH alone at SessionStart")
		}
		return func(a *app, _ []string) error {
			env := a.env
			// Claude Code passes its settings' variables on, and other agents do not. A project's could come from a clone.
			if _, passed := env.Lookup(options.AllowedOwners); !passed {
				env, _ = install.WithStored(env, install.Files(env, ""))
			}
			h := hook.Hook{Parts: parts, Shims: !noShims, Env: env, Dir: a.dir, Now: a.now}
			if blocks := h.Answer(a.ctx, a.stdin).Send(a.stdout, a.stderr); blocks {
				return status(exitRefused)
			}
			return nil
		}
	}
}
