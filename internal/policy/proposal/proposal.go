// Package proposal queues candidate policy rules, and records the answer to each as a commit.
package proposal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/policy"
)

// Proposal is a candidate rule, with the evidence for it. Its JSON is gitvow's.
type Proposal struct {
	ID            string          `json:"id"`
	Kind          string          `json:"kind"` // edit or run
	Tier          policy.Tier     `json:"tier"`
	Weight        float64         `json:"weight"`
	Events        float64         `json:"events"`
	Sessions      float64         `json:"sessions"`
	Repos         float64         `json:"repos"`
	Engineers     float64         `json:"engineers"`
	AsksPerWeek   float64         `json:"asks_per_engineer_week_card"`
	EventsPerWeek float64         `json:"events_per_engineer_week"`
	Shapes        []string        `json:"shapes"`
	Rule          json.RawMessage `json:"rule"`
}

func (p Proposal) list() string {
	if p.Kind == "edit" {
		return policy.PathConfirm
	}
	return policy.BashConfirm
}

// Parsed returns the proposal's rule.
func (p Proposal) Parsed() (*policy.Rule, error) {
	doc, err := jsondoc.Parse(p.Rule)
	if err != nil {
		return nil, err
	}
	return policy.ParseRule(p.list(), doc.Root())
}

// Price says what the rule would cost at its tier.
func (p Proposal) Price() string {
	switch p.Tier {
	case policy.Observe:
		return fmt.Sprint("no questions, ", p.EventsPerWeek, " log lines a week")
	case policy.Commit:
		return fmt.Sprint(p.AsksPerWeek, " questions a week")
	default:
		return fmt.Sprint(max(p.EventsPerWeek, p.AsksPerWeek), " questions a week")
	}
}

// evidence says how often the rule would have fired.
func (p Proposal) evidence() string {
	return fmt.Sprintf("events %v, repos %v, engineers %v, asks_per_engineer_week_card %v",
		p.Events, p.Repos, p.Engineers, p.AsksPerWeek)
}

// Read returns the candidates in a file of any of the three shapes, and a fault for each one that is no rule.
func Read(data []byte) (proposals []Proposal, refused []error, err error) {
	root, err := jsondoc.ParseValue(data)
	if err != nil {
		return nil, nil, err
	}
	add := func(candidate, rule jsondoc.Node, kind, tier string) {
		if p, err := readCandidate(candidate, rule, kind, tier); err != nil {
			refused = append(refused, fmt.Errorf("line %d: %w", candidate.Line(), err))
		} else {
			proposals = append(proposals, p)
		}
	}
	known := root.Kind() == '['
	for _, node := range root.Items() {
		add(node, node.Get("rule"), "", "")
	}
	for _, key := range root.Keys() {
		for _, node := range root.Get(key).Items() {
			switch key {
			case "card":
				add(node, node.Get("rule"), "", "")
			case "observe":
				add(node, node.Get("rule"), "", key)
			case policy.PathConfirm:
				add(node, node, "edit", "")
			case policy.BashConfirm:
				add(node, node, "run", "")
			}
		}
		known = known || slices.Contains([]string{"card", "observe", policy.PathConfirm, policy.BashConfirm}, key)
	}
	if !known {
		return nil, nil, errors.New("it is neither a list of candidates, nor has it card, observe, path_confirm " +
			"or bash_confirm")
	}
	return proposals, refused, nil
}

func readCandidate(node, rule jsondoc.Node, kind, tier string) (Proposal, error) {
	number := func(key string) float64 {
		var value float64
		_ = json.Unmarshal([]byte(node.Get(key).Text()), &value) // What is missing counts as 0.
		return value
	}
	p := Proposal{
		ID:     cmp.Or(rule.Get("id").Text(), node.Get("id").Text()),
		Kind:   cmp.Or(kind, strings.ToLower(node.Get("kind").Text())),
		Weight: number("weight"), Events: number("events"), Sessions: number("sessions"),
		Repos: number("repos"), Engineers: number("engineers"),
		AsksPerWeek: number("asks_per_engineer_week_card"), EventsPerWeek: number("events_per_engineer_week"),
		Rule: rule.JSON(), Shapes: []string{},
	}
	for _, shape := range node.Get("shapes").Items() {
		p.Shapes = append(p.Shapes, shape.Text())
	}
	if p.Kind == "" {
		p.Kind = map[bool]string{true: "edit", false: "run"}[rule.Get("pattern").Text() != ""]
	}
	tier = cmp.Or(rule.Get("when").Text(), node.Get("tier").Text(), tier, "card")
	switch {
	case p.ID == "" || strings.ContainsFunc(p.ID, breaksWord):
		return p, errors.New("it needs an id, without spaces")
	case rule.Get("reason").Text() == "":
		return p, fmt.Errorf("%s needs a rule with a reason", p.ID)
	case p.Kind != "edit" && p.Kind != "run":
		return p, fmt.Errorf("the kind of %s must be edit or run, not %s", p.ID, strconv.Quote(p.Kind))
	}
	var err error
	if p.Tier, err = policy.ParseTier(strings.Replace(tier, "card", string(policy.Commit), 1)); err == nil {
		p.Rule = p.ruleAt(p.Tier)
		_, err = p.Parsed()
	}
	if err != nil {
		return p, fmt.Errorf("%s: %w", p.ID, err)
	}
	return p, nil
}

// ruleAt returns the rule as a policy holds it. Rule must be a JSON object.
func (p Proposal) ruleAt(tier policy.Tier) json.RawMessage {
	doc, err := jsondoc.Parse(p.Rule)
	if err != nil {
		return p.Rule
	}
	doc.Root().Set("id", jsondoc.Encode(p.ID))
	doc.Root().Set("when", jsondoc.Encode(tier))
	return doc.Root().JSON()
}

func breaksWord(c rune) bool { return unicode.IsSpace(c) || !unicode.IsGraphic(c) }
