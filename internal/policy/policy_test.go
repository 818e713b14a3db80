package policy

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestWaysOfSaving(t *testing.T) {
	const clean = "{\n\"bash_deny\": [{\"pattern\": \"café\", \"when\": \"commit\"}]\n}"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean": clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "byte-order mark": "\uFEFF" + clean, "UTF-16": wide,
		"comments":        "/* a */ // b\n" + clean + " // and no line break",
		"trailing commas": strings.NewReplacer("}]", ",},],").Replace(clean),
		"letter case":     strings.ReplaceAll(clean, "commit", " Commit"),
		"a list twice":    strings.Replace(clean, "]", `], "bash_deny": [], "mcp_deny": null`, 1),
	} {
		if p, err := Parse([]byte(text)); err != nil || len(p.Warnings) > 0 ||
			len(p.Match(Call{Texts: []string{"a café"}})) != 1 {
			t.Errorf("%s: %v, %+v", name, err, p)
		}
	}
	for _, text := range []string{"", " \n", "// nothing yet", "{}"} {
		if p, err := Parse([]byte(text)); err != nil || len(p.Rules) > 0 {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"bash_deny\": [":                    "line 2",
		"{} {}":                                  "line 1",
		`[]`:                                     "not an object",
		`{"bash_deny": {}}`:                      "must be a list",
		`{"bash_deny": ["rm"]}`:                  "must be an object",
		`{"mcp_deny": [{"pattern": "a"}]}`:       "must be a string",
		`{"bash_deny": [{"pattern": "a\s"}]}`:    "written twice",
		`{"bash_deny": [{"pattern": "\brm\b"}]}`: "backspace",
		`{"bash_deny": [{"pattern": "a", "target": "b"}]}`:       "target",
		`{"bash_deny": [{"program": "a", "verbs": []}]}`:         "verbs",
		`{"bash_deny": [{"program": "a", "verbs": ["(", ")"]}]}`: "`(`",
		`{"bash_deny": [{"pattern": "a", "when": "never"}]}`:     "never",
		`{"path_confirm": [{"program": "a", "verbs": ["b"]}]}`:   "pattern",
		`{"llm_classifier": {"enabled": "true"}}`:                "without quotes",
		`{"decisions": {"rule_threshold": 0}}`:                   "at least 1",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestProgramAndVerbs(t *testing.T) {
	p, err := Parse([]byte(`{"bash_deny": [{"program": ["kubectl", "git"], "verbs": ["delete", "rollout\\s+undo"], ` +
		`"target": "prod"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]bool{
		"kubectl delete a": true, "/bin/kubectl -n web --v=2 -q delete": true, "kubectl rollout undo": true,
		"kubectl get delete": false, "kubectl deleted": false, "kubectl --n=web get delete": false, "helm delete": false,
	} {
		if got := p.Match(Call{Commands: []Command{{Args: strings.Fields(command)}}}); (got != nil) != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
	if got := p.Match(Call{Commands: []Command{{
		Args: []string{"git", "delete"}, Targets: []string{"staging"},
	}}}); got != nil {
		t.Errorf("another target matches: %v", got)
	}
}

func TestOnlyTheFirstPathRuleCounts(t *testing.T) {
	p, _ := Parse([]byte(`{"path_confirm": [{"pattern": "example", "when": "observe"}, {"pattern": "env"}]}`))
	got := p.Match(Call{Paths: []string{"/a/.env.example", "/a/.env"}})
	if len(got) != 2 || got[0].Rule.Tier != Observe || got[1].Rule.Tier != Immediate || got[1].Subject != "/a/.env" {
		t.Errorf("got %+v", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(Starter)
	f.Add([]byte(`{"mcp_deny":["(?P<a>x{,2}+)(?(a)[]b]|\\Z)(?x) #"],"llm_classifier":{"enabled":true,"command":"a ` +
		`'b'"},"decisions":{"mode":"open"},"x":1}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := Parse(data)
		if err != nil {
			return
		}
		for _, match := range p.Match(Call{
			Texts: []string{"git push"}, Commands: []Command{{Args: []string{"git", "push"}}},
			Paths: []string{"/a"}, MCPTool: "mcp__a__b",
		}) {
			if match.Fault != nil && !strings.Contains(match.Fault.Error(), "took more than") {
				t.Errorf("a pattern that loaded cannot be used: %v", match.Fault)
			}
		}
	})
}
