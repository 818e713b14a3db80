package agent

import (
	"fmt"
	"io"

	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
)

// Answer is a hook's output. The zero Answer prints nothing, which leaves the call to the agent's own permissions.
type Answer struct {
	Decision      string   `json:"decision,omitempty"`
	Reason        string   `json:"reason,omitempty"`
	SystemMessage string   `json:"systemMessage,omitempty"`
	Specific      Specific `json:"hookSpecificOutput,omitzero"`
}

// Specific is the part of an Answer that depends on the event.
type Specific struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

// AnswerFor words a verdict. It never says "allow", which would skip the user's own permission rules.
func AnswerFor(v guard.Verdict) Answer {
	level, advice := v.Level(), v.Message(guard.Advise)
	switch {
	case level == guard.Deny:
		return Answer{SystemMessage: v.Summary(), Specific: Specific{Event: PreToolUse, Decision: "deny", Reason: v.Message(level)}}
	case level == guard.Ask:
		return Answer{SystemMessage: advice, Specific: Specific{Event: PreToolUse, Decision: "ask", Reason: v.Message(level), Context: advice}}
	case advice != "":
		return Answer{SystemMessage: advice, Specific: Specific{Event: PreToolUse, Context: advice}}
	}
	return Answer{}
}

// Reply answers a typed command, which then never reaches the model.
func Reply(text string) Answer { return Answer{Decision: "block", Reason: text} }

// Send prints the answer, and reports whether the hook must exit with the status that blocks a call.
func (a Answer) Send(stdout, stderr io.Writer) (blocks bool) {
	if a != (Answer{}) {
		fmt.Fprintf(stdout, "%s\n", jsondoc.Encode(a))
	}
	if blocks = a.Specific.Decision == "deny"; blocks {
		fmt.Fprintln(stderr, a.Specific.Reason)
	}
	return blocks
}
