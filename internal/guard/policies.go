package guard

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/policy"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/trace"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

type loadedPolicy struct {
	*policy.Policy
	fault error
}

func (g *Guard) load(file string) loadedPolicy {
	if _, loaded := g.policies[file]; !loaded {
		if g.policies == nil {
			g.policies = map[string]loadedPolicy{}
		}
		p, err := policy.Load(file)
		g.policies[file] = loadedPolicy{p, err}
	}
	return g.policies[file]
}

func (h *hearing) applyPolicies(ctx context.Context) {
	applications := h.applications()
	for _, a := range applications {
		p := h.load(a.file)
		if p.fault != nil {
			h.refuseInvalid(a.file, p.fault)
			continue
		}
		for _, match := range p.Match(a.call) {
			h.add(h.ruleFinding(a.file, match))
		}
	}
	for _, a := range applications {
		if p := h.load(a.file); h.Parts&Classifier != 0 && p.fault == nil && p.Classifier != nil && !h.isDecided() {
			h.classify(ctx, p.Policy, a.fromRepo)
		}
	}
}

func (h *hearing) isDecided() bool {
	return slices.ContainsFunc(h.Findings, func(f Finding) bool { return f.Level != Advise })
}

func (h *hearing) ruleFinding(file string, match policy.Match) Finding {
	rule, label := match.Rule, "command"
	f := Finding{Level: tierLevel(rule.Tier), Rule: "policy:" + rule.Name(), Headline: "a call under the policy: " + rule.Reason, Subject: match.Subject}
	if f.repo = h.repoOf(h.call.Dir).Dir; rule.List == policy.PathConfirm {
		label, f.repo = "file", h.repoOf(match.Subject).Dir
	} else if strings.HasPrefix(rule.List, "mcp") {
		label = "tool"
	} else if at := slices.IndexFunc(h.Trace.Commands, func(c trace.Command) bool { return c.Source == match.Subject }); at >= 0 {
		f.repo = h.repoOf(h.Trace.Commands[at].Dir).Dir
	}
	f.Details = []Detail{{label, match.Subject}, {"rule", strings.TrimSpace(rule.List+" "+rule.ID) + " in " + h.Env.Abbreviate(file)}}
	if f.Advice = policyAdvice; match.Fault != nil {
		f.Level, f.Details = max(f.Level, Ask), append(f.Details, Detail{"because", match.Fault.Error() + ", so it counts as a match"})
	}
	if f.Level < Ask {
		f.Headline = rule.Reason
	}
	return f
}

const policyAdvice = "Do not work around the policy; tell the user if this step is needed."

func tierLevel(tier policy.Tier) Level {
	return map[policy.Tier]Level{policy.Deny: Deny, policy.Immediate: Ask, policy.Commit: AtCommit, policy.Observe: Observe}[tier]
}

// refuseInvalid stops every call but those that look at the file or mend it.
func (h *hearing) refuseInvalid(file string, fault error) {
	isFile := func(path string) bool { return gitdir.Real(path) == gitdir.Real(file) }
	changes, commands := h.changes(), h.Trace.Commands
	onlyLooks := !slices.ContainsFunc(commands, func(cmd trace.Command) bool {
		return !cmd.Inert && cmd.Program() != trace.Self && !slices.ContainsFunc(changes, func(c shell.FileChange) bool { return isFile(c.Path) && strings.Contains(c.Source, cmd.Source) })
	})
	namesFile := slices.ContainsFunc(h.call.Reads, isFile) || slices.ContainsFunc(commands, func(cmd trace.Command) bool {
		return cmd.Program() == trace.Self || slices.ContainsFunc(cmd.Args[1:], func(arg string) bool { return isFile(word.Path(cmd.Dir, arg)) })
	})
	f := Finding{
		Level: Deny, Rule: "policy-invalid", Headline: "this call, because " + h.Env.Abbreviate(file) + " is not a valid policy", Subject: file,
		Details: []Detail{{"file", file}, {"fault", fault.Error()}},
		Advice:  "Tell the user. You may read that file, and an edit to it is put to them.",
	}
	switch {
	case onlyLooks && slices.ContainsFunc(changes, func(c shell.FileChange) bool { return isFile(c.Path) }):
		f.Level, f.Headline = Ask, "a change to "+h.Env.Abbreviate(file)+", which is not a valid policy"
	case onlyLooks && namesFile && len(changes) == 0:
		return
	}
	h.add(f)
}

const ruleUntrusted = "classifier-untrusted"

func (h *hearing) classify(ctx context.Context, p *policy.Policy, fromRepo bool) {
	if fromRepo && !p.Trusted(h.Store) {
		h.add(Finding{
			Level: Advise, Rule: ruleUntrusted, Subject: word.Join(p.Classifier),
			Headline: "the classifier in " + h.Env.Abbreviate(p.Path) + " is not run, because it is code from the repository. " +
				"The user can read it, then run: git-guardrails policy trust",
		})
		return
	}
	if h.OnClassifier != nil {
		h.OnClassifier()
	}
	if tier, reason := p.Classify(ctx, h.Env, h.call.JSON()); tier != "" {
		h.add(Finding{
			Level: tierLevel(tier), Rule: "classifier", Headline: "a call under the policy's classifier: " + cmp.Or(reason, "no reason given"),
			Subject: strings.Join(slices.Concat(h.call.Scripts, h.call.Edits), " "),
			Details: []Detail{{"policy", h.Env.Abbreviate(p.Path)}}, Advice: policyAdvice,
		})
	}
}
