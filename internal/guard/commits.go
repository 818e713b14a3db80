package guard

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

// FindingsFolder is where the state keeps the findings that wait for a commit.
const FindingsFolder = "findings"

const ruleCommit = "policy-commit"

// pending is what a working tree's next commit must ask about.
type pending struct {
	Findings []string `json:"findings"`
	Refused  []string `json:"refused,omitempty"` // shown in a refusal, so a retry passes
}

func (g *Guard) pendingIn(repo string) state.Document[pending] {
	return state.Document[pending]{Store: g.Store, Name: filepath.Join(FindingsFolder, state.Key(repo)+".json")}
}

func (f Finding) card() string { return redact.Line(f.Headline) + ": " + f.Excerpt() }

// holdCommits asks about the waiting findings of each repository that the call commits to. It returns those findings.
func (g *Guard) holdCommits(call Call, v *Verdict) map[string][]string {
	held := map[string][]string{}
	for _, step := range v.Trace.Git {
		if step.Verb != "commit" || !step.Writes {
			continue
		}
		repo, found := gitdir.Find(step.Dir)
		if !found {
			repo, _ = gitdir.Find(call.Dir)
		}
		waiting, _, _ := g.pendingIn(repo.Dir).Read()
		for _, f := range v.At(AtCommit) {
			if f.repo == repo.Dir && !slices.Contains(waiting.Findings, f.card()) {
				waiting.Findings = append(waiting.Findings, f.card())
			}
		}
		if held[repo.Dir] != nil || len(waiting.Findings) == 0 {
			continue
		}
		held[repo.Dir] = waiting.Findings
		if !slices.Equal(waiting.Findings, waiting.Refused) {
			v.add(g.commitFinding(call, repo.Dir, step.Command.Source, waiting.Findings))
		}
	}
	return held
}

func (g *Guard) commitFinding(call Call, repo, command string, findings []string) Finding {
	f := Finding{Level: Ask, Rule: ruleCommit, Headline: "a commit, with the policy's findings since the last one", Subject: command}
	for i, text := range findings {
		f.Details = append(f.Details, Detail{fmt.Sprint(i+1, "."), text})
	}
	if call.Unattended {
		f.Level, f.Advice = Deny, "Nobody can be asked here. Tell the user of these findings, then run the commit again: it will pass."
		// If this cannot be stored the retry is refused too, which is the safe side.
		_ = g.pendingIn(repo).Update(func(p *pending, _ bool) { p.Findings, p.Refused = findings, findings })
	}
	return f
}

// keepFindings stores the call's commit-tier findings. One that cannot be stored is asked about now.
func (g *Guard) keepFindings(v *Verdict) {
	const maxPending = 200
	for _, f := range v.At(AtCommit) {
		err := g.pendingIn(f.repo).Update(func(p *pending, _ bool) {
			if !slices.Contains(p.Findings, f.card()) && len(p.Findings) < maxPending {
				p.Findings = append(p.Findings, f.card())
			}
		})
		if err != nil {
			f.Level, f.Headline = Ask, "a call under the policy: "+f.Headline
			f.Details = append(f.Details, Detail{"because", "it cannot be kept for the next commit: " + err.Error()})
			v.add(f)
		}
	}
}

// Answered forgets findings, by repository, once the commit that asked about them has run.
func (g *Guard) Answered(findings map[string][]string) {
	for repo, answered := range findings {
		// If this fails they are asked about again.
		_ = g.pendingIn(repo).Update(func(p *pending, _ bool) {
			p.Findings = slices.DeleteFunc(p.Findings, func(text string) bool { return slices.Contains(answered, text) })
			p.Refused = nil
		})
	}
}
