// Package hook answers one event from an agent.
package hook

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/options"
	"github.com/git-guardrails/git-guardrails/internal/policy"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

// deadline bounds a verdict, with a classifier's time on top. The agent's own time-out would let the call through.
const deadline = 5 * time.Second

// Hook is one way of wiring the guard.
type Hook struct {
	Parts guard.Parts
	Shims bool
	Env   environ.Env
	Dir   string // for a payload that names no folder
	Now   time.Time
}

// Answer reads an event and answers it. A tool call that cannot be judged is refused; other events fail silently.
func (h Hook) Answer(ctx context.Context, input io.Reader) agent.Answer {
	event, err := agent.ReadEvent(input)
	event.Dir, event.Session = cmp.Or(event.Dir, h.Dir), cmp.Or(event.Session, h.Env.Get(agent.SessionVariable))
	if err != nil {
		return h.failure(event, err.Error())
	}
	answered, timer := make(chan agent.Answer, 1), time.NewTimer(deadline)
	g := &guard.Guard{Parts: h.Parts, Env: h.Env, Store: state.Open(h.Env)}
	g.OnClassifier = sync.OnceFunc(func() { timer.Reset(deadline + policy.ClassifierTime) })
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				answered <- h.failure(event, fmt.Sprint("the guard crashed: ", cause))
			}
		}()
		answered <- h.dispatch(ctx, g, event)
	}()
	select {
	case answer := <-answered:
		return answer
	case <-timer.C:
		return h.failure(event, "the guard did not finish in time")
	}
}

func (h Hook) failure(event agent.Event, why string) agent.Answer {
	if event.Name != agent.PreToolUse || h.Parts&^(guard.MainWarning|guard.IdleNudge) == 0 {
		return agent.Answer{}
	}
	verdict := guard.Refusal("failure", why, "If it happens again, tell the user to run: git-guardrails doctor")
	(&guard.Guard{Store: state.Open(h.Env), Session: session.Record{ID: event.Session}}).Log(guard.Call{Tool: event.Tool, Dir: event.Dir}, verdict, h.Now)
	return agent.AnswerFor(verdict)
}

func (h Hook) dispatch(ctx context.Context, g *guard.Guard, event agent.Event) agent.Answer {
	g.Options = options.Read(h.Env)
	run := h.runSession(g.Store)
	current := session.Session{Store: g.Store, ID: cmp.Or(run, event.Session), Dir: event.Dir, Start: g.Options.Start}
	switch event.Name {
	case agent.PreToolUse:
		return h.judge(ctx, g, current, event)
	case agent.PostToolUse, agent.PostToolUseFailure:
		if ask, err := current.Ran(event.CallID); err == nil {
			g.Answered(ask.Findings)
		}
	}
	if h.Parts&guard.Switches == 0 || run != "" {
		return agent.Answer{}
	}
	return h.sessionEvent(current, event)
}

func (h Hook) judge(ctx context.Context, g *guard.Guard, current session.Session, event agent.Event) agent.Answer {
	call, err := event.Call(h.Env)
	if err != nil {
		return h.failure(event, err.Error())
	}
	g.Session, g.SessionFault = current.Attend(event.Agent, event.CallID, h.Now)
	verdict := g.Admit(ctx, call, h.Now, current)
	g.Log(call, verdict, h.Now)
	return agent.AnswerFor(verdict)
}
