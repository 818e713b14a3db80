package guard

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/trace"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// findingsFolder is where the state keeps the findings that wait for a commit.
const findingsFolder = "findings"

const ruleCommit = "policy-commit"

// pending is what a working tree's next commit must ask about.
type pending struct {
	Findings []string `json:"findings"`
	Refused  []string `json:"refused,omitempty"` // shown in a refusal, so a retry passes
}

func (g *Guard) pendingFile(repo string) state.Document[pending] {
	return state.Document[pending]{Store: g.Store, Name: filepath.Join(findingsFolder, state.Key(repo)+".json")}
}

func (g *Guard) pendingIn(repo string) pending {
	if g.rehearsed != nil {
		return pending{Findings: slices.Clone(g.rehearsed[repo].Findings)}
	}
	waiting, _, _ := g.pendingFile(repo).Read()
	return waiting
}

func (g *Guard) changePending(repo string, change func(*pending)) error {
	if g.rehearsed == nil {
		return g.pendingFile(repo).Update(func(p *pending, _ bool) { change(p) })
	}
	waiting := g.rehearsed[repo]
	change(&waiting)
	g.rehearsed[repo] = waiting
	return nil
}

func (f Finding) card() string { return f.Reason() + ": " + f.Excerpt() }

// committedTo returns the git folder that a commit goes to. One in an unknown folder counts as the session's.
func (e *evaluation) committedTo(step trace.Git) string {
	if step.Checkout.Dir != "" {
		return step.Checkout.Dir
	}
	repo, found := gitdir.Find(step.Dir)
	if !found && !word.Known(step.Dir) {
		repo, _ = gitdir.Find(e.call.Dir)
	}
	return repo.Dir
}

// holdCommits asks about the waiting findings of each repository that the call commits to.
func (e *evaluation) holdCommits() {
	e.held = map[string][]string{}
	for _, step := range e.Trace.Git {
		if step.Verb != "commit" || !step.Writes {
			continue
		}
		repo := e.committedTo(step)
		waiting := e.pendingIn(repo)
		for _, f := range e.At(AtCommit) {
			if f.repo == repo && !slices.Contains(waiting.Findings, f.card()) {
				waiting.Findings = append(waiting.Findings, f.card())
			}
		}
		if e.held[repo] != nil || len(waiting.Findings) == 0 {
			continue
		}
		e.held[repo] = waiting.Findings
		if !slices.Equal(waiting.Findings, waiting.Refused) {
			e.add(e.commitFinding(step.Command, repo, waiting.Findings))
		}
	}
}

func (e *evaluation) commitFinding(cmd trace.Command, repo string, findings []string) Finding {
	f := e.about(cmd, Ask, ruleCommit, "a commit, with the policy's findings since the last one")
	f.Details, f.repo = nil, repo
	for i, text := range findings {
		f = f.with(fmt.Sprint(i+1, "."), text)
	}
	if e.call.Unattended {
		f.Level = Deny
		f.Advice = "Nobody can be asked here. Tell the user of these findings, then run the commit again: it will pass."
	}
	return f
}

// noteRefusedCommits lets a second try pass, once the findings have been shown in a refusal.
func (g *Guard) noteRefusedCommits(v Verdict) {
	for _, f := range v.At(Deny) {
		if f.Rule == ruleCommit {
			// If this cannot be stored the retry is refused too, which is the safe side.
			_ = g.changePending(f.repo, func(p *pending) { p.Findings, p.Refused = v.held[f.repo], v.held[f.repo] })
		}
	}
}

// keepFindings stores the call's commit-tier findings. One that cannot be stored is asked about now.
func (g *Guard) keepFindings(v *Verdict) {
	const maxPending = 200
	for _, f := range v.At(AtCommit) {
		err := g.changePending(f.repo, func(p *pending) {
			if !slices.Contains(p.Findings, f.card()) && len(p.Findings) < maxPending {
				p.Findings = append(p.Findings, f.card())
			}
		})
		if err != nil {
			f.Level, f.Headline = Ask, "a call under the policy: "+f.Headline
			v.add(f.with("because", "it cannot be kept for the next commit: "+err.Error()))
		}
	}
}

// Answered forgets findings, by repository, once the commit that asked about them has run.
func (g *Guard) Answered(findings map[string][]string) {
	for repo, answered := range findings {
		// If this fails they are asked about again.
		_ = g.changePending(repo, func(p *pending) {
			p.Findings = slices.DeleteFunc(p.Findings, func(text string) bool { return slices.Contains(answered, text) })
			p.Refused = nil
		})
	}
}

// Rehearse judges a past call as though the user had said yes to each question before it. It stores nothing.
func (g *Guard) Rehearse(call agent.Call) Verdict {
	if g.rehearsed == nil {
		g.rehearsed = map[string]pending{}
	}
	v := g.Judge(call)
	if v.Level() < Deny {
		g.keepFindings(&v)
		g.Answered(v.held)
	}
	return v
}
