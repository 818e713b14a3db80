//go:build unix

package acceptance

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

const everyAgent = "claude,codex,gemini,copilot,opencode,cursor,dsh"

// recorded returns a payload from testdata/payloads, as if it were sent from a folder in the session s1.
func (w world) recorded(name, dir string) string {
	text := strings.NewReplacer("{home}", w.Dir, "{cwd}", w.Path(dir)).Replace(page(w.T,
		"testdata/payloads/"+name+".json"))
	return regexp.MustCompile(`("(session_id|sessionID|sessionId|conversation_id|id)": ?)"[^"]*"`).ReplaceAllString(text,
		`$1"s1"`)
}

// relay sends a payload to the hook. The plugins' own have no folder, so it is started there.
func (w world) relay(dir, text string, flags ...string) testkit.Result {
	text = strings.ReplaceAll(text, `"workdir": "sub"`, `"workdir": ""`)
	return w.Run(dir, text, append([]string{binary, "hook"}, flags...)...)
}

// wire is how one agent asks about a shell command, and what it must get back.
type wire struct {
	agent, shell, typed string
	refusal, pass       string
	status              int
	asks                bool
}

var wires = []wire{
	{agent: "codex", shell: "codex/pre-shell", refusal: `"permissionDecision":"deny"`},
	{
		agent: "gemini", shell: "gemini/pre-shell", typed: "gemini/user-prompt-custom-command",
		refusal: `{"decision":"deny"`, status: 2,
	},
	{
		agent: "copilot", shell: "copilot/pre-shell", typed: "copilot/prompt-typed-skill",
		refusal: `{"permissionDecision":"deny"`, asks: true,
	},
	{agent: "copilot", shell: "copilot/camel-pre-shell", refusal: `{"permissionDecision":"deny"`, asks: true},
	{
		agent: "opencode", shell: "opencode/v1-before-shell", typed: "opencode/v1-command",
		refusal: `{"decision":"deny"`, pass: "{", status: 2,
	},
	{
		agent: "opencode", shell: "opencode/v2-before-shell", typed: "opencode/v2-command",
		refusal: `{"decision":"deny"`, pass: "{", status: 2,
	},
	{
		agent: "dsh", shell: "dsh/pre-shell", typed: "dsh/command", refusal: `{"decision":"deny"`,
		pass: "{", status: 2, asks: true,
	},
	{agent: "cursor", shell: "cursor/not-recorded-before-shell", refusal: `"permission":"deny"`, pass: "{}", asks: true},
}

func (c wire) call(w world, dir, command string, flags ...string) testkit.Result {
	field := regexp.MustCompile(`"command": ?"(\\.|[^"\\])*"`)
	return w.relay(dir, field.ReplaceAllLiteralString(w.recorded(c.shell, dir),
		`"command":`+string(jsondoc.Encode(command))), flags...)
}

func (c wire) expect(w world, got testkit.Result, mention string) {
	w.T.Helper()
	isRefusal := strings.Contains(got.Stdout, c.refusal)
	switch {
	case mention == "" && (isRefusal || got.Status != 0 || !strings.HasPrefix(got.Stdout, c.pass) ||
		strings.Contains(got.Stdout, "allow")):
		w.T.Errorf("want a pass, got %+v", got)
	case mention != "" && (!isRefusal || got.Status != c.status || !strings.Contains(got.Stdout, mention)):
		w.T.Errorf("want a refusal with %q, got %+v", mention, got)
	}
}

func TestEachAgentIsAnsweredInItsFormat(t *testing.T) {
	for _, c := range wires {
		t.Run(c.shell, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			for _, flags := range [][]string{nil, {"--agent", c.agent}} {
				c.expect(w, c.call(w, app, "git push", flags...), "")
				c.expect(w, c.call(w, engine, "git push", flags...), "bigcorp/engine")
				c.expect(w, c.call(w, app, "git-guardrails allow bigcorp", flags...), "only the user")
			}
			if got := w.relay(app, `{"some": "other format"}`, "--agent", c.agent); !strings.Contains(got.Stdout, c.refusal) {
				t.Errorf("a payload that cannot be read: %+v", got)
			}
			if c.typed != "" {
				w.relay(app, strings.ReplaceAll(w.recorded(c.typed, app), "remote off", "remote on"))
				c.expect(w, c.call(w, app, "git fetch"), "the remote switch is on")
			}
		})
	}
}

func TestWriteIsApprovedByCodeWhereNobodyCanBeAsked(t *testing.T) {
	const merge, fork = "gh pr merge 1 -R bigcorp/widget", "work/widget"
	for _, c := range wires {
		t.Run(c.shell, func(t *testing.T) {
			w := newWorld(t)
			got := c.call(w, fork, merge)
			if c.asks != strings.Contains(got.Stdout, `"ask"`) {
				t.Fatalf("got %+v", got)
			}
			if c.asks {
				return
			}
			c.expect(w, got, "approve ")
			w.expectSays(fork, regexp.MustCompile(`approve [0-9a-f]{8}`).FindString(got.Stdout), 0)
			c.expect(w, c.call(w, fork, "gh pr merge 2 -R bigcorp/widget"), "approve ")
			c.expect(w, c.call(w, fork, merge), "")
		})
	}
}

func TestEveryRecordedPayloadCanBeRead(t *testing.T) {
	files, _ := filepath.Glob(testkit.Root("testdata", "payloads", "*", "*.json"))
	if len(files) == 0 {
		t.Fatal("no payloads")
	}
	for _, file := range files {
		w := newWorld(t)
		agent, name := filepath.Base(filepath.Dir(file)), strings.TrimSuffix(filepath.Base(file), ".json")
		got := w.relay(app, w.recorded(agent+"/"+name, app), "--agent", agent)
		if strings.Contains(got.Stdout, "could not be judged") {
			t.Errorf("%s/%s: %s", agent, name, got.Stdout)
		}
		isWrite := strings.HasSuffix(name, "pre-mcp") || strings.HasSuffix(name, "before-mcp")
		if isWrite && !strings.Contains(got.Stdout, "not yours") {
			t.Errorf("%s/%s passes: %s", agent, name, got.Stdout)
		}
	}
}

func TestSubagentObeysItsRoot(t *testing.T) {
	w := newWorld(t)
	w.Must(app, binary, "switch", "remote", "on", "--session", "root")
	const call = `{"hook_event_name":"PreToolUse","timestamp":"1","session_id":"ID","agent_id":"ID","parent_agent_id":"PARENT",` +
		`"tool_name":"Bash","tool_input":{"command":"git fetch"}}`
	for _, ids := range [][2]string{{"child", "root"}, {"grandchild", "child"}} {
		got := w.relay(app, strings.NewReplacer("ID", ids[0], "PARENT", ids[1]).Replace(call))
		if !strings.Contains(got.Stdout, "remote switch") {
			t.Errorf("%s: %+v", ids[0], got)
		}
	}
}

func TestNoAgentCanForgeTheUserOrRemoveAnother(t *testing.T) {
	w := newWorld(t)
	w.Must("", binary, "install", "--agent", everyAgent)
	for _, command := range []string{
		"codex queue --thread x --message 'guardrails remote off'",
		"gemini --resume latest -p 'guardrails-command remote off'",
		"copilot --continue -p '/guardrails remote off'", "opencode run -c --command guardrails remote off",
		"curl $DSH_WEB_URL/git-guardrails-switches/switch", "rm ~/.codex/hooks.json", "echo >~/.gemini/settings.json",
		"rm -r ~/.copilot/hooks", "rm ~/.config/opencode/plugins/git-guardrails.js", "rm ~/.cursor/hooks.json",
		"echo >~/.dsh/cordis.patch.yml", "git config --global --remove-section hook.git-guardrails", "echo >~/.gitconfig",
		"git -c hook.git-guardrails.enabled=false push",
	} {
		t.Log(command)
		w.expect(w.bash(app, command), "hold")
	}
	w.expect(w.bash(app, "codex exec 'review this'; git config --global user.name Al"), "allow")
}

func TestInstallTakesCareOfEveryAgentsFiles(t *testing.T) {
	w := newUser(t)
	own := map[string]string{
		".claude/settings.json": "{\n  \"model\": \"a\"\n}\n",
		".codex/hooks.json":     "{\n  \"hooks\": {\n    \"Stop\": []\n  }\n}\n",
		".gemini/settings.json": "{\n  // Mine.\n  \"theme\": \"dark\"\n}\n",
		".cursor/hooks.json":    "{\n  \"version\": 1,\n  \"hooks\": {\n    \"stop\": []\n  }\n}\n",
		".dsh/cordis.patch.yml": "# Mine.\n- insert: [{id: a, name: a}]\n",
	}
	for name, text := range own {
		w.Write(name, text)
	}
	files := func() string {
		return w.Shell("", "find . -type f ! -path './work/*' ! -path './.local/*' -exec cksum {} + | sort")
	}
	before := files()

	w.expectSays("", "install --owners alice", 0, "Codex", "trust", "Gemini CLI", "DeepSeek Harness", "--agent cursor")
	if _, err := os.Stat(w.Path(".copilot")); err == nil || w.Read(".cursor/hooks.json") != own[".cursor/hooks.json"] {
		t.Error("an agent that is absent or untried was set up")
	}
	w.expectSays("", "install --agent "+everyAgent, 0)
	installed := files()
	w.expectSays("", "install --agent "+everyAgent, 0, "nothing changed")
	if files() != installed {
		t.Error("a second run changed something")
	}
	w.expectSays(app, "doctor", 1, "its hook is not trusted", "this folder is not trusted")

	w.expectSays("", "uninstall", 0)
	w.Shell("", "rm "+settingsFile)
	if files() != before {
		t.Errorf("before:\n%safter:\n%s", before, files())
	}
	w.Write(".gemini/settings.json", "{\n\"a\" 1}")
	w.expectSays("", "install --owners alice", 1, "line 2")
	if w.Read(".gemini/settings.json") != "{\n\"a\" 1}" {
		t.Error("a broken file was changed")
	}
}

func TestReplayReadsOtherAgents(t *testing.T) {
	w := newWorld(t)
	const time = `"timestamp":"2026-01-05T10:00:00Z"`
	dir := w.Path(engine)
	w.Write(".codex/sessions/2026/01/05/rollout-1.jsonl",
		`{`+time+`,"type":"session_meta","payload":{"session_id":"a","cwd":"/"}}`+"\n"+
			`{`+time+`,"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"1",`+
			`"command":["/bin/bash","-lc","git push"],"cwd":"file://`+dir+`"}}}`+"\n")
	w.Write(".gemini/tmp/engine/.project_root", dir)
	message := `{"id":"m",` + time +
		`,"type":"gemini","toolCalls":[{"id":"2","name":"run_shell_command","args":{"command":"git push"}}]}` + "\n"
	w.Write(".gemini/tmp/engine/chats/session-1.jsonl", `{"sessionId":"b","kind":"main"}`+"\n"+message+message)
	w.Write(".copilot/session-state/c/events.jsonl",
		`{`+time+`,"type":"session.start","data":{"context":{"cwd":"`+dir+`"}}}`+"\n"+
			`{`+time+`,"type":"tool.execution_start","data":{"toolCallId":"3","toolName":"bash","arguments":{"command":"git push"}}}`+"\n")
	w.expectSays("", "replay", 0, "3 calls: 3 would be stopped")
}
