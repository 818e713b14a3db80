//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// request is what the four APIs' requests have between them.
type request struct {
	Messages, Input, Contents, Tools []json.RawMessage
	Stream                           bool
}

func (r request) turns() []turn {
	var turns []turn
	for _, message := range slices.Concat(r.Messages, r.Input, r.Contents) {
		var about struct{ Role, Type string }
		_ = json.Unmarshal(message, &about) // Every message is an object.
		text := string(message)
		turns = append(turns, turn{
			text:        text,
			isModels:    word.Listed("assistant model", about.Role) || strings.HasSuffix(about.Type, "_call"),
			holdsResult: about.Role == "tool" || strings.Contains(text, "tool_result"),
		})
	}
	return turns
}

// ServeHTTP speaks whichever API the path belongs to.
func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var asked request
	write := apiAt(r.URL.Path)
	if write == nil || json.NewDecoder(r.Body).Decode(&asked) != nil {
		http.NotFound(w, r)
		return
	}
	m.Lock()
	defer m.Unlock()
	m.requests++
	var call *step
	// A request that offers no tools is a side one, such as for a title.
	if len(asked.Tools) > 0 {
		call = m.next(asked.turns())
	}
	w.Header().Set("Content-Type", "text/event-stream")
	write(w, m.requests, call)
}

// apiAt returns what writes one reply: a call, or for nil the end of the turn.
func apiAt(path string) func(w io.Writer, serial int, call *step) {
	switch {
	case path == "/v1/messages":
		return writeMessage
	case path == "/v1/responses":
		return writeResponse
	case strings.HasSuffix(path, "/chat/completions"):
		return writeCompletion
	case strings.HasSuffix(path, ":streamGenerateContent"):
		return writeContent
	}
	return nil
}

// arguments returns a call's input as JSON inside a JSON string.
func (s *step) arguments() []byte { return jsondoc.Encode(string(jsondoc.Encode(s.input))) }

func writeEvent(w io.Writer, event, fields string) {
	fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", event, event, fields)
}

func writeMessage(w io.Writer, serial int, call *step) {
	block, delta, reason := `{"type":"text","text":""}`, `{"type":"text_delta","text":"done"}`, "end_turn"
	if call != nil {
		block = fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, call.id, call.tool)
		delta, reason = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%s}`, call.arguments()), "tool_use"
	}
	const usage = `"usage":{"input_tokens":1,"output_tokens":1}`
	const start = `,"message":{"id":"msg_%d","type":"message","role":"assistant","model":"scripted","content":[],%s}`
	writeEvent(w, "message_start", fmt.Sprintf(start, serial, usage))
	writeEvent(w, "content_block_start", `,"index":0,"content_block":`+block)
	writeEvent(w, "content_block_delta", `,"index":0,"delta":`+delta)
	writeEvent(w, "content_block_stop", `,"index":0`)
	writeEvent(w, "message_delta", `,"delta":{"stop_reason":"`+reason+`"},`+usage)
	writeEvent(w, "message_stop", "")
}

func writeResponse(w io.Writer, serial int, call *step) {
	const head = `{"type":%q,"call_id":%q,"name":%q,%q:%s}`
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"done"}]}`
	if call != nil && call.text != "" {
		item = fmt.Sprintf(head, "custom_tool_call", call.id, call.tool, "input", jsondoc.Encode(call.text))
	} else if call != nil {
		item = fmt.Sprintf(head, "function_call", call.id, call.tool, "arguments", call.arguments())
	}
	response := fmt.Sprintf(`,"response":{"id":"resp_%d"}`, serial)
	writeEvent(w, "response.created", response)
	writeEvent(w, "response.output_item.done", `,"item":`+item)
	writeEvent(w, "response.completed", response)
}

func writeCompletion(w io.Writer, serial int, call *step) {
	delta, reason := `{"role":"assistant","content":"done"}`, "stop"
	if call != nil {
		const calling = `{"role":"assistant","tool_calls":[{"index":0,"id":%q,"type":"function","function":{"name":%q,"arguments":%s}}]}`
		delta, reason = fmt.Sprintf(calling, call.id, call.tool, call.arguments()), "tool_calls"
	}
	const chunk = `data: {"id":"c%d","object":"chat.completion.chunk","created":0,"model":"scripted",` +
		`"choices":[{"index":0,"delta":%s,"finish_reason":%s}]%s}` + "\n\n"
	fmt.Fprintf(w, chunk, serial, delta, "null", "")
	fmt.Fprintf(w, chunk, serial, "{}", jsondoc.Encode(reason),
		`,"usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}`)
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func writeContent(w io.Writer, _ int, call *step) {
	part := `{"text":"done"}`
	if call != nil {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, call.tool, jsondoc.Encode(call.input))
	}
	const reply = `data: {"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],` +
		`"usageMetadata":{"promptTokenCount":1,"totalTokenCount":2}}` + "\n\n"
	fmt.Fprintf(w, reply, part)
}
