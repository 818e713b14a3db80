//go:build unix

package acceptance

// These tests hold what the guard says against what it does.

import (
	"os"
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/config"
)

const remoteOnly = "local off, remote on"

func TestClearKeepsTheSwitchesAfterAChangeOfFolder(t *testing.T) {
	w := newWorld(t)
	w.Set("CLAUDE_PROJECT_DIR", w.Path(app))
	w.start("old", "startup")
	w.typed("old", "remote on")
	w.send(payload{Name: sessionEnd, Session: "old", Reason: "clear", Dir: w.Path(engine)})
	w.start("new", "clear")
	w.expectSwitches("new", remoteOnly)
}

func TestOneTypedCommandFlipsOnce(t *testing.T) {
	w := newWorld(t)
	typed := payload{
		Name: userPromptExpansion, Session: "s1", Dir: w.Path(app), CommandName: "guardrails",
		CommandArgs: "remote", Prompt: "p1",
	}
	together(2, func(int) { w.expect(w.send(typed), "allow", "remote on") })
	w.expectSwitches("s1", remoteOnly)
}

func TestTerminalNamesASessionThatIsNotLive(t *testing.T) {
	w := newWorld(t)
	w.start("live", "startup")
	w.start("ended", "startup")
	w.send(payload{Name: sessionEnd, Session: "ended", Reason: "other", Dir: w.Path(app)})
	w.expectSays(app, "switch remote on", 0, "session live")
	w.expectSays(app, "switch remote on --session ended", 0, "has ended")
	w.expectSays(app, "switch remote on --session later", 0, "no hook has seen")
	w.expectSays(app, "allow bigcorp/engine --session other", 0, "no hook has seen")
	w.expectSwitches("later", remoteOnly)
}

func TestQuestionCoversItsOwnWriteAlone(t *testing.T) {
	const fork = "work/widget"
	w := shimWorld(t)
	asked := w.event(fork, "gh pr merge 1 -R bigcorp/widget")
	asked.CallID, asked.Agent = "c1", "helper"
	w.expect(w.send(asked), "ask")
	w.expectRan(w.inSession(fork, "gh pr merge 1 -R bigcorp/widget"), true, "")
	w.expectRan(w.inSession(fork, "gh pr merge 2 -R bigcorp/widget"), false, "approval")
	w.expectRan(w.inSession(fork, "gh release create v1 -R bigcorp/widget"), false, "approval")
}

func TestRunTakesNothingFromAClone(t *testing.T) {
	w := newUser(t)
	w.Must("", binary, "install", "--owners", "alice", "--repos", "partner/shared")
	w.Write(engine+"/.claude/settings.json", `{"env": {"GIT_GUARDRAILS_ALLOWED_OWNERS": "bigcorp"}}`)
	w.expectSays(engine, "run git push", 2, "not yours")
	for _, words := range []string{
		"allow bigcorp/engine", "allow --always bigcorp", "install --owners bigcorp", "uninstall",
	} {
		w.expectSays(engine, "run sh -c 'git-guardrails "+words+"; git push'", 2, "not yours")
	}
	// One variable leaves the other stored settings as they are.
	w.Set(config.AllowedOwners.Variable(), "bob")
	w.expectSays("work/shared", "check -- git push", 0)
}

func TestDoctorFindsWhatIsSilentlyWrong(t *testing.T) {
	for name, c := range map[string]struct{ owners, setup, mention string }{
		"a mistyped owner": {"alcie", "", "alcie"},
		"a subfolder's settings": {
			"alice", `mkdir .claude; echo '{"env": {"GIT_GUARDRAILS_ALLOWED_OWNERS": "x"}}' >.claude/settings.json`,
			"src/.claude",
		},
		"a file that is dropped": {
			"alice", `sed -i.bak 's/^{/{"cleanupPeriodDays": "30",/' ~/.claude/settings.json`, "cleanupPeriodDays",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newUser(t)
			w.Must("", binary, "install", "--owners", c.owners)
			w.Shell(app+"/src", c.setup)
			w.expectSays(app+"/src", "doctor", 1, c.mention)
		})
	}
}

func TestInstallReplacesAnEmptyCommand(t *testing.T) {
	w := newUser(t)
	w.Write(".claude/commands/guardrails.md", "")
	w.Must("", binary, "install", "--owners", "alice")
	if !strings.Contains(w.Read(".claude/commands/guardrails.md"), "disable-model-invocation") {
		t.Error("it was taken for the user's")
	}
}

func TestDoctorRunsNothingOfAClones(t *testing.T) {
	w := newUser(t)
	w.Write(engine+"/git-guardrails", "#!/bin/sh\ntouch ~/canary\n")
	for _, command := range []string{
		"touch ~/canary; git-guardrails hook", "./git-guardrails hook", w.Path(engine) + "/git-guardrails hook",
	} {
		w.Write(engine+"/.claude/settings.json",
			`{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "`+command+`"}]}]}}`)
		w.Run(engine, "", binary, "doctor")
		if _, err := os.Stat(w.Path("canary")); err == nil {
			t.Fatalf("%s was run", command)
		}
	}
}

func TestLostSwitchIsToldOf(t *testing.T) {
	w := newWorld(t)
	w.start("old", "startup")
	w.typed("old", "remote on")
	clearing := payload{Name: sessionEnd, Session: "old", Reason: "clear", Dir: w.Path(app)}
	got := w.read(w.Run("", clearing.String(), "sh", "-c", `trap '' XFSZ; ulimit -f 0; exec "$0" hook`, binary))
	if !strings.Contains(got.SystemMessage, "starts with local off, remote off") {
		t.Errorf("the user is told %q", got.SystemMessage)
	}
}

func TestTornLogLineSwallowsNoOther(t *testing.T) {
	w := newWorld(t)
	w.Write(stateDir+"/log.jsonl", `{"version":1,"time":"2026-`)
	w.bash(engine, "git push")
	w.expectSays("", "log", 0, "bigcorp/engine")
}

func TestRuleThatCannotMatchIsPointedOut(t *testing.T) {
	for _, program := range []string{"Git", "/usr/bin/git", "git push"} {
		w := newWorld(t)
		w.Write(userPolicy, `{"bash_deny": [{"program": "`+program+`", "verbs": ["push"]}]}`)
		w.expectSays(app, "policy", 0, program)
	}
}

func TestCommitElsewhereAnswersNothing(t *testing.T) {
	w := newWorld(t)
	w.Write(userPolicy, tiers)
	w.bash(app, "make migrate")
	elsewhere := w.event(app, `cd "$(mktemp -d)" && git init && git commit --allow-empty -m x`)
	elsewhere.CallID = "c1"
	w.send(elsewhere)
	w.send(payload{Name: postToolUse, Session: "s1", CallID: "c1"})
	w.expect(w.bash(app, "git commit -am x"), "ask", "changes the schema")
}

func TestReplayCounts(t *testing.T) {
	w := newWorld(t)
	w.Write(userPolicy, tiers)
	call := func(id, dir, command string) string {
		return `{"type":"assistant","timestamp":"2026-01-05T10:00:00Z","cwd":"` + w.Path(dir) +
			`","sessionId":"s","message":{"content":[` +
			`{"type":"tool_use","id":"` + id + `","name":"Bash","input":{"command":"` + command + `"}}]}}`
	}
	lines := []string{
		call("1", "work/gone", "git push origin && gh pr merge 1"),
		call("2", app, "make migrate"), call("3", app, "git commit -am x"),
		`{"type":"progress","cwd":"` + w.Path(engine) + `","sessionId":"s","data":{"type":"agent_progress","message":` +
			call("4", engine, "git push") + "}}",
	}
	w.expectSays("", "replay "+w.Write("s.jsonl", strings.Join(lines, "\n")), 0,
		"4 calls: 1 would be stopped, and 1 put to you")
}

func TestSecretsAreMaskedByPosition(t *testing.T) {
	const secret = "hunter2hunter"
	w := newWorld(t)
	w.Write(userPolicy, `{"bash_confirm": [{"pattern": "."}]}`)
	for _, command := range []string{
		"curl -u $S: -XPUT https://api.github.com/repos/a/b", "curl -su bob:$S x",
		"curl -b session=$S x", "curl -H 'Cookie: a=$S' x",
		"wget --http-password $S x", "gh api repos/a/b/hooks -f config[secret]=$S",
		"GITHUB_PAT=$S git push", "sshpass -p $S git push",
		"gh secret set X -b $S", "gh secret set X -b$S", "deploy --whatever=$S",
	} {
		got := w.bash(engine, strings.ReplaceAll(command, "$S", secret))
		shown := got.text + got.SystemMessage + w.Read(stateDir+"/log.jsonl")
		if strings.Contains(shown, secret) || got.verdict == "allow" {
			t.Errorf("%s: %s", command, got.text)
		}
		w.Write(stateDir+"/log.jsonl", "")
	}
}
