// Package agent speaks a coding agent's side of things: hook payloads, answers and transcripts.
package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/textfile"
)

// maxPayload bounds a hook's input.
const maxPayload = 32 << 20

// The events that the hook acts on.
const (
	PreToolUse          = "PreToolUse"
	PostToolUse         = "PostToolUse"
	PostToolUseFailure  = "PostToolUseFailure"
	SessionStart        = "SessionStart"
	SessionEnd          = "SessionEnd"
	UserPromptExpansion = "UserPromptExpansion"
)

// SessionVariable holds the session's id, in hooks and in the agent's shell.
const SessionVariable = "CLAUDE_CODE_SESSION_ID"

// Event is a hook's input.
type Event struct {
	Name           string          `json:"hook_event_name"`
	Session        string          `json:"session_id"`
	Dir            string          `json:"cwd"`
	Transcript     string          `json:"transcript_path"`
	PermissionMode string          `json:"permission_mode"`
	Agent          string          `json:"agent_id"`
	Tool           string          `json:"tool_name"`
	Input          json.RawMessage `json:"tool_input"`
	CallID         string          `json:"tool_use_id"`
	Source         string          `json:"source"`
	Reason         string          `json:"reason"`
	SecondsIdle    *float64        `json:"seconds_since_last_response"`
	CommandName    string          `json:"command_name"`
	CommandArgs    string          `json:"command_args"`
}

// ReadEvent decodes a payload. Empty input gives an Event with no Name. With an error, the Name is the best guess.
func ReadEvent(input io.Reader) (Event, error) {
	data, err := io.ReadAll(io.LimitReader(input, maxPayload+1))
	if err == nil && len(data) > maxPayload {
		err = fmt.Errorf("the payload is past the limit of %d MiB", maxPayload>>20)
	} else if err == nil {
		data, err = textfile.Decode(data)
	}
	if err == nil && len(bytes.TrimSpace(data)) == 0 {
		return Event{}, nil
	}
	var event Event
	if err == nil {
		if err = json.Unmarshal(data, &event); err == nil && bytes.TrimSpace(data)[0] != '{' {
			err = errors.New("the payload is not a JSON object")
		}
	}
	if mismatch, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		err = fmt.Errorf("the payload's %s has the wrong type, %s", cmp.Or(mismatch.Field, "top level"), mismatch.Value)
	} else if _, malformed := errors.AsType[*json.SyntaxError](err); malformed {
		err = fmt.Errorf("the payload is not valid JSON: %w", err)
	}
	if err != nil && event.Name == "" {
		event.Name = leadingName(data)
	}
	event.Name = cmp.Or(event.Name, PreToolUse)
	return event, err
}

// leadingName finds the event's name in a payload that is cut short, so that a huge tool result is not taken for a call.
func leadingName(data []byte) string {
	const head = 64 << 10
	decoder := json.NewDecoder(bytes.NewReader(data[:min(len(data), head)]))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return ""
	}
	for {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return ""
		}
		if name, _ := asString(value); key == "hook_event_name" {
			return name
		}
	}
}

// IsOurCommand reports whether the user typed /guardrails.
func (e Event) IsOurCommand() bool { return strings.TrimPrefix(e.CommandName, "/") == "guardrails" }
