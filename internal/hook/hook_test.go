package hook

import (
	"strings"
	"testing"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

func TestPanicRefusesACallAndSilencesTheRest(t *testing.T) {
	home := testkit.NewHome(t)
	h := Hook{Parts: guard.All, Env: home.Env, Now: time.Now()}
	edit := agent.Event{Agent: agent.Default(), Kind: agent.BeforeCall, Session: "s1", Dir: home.Dir}
	edit.Call = agent.Call{Tool: "Edit", Dir: home.Dir, Edits: []string{home.Write("project/.claude/settings.json", "{}")}}
	edit.Call.Rewrite = func(string) (string, bool) { panic("a fault") }
	if got := h.Answer(t.Context(), edit); got.Decision != agent.Deny ||
		!strings.Contains(got.Reason, "crashed: a fault") {
		t.Errorf("a call: %+v", got)
	}

	start := agent.Event{Agent: agent.Default(), Kind: agent.Start, Source: agent.Forked, Session: "s2", Dir: home.Dir}
	start.Parents = func(time.Time) []string { panic("a fault") }
	if got := h.Answer(t.Context(), start); got != (agent.Answer{}) {
		t.Errorf("a start: %+v", got)
	}
}
