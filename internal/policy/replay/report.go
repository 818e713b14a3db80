package replay

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/redact"
)

// Report counts what a replay would have stopped or asked.
type Report struct {
	Totals
	// Unplaced counts the calls with a write whose folder is gone.
	Unplaced int    `json:"unplaced"`
	Rules    []Rule `json:"rules"`
	Weeks    []Week `json:"weeks"`

	span Span
}

// Totals counts calls by their verdict.
type Totals struct {
	Calls   int `json:"calls"`
	Stopped int `json:"stopped"`
	Asked   int `json:"asked"`
}

// Rule counts the calls on which one rule fired.
type Rule struct {
	Rule    string  `json:"rule"`
	Action  string  `json:"action"`
	Calls   int     `json:"calls"`
	PerWeek float64 `json:"per_week"`
	Example string  `json:"example"`
}

// Week counts the calls of one ISO week.
type Week struct {
	Week string `json:"week"`
	Totals
}

func (t *Totals) add(level guard.Level) {
	t.Calls++
	if level == guard.Deny {
		t.Stopped++
	}
	if level == guard.Ask {
		t.Asked++
	}
}

// Add counts a call.
func (r *Report) Add(call Judged) {
	if call.Unplaced {
		r.Unplaced++
	}
	r.add(call.Level())
	r.span.Add(call.Time)
	r.week(call).add(call.Level())
	var counted []int
	for _, f := range call.Findings {
		name := redact.Line(f.Rule)
		at := slices.IndexFunc(r.Rules, func(rule Rule) bool { return rule.Rule == name && rule.Action == f.Level.String() })
		if at < 0 {
			at, r.Rules = len(r.Rules), append(r.Rules, Rule{Rule: name, Action: f.Level.String(), Example: f.Excerpt()})
		}
		if !slices.Contains(counted, at) {
			counted = append(counted, at)
			r.Rules[at].Calls++
		}
	}
}

func (r *Report) week(call Judged) *Week {
	name := "undated"
	year, week := call.Time.ISOWeek()
	if !call.Time.IsZero() {
		name = fmt.Sprintf("%d-W%02d", year, week)
	}
	at, found := slices.BinarySearchFunc(r.Weeks, name, func(w Week, name string) int { return cmp.Compare(w.Week, name) })
	if !found {
		r.Weeks = slices.Insert(r.Weeks, at, Week{Week: name})
	}
	return &r.Weeks[at]
}

// Finish works out the rates, and puts the busiest rule first.
func (r *Report) Finish() {
	r.Rules, r.Weeks = append([]Rule{}, r.Rules...), append([]Week{}, r.Weeks...)
	for i, rule := range r.Rules {
		r.Rules[i].PerWeek = r.span.PerWeek(rule.Calls)
	}
	slices.SortStableFunc(r.Rules, func(a, b Rule) int { return cmp.Compare(b.Calls, a.Calls) })
}
