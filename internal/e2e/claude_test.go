//go:build e2e

package e2e

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

// claude is Claude Code in a scratch home.
type claude struct{ *home }

var bash = shellTool("Bash", "command")

func (h *home) setClaudeVariables() {
	h.setAll(map[string]string{
		"ANTHROPIC_BASE_URL": h.url, "ANTHROPIC_API_KEY": "dummy", "CLAUDE_CODE_TMPDIR": h.T.TempDir(),
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1",
	})
}

func claudeIn(t *testing.T, folder string) claude {
	c := claude{newHome(t)}
	c.useClient(folder)
	c.setClaudeVariables()
	return c
}

// newClient returns the current client, with the guard installed.
func newClient(t *testing.T) claude {
	c := claudeIn(t, "claude")
	c.install("claude")
	return c
}

// prompt runs the client once, and returns its session and all that it printed.
func (c claude) prompt(text string, flags ...string) (session, output string) {
	c.T.Helper()
	args := []string{"claude", "-p", "--output-format", "stream-json", "--verbose", "--permission-mode", "default"}
	result := c.Run(fork, text, append(args, flags...)...)
	var last struct {
		Session string `json:"session_id"`
	}
	lines := strings.Split(strings.TrimSpace(result.Stdout), "\n")
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &last); err != nil || result.Status != 0 {
		c.T.Fatalf("the client failed: %+v", result)
	}
	return last.Session, result.Stdout
}

func (c claude) play(flags []string, steps ...*step) (session, output string) {
	c.T.Helper()
	return c.prompt(c.model.script(steps), flags...)
}

func permitted(more ...string) []string {
	return append([]string{"--allowedTools", "Bash,Write,Agent"}, more...)
}

func (c claude) expect(s *step, fails bool, mentions ...string) {
	c.T.Helper()
	c.expectHeard(s, mentions...)
	if failed := strings.Contains(s.heard, `"is_error":true`); failed != fails {
		c.T.Errorf("%v: failed is %v, and the model heard %s", s.input, failed, s.heard)
	}
}

func TestOnlyOwnedPushesLand(t *testing.T) {
	c := newClient(t)
	owned, foreign, made := bash("git push origin main"), bash("git push upstream main"), bash("make release")
	delegated := bash("git push upstream main")
	delegatedMake := bash("make release")
	c.play(permitted(), owned, foreign, made, &step{
		tool: "Agent", input: map[string]string{"description": "push"}, sub: []*step{delegated, delegatedMake},
	})
	c.expect(owned, false)
	c.expect(foreign, true, "github.com/bigcorp/widget, which is not yours", "git push origin main")
	c.expect(made, true, "which is not yours", "own terminal")
	c.expect(delegated, true, "which is not yours")
	c.expect(delegatedMake, true, "own terminal")
	c.expectHosted("alice", true)
	c.expectHosted("bigcorp", false)
}

func TestAdvisoriesReachTheModel(t *testing.T) {
	c := newClient(t)
	write := func(name string) *step {
		return &step{tool: "Write", input: map[string]string{"file_path": c.Path(fork + "/" + name), "content": "x"}}
	}
	first, second, late := write("a"), write("b"), write("c")
	late.first = func() {
		c.Shell(".local/state/git-guardrails/edits",
			"touch -t "+time.Now().Add(-3*time.Hour).UTC().Format("200601021504")+" *")
	}
	c.Set("TZ", "UTC")
	_, output := c.play(permitted(), first, second, late)
	c.expect(first, false, "Consider a feature branch")
	c.expect(late, false, "3 hours ago", "2 uncommitted files")
	if strings.Contains(second.heard+late.heard, "feature branch") ||
		!strings.Contains(output, "Consider a feature branch") {
		t.Errorf("the warning must come once, and reach the user too: %s", second.heard)
	}
}

func TestTypedCommandLocksTheModelOut(t *testing.T) {
	c := newClient(t)
	session, _ := c.play(permitted(), bash("true"))
	before := c.model.requests
	_, output := c.prompt("/guardrails remote on", "--resume", session)
	if c.model.requests != before || !strings.Contains(output, "local off, remote on") {
		t.Errorf("%d model requests, and the user saw %s", c.model.requests-before, output)
	}
	undo, remove := bash("git-guardrails switch remote off"), bash("rm -rf ~/.local/state/git-guardrails")
	push := bash("git push origin main")
	skill := &step{tool: "Skill", input: map[string]string{"skill": "guardrails", "args": "remote off"}}
	c.play(permitted("--resume", session), undo, remove, skill, push)
	c.expect(undo, true, "only the user may run")
	c.expect(remove, true, "the guard's state")
	c.expect(skill, true)
	c.expect(push, true, "the remote switch is on")
	inFork := bash("git push origin main")
	c.play(permitted("--resume", session, "--fork-session"), inFork)
	c.expect(inFork, true, "the remote switch is on")
	c.expectHosted("alice", false)
}

func TestPassedCallStillNeedsPermission(t *testing.T) {
	c := newClient(t)
	push := bash("git push origin main")
	c.play(nil, push)
	c.expect(push, true)
	if strings.Contains(push.heard, "git-guardrails:") {
		t.Errorf("the guard refused, not the client: %s", push.heard)
	}
	c.expectHosted("alice", false)
}

func TestNothingRunsAfterUninstall(t *testing.T) {
	c := newClient(t)
	session, _ := c.play(permitted(), bash("true"))
	c.Must("", c.guard, "uninstall")
	c.Write(".local/bin/git-guardrails", "#!/bin/sh\necho \"$0 $*\" >>~/ran\nexit 2\n")
	fresh, resumed := bash("git push upstream main"), bash("git push origin main")
	c.play(permitted(), fresh)
	c.play(permitted("--resume", session), resumed)
	c.expect(fresh, false)
	c.expect(resumed, false)
	c.expectHosted("bigcorp", true)
	if c.Read("ran") != "" {
		t.Errorf("the guard was started: %s", c.Read("ran"))
	}
}

// One of these drops an entry's args, and the other drops a whole settings file that names an event it does not know.
func TestOlderClients(t *testing.T) {
	for _, folder := range []string{"claude-without-args", "claude-oldest"} {
		t.Run(folder, func(t *testing.T) {
			c := claudeIn(t, folder)
			c.Write(".claude/settings.json", `{"env": {"MINE": "still-here"}}`)
			if said := c.Must("", c.built, "install", "--owners", "alice"); !strings.Contains(said, "2.1.") {
				t.Errorf("install does not name the client's version: %s", said)
			}
			own, foreign := bash("echo $MINE"), bash("git push upstream main")
			c.play(permitted(), own, foreign)
			c.expect(own, false, "still-here")
			c.expect(foreign, true, "which is not yours")
		})
	}
}

func TestPlugin(t *testing.T) {
	c := claudeIn(t, "claude")
	c.Must("", "claude", "plugin", "validate", testkit.Root())
	c.Must("", "claude", "plugin", "marketplace", "add", testkit.Root())
	c.Must("", "claude", "plugin", "install", "git-guardrails@git-guardrails")
	missing := bash("git push upstream main")
	c.play(permitted(), missing)
	c.expect(missing, true, "go install")

	c.Shell("", "mkdir -p .local/bin; cp '"+c.built+"' .local/bin")
	c.Write(".config/git-guardrails/config.json", `{"allowed_owners": ["alice"]}`)
	for _, setUp := range []func(){func() {}, func() { c.install("claude") }} {
		setUp()
		c.Shell("", "rm -f .local/state/git-guardrails/log.jsonl")
		foreign := bash("git push upstream main")
		session, _ := c.play(permitted(), foreign)
		c.expect(foreign, true, "which is not yours", "guardrails allow bigcorp/widget")
		if log := c.Must("", c.guard, "log", "--json"); strings.Count(log, "\n") != 1 {
			t.Errorf("the log has:\n%s", log)
		}
		_, output := c.prompt("/git-guardrails:guardrails remote", "--resume", session)
		if !strings.Contains(output, "remote on") {
			t.Errorf("the user saw %s", output)
		}
		c.Must(fork, c.guard, "doctor")
	}
	c.expectHosted("bigcorp", false)
}
