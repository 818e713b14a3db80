package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// hookFile is an agent's JSON file with a "hooks" object, which lists entries for each event. The agents differ in
// whether those come in groups, and in whether the file may have comments.
type hookFile struct {
	path           string
	flat, comments bool
}

// entry is a hook as we write it. Each agent takes some of these fields.
type entry struct {
	Type       string   `json:"type,omitempty"`
	Name       string   `json:"name,omitempty"`
	Command    string   `json:"command,omitempty"`
	Exec       string   `json:"exec,omitempty"`
	Args       []string `json:"args,omitempty"`
	Timeout    int      `json:"timeout,omitempty"`
	TimeoutSec int      `json:"timeoutSec,omitempty"`
	OnFailure  string   `json:"onFailure,omitempty"`
}

// registration is a hook as it is found, ours or not.
type registration struct {
	Hook
	event    string
	place    string // its group and its index there, as GROUP:INDEX
	filtered bool   // a matcher or an "if" hides some calls from it
	blocks   bool   // its failure blocks the call
}

func readRegistration(node jsondoc.Node) registration {
	r := registration{filtered: hidesCalls(node), blocks: node.Get("onFailure").Text() == "block"}
	r.Words = []string{node.Get("command").Text() + node.Get("exec").Text() + node.Get("bash").Text()}
	for _, arg := range node.Get("args").Items() {
		r.Words = append(r.Words, arg.Text())
	}
	if node.Get("args").Kind() == 'n' {
		r.Line, r.Words = r.Words[0], word.Split(strings.TrimPrefix(r.Words[0], "& "))
	}
	return r
}

func hidesCalls(node jsondoc.Node) bool {
	matcher := node.Get("matcher").Text()
	return node.Get("if").Text() != "" || matcher != "" && matcher != "*" && matcher != ".*"
}

// Subcommand returns which of this program's commands the hook runs, or "" if it is another program's.
func (h Hook) Subcommand() string {
	if len(h.Words) == 0 || word.Program(h.Words[0]) != Self {
		return ""
	}
	if len(h.Words) == 1 {
		return "hook"
	}
	return h.Words[1]
}

// read parses the file, which need not exist.
func (f hookFile) read() (*jsondoc.Document, error) {
	data, err := textfile.Bytes(f.path, maxSettings)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", f.path, err)
	}
	doc, err := f.parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	return doc, nil
}

// parse names the line of what the agent would not accept.
func (f hookFile) parse(data []byte) (*jsondoc.Document, error) {
	doc, err := jsondoc.Parse(data)
	if err != nil {
		return nil, err
	}
	if !f.comments && !doc.IsStandard() {
		text, _ := textfile.Decode(data)
		fault, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage)))
		line := 1 + bytes.Count(text[:fault.Offset], []byte("\n"))
		return nil, fmt.Errorf("line %d: a comment or a trailing comma, which the agent does not accept", line)
	}
	for _, key := range []string{"hooks", "env"} {
		if node := doc.Root().Get(key); node.Kind() != '{' && node.Kind() != 'n' {
			return nil, fmt.Errorf("line %d: %q must be an object", node.Line(), key)
		}
	}
	return doc, nil
}

// registrations returns all the hooks in a file.
func (f hookFile) registrations(root jsondoc.Node) []registration {
	var all []registration
	for _, event := range root.Get("hooks").Keys() {
		for i, group := range root.Get("hooks").Get(event).Items() {
			nodes := group.Get("hooks").Items()
			if f.flat {
				nodes = []jsondoc.Node{group}
			}
			for j, node := range nodes {
				r := readRegistration(node)
				r.File, r.event, r.place = f.path, event, fmt.Sprintf("%d:%d", i, j)
				r.filtered = r.filtered || hidesCalls(group)
				all = append(all, r)
			}
		}
	}
	return all
}

// register makes one entry the only one of our hook command for an event. One that is right stays where it is, and a
// new one goes last, since an agent may tie its trust in a hook to its place.
func (f hookFile) register(root jsondoc.Node, event string, want entry) error {
	hooks := root.Ensure("hooks", "{}")
	if groups := hooks.Get(event); groups.Kind() != '[' && groups.Kind() != 'n' {
		return fmt.Errorf("line %d: %q must be a list", groups.Line(), event)
	}
	encoded := jsondoc.Encode(want)
	wanted, _ := jsondoc.ParseValue(encoded)
	model := readRegistration(wanted)
	present := slices.DeleteFunc(f.registrations(root), func(r registration) bool {
		return r.event != event || r.Subcommand() != "hook"
	})
	if len(present) == 1 && !present[0].filtered && present[0].blocks == model.blocks &&
		present[0].Line == model.Line && slices.Equal(present[0].Words, model.Words) {
		return nil
	}
	f.removeFrom(hooks.Get(event), func(r registration) bool { return r.Subcommand() == "hook" })
	if !f.flat {
		encoded = jsondoc.Encode(map[string][]entry{"hooks": {want}})
	}
	hooks.Ensure(event, "[]").Append(encoded)
	return nil
}

// removeFrom reports whether it removed any of an event's entries. A group that it empties goes too.
func (f hookFile) removeFrom(groups jsondoc.Node, unwanted func(registration) bool) bool {
	isUnwanted := func(node jsondoc.Node) bool { return unwanted(readRegistration(node)) }
	if f.flat {
		return groups.DeleteItems(isUnwanted)
	}
	removed := false
	groups.DeleteItems(func(group jsondoc.Node) bool {
		lost := group.Get("hooks").DeleteItems(isUnwanted)
		removed = removed || lost
		return lost && len(group.Get("hooks").Items()) == 0
	})
	return removed
}

// unregister removes all our entries for some events.
func (f hookFile) unregister(root jsondoc.Node, events ...string) {
	for _, event := range events {
		groups := root.Get("hooks").Get(event)
		if f.removeFrom(groups, func(r registration) bool { return r.Subcommand() != "" }) && len(groups.Items()) == 0 {
			deleteFrom(root, "hooks", event)
		}
	}
}

// deleteFrom removes a key from a block, and the block if that empties it.
func deleteFrom(root jsondoc.Node, block, key string) {
	root.Get(block).Delete(key)
	if len(root.Get(block).Keys()) == 0 {
		root.Delete(block)
	}
}

// edit returns a Part's function that changes the file's JSON.
func (f hookFile) edit(change func(root jsondoc.Node) error) func([]byte) ([]byte, error) {
	return func(text []byte) ([]byte, error) {
		doc, err := f.parse(text)
		if err != nil {
			return text, err
		}
		before := doc.Bytes()
		if err := change(doc.Root()); err != nil || bytes.Equal(before, doc.Bytes()) {
			return text, err
		}
		return doc.Bytes(), nil
	}
}

// part returns the Part that keeps one entry for each of some events. A flat file also states its version.
func (f hookFile) part(events string, entryFor func(event string) entry) Part {
	add := func(root jsondoc.Node) error {
		if f.flat {
			root.Ensure("version", "1")
		}
		for event := range strings.FieldsSeq(events) {
			if err := f.register(root, event, entryFor(event)); err != nil {
				return err
			}
		}
		return nil
	}
	remove := f.edit(func(root jsondoc.Node) error {
		f.unregister(root, root.Get("hooks").Keys()...)
		return nil
	})
	return Part{f.path, f.edit(add), func(text []byte) ([]byte, error) {
		left, err := remove(text)
		rest := string(bytes.Join(bytes.Fields(left), nil))
		if !bytes.Equal(left, text) && (rest == "{}" || rest == `{"version":1}`) {
			return nil, nil
		}
		return left, err
	}}
}

// inspect adds what the file holds for an agent that needs all of some events, of which the first is for tool calls.
func (f hookFile) inspect(found *Inspection, env environ.Env, agent, events string) []registration {
	fix := Self + " install --agent " + agent
	doc, err := f.read()
	if err != nil {
		found.fault(err.Error(), "mend that file; until then the agent runs none of its hooks")
		return nil
	}
	ours := slices.DeleteFunc(f.registrations(doc.Root()), func(r registration) bool { return r.Subcommand() != "hook" })
	names := strings.Fields(events)
	for _, r := range ours {
		if r.event == names[0] {
			found.Hooks = append(found.Hooks, r.Hook)
		}
		if r.event == names[0] && r.filtered {
			found.fault("a matcher in "+env.Abbreviate(f.path)+" hides some calls from it", fix)
		}
	}
	if missing := missingEvents(ours, names); len(ours) > 0 && len(missing) > 0 {
		found.fault("it is not registered for "+strings.Join(missing, ", "), fix)
	}
	return ours
}

func missingEvents(registrations []registration, events []string) []string {
	return slices.DeleteFunc(slices.Clone(events), func(event string) bool {
		return slices.ContainsFunc(registrations, func(r registration) bool {
			return r.event == event && r.Subcommand() == "hook"
		})
	})
}
