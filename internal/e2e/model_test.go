//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
)

// step is one tool call that the scripted model makes.
type step struct {
	tool  string
	input map[string]string
	sub   []*step // what a subagent does
	first func()  // run before the call is sent

	id     string
	heard  string // all that the model was sent in reply
	failed bool
}

func bash(command string) *step {
	return &step{tool: "Bash", input: map[string]string{"command": command}}
}

// model serves the Messages API. A conversation is known by a tag in its prompt, and gets its steps one per turn.
type model struct {
	sync.Mutex
	scripts  map[string][]*step
	sent     map[string]*step
	requests int
}

// script registers steps, and returns the tag that starts them.
func (m *model) script(steps []*step) string {
	tag := fmt.Sprintf("<script-%d>", len(m.scripts))
	m.scripts[tag] = steps
	for _, s := range steps {
		if s.sub != nil {
			s.input["prompt"] = m.script(s.sub)
		}
	}
	return tag
}

type message struct {
	Role    string
	Content json.RawMessage
}

func (m *model) next(messages []message) *step {
	var tag, sinceLastTurn string
	for _, turn := range messages {
		if sinceLastTurn += string(turn.Content); turn.Role == "assistant" {
			sinceLastTurn = ""
			continue
		}
		// In a resumed conversation the latest tag counts.
		for known := range m.scripts {
			if strings.Contains(string(turn.Content), known) && !strings.Contains(string(turn.Content), "tool_result") {
				tag = known
			}
		}
	}
	for id, s := range m.sent {
		if s.heard == "" && strings.Contains(sinceLastTurn, `"`+id+`"`) {
			s.heard, s.failed = sinceLastTurn, strings.Contains(sinceLastTurn, `"is_error":true`)
		}
	}
	if len(m.scripts[tag]) == 0 {
		return nil
	}
	s := m.scripts[tag][0]
	m.scripts[tag], s.id = m.scripts[tag][1:], fmt.Sprintf("toolu_%024d", len(m.sent))
	if m.sent[s.id] = s; s.first != nil {
		s.first()
	}
	return s
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Messages []message
		Tools    []json.RawMessage
	}
	if r.URL.Path != "/v1/messages" || json.NewDecoder(r.Body).Decode(&request) != nil {
		http.NotFound(w, r)
		return
	}
	m.Lock()
	defer m.Unlock()
	m.requests++
	block, delta, reason := `{"type":"text","text":""}`, `{"type":"text_delta","text":"done"}`, "end_turn"
	if len(request.Tools) > 0 {
		if s := m.next(request.Messages); s != nil {
			block = fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, s.id, s.tool)
			delta, reason = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%s}`, jsondoc.Encode(string(jsondoc.Encode(s.input)))), "tool_use"
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	const usage = `"usage":{"input_tokens":1,"output_tokens":1}`
	stream(w, "message_start", fmt.Sprintf(`,"message":{"id":"msg_%d","type":"message","role":"assistant","model":"scripted","content":[],%s}`, m.requests, usage))
	stream(w, "content_block_start", `,"index":0,"content_block":`+block)
	stream(w, "content_block_delta", `,"index":0,"delta":`+delta)
	stream(w, "content_block_stop", `,"index":0`)
	stream(w, "message_delta", `,"delta":{"stop_reason":"`+reason+`"},`+usage)
	stream(w, "message_stop", "")
}

func stream(w io.Writer, event, fields string) {
	fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", event, event, fields)
}
