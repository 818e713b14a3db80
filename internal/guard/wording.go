package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/trace"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Remedy is a next step that works. It is data, and is worded for the agent at hand only when it is shown.
type Remedy struct {
	Kind  RemedyKind
	Words []string
	Note  string
}

// RemedyKind says who takes a step, and how.
type RemedyKind uint8

// The kinds. The Words of the last three are those of one of the guard's commands.
const (
	Respell RemedyKind = iota // the agent runs these words instead
	Rename                    // the agent changes its command as the note says
	Allow
	Release
	Approve
)

// Voice is how the one who reads a message can act.
type Voice struct {
	// Control is what the user types in their agent before a command of the guard's, if anything.
	Control string
	Dialect shell.Dialect
	// Session is named in commands for a terminal, where that might otherwise find another.
	Session string
	// Running says that a program has been at work already, and only its last step was stopped.
	Running bool
}

// forUser returns the ways in which the user gives a command, with verbs in the third person or as an order.
func (v Voice) forUser(words []string, types, runs string) string {
	command := word.Join(words)
	inTerminal := runs + ": " + trace.Self + " " + command
	if v.Session != "" && words[0] != "approve" {
		inTerminal += " --session " + word.Quote(v.Session)
	}
	if v.Control == "" {
		return strings.Replace(inTerminal, ":", " in a terminal:", 1)
	}
	// A switch needs no verb where the command is the guard's alone.
	if strings.HasPrefix(v.Control, "/") {
		command = strings.TrimPrefix(command, "switch ")
	}
	return types + " " + v.Control + " " + command + ", or " + inTerminal
}

// lines words a remedy. What it tells someone to type is never masked, since it would then not work.
func (r Remedy) lines(voice Voice) []Detail {
	label := [...]string{
		Respell: "instead", Rename: "instead", Allow: "to allow", Release: "release", Approve: "approve",
	}[r.Kind]
	switch r.Kind {
	case Respell:
		return []Detail{{label, voice.Dialect.Join(r.Words)}}
	case Rename:
		return []Detail{{label, r.Note}}
	default:
		return []Detail{{label, "the user " + voice.forUser(r.Words, "types", "runs")}, {"", r.Note}}
	}
}

// title returns the finding in one line.
func (f Finding) title() string {
	return "git-guardrails: " + map[Level]string{Deny: "blocked ", Ask: "confirm "}[f.Level] + f.Reason()
}

func (f Finding) lines(voice Voice) []string {
	var details []Detail
	for _, detail := range f.Details {
		details = append(details, Detail{detail.Label, redact.Line(detail.Text)})
	}
	for _, remedy := range f.Remedies {
		details = append(details, remedy.lines(voice)...)
	}
	lines := []string{f.title()}
	for _, detail := range details {
		if detail.Text != "" {
			lines = append(lines, fmt.Sprintf("  %-8s %s", detail.Label, redact.Printable(detail.Text)))
		}
	}
	return lines
}

// Message words the findings of one level.
func (v Verdict) Message(level Level, voice Voice) string {
	const shown = 5
	var lines, advice []string
	findings := v.At(level)
	for _, f := range findings[:min(len(findings), shown)] {
		lines = append(lines, f.lines(voice)...)
		if f.Advice != "" && !slices.Contains(advice, f.Advice) {
			advice = append(advice, f.Advice)
		}
	}
	if len(findings) > shown {
		lines = append(lines, fmt.Sprintf("git-guardrails: and %d more", len(findings)-shown))
	}
	if level != Deny || len(findings) == 0 {
		return strings.Join(lines, "\n")
	}
	if !voice.Running {
		return strings.Join(append(lines, strings.Join(append([]string{"Nothing was run."}, advice...), " ")), "\n")
	}
	const outcome = "This command was stopped. Whatever ran before it, such as a commit or a tag, still stands."
	lines = append(lines, strings.Join(append([]string{outcome}, advice...), " "))
	return strings.Join(append(lines, "If you are the user, you can also run the command in your own terminal."), "\n")
}

// Summary returns a refusal in one line, for the user, with what they can do about it.
func (v Verdict) Summary(voice Voice) string {
	first := v.At(Deny)[0]
	for _, remedy := range first.Remedies {
		if remedy.Kind >= Allow {
			return first.title() + ". To go on, " + redact.Printable(voice.forUser(remedy.Words, "type", "run"))
		}
	}
	if first.Rule == ruleNoOwners {
		return first.title() + ". To go on, run: " + setOwners
	}
	return first.title()
}
