// Package jsondoc reads and edits JSON files that people maintain, keeping their order, layout and comments.
package jsondoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/git-guardrails/git-guardrails/internal/textfile"
)

const byteOrderMark = "\uFEFF"

// Document is a file whose top level is an object.
type Document struct {
	root   hujson.Value
	text   []byte
	marked bool
}

// Node is a value in a Document. The zero Node is one that is missing.
type Node struct {
	value *hujson.Value
	doc   *Document
	depth int
}

// Parse reads a file, which may have comments and trailing commas. One with no value is an empty object.
func Parse(data []byte) (*Document, error) {
	root, err := ParseValue(data)
	if err == nil && root.Kind() != '{' {
		return nil, errors.New("the top level is not an object")
	}
	return root.doc, err
}

// ParseValue is Parse for a file whose top level may be any value.
func ParseValue(data []byte) (Node, error) {
	const maxContainers = 100_000 // The parser recurses.
	text, err := textfile.Decode(data)
	if err != nil {
		return Node{}, err
	}
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxContainers {
		return Node{}, errors.New("it has too many lists and objects")
	}
	// The parser wants a line break after a final comment.
	ended := append(slices.Clip(text), '\n')
	root, err := hujson.Parse(ended)
	if err != nil {
		empty, emptyErr := hujson.Parse(append(bytes.TrimLeft(ended, "\r\n"), "{}\n\n"...))
		if emptyErr != nil || len(bytes.TrimSpace(empty.AfterExtra)) > 0 {
			_, err = hujson.Parse(text) // Its line numbers are the file's own.
			return Node{}, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
		}
		root = empty
	}
	root.AfterExtra = root.AfterExtra[:len(root.AfterExtra)-1]
	doc := &Document{root: root, text: text, marked: bytes.HasPrefix(data, []byte(byteOrderMark))}
	return doc.Root(), nil
}

// Root returns the top-level object.
func (d *Document) Root() Node { return Node{&d.root, d, 0} }

// IsStandard reports whether the document has neither comments nor trailing commas.
func (d *Document) IsStandard() bool { return d.root.IsStandard() }

// Bytes returns the document as it now stands.
func (d *Document) Bytes() []byte {
	if d.marked {
		return append([]byte(byteOrderMark), d.root.Pack()...)
	}
	return d.root.Pack()
}

// Kind returns the first character of the value's JSON, with 0 for any number and n for a missing value.
func (n Node) Kind() byte {
	if n.value == nil {
		return 'n'
	}
	return byte(n.value.Value.Kind())
}

// Line returns the line on which the value starts.
func (n Node) Line() int {
	return 1 + bytes.Count(n.doc.text[:min(n.value.StartOffset, len(n.doc.text))], []byte("\n"))
}

// Text returns a string's value or another literal's spelling. For anything else it is "".
func (n Node) Text() string {
	if n.Kind() == 'n' {
		return ""
	}
	literal, _ := n.value.Value.(hujson.Literal)
	if n.Kind() == '"' && !bytes.Contains(literal, []byte(`\`)) {
		return string(literal[1 : len(literal)-1])
	}
	return literal.String()
}

// JSON returns the value as compact, standard JSON.
func (n Node) JSON() []byte {
	if n.value == nil {
		return []byte("null")
	}
	clone := n.value.Clone()
	clone.Minimize()
	return clone.Pack()
}

func (n Node) child(value *hujson.Value) Node { return Node{value, n.doc, n.depth + 1} }

func (n Node) members() []hujson.ObjectMember {
	if n.Kind() != '{' {
		return nil
	}
	return n.value.Value.(*hujson.Object).Members
}

// Keys returns an object's keys, in order.
func (n Node) Keys() []string {
	var keys []string
	for i := range n.members() {
		keys = append(keys, n.child(&n.members()[i].Name).Text())
	}
	return keys
}

// All returns each value that an object has for a key.
func (n Node) All(key string) []Node {
	var found []Node
	for i, members := 0, n.members(); i < len(members); i++ {
		if n.child(&members[i].Name).Text() == key {
			found = append(found, n.child(&members[i].Value))
		}
	}
	return found
}

// Get returns an object's last value for a key.
func (n Node) Get(key string) Node {
	if all := n.All(key); len(all) > 0 {
		return all[len(all)-1]
	}
	return Node{}
}

// Items returns a list's elements.
func (n Node) Items() []Node {
	if n.Kind() != '[' {
		return nil
	}
	var items []Node
	for i, elements := 0, n.value.Value.(*hujson.Array).Elements; i < len(elements); i++ {
		items = append(items, n.child(&elements[i]))
	}
	return items
}

// Encode returns a value as JSON, with shell operators left readable.
func Encode[T any](value T) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // Only a type that JSON cannot hold fails, which is a mistake in the program.
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}
