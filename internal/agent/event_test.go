package agent

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

func FuzzReadEvent(f *testing.F) {
	f.Add([]byte(`{"hook_event_name":"PreToolUse","cwd":"/a","tool_name":"Bash","tool_input":{"command":"ls","workdir":"b"}}`))
	f.Add([]byte(`{"tool_name":"mcp__a__write_file","tool_input":{"path":"~/a","command":["a"],"code":1}}`))
	f.Add([]byte(`{"tool_name":"apply_patch","tool_input":{"input":"*** Add File: a\n"}}`))
	f.Fuzz(func(t *testing.T, payload []byte) {
		for _, from := range append(All(), nil) {
			event, _ := Read(bytes.NewReader(payload), from, nil, "/")
			if event.Kind == BeforeCall && event.Fault == nil && !json.Valid(event.Call.JSON()) {
				t.Errorf("the classifier would get %q", event.Call.JSON())
			}
			output := event.Encode(Answer{Decision: Deny, Reason: "why"})
			if event.Kind == BeforeCall && !json.Valid(output.Stdout) {
				t.Errorf("the refusal is %q", output.Stdout)
			}
		}
	})
}

func TestParentIsTheSessionThatAnsweredThen(t *testing.T) {
	h, now := testkit.NewHome(t), time.Now()
	for id, ago := range map[string]time.Duration{"parent": time.Minute, "busy": 0, "stale": time.Hour} {
		h.Write(id+".jsonl", `{"type":"assistant","timestamp":`+string(jsondoc.Encode(now.Add(-ago)))+"}\n")
	}
	made := fork{session: "fork", transcript: filepath.Join(h.Dir, "fork.jsonl"), secondsIdle: new(59.0)}
	if got := strings.Join(made.parents(now), " "); got != "parent" {
		t.Errorf("got %q", got)
	}
}
