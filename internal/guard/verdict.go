package guard

import (
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/session"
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
	Subject  string // the command, path or tool, with a command's values masked
	Details  []Detail
	Remedies []Remedy
	Advice   string // what the agent should do
	// Dir is the folder whose remotes the finding depends on, if it does.
	Dir string

	name  string        // a repository's, which is no secret whatever it looks like
	repo  string        // for AtCommit, the git folder whose next commit asks
	write session.Write // for Ask, what a yes approves in the other layers
}

// Detail is a labelled line of a message. One with no text is left out.
type Detail struct{ Label, Text string }

func (f Finding) with(label, text string) Finding {
	f.Details = append(slices.Clip(f.Details), Detail{label, text})
	return f
}

// Write is a push or a write through a host's API, with where it lands.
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

	pushes []judgedPush
	held   map[string][]string // the findings that its commits answer, by repository
}

// judgedPush is a push to a host that was passed or put to the user.
type judgedPush struct {
	git.Push
	asked session.Write
}

// Refusal returns the verdict on a call that could not be judged.
func Refusal(rule, why, advice string) Verdict {
	f := Finding{Level: Deny, Rule: rule, Headline: "a call that could not be judged", Advice: advice}
	return Verdict{Findings: []Finding{f.with("because", why)}}
}

func (v *Verdict) add(f Finding) {
	const maxFindings = 100
	repeats := func(other Finding) bool {
		return other.Level == f.Level && other.Headline == f.Headline && slices.Equal(other.write, f.write) &&
			(f.Level > AtCommit || other.Subject == f.Subject)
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
func (v Verdict) Unasked(advice string, remedies ...Remedy) Verdict {
	v.Findings = slices.Clone(v.Findings)
	for i, f := range v.Findings {
		if f.Level == Ask {
			f.Level, f.Advice, f.Remedies = Deny, advice, slices.Concat(remedies, f.Remedies)
			v.Findings[i] = f
		}
	}
	return v
}

// Redacted returns the Write as it may be shown.
func (w Write) Redacted() Write {
	for _, text := range []*string{&w.Command, &w.Folder, &w.Remote, &w.Because, &w.URL, &w.Target, &w.Owner} {
		*text = redact.Line(*text)
	}
	return w
}

// Reason returns the headline as it may be shown.
func (f Finding) Reason() string { return redact.LineKeeping(f.Headline, f.name) }

// Excerpt returns the subject as it may be stored: without secrets, and without a heredoc, which is a file's contents.
func (f Finding) Excerpt() string {
	line, _, more := strings.Cut(strings.TrimSpace(f.Subject), "\n")
	if more {
		line += " …"
	}
	return redact.Line(line)
}
