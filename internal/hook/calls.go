package hook

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/shim"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

func (t *turn) guard(record session.Record, fault error) *guard.Guard {
	return guard.New(t.ctx, guard.Options{
		Parts: t.Parts, Env: t.Env, Config: t.config, Store: t.session.Store,
		Session: record, SessionFault: fault, OnClassifier: t.onClassifier,
	})
}

func (t *turn) beforeCall() agent.Answer {
	call, from := t.event.Call.Identified(), t.event.Agent
	record, fault := t.session.Attend(call.Subagent, call.ID, t.Now)
	if t.run != "" && t.run != t.session.ID {
		outer, _, err := session.Session{Store: t.session.Store, ID: t.run}.Read()
		record, fault = record.Within(outer), errors.Join(fault, err)
	}
	runsShell := len(call.Scripts)+len(call.Args) > 0
	if runsShell && from.HidesSession() && t.session.ID != "" {
		// Without the link, the other layers know no session, and go by what this hook has passed.
		_ = t.session.LinkProcess(os.Getppid())
	}

	verdict := t.guard(record, fault).Admit(call, t.session, t.Now)
	if (len(verdict.Findings) > 0 || t.Parts&guard.Policy != 0) && !t.isSecondEntry() {
		guard.Log(t.session.Store, t.session.ID, call, verdict, t.Now)
	}

	answer := answerFor(verdict, t.voice())
	if answer.Advice != "" && from.LateAdvice {
		_ = t.waitingAdvice().Write(answer.Advice) // Advice may be lost.
	}
	if runsShell && from.TakesShims && t.Shims {
		answer.Shims, _ = shim.Make(t.session.Store, "", from, t.Env) // The hook in git is still there.
	}
	return answer
}

// isSecondEntry reports whether an agent has found this entry in another's settings, and has one of its own too.
func (t *turn) isSecondEntry() bool {
	from := t.event.Agent
	return t.Agent == nil && from.BorrowsHooks && len(from.Inspect(t.ctx, t.Env, t.event.Dir).Hooks) > 0
}

func (t *turn) afterCall() agent.Answer {
	ask, err := t.session.Ran(t.event.Call.Identified().ID)
	if err == nil && len(ask.Findings) > 0 {
		t.guard(session.Record{}, nil).Answered(ask.Findings)
	}
	if !t.event.Agent.LateAdvice {
		return agent.Answer{}
	}
	waiting := t.waitingAdvice()
	advice, found, _ := waiting.Read()
	if found {
		_ = waiting.Remove() // At worst it is said again.
	}
	return agent.Answer{Advice: advice}
}

// adviceFolder holds advice until its call has run, for agents that pass none on before.
const adviceFolder = "advice"

func (t *turn) waitingAdvice() state.Document[string] {
	name := state.Key(t.session.ID, t.event.Call.Identified().ID) + ".json"
	return state.Document[string]{Store: t.session.Store, Name: filepath.Join(adviceFolder, name)}
}

func answerFor(verdict guard.Verdict, voice guard.Voice) agent.Answer {
	switch verdict.Level() {
	case guard.Deny:
		reason := verdict.Message(guard.Deny, voice)
		return agent.Answer{Decision: agent.Deny, Reason: reason, Summary: verdict.Summary(voice)}
	case guard.Ask:
		reason := verdict.Message(guard.Ask, voice)
		return agent.Answer{Decision: agent.Ask, Reason: reason, Advice: verdict.Message(guard.Advise, voice)}
	default:
		return agent.Answer{Advice: verdict.Message(guard.Advise, voice)}
	}
}
