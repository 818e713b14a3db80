package jsondoc

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestEditsKeepTheLayout(t *testing.T) {
	for _, c := range []struct {
		before, after string
		edit          func(Node)
	}{
		{"", "{\n  \"a\": 1\n}\n", func(n Node) { n.Set("a", Encode(1)) }},
		{
			"{\r\n\t\"a\": 1 // one\r\n}", "{\r\n\t\"a\": 1, // one\r\n\t\"b\": \"<&>\"\r\n}", func(n Node) {
				n.Set("b", Encode("<&>"))
			},
		},
		{"\uFEFF{\"a\": [\"x\"]}", "\uFEFF{\"a\": [\"x\", \"y\"]}", func(n Node) { n.Get("a").Append(Encode("y")) }},
		{"{\n  // why\n  \"a\": 1,\n  \"b\": 2\n}", "{\n  // why\n  \"b\": 2\n}", func(n Node) { n.Delete("a") }},
		{
			`{"a": [1, 2]}`, `{"a": [2]}`, func(n Node) {
				n.Get("a").DeleteItems(func(item Node) bool { return item.Text() == "1" })
			},
		},
	} {
		doc, err := Parse([]byte(c.before))
		if err != nil {
			t.Fatal(err)
		}
		c.edit(doc.Root())
		if string(doc.Bytes()) != c.after {
			t.Errorf("%q became %q, want %q", c.before, doc.Bytes(), c.after)
		}
	}
}

func TestFaultNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}": "line 3", "[]": "not an object", strings.Repeat("[", 200_000): "too many",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: %v, want %q", text, err, want)
		}
	}
}

// Whatever a user's file holds, an edit leaves it readable, and changes no other value.
func FuzzEdit(f *testing.F) {
	f.Add([]byte("{\n  // c\n  \"a\": [1, /* d */ 2,],\n  \"hooks\": {} // e\n}"), "a")
	f.Add([]byte(`{"a":1,"a":{"b":null},"\u0061":"x"}`), "new")
	f.Fuzz(func(t *testing.T, text []byte, key string) {
		doc, err := Parse(text)
		if err != nil || !utf8.ValidString(key) {
			return
		}
		original, _ := Parse(text)
		for _, edit := range []func(Node){
			func(n Node) { n.Set(key, Encode([]int{1})) },
			func(n Node) { n.Get(key).Append(Encode("x")) },
			func(n Node) { n.Get(key).DeleteItems(func(item Node) bool { return item.Kind() == '"' }) },
			func(n Node) { n.Delete(key) },
		} {
			edit(doc.Root())
			saved, err := Parse(doc.Bytes())
			if err != nil || original.IsStandard() && !saved.IsStandard() {
				t.Fatalf("%q became %q: %v", text, doc.Bytes(), err)
			}
			for _, other := range original.Root().Keys() {
				if other != key && !bytes.Equal(original.Root().Get(other).JSON(), saved.Root().Get(other).JSON()) {
					t.Fatalf("%q changed in %q", other, doc.Bytes())
				}
			}
		}
		if doc.Root().Get(key).Kind() != 'n' {
			t.Errorf("%q is still in %q", key, doc.Bytes())
		}
	})
}
