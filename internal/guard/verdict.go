package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/trace"
)

// Level is what a finding does to a call, weakest first.
type Level uint8

// The levels.
const (
	Pass     Level = iota
	Observe        // it is only logged
	AtCommit       // it is put to the user at the next commit
	Advise
	Ask
	Deny
)

func (l Level) String() string {
	return [...]string{"pass", "observe", "commit", "advise", "ask", "deny"}[l]
}

// Finding is one rule's objection to a call.
type Finding struct {
	Level    Level
	Rule     string // its name in the log
	Headline string // for Ask and Deny, what is held up, such as "a push to X, which is not yours"
	Subject  string // the command, path or tool
	Details  []Detail
	Advice   string // what the agent should do

	repo string // for AtCommit, the git folder whose next commit asks
}

// Detail is a labelled line of a message. One with no text is left out.
type Detail struct{ Label, Text string }

// Write is a push or a write on GitHub, with where it lands.
type Write struct {
	Command string `json:"command"`
	Folder  string `json:"folder"`
	Remote  string `json:"remote,omitempty"`
	Because string `json:"because,omitempty"`
	URL     string `json:"url,omitempty"`
	Target  string `json:"target"`
	Owner   string `json:"owner,omitempty"`
	Verdict string `json:"verdict"`
}

// Verdict is the answer to a call.
type Verdict struct {
	Findings []Finding
	Writes   []Write
	Trace    trace.Trace
}

// Refusal returns the verdict on a call that could not be judged.
func Refusal(rule, why, advice string) Verdict {
	return Verdict{Findings: []Finding{{Level: Deny, Rule: rule, Headline: "a call that could not be judged", Details: []Detail{{"because", why}}, Advice: advice}}}
}

func (v *Verdict) add(f Finding) {
	const maxFindings = 100
	repeats := func(other Finding) bool {
		return other.Level == f.Level && other.Headline == f.Headline && (f.Level > AtCommit || other.Subject == f.Subject)
	}
	if (len(v.Findings) < maxFindings || f.Level > v.Level()) && !slices.ContainsFunc(v.Findings, repeats) {
		v.Findings = append(v.Findings, f)
	}
}

// Level returns the strongest finding's.
func (v Verdict) Level() Level {
	level := Pass
	for _, f := range v.Findings {
		level = max(level, f.Level)
	}
	return level
}

// At returns the findings of one level.
func (v Verdict) At(level Level) []Finding {
	return slices.DeleteFunc(slices.Clone(v.Findings), func(f Finding) bool { return f.Level != level })
}

// Unasked returns the verdict for a place where no question can be put.
func (v Verdict) Unasked(advice string) Verdict {
	v.Findings = slices.Clone(v.Findings)
	for i, f := range v.Findings {
		if f.Level == Ask {
			v.Findings[i].Level, v.Findings[i].Advice = Deny, advice
		}
	}
	return v
}

// title returns the finding in one line.
func (f Finding) title() string {
	lead := ""
	switch f.Level {
	case Deny:
		lead = "blocked "
	case Ask:
		lead = "confirm "
	default:
	}
	return "git-guardrails: " + lead + redact.Line(f.Headline)
}

// Message words the findings of one level.
func (v Verdict) Message(level Level) string {
	const shown = 5
	var lines, advice []string
	findings := v.At(level)
	for _, f := range findings[:min(len(findings), shown)] {
		lines = append(lines, f.title())
		for _, detail := range f.Details {
			if detail.Text != "" {
				lines = append(lines, fmt.Sprintf("  %-8s %s", detail.Label, redact.Line(detail.Text)))
			}
		}
		if f.Advice != "" && !slices.Contains(advice, f.Advice) {
			advice = append(advice, f.Advice)
		}
	}
	if len(findings) > shown {
		lines = append(lines, fmt.Sprintf("git-guardrails: and %d more", len(findings)-shown))
	}
	if level == Deny && len(findings) > 0 {
		lines = append(lines, strings.Join(append([]string{"Nothing was run."}, advice...), " "))
	}
	return strings.Join(lines, "\n")
}

// Summary returns a refusal in one line, for the user, with what they can do about it.
func (v Verdict) Summary() string {
	first := v.At(Deny)[0]
	for _, detail := range first.Details {
		if way, forUser := strings.CutPrefix(detail.Text, "the user "); forUser && detail.Label != "because" {
			return first.title() + ". To go on, " + redact.Line(strings.NewReplacer("types ", "type ", "runs", "run").Replace(way))
		}
	}
	return first.title()
}

// Redacted returns the Write as it may be shown.
func (w Write) Redacted() Write {
	for _, text := range []*string{&w.Command, &w.Folder, &w.Remote, &w.Because, &w.URL, &w.Target, &w.Owner} {
		*text = redact.Line(*text)
	}
	return w
}

// Excerpt returns the subject as it may be stored: without secrets, and without a heredoc, which is a file's contents.
func (f Finding) Excerpt() string {
	line, _, more := strings.Cut(strings.TrimSpace(f.Subject), "\n")
	if more {
		line += " …"
	}
	return redact.Line(line)
}
