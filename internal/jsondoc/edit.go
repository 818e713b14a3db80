package jsondoc

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// lineBreak returns the file's own line ending, and its own indentation for a depth.
func (d *Document) lineBreak(depth int) string {
	ending, unit := "\n", "  "
	if bytes.Contains(d.text, []byte("\r\n")) {
		ending = "\r\n"
	}
	if members := d.Root().members(); len(members) > 0 {
		before := string(members[0].Name.BeforeExtra)
		if last := strings.LastIndexByte(before, '\n'); last >= 0 && strings.Trim(before[last+1:], " \t") == "" {
			unit = before[last+1:]
		}
	}
	return ending + strings.Repeat(unit, depth)
}

// laidOut parses valid JSON as a child of n.
func (n Node) laidOut(value json.RawMessage) hujson.Value {
	var indented bytes.Buffer
	if err := json.Indent(&indented, value, "", strings.TrimLeft(n.doc.lineBreak(1), "\r\n")); err != nil {
		panic(err) // Values come from Encode.
	}
	parsed, _ := hujson.Parse(bytes.ReplaceAll(indented.Bytes(), []byte("\n"), []byte(n.doc.lineBreak(n.depth+1))))
	return parsed
}

// makeRoom returns what goes before a new last child. Comments that closed the container stay ahead of it.
func (n Node) makeRoom(closing *hujson.Extra) hujson.Extra {
	before := string(bytes.TrimRight(*closing, " \t\r\n")) + n.doc.lineBreak(n.depth+1)
	*closing = hujson.Extra(n.doc.lineBreak(n.depth))
	return hujson.Extra(before)
}

// Set gives an object's key a value, in its place or else at the end.
func (n Node) Set(key string, value json.RawMessage) {
	laidOut := n.laidOut(value)
	if old := n.Get(key); old.value != nil {
		old.value.Value = laidOut.Value
		return
	}
	object := n.value.Value.(*hujson.Object)
	laidOut.BeforeExtra = hujson.Extra(" ")
	name := hujson.Value{BeforeExtra: n.makeRoom(&object.AfterExtra), Value: hujson.String(key)}
	object.Members = append(object.Members, hujson.ObjectMember{Name: name, Value: laidOut})
}

// Ensure returns an object's value for a key, which is first set to empty if it is missing or null.
func (n Node) Ensure(key, empty string) Node {
	if n.Get(key).Kind() == 'n' {
		n.Set(key, json.RawMessage(empty))
	}
	return n.Get(key)
}

// Append adds an element to a list.
func (n Node) Append(value json.RawMessage) {
	list := n.value.Value.(*hujson.Array)
	laidOut := n.laidOut(value)
	laidOut.BeforeExtra = n.makeRoom(&list.AfterExtra)
	list.Elements = append(list.Elements, laidOut)
}

// Delete removes a key from an object.
func (n Node) Delete(key string) {
	if n.Get(key).value == nil {
		return
	}
	object := n.value.Value.(*hujson.Object)
	object.Members = slices.DeleteFunc(object.Members, func(m hujson.ObjectMember) bool { return n.child(&m.Name).Text() == key })
	if last := len(object.Members) - 1; last < 0 {
		object.AfterExtra = nil
	} else if len(bytes.TrimSpace(object.Members[last].Value.AfterExtra)) == 0 {
		object.Members[last].Value.AfterExtra = nil // Anything else would be written as a trailing comma.
	}
}

// DeleteItems removes some elements from a list, and reports whether there were any.
func (n Node) DeleteItems(unwanted func(Node) bool) bool {
	if n.Kind() != '[' {
		return false
	}
	list := n.value.Value.(*hujson.Array)
	var kept []hujson.Value
	for _, item := range n.Items() {
		if !unwanted(item) {
			kept = append(kept, *item.value)
		}
	}
	if len(kept) == len(list.Elements) {
		return false
	}
	if last := len(kept) - 1; last >= 0 && len(bytes.TrimSpace(kept[last].AfterExtra)) == 0 {
		kept[last].AfterExtra = nil
	}
	list.Elements = kept
	return true
}
