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
	// A list of words that is on one line stays so.
	packed := (hujson.Value{Value: list}).Pack()
	if value[0] == '"' && len(list.Elements) > 0 && !bytes.Contains(packed, []byte("\n")) {
		laidOut.BeforeExtra = hujson.Extra(" ")
	} else {
		laidOut.BeforeExtra = n.makeRoom(&list.AfterExtra)
	}
	list.Elements = append(list.Elements, laidOut)
}

// comments gathers the comments around values that are removed, so that they can go before whatever follows.
type comments []byte

func (c *comments) take(extras ...hujson.Extra) {
	for _, extra := range extras {
		if trimmed := bytes.TrimRight(extra, " \t\r\n"); len(trimmed) > 0 {
			c.give(&extra)
			*c = bytes.TrimRight(extra, " \t\r\n")
		}
	}
}

func (c *comments) give(to *hujson.Extra) {
	if len(*c) == 0 {
		return
	}
	// A comment that runs to the end of its line must still end there.
	if rest := bytes.TrimLeft(*to, " \t\r"); len(rest) == 0 || rest[0] != '\n' {
		*c = append(slices.Clip(*c), '\n')
	}
	*to, *c = slices.Concat(hujson.Extra(*c), *to), nil
}

// endWith tidies the last value that is left. Anything after it would be written with a trailing comma.
func endWith(last *hujson.Value, closing *hujson.Extra) {
	var trailing comments
	trailing.take(last.AfterExtra)
	trailing.give(closing)
	last.AfterExtra = nil
}

// Delete removes a key from an object.
func (n Node) Delete(key string) {
	if n.Get(key).value == nil {
		return
	}
	object := n.value.Value.(*hujson.Object)
	var kept []hujson.ObjectMember
	var loose comments
	for _, member := range object.Members {
		if n.child(&member.Name).Text() == key {
			loose.take(member.Name.BeforeExtra, member.Value.AfterExtra)
			continue
		}
		loose.give(&member.Name.BeforeExtra)
		kept = append(kept, member)
	}
	object.Members = kept
	loose.give(&object.AfterExtra)
	if len(kept) > 0 {
		endWith(&kept[len(kept)-1].Value, &object.AfterExtra)
	} else if len(bytes.TrimSpace(object.AfterExtra)) == 0 {
		object.AfterExtra = nil
	}
}

// DeleteItems removes some elements from a list, and reports whether there were any.
func (n Node) DeleteItems(unwanted func(Node) bool) bool {
	if n.Kind() != '[' {
		return false
	}
	list := n.value.Value.(*hujson.Array)
	var kept []hujson.Value
	var loose comments
	for _, item := range n.Items() {
		if unwanted(item) {
			loose.take(item.value.BeforeExtra, item.value.AfterExtra)
			continue
		}
		if len(kept) == 0 && len(list.Elements[0].BeforeExtra) == 0 && string(item.value.BeforeExtra) == " " {
			item.value.BeforeExtra = nil
		}
		loose.give(&item.value.BeforeExtra)
		kept = append(kept, *item.value)
	}
	if len(kept) == len(list.Elements) {
		return false
	}
	list.Elements = kept
	loose.give(&list.AfterExtra)
	if len(kept) > 0 {
		endWith(&kept[len(kept)-1], &list.AfterExtra)
	} else if len(bytes.TrimSpace(list.AfterExtra)) == 0 {
		list.AfterExtra = nil
	}
	return true
}
