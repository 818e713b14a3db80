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

// application is a policy file, with the part of a call that it governs.
type application struct {
	file     string
	fromRepo bool
	call     policy.Call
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

// applications gives the whole call to the user's policy, and each part to the policy of the repository that it is in.
// What is in no repository counts as being in the session's.
func (h *hearing) applications() []*application {
	var all []*application
	open := func(file string, fromRepo bool) *application {
		if at := slices.IndexFunc(all, func(a *application) bool { return a.file == file }); at >= 0 {
			return all[at]
		} else if file == "" {
			return &application{}
		}
		all = append(all, &application{file, fromRepo, policy.Call{Texts: h.call.Scripts}})
		if h.call.Arguments != nil {
			all[len(all)-1].call.MCPTool = h.call.Tool
		}
		return all[len(all)-1]
	}
	user, byPlace := open(policy.First(policy.UserFiles(h.Env)), false), map[string]*application{}
	governing := func(place string) []*application {
		if byPlace[place] == nil {
			byPlace[place] = &application{}
			if root := h.repoOf(place).Root; root != "" {
				byPlace[place] = open(policy.First(policy.RepoFiles(root)), true)
			}
		}
		return slices.Compact([]*application{user, byPlace[place]})
	}
	for _, cmd := range h.policyCommands() {
		for _, a := range governing(cmd.dir) {
			a.call.Commands = append(a.call.Commands, cmd.Command)
		}
	}
	for _, change := range h.changes() {
		for _, a := range governing(change.Path) {
			if a.file != "" && !change.Metadata {
				a.call.Paths = append(a.call.Paths, spellings(change)...)
			}
		}
	}
	if len(byPlace) == 0 {
		governing(h.call.Dir)
	}
	return all
}

// PolicyCall returns all that a policy could see of a judged call.
func (v Verdict) PolicyCall(call Call) policy.Call {
	h := hearing{Verdict: v, call: call}
	whole := policy.Call{Texts: call.Scripts}
	for _, cmd := range h.policyCommands() {
		whole.Commands = append(whole.Commands, cmd.Command)
	}
	for _, change := range h.changes() {
		if !change.Metadata {
			whole.Paths = append(whole.Paths, change.Path)
		}
	}
	return whole
}

// repoOf returns the repository that holds a path, or else the session's.
func (h *hearing) repoOf(path string) gitdir.Repo {
	for _, place := range []string{word.Prefix(path), h.call.Dir} {
		if _, known := h.repos[place]; !known && place != "" {
			if h.repos == nil {
				h.repos = map[string]gitdir.Repo{}
			}
			h.repos[place], _ = gitdir.Find(place)
		}
		if h.repos[place].Dir != "" {
			return h.repos[place]
		}
	}
	return gitdir.Repo{}
}

type placedCommand struct {
	policy.Command
	dir string
}

// policyCommands returns each command as it is written, but git with its aliases expanded and its pushes resolved.
func (h *hearing) policyCommands() []placedCommand {
	var commands []placedCommand
	for _, step := range h.Trace.Git {
		targets := pushTargets(step)
		for _, args := range [][]string{step.Command.Args, append([]string{"git", step.Verb}, step.Args...)} {
			commands = append(commands, placedCommand{policy.Command{Args: args, Source: step.Command.Source, Targets: targets}, step.Dir})
		}
	}
	for _, cmd := range h.Trace.Commands {
		if !word.Listed("git cd pushd popd", cmd.Program()) {
			commands = append(commands, placedCommand{policy.Command{Args: cmd.Args, Source: cmd.Source}, cmd.Dir})
		}
	}
	return commands
}

func pushTargets(step trace.Git) []string {
	var targets []string
	for _, push := range step.Pushes {
		if push.Unknown != "" || len(push.Branches) == 0 {
			return nil
		}
		for _, branch := range push.Branches {
			targets = append(targets, "remote="+push.URL+" branch="+branch)
		}
	}
	return targets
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
