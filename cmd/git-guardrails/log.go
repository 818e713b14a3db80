package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/git-guardrails/git-guardrails/internal/control"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/journal"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

func defineLog(flags *pflag.FlagSet) action {
	asJSON := flags.Bool("json", false, "print JSON: one line for each decision, or one object with --stats")
	stats := flags.Bool("stats", false, "count how often each rule fires")
	since := flags.String("since", "", "go back to `WHEN`: a duration such as 90m, 12h, 7d or 2w, or a date")
	return func(a *app, _ []string) error {
		from, err := parseSince(*since, a.now)
		if err != nil {
			return err
		}
		entries, err := journal.Read(state.Open(a.env), from)
		switch {
		case err != nil:
			return err
		case *stats && *asJSON:
			return printJSON(a.stdout, countRules(entries))
		case *stats:
			a.printRuleCounts(countRules(entries))
		default:
			a.printEntries(entries, *asJSON)
		}
		return nil
	}
}

func parseSince(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{
		time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04",
	} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return at, nil
		}
	}
	span := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	for unit, hours := range map[string]float64{"d": 24, "w": 7 * 24} {
		count, err := strconv.ParseFloat(strings.TrimSuffix(span, unit), 64)
		if err == nil && strings.HasSuffix(span, unit) {
			span = strconv.FormatFloat(count*hours, 'f', -1, 64) + "h"
		}
	}
	ago, err := time.ParseDuration(span)
	if err != nil || ago < 0 {
		const mistake = "--since %q is neither a duration such as 12h or 7d, nor a date such as 2026-01-31"
		return time.Time{}, control.UsageError{Err: fmt.Errorf(mistake, text)}
	}
	return now.Add(-ago), nil
}

func (a *app) printEntries(entries []journal.Entry, asJSON bool) {
	isAdvice := func(f journal.Finding) bool { return f.Action == guard.Advise.String() }
	listed := 0
	for _, entry := range entries {
		entry.Findings = slices.DeleteFunc(entry.Findings, isAdvice)
		if len(entry.Findings) == 0 {
			continue
		}
		listed++
		if asJSON {
			fmt.Fprintf(a.stdout, "%s\n", jsondoc.Encode(entry))
			continue
		}
		for _, f := range entry.Findings {
			a.say(entry.Time.Local().Format(time.DateTime), fmt.Sprintf("  %-7s ", f.Action), f.Reason, "  [", f.Rule, "]")
			a.say("    ", a.env.Abbreviate(entry.Dir), ": ", cmp.Or(f.Subject, entry.Tool))
		}
	}
	if listed == 0 && !asJSON {
		a.say("Nothing was refused, asked or observed in ", word.Count(len(entries), "logged call"), ".")
	}
}

type ruleCounts struct {
	Calls int         `json:"calls"`
	Rules []ruleCount `json:"rules"`
}

type ruleCount struct {
	Rule   string `json:"rule"`
	Action string `json:"action"`
	Count  int    `json:"count"`
}

func countRules(entries []journal.Entry) ruleCounts {
	counts := map[ruleCount]int{}
	for _, entry := range entries {
		for _, f := range entry.Findings {
			counts[ruleCount{Rule: f.Rule, Action: f.Action}]++
		}
	}
	rules := []ruleCount{}
	for rule, count := range counts {
		rules = append(rules, ruleCount{rule.Rule, rule.Action, count})
	}
	slices.SortFunc(rules, func(a, b ruleCount) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Action, b.Action))
	})
	return ruleCounts{len(entries), rules}
}

func (a *app) printRuleCounts(counts ruleCounts) {
	a.say(word.Count(counts.Calls, "logged call"), ".")
	rows := [][]string{{"count", "action", "rule"}}
	for _, rule := range counts.Rules {
		rows = append(rows, []string{strconv.Itoa(rule.Count), rule.Action, rule.Rule})
	}
	a.printTable(rows)
}
