package guard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/ghwrite"
	"github.com/git-guardrails/git-guardrails/internal/options"
	"github.com/git-guardrails/git-guardrails/internal/trace"
	"github.com/git-guardrails/git-guardrails/internal/word"
	"github.com/git-guardrails/git-guardrails/resolve"
)

const (
	noOtherWay = "Do not reach this repository another way; if the user wants this, they can allow it."
	setOwners  = "git-guardrails install --owners YOUR-LOGIN,YOUR-ORG (or set " + options.AllowedOwners + "), then restart the agent"
)

func (h *hearing) checkOwnership() {
	for _, step := range h.Trace.Git {
		for _, push := range step.Pushes {
			if h.Parts&Pushes != 0 {
				h.judgePush(step, push)
			}
		}
	}
	for _, step := range h.Trace.GitHub {
		for _, target := range step.Targets {
			if h.Parts&GitHub != 0 {
				h.judgeWrite(step.Command, target)
			}
		}
	}
	for _, code := range h.Trace.Unreadable {
		h.judgeUnreadable(code)
	}
}

func isLocal(push resolve.Push) bool { return push.Repo.Host == "" && push.Unknown == "" }

func (g *Guard) accepts(push resolve.Push) bool {
	isGist := push.Repo.Host == "gist.github.com"
	return isLocal(push) || !g.owners.Empty() && (isGist || push.Repo.Owner == ghwrite.Self || g.owners.Owns(push.Repo))
}

func (h *hearing) judgePush(step trace.Git, push resolve.Push) {
	write := Write{
		Command: step.Command.Source, Folder: push.Dir, Remote: push.Remote, Because: cmp.Or(push.Unknown, push.Because), URL: push.URL,
		Target: cmp.Or(push.Repo.String(), "unknown"), Owner: push.Repo.Owner,
	}
	var f Finding
	switch {
	case isLocal(push):
		write.Target = "a local path"
	case h.accepts(push):
	case h.owners.Empty():
		f = h.noOwners("a push", push.Repo, step.Command)
	case push.Unknown != "":
		f = h.unknownTarget("a push", push.Unknown, step.Command)
		f.Details = append(f.Details, Detail{"could be", push.Repo.String()})
	default:
		f = h.foreign("a push", push.Repo, push.Because, step.Command)
	}
	if f.Level == Deny && step.Instead != nil {
		f.Details = append(f.Details, Detail{"instead", word.Join(step.Instead)})
	}
	h.conclude(write, f, push.Repo)
}

// conclude records a write, and the objection to it if there is one.
func (h *hearing) conclude(write Write, f Finding, repo resolve.Repo) {
	const maxWrites = 1000
	if write.Verdict = f.Level.String(); len(h.Writes) < maxWrites && !slices.Contains(h.Writes, write) {
		h.Writes = append(h.Writes, write)
	}
	if f.Level == Pass {
		return
	}
	if f.Rule == ruleOwnership && repo.Name != "" && word.Known(repo.Name) {
		name := word.Quote(strings.TrimPrefix(repo.String(), "github.com/"))
		f.Details = append(f.Details, Detail{"to allow", "the user types /guardrails allow " + name + ", or runs: git-guardrails allow " + name})
	}
	f.Details = append(f.Details, h.faults()...)
	h.add(f)
}

const ruleOwnership = "ownership"

// RuleUnknownTarget names the refusal of a write whose target cannot be known.
const RuleUnknownTarget = "unknown-target"

func (h *hearing) yours() Detail {
	return Detail{"yours", strings.Join(slices.Concat(h.Options.Owners, h.Options.Repos, h.Session.Grants), ", ")}
}

func (h *hearing) foreign(act string, repo resolve.Repo, because string, cmd trace.Command) Finding {
	return Finding{
		Level: Deny, Rule: ruleOwnership, Headline: act + " to " + repo.String() + ", which is not yours", Subject: cmd.Source,
		Details: []Detail{{"command", h.shown(cmd)}, {"because", because}, h.yours()}, Advice: noOtherWay,
	}
}

func (h *hearing) noOwners(act string, repo resolve.Repo, cmd trace.Command) Finding {
	if repo.Host != "" {
		act += " to " + repo.String()
	}
	return Finding{
		Level: Deny, Rule: "no-owners", Headline: act + ", because no owners are set", Subject: cmd.Source,
		Details: []Detail{{"command", h.shown(cmd)}, {"to set", "the user runs " + setOwners}},
		Advice:  "Tell the user; only they can say which repositories are theirs.",
	}
}

// unknownTarget refuses what the agent can spell out, and asks about what is in someone's script.
func (h *hearing) unknownTarget(act, why string, cmd trace.Command) Finding {
	f := Finding{
		Level: Deny, Rule: RuleUnknownTarget, Headline: act + " whose target cannot be known", Subject: cmd.Source,
		Details: []Detail{{"command", h.shown(cmd)}, {"because", why}},
		Advice:  "Run the steps before it in a call of their own, or spell out its folder and its target.",
	}
	if cmd.Script != "" {
		f.Level = Ask
	}
	return f
}

func (h *hearing) judgeUnreadable(code trace.Unreadable) {
	mentioned := h.tracer.Mentions(code.Text)
	hold := func(act string, cmd trace.Command) {
		f := h.unknownTarget(act, "it is in shell code that cannot be followed: "+code.Why, cmd)
		f.Advice = "Run it as a plain command."
		h.add(f)
	}
	for _, step := range mentioned.Git {
		if h.Parts&Pushes != 0 && (step.Verb == "push" || step.Verb == "send-pack") {
			hold("a push", step.Command)
		}
	}
	for _, step := range mentioned.GitHub {
		if h.Parts&GitHub != 0 && len(step.Targets) > 0 {
			hold("a write", step.Command)
		}
	}
}
