package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
)

// maxPayload bounds a hook's input.
const maxPayload = 32 << 20

// payload is a JSON object from an agent. Reading a field of the wrong type is noted, and gives its zero value.
type payload struct {
	fields map[string]json.RawMessage
	fault  *error // shared with the objects inside it
	// ownDir is the hook's own folder, for an agent that names none and runs it where the call is made.
	ownDir string
}

// Read decodes a hook's input, in the format of the given agent, or else of whichever sent it. It reports whether
// there was any input. dir is the hook's own folder.
func Read(input io.Reader, from *Agent, env environ.Env, dir string) (Event, bool) {
	data, err := io.ReadAll(io.LimitReader(input, maxPayload+1))
	if err == nil && len(data) > maxPayload {
		err = fmt.Errorf("the payload is past the limit of %d MiB", maxPayload>>20)
	} else if err == nil {
		data, err = textfile.Decode(data)
	}
	if err == nil && len(bytes.TrimSpace(data)) == 0 {
		return Event{Agent: cmp.Or(from, Default())}, false
	}
	p := payload{fault: new(error), ownDir: dir}
	if err == nil {
		err = parseObject(data, &p.fields)
	}
	if err != nil {
		p.fields = leadingFields(data)
	}
	if from == nil {
		all := All()
		from = all[slices.IndexFunc(all, func(a *Agent) bool { return a.recognises(p) })]
	}

	event := from.decode(from, p, env)
	event.Agent, event.Fault = from, cmp.Or(err, *p.fault)
	// Another agent's tool call, which this row would not even take for one, must not pass in silence.
	if event.Kind == Ignored && event.name == "" {
		event.Kind, event.Fault = BeforeCall, cmp.Or(event.Fault, errors.New("the payload is not one of "+from.Title+"'s"))
	}
	return event, true
}

func parseObject(data []byte, fields *map[string]json.RawMessage) error {
	err := json.Unmarshal(data, fields)
	if mismatch, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		return fmt.Errorf("the payload's top level has the wrong type, %s", mismatch.Value)
	}
	if err != nil {
		return fmt.Errorf("the payload is not valid JSON: %w", err)
	}
	if *fields == nil {
		return errors.New("the payload is not a JSON object")
	}
	return nil
}

// leadingFields reads the start of a payload that is cut short, so that a huge tool result is not taken for a call.
func leadingFields(data []byte) map[string]json.RawMessage {
	const head = 64 << 10
	fields := map[string]json.RawMessage{}
	decoder := json.NewDecoder(bytes.NewReader(data[:min(len(data), head)]))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return fields
	}
	for {
		var value json.RawMessage
		key, err := decoder.Token()
		name, isKey := key.(string)
		if err != nil || !isKey || decoder.Decode(&value) != nil {
			return fields
		}
		fields[name] = value
	}
}

func (p payload) has(name string) bool {
	return p.fields[name] != nil && string(p.fields[name]) != "null"
}

func (p payload) complain(err error) { *p.fault = cmp.Or(*p.fault, err) }

// lenient returns the object for fields whose types are not our business.
func (p payload) lenient() payload { return payload{fields: p.fields, fault: new(error)} }

func asString(raw json.RawMessage) (string, bool) {
	var text string
	isText := len(raw) > 0 && raw[0] == '"' && json.Unmarshal(raw, &text) == nil
	return text, isText
}

// text returns the first of some fields that is not empty.
func (p payload) text(names ...string) string {
	for _, name := range names {
		text, isText := asString(p.fields[name])
		if text != "" {
			return text
		}
		if !isText && p.has(name) {
			p.complain(fmt.Errorf("the payload's %s is not a string", name))
		}
	}
	return ""
}

// object returns the object at a path of fields.
func (p payload) object(names ...string) payload {
	for _, name := range names {
		inner := payload{fault: p.fault}
		if p.has(name) && json.Unmarshal(p.fields[name], &inner.fields) != nil {
			p.complain(fmt.Errorf("the payload's %s is not an object", name))
		}
		p = inner
	}
	return p
}
