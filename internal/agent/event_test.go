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
		event, err := ReadEvent(bytes.NewReader(payload))
		if err != nil && event.Name == "" {
			t.Errorf("a payload that cannot be read has no event: %v", err)
		}
		if call, callErr := event.Call(nil); err == nil && callErr == nil && !json.Valid(call.JSON()) {
			t.Errorf("the classifier would get %q", call.JSON())
		}
	})
}

func TestParentIsTheSessionThatAnsweredThen(t *testing.T) {
	h, now := testkit.NewHome(t), time.Now()
	for id, ago := range map[string]time.Duration{"parent": time.Minute, "busy": 0, "stale": time.Hour} {
		h.Write(id+".jsonl", `{"type":"assistant","timestamp":`+string(jsondoc.Encode(now.Add(-ago)))+"}\n")
	}
	fork := Event{Session: "fork", Transcript: filepath.Join(h.Dir, "fork.jsonl"), SecondsIdle: new(59.0)}
	if got := strings.Join(fork.Parents(now), " "); got != "parent" {
		t.Errorf("got %q", got)
	}
}
