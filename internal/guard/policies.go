package guard

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/policy"
	"github.com/git-guardrails/git-guardrails/internal/redact"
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

		p, err := policy.Load(file)
		g.policies[file] = loadedPolicy{p, err}
	}
	return g.policies[file]
}

func (e *evaluation) applyPolicies() {
	applications := e.applications()
	for _, a := range applications {
		p := e.load(a.file)
		if p.fault != nil {
			e.refuseInvalid(a.file, p.fault)
			continue
		}
		for _, match := range p.Match(a.call) {
			e.add(e.ruleFinding(a.file, match))
		}
	}
	for _, a := range applications {
		p := e.load(a.file)
		if e.Parts&Classifier != 0 && p.fault == nil && p.Classifier != nil && !e.isDecided() {
			e.classify(p.Policy, a.fromRepo)
		}
	}
}

func (e *evaluation) isDecided() bool {
	return slices.ContainsFunc(e.Findings, func(f Finding) bool { return f.Level != Advise })
}

func (e *evaluation) ruleFinding(file string, match policy.Match) Finding {
	rule, label := match.Rule, "command"
	f := Finding{
		Level: tierLevel(rule.Tier), Rule: "policy:" + rule.Name(), Headline: "a call under the policy: " + rule.Reason,
		Subject: match.Subject, Advice: policyAdvice, repo: e.repoOf(e.call.Dir).Dir,
	}
	switch {
	case rule.List == policy.PathConfirm:
		label, f.repo = "file", e.repoOf(filepath.Dir(match.Subject)).Dir
	case strings.HasPrefix(rule.List, "mcp"):
		label = "tool"
	default:
		f.Subject = redact.Command(match.Subject)
		at := slices.IndexFunc(e.Trace.Commands, func(c trace.Command) bool { return c.Source == match.Subject })
		if at >= 0 {
			f.repo = e.repoOf(e.Trace.Commands[at].Dir).Dir
		}
	}
	f = f.with(label, f.Subject).with("rule", strings.TrimSpace(rule.List+" "+rule.ID)+" in "+e.Env.Abbreviate(file))
	if match.Fault != nil {
		f.Level = max(f.Level, Ask)
		f = f.with("because", match.Fault.Error()+", so it counts as a match")
	}
	if f.Level < Ask {
		f.Headline = rule.Reason
	}
	return f
}

const policyAdvice = "Do not work around the policy; tell the user if this step is needed."

func tierLevel(tier policy.Tier) Level {
	levels := map[policy.Tier]Level{
		policy.Deny: Deny, policy.Immediate: Ask, policy.Commit: AtCommit, policy.Observe: Observe,
	}
	return levels[tier]
}

// refuseInvalid stops every call but those that look at the file or mend it.
func (e *evaluation) refuseInvalid(file string, fault error) {
	isFile := func(path string) bool { return gitdir.Real(path) == gitdir.Real(file) }
	changes, commands := e.changes(), e.Trace.Commands
	onlyLooks := !slices.ContainsFunc(commands, func(cmd trace.Command) bool {
		isMending := func(c shell.FileChange) bool { return isFile(c.Path) && strings.Contains(c.Source, cmd.Source) }
		return !cmd.Inert && cmd.Program() != trace.Self && !slices.ContainsFunc(changes, isMending)
	})
	namesFile := slices.ContainsFunc(e.call.Reads, isFile) || slices.ContainsFunc(commands, func(cmd trace.Command) bool {
		isNamed := func(arg string) bool { return isFile(word.Path(cmd.Dir, arg)) }
		return cmd.Program() == trace.Self || slices.ContainsFunc(cmd.Args[1:], isNamed)
	})
	f := Finding{
		Level: Deny, Rule: "policy-invalid", Subject: file,
		Headline: "this call, because " + e.Env.Abbreviate(file) + " is not a valid policy",
		Details:  []Detail{{"file", file}, {"fault", fault.Error()}},
		Advice:   "Tell the user. You may read that file, and an edit to it is put to them.",
	}
	switch {
	case onlyLooks && slices.ContainsFunc(changes, func(c shell.FileChange) bool { return isFile(c.Path) }):
		f.Level, f.Headline = Ask, "a change to "+e.Env.Abbreviate(file)+", which is not a valid policy"
	case onlyLooks && namesFile && len(changes) == 0:
		return
	}
	e.add(f)
}

const ruleUntrusted = "classifier-untrusted"

func (e *evaluation) classify(p *policy.Policy, fromRepo bool) {
	if fromRepo && !p.Trusted(e.Store) {
		e.add(Finding{
			Level: Advise, Rule: ruleUntrusted, Subject: word.Join(p.Classifier),
			Headline: "the classifier in " + e.Env.Abbreviate(p.Path) + " is not run, because it is code from the repository. " +
				"The user can read it, then run: git-guardrails policy trust",
		})
		return
	}
	if e.OnClassifier != nil {
		e.OnClassifier()
	}
	if tier, reason := p.Classify(e.ctx, e.Env, e.call.JSON()); tier != "" {
		e.add(Finding{
			Level: tierLevel(tier), Rule: "classifier",
			Headline: "a call under the policy's classifier: " + cmp.Or(reason, "no reason given"),
			Subject:  redact.Command(strings.Join(slices.Concat(e.call.Scripts, e.call.Edits), " ")),
			Details:  []Detail{{"policy", e.Env.Abbreviate(p.Path)}}, Advice: policyAdvice,
		})
	}
}
