package guard

import (
	"slices"

	"github.com/git-guardrails/git-guardrails/internal/switches"
	"github.com/git-guardrails/git-guardrails/internal/trace"
	"github.com/git-guardrails/git-guardrails/resolve"
)

func (h *hearing) obeySwitches(t trace.Trace) {
	position, whole := h.Session.Position(), h.Parts&Switches != 0
	if !position.Local && !position.Remote {
		return
	}
	stop := func(name string, applies bool, cmd trace.Command) {
		if applies && position.IsOn(name) {
			h.stop(name, cmd)
		}
	}
	for _, step := range t.Git {
		// Programs push to local paths all the time, in their tests.
		pushes := len(step.Pushes) > 0 && (!h.Shim || slices.ContainsFunc(step.Pushes, func(p resolve.Push) bool { return !isLocal(p) }))
		stop(switches.Local, whole && step.Writes, step.Command)
		stop(switches.Remote, whole && step.Online || h.Parts&(Pushes|Switches) != 0 && pushes, step.Command)
	}
	for _, step := range t.GitHub {
		stop(switches.Local, whole && step.Checkout, step.Command)
		stop(switches.Remote, whole && step.Online || h.Parts&GitHub != 0 && len(step.Targets) > 0, step.Command)
	}
	if !whole || !position.Remote {
		return
	}
	hasForge := func(text string) bool { return switches.ForgeIn(text) != "" }
	for _, cmd := range t.Commands {
		modelled := resolve.IsGit(cmd.Program()) || cmd.Program() == "gh" || cmd.Program() == trace.Self
		stop(switches.Remote, !cmd.Inert && !modelled && slices.ContainsFunc(cmd.Args[1:], hasForge), cmd)
	}
	for _, code := range h.call.Code {
		stop(switches.Remote, hasForge(code), trace.Command{Source: "code with a URL on " + switches.ForgeIn(code)})
	}
}

func (h *hearing) stop(name string, cmd trace.Command) {
	what, because := "a command that reaches a remote", "the user set this switch on purpose"
	if name == switches.Local {
		what = "a write to the repository"
	}
	details := []Detail{
		{"command", h.shown(cmd)},
		{"because", because},
		{"release", "the user types /guardrails " + name + " off, or runs: git-guardrails switch " + name + " off"},
	}
	if h.SessionFault != nil {
		details[1].Text = h.SessionFault.Error()
	} else if h.owners.Empty() {
		details = append(details, Detail{"owners", "none are set, and until then both switches start on; the user runs " + setOwners})
	}
	h.add(Finding{
		Level: Deny, Rule: "switch-" + name, Headline: what + ", because the " + name + " switch is on", Subject: cmd.Source,
		Details: append(details, h.faults()...),
		Advice:  "Report this step to the user as not done, and do not work around the switch.",
	})
}
