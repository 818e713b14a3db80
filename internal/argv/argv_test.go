package argv

import (
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	usual := Spec{Valued: "-o/--output", Attached: "-i"}
	for _, c := range []struct {
		spec       Spec
		args, want string
	}{
		{usual, "a -o x b", "--output=x | a b"},
		{usual, "-vox --output=y", "-v --output=x --output=y |"},
		{usual, "-i.bak -i a", "-i=.bak -i | a"},
		{usual, "--never-heard-of a -- -o", "--never-heard-of | a -o"},
		{usual, "- -o", "--output | -"},
		{usual, "--out x", "--out | x"},
		{Spec{Valued: "--output", Plain: "--other"}, "--out x --o y", "--output=x --o | y"},
		{Spec{Valued: "-o", InOrder: true}, "-o x a -o y", "-o=x | a -o y"},
		{Spec{Valued: "-R", Equals: true}, "-R=x", "-R=x |"},
	} {
		parsed := c.spec.Parse(strings.Fields(c.args))
		var got []string
		for _, option := range parsed.Options {
			got = append(got, strings.TrimSuffix(option.Name+"="+option.Value, "="))
		}
		if text := strings.Join(append(append(got, "|"), parsed.Operands...), " "); text != c.want {
			t.Errorf("%s: got %q, want %q", c.args, text, c.want)
		}
	}
}

func TestLastValueCounts(t *testing.T) {
	parsed := Spec{Valued: "-R/--repo"}.Parse([]string{"-R", "a", "--repo", "b", "--", "c"})
	if parsed.Value("--repo") != "b" || len(parsed.Values("--repo")) != 2 || parsed.Dashes != 0 ||
		parsed.Operand(1) != "" {
		t.Errorf("got %+v", parsed)
	}
}
