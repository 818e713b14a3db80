package shim

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

// layer is the guard as a running program meets it.
type layer struct {
	*guard.Guard
	voice guard.Voice
}

// newLayer judges by the variables of a pin, or else by those that the session's hook got. The program's own count only
// where neither is known.
func newLayer(ctx context.Context, pin Pin, pinFault error, env environ.Env) layer {
	variables, shell := pin.Env, agent.ShellOf(env)
	if variables == nil {
		variables = env
	}
	store := state.Open(variables)
	ids := session.Enclosing(store,
		slices.Concat([]string{pin.Session}, shell.Sessions, []string{env.Get(session.RunVariable)}))
	if pin.Env == nil && len(ids) > 0 {
		if outermost, _ := session.ReadAll(store, ids[len(ids)-1:], session.Position{}); outermost.Variables != nil {
			variables = outermost.Variables
		}
	}
	settings := config.Load(variables)
	record, fault := session.ReadAll(store, ids, settings.Start)
	if _, err := probe.Find("git", env); err != nil && pin.Path != "" {
		env = env.With("PATH", pin.Path)
	}
	options := guard.Options{
		Parts: guard.Ownership, Env: env, Config: settings, Store: store,
		Session: record, SessionFault: errors.Join(pinFault, fault), Running: true,
	}
	return layer{guard.New(ctx, options), voiceIn(pin, shell.Agent, ids)}
}

func voiceIn(pin Pin, from *agent.Agent, ids []string) guard.Voice {
	if pinned, err := agent.Named(pin.Agent); err == nil {
		from = pinned
	}
	voice := guard.Voice{Running: true}
	isRun := slices.ContainsFunc(ids, session.IsRun)
	if from != nil && len(ids) > 0 && !session.IsRun(ids[0]) && (!isRun || !strings.HasPrefix(from.Control, "!")) {
		voice.Control = from.Control
	}
	if voice.Control == "" && len(ids) > 0 {
		voice.Session = ids[0]
	}
	return voice
}

// refusal returns the last word on a call, or "" if it passes.
func (l layer) refusal(call agent.Call, verdict guard.Verdict) string {
	return l.Settle(call, verdict, time.Now()).Message(guard.Deny, l.voice)
}
