package guard

import (
	"slices"

	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/trace"
)

func (e *evaluation) obeySwitches() {
	position, whole := e.Session.Position(), e.Parts&Switches != 0
	if !position.Local && !position.Remote {
		return
	}
	stop := func(name session.Switch, applies bool, cmd trace.Command) {
		if applies && position.IsOn(name) {
			e.stop(name, cmd)
		}
	}
	// Programs push to local paths all the time, in their tests.
	counts := func(push git.Push) bool { return !e.Running || !push.IsLocal() && push.Happens() && !e.wasPassed(push) }
	all := e.Trace.Join(e.mentioned)
	for _, step := range all.Git {
		pushes := e.Parts&(Pushes|Switches) != 0 && slices.ContainsFunc(step.Pushes, counts)
		stop(session.Local, whole && step.Writes, step.Command)
		stop(session.Remote, whole && step.Online || pushes, step.Command)
	}
	for _, step := range all.API {
		stop(session.Local, whole && step.Checkout, step.Command)
		stop(session.Remote, whole && step.Online || e.Parts&Writes != 0 && len(step.Targets) > 0, step.Command)
	}
	if !whole {
		return
	}
	namesHost := func(text string) bool { return forge.HostIn(text) != "" }
	for _, cmd := range all.Commands {
		stop(session.Remote, !cmd.Inert && !cmd.Modelled && slices.ContainsFunc(cmd.Args[1:], namesHost), cmd)
	}
	for _, code := range e.call.Code {
		stop(session.Remote, namesHost(code), trace.Command{Source: "code with a URL on " + forge.HostIn(code)})
	}
}

func (e *evaluation) stop(name session.Switch, cmd trace.Command) {
	what, because := "a command that reaches a remote", "the user set this switch on purpose"
	if name == session.Local {
		what = "a write to the repository"
	}
	if e.SessionFault != nil {
		because = e.SessionFault.Error()
	}
	headline := what + ", because the " + string(name) + " switch is on"
	f := e.about(cmd, Deny, "switch-"+string(name), headline).with("because", because)
	if e.SessionFault == nil && !e.Config.HasOwners() {
		f = f.with("owners", "none are set, and until then both switches start on; the user runs "+setOwners)
	}
	f.Remedies = []Remedy{{Kind: Release, Words: []string{"switch", string(name), string(session.Off)}}}
	f.Advice = "Report this step to the user as not done, and do not work around the switch."
	e.add(e.withFaults(f))
}
