//go:build unix

package acceptance

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

// firstFormat is the commit whose stored files are format 1.
const firstFormat = "a21762b"

func buildRelease(t *testing.T, commit string) string {
	dir := t.TempDir()
	build := exec.Command("sh", "-ec", `git archive "$0" | tar -x -C "$1"; cd "$1"; go build ./cmd/git-guardrails`,
		commit, dir)
	build.Dir = testkit.Root()
	if output, err := build.CombinedOutput(); err != nil {
		testkit.Lacks(t, "the history, to build "+commit+": "+string(output))
	}
	return filepath.Join(dir, "git-guardrails")
}

func TestHomeOfAnEarlierRelease(t *testing.T) {
	w, old := newUser(t), buildRelease(t, firstFormat)
	installed := w.Path(".local/bin/git-guardrails")
	w.Set("REAL_GIT", testkit.Tool(t, "git"))
	w.Write("bin/git", echoer)
	w.Set("CLAUDE_ENV_FILE", w.Path("env"))
	// send is the agent, which hands its settings' variables to the hook.
	send := func(event payload) reply {
		var settings struct{ Env map[string]string }
		if err := json.Unmarshal([]byte(w.Read(".claude/settings.json")), &settings); err != nil {
			t.Fatal(err)
		}
		args := []string{"env"}
		for name, value := range settings.Env {
			args = append(args, name+"="+value)
		}
		return w.read(w.Run("", event.String(), append(args, installed, "hook")...))
	}
	typed := func(words string) payload {
		return payload{
			Name: userPromptExpansion, Session: "s1", Dir: w.Path(app), CommandName: "guardrails", CommandArgs: words,
		}
	}
	w.Must("", old, "install", "--owners", "alice,acme", "--repos", "partner/shared")
	w.Must("", old, "policy", "init", "--user")
	send(payload{Name: sessionStart, Session: "s1", Source: "startup", Dir: w.Path(app)})
	send(typed("allow bigcorp/widget"))
	w.expect(send(w.event(engine, "git push origin x")), "deny")

	check := func() {
		t.Helper()
		for _, dir := range []string{app, "work/site", "work/shared"} {
			w.expect(send(w.event(dir, "git push origin x")), "allow")
		}
		w.expect(send(w.event("work/widget", "git push upstream x")), "allow")
		w.expect(send(w.event(app, "git push -f origin x")), "deny", "force push")
		w.expectRan(w.inSession("work/widget", "git push upstream x"), true, "")
		w.expectRan(w.inSession(engine, "git push"), false, "bigcorp/engine")
		w.expectSays("", "log", 0, "git push origin x")
		w.expectSays("work/site", "check -- git push origin x", 0)
	}
	w.Shell("", "rm '"+installed+"'; cp '"+binary+"' '"+installed+"'")
	check()
	w.expectSays("", "install", 0)
	check()
	w.expectSays(app, "doctor", 0)
	if strings.Contains(w.Read(".claude/settings.json"), "GIT_GUARDRAILS") ||
		!strings.Contains(w.Read(settingsFile), "partner/shared") {
		t.Errorf("the owners have not moved: %s", w.Read(".claude/settings.json"))
	}
}
