//go:build unix

package acceptance

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

func page(t testing.TB, name string) string {
	text, err := os.ReadFile(testkit.Root(name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// blocks returns a page's code blocks in one language.
func blocks(t *testing.T, name, language string) []string {
	var found []string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page(t, name), -1) {
		found = append(found, match[1])
	}
	if len(found) == 0 {
		t.Fatalf("%s has no %s block", name, language)
	}
	return found
}

func TestReadmeShowsARealRefusal(t *testing.T) {
	w := newWorld(t)
	w.Set(config.AllowedRepos.Variable(), "")
	w.Shell("work/widget", "git checkout -q main")
	if got, want := w.bash("work/widget", "git push").text+"\n", blocks(t, "README.md", "text")[0]; got != want {
		t.Errorf("the refusal is now:\n%s", got)
	}
}

// Each policy in the guide is followed by commands, and by how their output starts.
func TestPolicyGuideExamples(t *testing.T) {
	policies, sessions := blocks(t, "docs/policy.md", "jsonc"), blocks(t, "docs/policy.md", "console")
	if len(policies) != len(sessions) {
		t.Fatalf("%d policies, but %d sessions", len(policies), len(sessions))
	}
	for i, policy := range policies {
		w := newWorld(t)
		w.Write(userPolicy, policy)
		for _, example := range strings.Split("\n"+sessions[i], "\n$ ")[1:] {
			command, want, _ := strings.Cut(example, "\n")
			if got := w.Run(app, "", "sh", "-c", command); want == "" || !strings.HasPrefix(got.Stdout, want) {
				t.Errorf("%s: got %+v, want %q", command, got, want)
			}
		}
	}
}

// wiring is a settings block, which it runs as an agent would.
type wiring struct {
	Env   map[string]string
	Hooks map[string][]struct {
		Matcher string
		Hooks   []struct{ Command string }
	}
}

func (s wiring) send(w world, event payload) reply {
	strongest := reply{verdict: "allow"}
	for _, group := range s.Hooks[event.Name] {
		if group.Matcher != "" && !regexp.MustCompile("^("+group.Matcher+")$").MatchString(event.Tool) {
			continue
		}
		for _, hook := range group.Hooks {
			got := w.read(w.Run("", event.String(), "sh", "-c", hook.Command))
			strongest.text += got.text
			if got.verdict == "deny" || strongest.verdict == "allow" {
				strongest.verdict = got.verdict
			}
		}
	}
	return strongest
}

func documentedWiring(t *testing.T, name string) (world, wiring) {
	var settings wiring
	if err := json.Unmarshal([]byte(blocks(t, name, "json")[0]), &settings); err != nil {
		t.Fatal(err)
	}
	w := newWorld(t)
	w.Env = w.Env.WithoutPrefix(config.Prefix)
	for name, value := range settings.Env {
		w.Set(name, value)
	}
	return w, settings
}

func TestWiringByHand(t *testing.T) {
	w, settings := documentedWiring(t, "docs/configuration.md")
	w.Write(userPolicy, tiers)
	expect := func(event payload, verdict string, mentions ...string) {
		t.Helper()
		w.expect(settings.send(w, event), verdict, mentions...)
	}
	expect(w.event(app, "git push && gh pr create --fill"), "allow")
	expect(w.event(engine, "git push"), "deny", "bigcorp/engine")
	expect(w.event(engine, "gh issue close 1"), "deny", "bigcorp/engine")
	expect(toolEvent("mcp__github__delete_file", w.Path(app), map[string]string{"owner": "bigcorp", "repo": "engine"}),
		"deny", "bigcorp/engine")
	expect(w.editEvent("work/site/README.md"), "allow", "feature branch")
	expect(w.editEvent(".claude/settings.json"), "ask")

	commit := w.event(app, "git commit -am x")
	commit.CallID = "c1"
	expect(w.event(app, "make migrate"), "allow")
	expect(commit, "ask", "changes the schema")
	expect(payload{Name: postToolUse, Session: "s1", CallID: "c1"}, "allow")
	expect(commit, "allow")

	expect(payload{
		Name: userPromptExpansion, Session: "s1", Dir: w.Path(app), CommandName: "guardrails", CommandArgs: "remote on",
	}, "allow", "remote on")
	expect(payload{Name: sessionEnd, Session: "s1", Dir: w.Path(app), Reason: "clear"}, "allow")
	expect(payload{Name: sessionStart, Session: "s2", Dir: w.Path(app), Source: "clear"}, "allow")
	fetch := w.event(app, "git fetch")
	fetch.Session = "s2"
	expect(fetch, "deny", "remote switch")
}

func TestHarnessWiringUsesTheInstalledOwners(t *testing.T) {
	w, settings := documentedWiring(t, "docs/agents.md")
	w.Must("", binary, "install", "--owners", "alice")
	w.expect(settings.send(w, w.harnessEvent("h1", "bash", map[string]string{"command": "git push"})), "allow")
	w.expect(settings.send(w, w.harnessEvent("h1", "bash", map[string]string{"command": "git -C ../engine push"})),
		"deny", "bigcorp/engine")
}

func TestLinksInTheDocsLead(t *testing.T) {
	pages, _ := filepath.Glob(testkit.Root("docs", "*.md"))
	for _, file := range append(pages, testkit.Root("README.md")) {
		name, _ := filepath.Rel(testkit.Root(), file)
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)(?:#([^)]+))?\)`).FindAllStringSubmatch(page(t, name), -1) {
			target := strings.ToLower(page(t, filepath.Join(filepath.Dir(name), link[1])))
			if link[2] != "" && !strings.Contains(target, "# "+strings.ReplaceAll(link[2], "-", " ")+"\n") {
				t.Errorf("%s links to %s, which has no heading %s", name, link[1], link[2])
			}
		}
	}
}

func TestSettingsExampleAndTable(t *testing.T) {
	w := newUser(t)
	w.Write(settingsFile, blocks(t, "docs/configuration.md", "jsonc")[0])
	w.expectSays(app, "status", 0, "alice, acme", "golang/go", "under ~/work/acme only acme")
	for _, setting := range config.Table() {
		if !strings.Contains(page(t, "docs/configuration.md"), "`"+string(setting.Key)+"`") {
			t.Errorf("%s is not described", setting.Key)
		}
	}
}
