// Package hook answers one event from an agent.
package hook

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/policy"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

// deadline bounds a verdict, with a classifier's time on top. The agent's own time-out would let the call through.
const deadline = 12 * time.Second

// Hook is one way of wiring the guard.
type Hook struct {
	Parts guard.Parts
	Shims bool
	// Agent is the one that the entry was written for. With none, the payload tells.
	Agent *agent.Agent
	// Plugin says that the entry is the plugin's, which yields to one in the settings.
	Plugin bool

	Env environ.Env
	Dir string // for a payload that names no folder
	Now time.Time
}

// Run reads an event and answers it in its agent's format. It reports whether there was any input.
func (h Hook) Run(ctx context.Context, input io.Reader) (agent.Output, bool) {
	event, hadInput := agent.Read(input, h.Agent, h.Env, h.Dir)
	if !hadInput || h.Plugin && len(agent.HooksFor(h.Env, cmp.Or(event.Project, event.Dir))) > 0 {
		event.Kind = agent.Ignored // An empty reply to a typed command would hide the other entry's.
		return event.Encode(agent.Answer{}), hadInput
	}
	return event.Encode(h.Answer(ctx, event)), true
}

// Answer answers an event. A tool call that cannot be judged is refused; other events fail silently.
func (h Hook) Answer(ctx context.Context, event agent.Event) agent.Answer {
	if event.Fault != nil {
		return h.failure(event, event.Fault.Error())
	}
	answered, timer := make(chan agent.Answer, 1), time.NewTimer(deadline)
	defer timer.Stop()
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				answered <- h.failure(event, fmt.Sprint("the guard crashed: ", cause))
			}
		}()
		t := h.begin(ctx, event)
		t.onClassifier = sync.OnceFunc(func() { timer.Reset(deadline + policy.ClassifierTime) })
		answered <- t.dispatch()
	}()
	select {
	case answer := <-answered:
		return answer
	case <-timer.C:
		return h.failure(event, "the guard did not finish in time")
	}
}

func (h Hook) failure(event agent.Event, why string) agent.Answer {
	if event.Kind != agent.BeforeCall || h.Parts&^guard.Advisories == 0 {
		return agent.Answer{}
	}
	verdict := guard.Refusal("failure", why, "If it happens again, tell the user to run: git-guardrails doctor")
	guard.Log(state.Open(h.Env), event.Session, event.Call, verdict, h.Now)
	return answerFor(verdict, guard.Voice{})
}

// turn is one event while it is being answered.
type turn struct {
	Hook
	ctx     context.Context
	event   agent.Event
	config  *config.Config
	session session.Session
	// run is the session of the run command that started the agent, if one did.
	run          string
	onClassifier func()
}

func (h Hook) begin(ctx context.Context, event agent.Event) *turn {
	t := &turn{Hook: h, ctx: ctx, event: event, config: config.Load(h.Env), run: h.Env.Get(session.RunVariable)}
	t.session = session.Session{Store: state.Open(h.Env), ID: event.Session, Start: t.config.Start, Prompt: event.Prompt}
	if event.Dir != "" {
		t.session.Dir, t.session.Variables = cmp.Or(event.Project, event.Dir), config.Variables(h.Env)
	}
	switch {
	case t.run != "" && t.isBridged():
		t.session = session.Session{Store: t.session.Store, ID: t.run, Start: t.config.Start}
	case !event.Agent.IsDefault():
		t.session.ID = session.Root(t.session.Store, event.Session, event.Parent)
	}
	return t
}

// isBridged reports whether another agent speaks in the default one's format. It has no typed command and its shell
// names no session, so under the run command it shares that session with its shims.
func (t *turn) isBridged() bool {
	return t.event.Agent.IsDefault() && t.event.Agent.SessionIn(t.Env) == "" && t.event.Project == ""
}

func (t *turn) dispatch() agent.Answer {
	switch kind := t.event.Kind; {
	case kind == agent.BeforeCall:
		return t.beforeCall()
	case kind == agent.AfterCall:
		return t.afterCall()
	case t.Parts&guard.Switches == 0 || session.IsRun(t.session.ID):
		return agent.Answer{}
	case kind == agent.Typed:
		return t.typed()
	case t.session.ID != t.event.Session || t.session.ID == "":
		return agent.Answer{} // A subagent's start and end are not its root's.
	case kind == agent.Start:
		return t.start()
	case kind == agent.End:
		return t.end()
	}
	return agent.Answer{}
}

// voice returns how this agent's user reaches the guard.
func (t *turn) voice() guard.Voice {
	voice := guard.Voice{Control: t.event.Agent.Control, Dialect: t.event.Call.Dialect}
	switch {
	case t.Plugin:
		voice.Control = agent.PluginControl
	case t.run != "" && (t.isBridged() || strings.HasPrefix(voice.Control, "!")):
		voice.Control = "" // Nothing that a run starts can loosen the guard.
	}
	if voice.Control == "" {
		voice.Session = t.session.ID
	}
	return voice
}
