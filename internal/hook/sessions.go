package hook

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/control"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/shim"
)

func (t *turn) start() agent.Answer {
	if t.event.Source == agent.Compacted {
		return agent.Answer{}
	}
	// The shims come first, since the agent does not wait for long.
	var shimFault error
	if t.Shims && t.event.EnvFile != "" {
		shimFault = t.exportShims()
	}
	if shimFault != nil {
		shimFault = fmt.Errorf("this session has no shims, so a write from inside a program may pass: %w", shimFault)
	}
	fault := t.carryOver()
	guard.Prune(t.ctx, t.session.Store, t.Now, shim.Folder, adviceFolder)
	return notice(errors.Join(fault, shimFault))
}

// carryOver gives the new session what it keeps of an earlier one.
func (t *turn) carryOver() error {
	var err error
	switch t.event.Source {
	case agent.Resumed:
		err = t.session.Continue(t.session.ID)
	case agent.Forked, agent.Succeeded:
		err = t.session.Continue(t.parents()...)
	case agent.Cleared:
		_, err = t.session.TakeOver(t.event.Project, t.Now)
	default:
		if err := t.session.Begin(); err != nil {
			return fmt.Errorf("the session cannot be stored, so no switch or grant will hold in it: %w", err)
		}
	}
	return t.notCarriedOver(err)
}

func (t *turn) notCarriedOver(err error) error {
	if err == nil {
		return nil
	}
	const text = "the switches and grants were not carried over, so the new session starts with %s and no grants: %w"
	return fmt.Errorf(text, t.config.Start, err)
}

// parents returns the sessions that this one may go on from.
func (t *turn) parents() []string {
	if record, _, _ := t.session.Read(); record.Dir != "" {
		return []string{t.session.ID}
	}
	if t.event.Parents != nil {
		if parents := t.event.Parents(t.Now); len(parents) > 0 || t.event.Agent.IsDefault() {
			return parents
		}
	}
	return []string{session.Latest(t.session.Store, t.event.Dir)}
}

func (t *turn) exportShims() error {
	dir, err := shim.Make(t.session.Store, t.session.ID, t.event.Agent, t.Env)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(t.event.EnvFile, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n" + shim.Export(dir))
	return errors.Join(err, file.Close())
}

func (t *turn) end() agent.Answer {
	var err error
	if t.event.HandsOver {
		err = t.notCarriedOver(t.session.HandOver(t.event.Project))
	}
	_ = t.session.End() // A terminal then takes it for a live one, which does no harm.
	return notice(err)
}

func notice(err error) agent.Answer {
	if err == nil {
		return agent.Answer{}
	}
	text := redact.Line(strings.ReplaceAll(err.Error(), "\n", "; "))
	return agent.Answer{Notice: "git-guardrails: " + text + "; run: git-guardrails doctor"}
}

func (t *turn) typed() agent.Answer {
	user := control.User{Ctx: t.ctx, Env: t.Env, Dir: t.event.Dir, Now: t.Now, Config: t.config, Session: t.session}
	reply, err := user.Typed(t.voice().Control, t.event.Words)
	record, _, _ := t.session.Read()
	position := record.Position()
	return agent.Answer{Reply: reply, Failed: err != nil, Local: position.Local, Remote: position.Remote}
}
