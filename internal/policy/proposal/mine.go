package proposal

import (
	_ "embed"
	"errors"
	"slices"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/policy"
	"github.com/git-guardrails/git-guardrails/internal/policy/replay"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/trace"
)

//go:embed kinds.json
var kinds []byte

// Miner gathers evidence for each kind of consequential call that no rule caught.
type Miner struct {
	rules policy.Policy
	leads []*lead
	span  replay.Span
}

type lead struct {
	Proposal
	sessions, folders map[string]bool
	waiting           map[string]bool // the sessions whose next commit would ask
	asks              int
}

// NewMiner returns a Miner that has seen nothing.
func NewMiner() (*Miner, error) {
	candidates, refused, err := Read(kinds)
	m := &Miner{}
	for _, p := range candidates {
		rule, _ := p.Parsed()
		m.rules.Rules = append(m.rules.Rules, rule)
		m.leads = append(m.leads, &lead{p, map[string]bool{}, map[string]bool{}, map[string]bool{}, 0})
	}
	return m, errors.Join(append(refused, err)...)
}

// Add takes in one call.
func (m *Miner) Add(call replay.Judged) {
	const maxShapes = 4
	m.span.Add(call.Time)
	var matches []policy.Match
	if len(call.Findings) == 0 {
		matches = m.rules.Match(call.PolicyCall(call.Call))
	}
	commits := slices.ContainsFunc(call.Trace.Git, func(step trace.Git) bool { return step.Verb == "commit" })
	for i, l := range m.leads {
		if at := slices.IndexFunc(matches, func(match policy.Match) bool { return match.Rule == m.rules.Rules[i] }); at >= 0 {
			l.Events++
			if !l.waiting[call.Session] {
				l.asks++
			}
			l.sessions[call.Session], l.folders[call.Call.Dir], l.waiting[call.Session] = true, true, true
			shape := guard.Finding{Subject: redact.Command(matches[at].Subject)}.Excerpt()
			if len(l.Shapes) < maxShapes && !slices.Contains(l.Shapes, shape) {
				l.Shapes = append(l.Shapes, shape)
			}
		}
		if commits {
			delete(l.waiting, call.Session)
		}
	}
}

// Proposals returns the kinds that were seen, with their evidence.
func (m *Miner) Proposals() []Proposal {
	var found []Proposal
	for _, l := range m.leads {
		repos := map[string]bool{}
		for folder := range l.folders {
			repos[gitdir.Top(folder)] = true
		}
		l.Sessions, l.Repos, l.Engineers = float64(len(l.sessions)), float64(len(repos)), 1
		l.EventsPerWeek, l.AsksPerWeek = m.span.PerWeek(int(l.Events)), m.span.PerWeek(l.asks)
		if l.Events > 0 {
			found = append(found, l.Proposal)
		}
	}
	return found
}
