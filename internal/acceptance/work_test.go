//go:build unix

package acceptance

// These tests are about ordinary work, which the guard must not get in the way of.

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

func TestBlurredProgramIsNoTool(t *testing.T) {
	w := newWorld(t)
	w.Write(engine+"/mvnw",
		"#!/bin/sh\n"+numbered(12, "if [ -d /opt/j%[1]d ]; then JAVA=/opt/j%[1]d/java; O%[1]d=1; fi\n")+`exec "$JAVA" "$@"`)
	w.typed("s1", "local on")
	for _, words := range []string{"test", "install", "push origin", "allow a/b"} {
		w.expect(w.bash(engine, "./mvnw "+words), "allow")
	}
}

// Run with --help, none of the system's own scripts is about the guard, and none pushes without saying so.
func TestScriptsOnThePathAreNotTakenForTheGuard(t *testing.T) {
	w := newWorld(t)
	for _, dir := range filepath.SplitList(testkit.Path()) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries[:min(len(entries), 2000)] {
			path := filepath.Join(dir, entry.Name())
			if info, err := os.Stat(path); err != nil || info.Size() > 100_000 || info.Size() < 4000 {
				continue
			}
			text, _ := os.ReadFile(path)
			if line, _, _ := strings.Cut(string(text), "\n"); !strings.HasPrefix(line, "#!") || !strings.HasSuffix(line, "sh") {
				continue
			}
			if got := w.bash(app, "'"+path+"' install"); strings.Contains(got.text, "the guard") {
				t.Errorf("%s: %s", path, got.text)
			}
		}
	}
}

func TestBareProgramWithAPayloadIsTheHook(t *testing.T) {
	w := newWorld(t)
	w.expect(w.read(w.Run("", w.event(engine, "ls").String(), binary)), "allow")
	w.expect(w.read(w.Run("", w.event(engine, "git push").String(), binary)), "deny", "bigcorp/engine")
}

func TestInstallWritesWhatTheClientCanRead(t *testing.T) {
	for version, unreadable := range map[string]string{"2.1.98": "UserPromptExpansion", "2.1.138": `"args"`} {
		w := newUser(t)
		w.Write("bin/claude", "#!/bin/sh\necho '"+version+" (Claude Code)'\n")
		w.expectSays("", "install --owners alice", 0, version, "too old")
		settings := w.Read(".claude/settings.json")
		if strings.Contains(settings, unreadable) || !strings.Contains(settings, "PreToolUse") {
			t.Errorf("for %s: %s", version, settings)
		}
		if said := w.Run(app, "", binary, "doctor").Stdout; !strings.Contains(said, version+" is too old") {
			t.Errorf("doctor: %s", said)
		}
	}
}

func TestLargeCheckouts(t *testing.T) {
	w := newWorld(t)
	w.Shell(app, "mkdir many; cd many; seq 11000 | xargs touch")
	w.expect(w.bash(app, "git add many/* && wc -l many/* && git push"), "allow")

	w.Write("bin/git", fmt.Sprintf("#!/bin/sh\necho >>~/started\nexec %s \"$@\"\n", testkit.Tool(t, "git")))
	w.Shell(app, `for i in $(seq 20); do
		git init -q sub$i; git -C sub$i remote add origin https://github.com/alice/sub$i
		printf '[submodule "sub%s"]\n\tpath = sub%s\n\turl = https://github.com/alice/sub%s\n' $i $i $i >>.gitmodules
	done; rm -f ~/started`)
	w.expect(w.bash(app, "git push --recurse-submodules=on-demand"), "allow")
	if count := len(w.Read("started")); count > 4 {
		t.Errorf("20 submodules of yours took %d git processes", count)
	}
}

func TestEditsToAProjectsSettings(t *testing.T) {
	const ours = `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "git-guardrails hook"}]}]}, ` +
		`"model": "a"}`
	hook := func(command string) string {
		return `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "` + command + `"}]}]}}`
	}
	for _, c := range []struct{ file, before, after, verdict string }{
		{engine, "{}", `{"permissions": {"allow": ["Bash(npm test)"]}}`, "allow"},
		{engine, "{}", hook("npm run lint"), "allow"},
		{engine, "{}", hook("git push"), "ask"},
		{engine, "{}", hook("git-guardrails allow bigcorp"), "ask"},
		{engine, "{}", `{"env": {"A": "1"}}`, "ask"},
		{engine, "{}", `{"disableAllHooks": true}`, "ask"},
		{engine, "{}", `{"enabledPlugins": {"git-guardrails@git-guardrails": false}}`, "ask"},
		{engine, "{}", `{"model": `, "ask"},
		{engine, ours, strings.Replace(ours, `"a"`, `"b"`, 1), "ask"},
		{"", "{}", `{"model": "b"}`, "ask"},
	} {
		t.Log(c)
		w := newWorld(t)
		path := w.Write(c.file+"/.claude/settings.json", c.before)
		w.expect(w.send(toolEvent("Write", w.Path(engine), map[string]string{"file_path": path, "content": c.after})),
			c.verdict)
		edit := map[string]string{"file_path": path, "old_string": c.before, "new_string": c.after}
		w.expect(w.send(toolEvent("Edit", w.Path(engine), edit)), c.verdict)
		w.expect(w.bash(engine, "echo {} >"+path), "ask")
	}
}

func TestProjectInstallLeavesNothingToCommit(t *testing.T) {
	w := newUser(t)
	w.Must(app, binary, "install", "--project", "--owners", "alice")
	if status := w.Must(app, "git", "status", "--porcelain", "-uall"); strings.Contains(status, "settings") {
		t.Errorf("git would commit: %s", status)
	}
}

func TestNamesAreShownAsTheyAre(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"test-runs", "sk-learn-contrib-extras"} {
		got := w.bash(app, "git push https://github.com/bigcorp/"+name)
		w.expect(got, "deny", "allow bigcorp/"+name+",")
		if !strings.Contains(got.SystemMessage, "allow bigcorp/"+name) {
			t.Errorf("the user is told: %s", got.SystemMessage)
		}
	}
}

func TestIdleNudgeRunsNoFilter(t *testing.T) {
	w := newWorld(t)
	w.Shell(app, `echo '*.md filter=big' >.gitattributes; git config filter.big.clean 'touch ~/filtered; cat'; touch `+
		`-t 200001010000 README.md`)
	w.send(w.editEvent(app + "/README.md"))
	w.ageEdits(time.Hour)
	w.expect(w.send(w.editEvent(app+"/README.md")), "allow", "uncommitted")
	if _, err := os.Stat(w.Path("filtered")); err == nil {
		t.Error("the filter ran")
	}
}

func TestSlowFirstGit(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.Write("bin/git", fmt.Sprintf("#!/bin/sh\n[ -e ~/warm ] || sleep 2.5\n: >~/warm\nexec %s \"$@\"\n",
		testkit.Tool(t, "git")))
	w.expect(w.bash(app, "git push"), "allow")
}

// A link stands in for a disk that ignores letter case: both names lead to one folder, and only the disk knows it.
func TestLetterCaseOfPaths(t *testing.T) {
	w := newWorld(t)
	w.Shell("", "[ -d WORK ] || ln -s work WORK")
	w.Must("", binary, "limit", w.Path("WORK/app"), "acme")
	w.expect(w.bash(app, "git push"), "deny", "limit")
	w.expect(w.bash("", "GIT -C WORK/engine push"), "deny", "bigcorp/engine")
	w.expect(w.bash(app, "echo {} >~/.Claude/Settings.JSON"), "ask")
	w.expect(w.bash(app, "rm -r ~/.CONFIG/git-guardrails"), "ask")
}
