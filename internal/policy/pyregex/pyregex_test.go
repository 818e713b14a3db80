package pyregex

import (
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

// Each pattern is found in the second text, and not in the third.
var examples = [][3]string{
	{`--force(?!-with-lease)`, "a --force", "--force-with-lease"},
	{`(?<=\s)(?P<w>rm)\s+(?P=w)\Z`, " rm rm", " rm rm\n"},
	{`(?P<a>x)(y)\1\2`, "xyxy", "xyyx"},
	{`(?P<q>")?a(?(q)"|!)$`, `"a"`, `a"`},
	{`main$`, "main\n", "main\nx"},
	{`(?m)^b$`, "a\nb\nc", "ab"},
	{`a.b`, "a-b", "a\nb"},
	{`(?is)A.B`, "a\nb", "ab"},
	{`(?i:a)b`, "Ab", "AB"},
	{`^a{,2}$`, "aa", "aaa"},
	{`a{b}|x{}`, "x{}", "ab"},
	{`^\w+\b\d$|^\w\d$`, "é٣", "-3"},
	{`(?a)^\w[\d]$`, "e3", "é3"},
	{"(?x) git \\s+ push  # a (comment\n [ ]x", "git  push x", "git pushx"},
	{`a(?#note)b`, "ab", "a b"},
	{`^a*+a|^b++c`, "bbc", "aaa"},
	{`^(?>a|ab)c`, "ac", "abc"},
	{`^[]a-c-[x]]$`, "[]", "x"},
	{`\u00e9\U0001F600\x41\_\<\/`, "é😀A_</", "e"},
	{`100%s`, "100%s", "100"},
}

func TestExamples(t *testing.T) {
	for _, e := range examples {
		p, err := Parse(e[0], Anywhere)
		if err != nil {
			t.Error(err)
			continue
		}
		found, _ := p.Match(e[1])
		if wrongly, _ := p.Match(e[2]); !found || wrongly {
			t.Errorf("%s: found in %q: %v; in %q: %v", e[0], e[1], found, e[2], wrongly)
		}
	}
}

func TestExamplesHoldInPython(t *testing.T) {
	const script = `import json, re, sys
if sys.version_info >= (3, 11):
    print([p for p, yes, no in json.load(sys.stdin.buffer) if not re.search(p, yes) or re.search(p, no)])`
	switch got := testkit.NewHome(t).Run("", string(jsondoc.Encode(examples)), testkit.Tool(t, "python3"), "-c", script); {
	case got.Stdout == "" && got.Stderr == "" || strings.Contains(got.Stderr, "was not found"):
		t.Skip("the examples need Python 3.11")
	case strings.TrimSpace(got.Stdout) != "[]":
		t.Errorf("Python disagrees: %+v", got)
	}
}

func TestFaultsNameThePattern(t *testing.T) {
	for _, source := range []string{"(a", "a)", "[a", "*a", `a\`, "(?P=none)", `(a)\2`, "a)(?:b"} {
		if _, err := Parse(source, Whole); err == nil || !strings.Contains(err.Error(), source) {
			t.Errorf("%s: %v", source, err)
		}
	}
}
