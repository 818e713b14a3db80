//go:build unix

package acceptance

import (
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
)

// harnessEvent is a call as the bridge of DeepSeek Harness sends it: lower-case tools, and no permission mode.
func (w world) harnessEvent(session, tool string, input map[string]string) payload {
	event := toolEvent(tool, w.Path(app), input)
	event.Session = session
	return event
}

func TestHarnessPayloads(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct {
		tool    string
		input   map[string]string
		verdict string
	}{
		{"bash", map[string]string{"command": "git push"}, "allow"},
		{"bash", map[string]string{"command": "git push", "workdir": w.Path(engine)}, "deny"},
		{"bash", map[string]string{"command": "git push", "workdir": "../engine"}, "deny"},
		{"write", map[string]string{"file_path": "notes.md", "content": "git push upstream"}, "allow"},
		{"write", map[string]string{"file_path": w.Path(".dsh/guardrails.json")}, "ask"},
		{"edit", map[string]string{"file_path": w.Path(".dsh/cordis.patch.yml")}, "ask"},
		{"edit", map[string]string{"file_path": "cordis.patch.yml"}, "allow"},
		{
			"apply_patch", map[string]string{"input": "*** Begin Patch\n*** Add File: .claude/settings.json\n+{}\n" +
				"*** End Patch"}, "ask",
		},
	} {
		t.Log(c.tool, c.input)
		w.expect(w.send(w.harnessEvent("h1", c.tool, c.input)), c.verdict)
	}
}

func TestHookAndShimsShareTheSessionOfARun(t *testing.T) {
	w := shimWorld(t)
	push := map[string]string{"command": "git push", "workdir": w.Path(engine)}
	w.Write("start", string(jsondoc.Encode(payload{
		Name: sessionStart, Session: "h2", Source: "startup", Dir: w.Path(app),
	})))
	w.Write("main", string(jsondoc.Encode(w.harnessEvent("h1", "bash", push))))
	w.Write("subagent", string(jsondoc.Encode(w.harnessEvent("h2", "bash", push))))
	w.Write("terminal", "#!/bin/sh\nread -r words <~/ask; git-guardrails $words >&2; echo >~/done\n")
	w.Shell("", "mkfifo ask done")
	// Only a process outside the run can loosen it, so this one stands for the user's terminal.
	terminal := w.Command(app, w.Path("terminal"))
	if err := terminal.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = terminal.Process.Kill(), terminal.Wait() })
	got := w.Run(app, "", binary, "run", "sh", "-c", `
		try() { git-guardrails hook <~/$1 >/dev/null; printf '%s ' $?; git -C ../engine push >/dev/null; printf '%s, ' $?; }
		git-guardrails allow bigcorp/engine >&2
		try main
		echo allow bigcorp/engine >~/ask; read -r _ <~/done
		git-guardrails hook <~/start
		try subagent
		git-guardrails switch remote on >&2
		try subagent`)
	if want := "2 2, 0 7, 2 2,"; strings.TrimSpace(got.Stdout) != want {
		t.Errorf("the hook and the shim ended with %q, want %q: %s", got.Stdout, want, got.Stderr)
	}
}
