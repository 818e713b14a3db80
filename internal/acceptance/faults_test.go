//go:build unix

package acceptance

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
)

const (
	stateDir = ".local/state/git-guardrails"
	engine   = "work/engine"
)

// Under each fault ls passes, and a foreign push is stopped with the cause named.
func TestFaults(t *testing.T) {
	const fakeGit = "mkdir ~/bin; printf '#!/bin/sh\\n%%s\\n' '%s' >~/bin/git; chmod +x ~/bin/git"
	for _, c := range []struct{ name, setup, env, cause string }{
		{"git is missing", "", "PATH=/nowhere", "git is not on the PATH"},
		{"git fails", fmt.Sprintf(fakeGit, "echo broken >&2; exit 3"), "", "git failed: broken"},
		{"git hangs", fmt.Sprintf(fakeGit, "exec sleep 60"), "", "did not answer in time"},
		{"git prints without end", fmt.Sprintf(fakeGit, "exec yes"), "", "printed more than"},
		{"the config is corrupt", "echo '[[[' >>.git/config", "", "bad config"},
		{
			"the config is huge", "{ echo '[x]'; yes 'key = a value of some length' | head -600000; } >>.git/config", "", "git ",
		},
		{"the config includes itself", "git config include.path config", "", "include depth"},
		{"the config includes a FIFO", "mkfifo .git/pipe; git config include.path pipe", "", "did not answer in time"},
		{"HEAD is corrupt", "echo nonsense >.git/HEAD", "", "HEAD"},
		{"HEAD is a FIFO", "rm .git/HEAD; mkfifo .git/HEAD", "", "did not answer in time"},
		{"the repository is another user's", "[ $(id -u) != 0 ] || chown -R 12345 .", "", "bigcorp/engine"},
		{"there is no HOME", "", "HOME=", "bigcorp/engine"},
		{"the state folder is a file", "mkdir -p ~/.local/state; echo >~/" + stateDir, "", "state cannot be read"},
		{
			"the log is on a full disk", "mkdir -p ~/" + stateDir + "; ln -s /dev/full ~/" + stateDir + "/log.jsonl",
			"", "bigcorp/engine",
		},
		{"the log is a FIFO", "mkdir -p ~/" + stateDir + "; mkfifo ~/" + stateDir + "/log.jsonl", "", "bigcorp/engine"},
		{"gh's config is a FIFO", "cd ~/.config/gh; rm hosts.yml; mkfifo hosts.yml", "", "bigcorp/engine"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.Shell(engine, c.setup)
			if name, value, sets := strings.Cut(c.env, "="); sets {
				w.Set(name, value)
			}
			w.expect(w.bash(engine, "ls"), "allow")
			w.expect(w.send(w.editEvent(engine+"/README.md")), "allow")
			w.expect(w.bash(engine, "git push"), "deny", c.cause)
		})
	}
}

func TestNothingCanBeWritten(t *testing.T) {
	w := newWorld(t)
	limited := func(command string) reply {
		return w.read(w.Run("", string(jsondoc.Encode(w.event(engine, command))), "sh",
			"-c", `trap '' XFSZ; ulimit -f 0; exec "$0" hook`, binary))
	}
	w.expect(limited("ls"), "allow")
	w.expect(limited("git commit -m x"), "allow")
	w.expect(limited("git push"), "deny", "bigcorp/engine")
}

func TestDeletedWorkingFolder(t *testing.T) {
	w := newWorld(t)
	inDeleted := func(command string) reply {
		text := `{"tool_name":"Bash","tool_input":{"command":"` + command + `"}}`
		return w.read(w.Run(engine, text, "sh", "-c", `mkdir gone; cd gone; rmdir ../gone; exec "$0" hook`, binary))
	}
	w.expect(inDeleted("ls"), "allow")
	w.expect(inDeleted("git push"), "deny", "folder")
	w.expect(w.bash(engine+"/gone", "git push"), "deny", "does not exist")
	w.expect(inDeleted("cd ~/work/app && git push"), "allow")
}

func TestUnreadableScriptsAndPolicies(t *testing.T) {
	for name, setup := range map[string]string{
		"FIFO": "mkfifo $f", "device": "ln -s /dev/zero $f", "huge": "yes 'echo hello' | head -c 20000000 >$f",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.Shell(engine, "f=s.sh; "+setup)
			w.expect(w.bash(engine, "sh s.sh; . ./s.sh; ./s.sh; x=$(cat s.sh)"), "allow")
			w.expect(w.bash(engine, "sh s.sh; git push"), "deny", "bigcorp/engine")
			w.Shell(engine, "mkdir .gitvow; f=.gitvow/policy.json; "+setup)
			w.expect(w.bash(engine, "ls"), "deny", "policy.json")
		})
	}
}

func TestPayloads(t *testing.T) {
	w := newWorld(t)
	call := func(input string) string {
		return `{"cwd":"` + w.Path(engine) + `","tool_name":"Bash","tool_input":` + input + "}"
	}
	for _, c := range []struct{ payload, verdict, mention string }{
		{"", "allow", ""},
		{" \r\n", "allow", ""},
		{"{}", "allow", ""},
		{"\uFEFF" + call(`{"command":"git push"}`), "deny", "bigcorp/engine"},
		{call("{\"command\":\"ls \xff\xfe\"}"), "allow", ""},
		{call("{\"command\":\"echo \xff; git push\"}"), "deny", "bigcorp/engine"},
		{call(`{"command":"ls"}`)[:40], "deny", "not valid JSON"},
		{call(`{"command":7}`), "deny", "not a string"},
		{call(`"ls"`), "deny", "not an object"},
		{call(`{"description":"no command"}`), "allow", ""},
		{`{"cwd":7,"tool_name":"Bash"}`, "deny", "cwd"},
		{`{"tool_name":"Edit","tool_input":{"file_path":[]}}`, "deny", "file_path"},
		{`{"tool_name":"Other","tool_input":[1]}`, "allow", ""},
		{"null", "deny", "not a JSON object"},
		{"[]", "deny", "wrong type"},
		{`{"hook_event_name":"PostToolUse","tool_response":"cut sh`, "allow", ""},
		{`{"hook_event_name":"SomethingNew","tool_name":"Bash","tool_input":{"command":"git push"}}`, "allow", ""},
	} {
		t.Logf("%q", c.payload)
		w.expect(w.sendText(c.payload, "hook"), c.verdict, c.mention)
		w.expect(w.sendText(c.payload, "warn-main-branch"), "allow")
	}
}

func TestNoControlCharacterOrCredentialGetsOut(t *testing.T) {
	const secret = "s3cr3tPassw0rd"
	w := newWorld(t)
	dir := "work/\x1b[31mred\a\u202e"
	w.Shell("", "cp -R work/engine '"+dir+"'")
	w.Must(dir, "git", "remote", "set-url", "origin", "https://bob:"+secret+"@github.com/big\x1b]0;x\a/engine")
	w.Write(".config/git-guardrails/policy.json", `{"bash_confirm":[{"pattern":"deploy","when":"commit"}]}`)
	shown := w.send(w.editEvent(dir + "/README.md")).text
	for _, command := range []string{
		"git push", "git push https://" + secret + "@github.com/bigcorp/x",
		"GH_TOKEN=" + secret + " gh pr close 1", "deploy --password " + secret,
		"curl -u bob:" + secret + " -XPUT https://api.github.com/repos/a/b", "gh secret set X --body " + secret, "git commit",
		"git -c 'http.extraHeader=Authorization: Basic " + secret + "' push",
		"git -c url.https://x:" + secret + "@github.com/.insteadOf=hub: push hub:a/b",
	} {
		shown += w.bash(dir, command).text + w.Run(dir, "", binary, "check", "--",
			command).Stdout + w.Run(dir, "", binary, "check", "--json", "--", command).Stdout
	}
	shown += w.Must("", binary, "log") + w.Run(dir, "", binary, "doctor").Stdout
	if !strings.Contains(shown, `\x1b`) || !strings.Contains(shown, "[redacted]") {
		t.Errorf("nothing was escaped or redacted:\n%s", shown)
	}
	if at := strings.IndexFunc(shown, func(c rune) bool { return c != '\n' && !unicode.IsGraphic(c) }); at >= 0 {
		t.Errorf("a control character in %q", shown[max(0, at-80):at+1])
	}
	err := filepath.WalkDir(w.Path(stateDir), func(path string, entry fs.DirEntry, err error) error {
		if info, _ := entry.Info(); info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		text, _ := os.ReadFile(path)
		shown += string(text)
		return err
	})
	for line := range strings.Lines(shown) {
		if strings.Contains(strings.ToLower(line), strings.ToLower(secret)) || err != nil {
			t.Errorf("the credential is in %q (%v)", line, err)
		}
	}
}
