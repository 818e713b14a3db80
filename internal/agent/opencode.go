package agent

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

//go:embed plugins/opencode.js
var openCodePlugin string

// The names of the callbacks, in versions 1 and 2.
const (
	openCodeBefore  = "tool.execute.before execute.before"
	openCodeAfter   = "tool.execute.after execute.after"
	openCodeCommand = "command.execute.before command"
)

func openCode() *Agent {
	return &Agent{
		Name: "opencode", Title: "OpenCode", Program: "opencode", Control: slashCommand, LateAdvice: true, TakesShims: true,
		recognises: func(p payload) bool { return p.has("hook") },
		decode:     decodeOpenCode, encode: encodeRelay, sample: sampleOpenCode,
		tools: toolNames{
			shell: "bash shell", edit: "write edit multiedit", patch: "apply_patch patch",
			read: "read grep", inert: "execute task",
		},
		dialect:          loginShell,
		sessionVariables: "OPENCODE_SESSION_ID", markers: "OPENCODE",
		packages: "opencode-ai", phrases: []string{" /guardrails ", " --command guardrails "},
		channels:     []string{"/command /session/ guardrails"},
		Folder:       openCodeFolder,
		userFiles:    "plugins plugin",
		projectFiles: ".opencode/plugins/* .opencode/plugin/*",
		Parts: func(_ context.Context, i Install) ([]Part, []string) {
			return []Part{ownFile(openCodeFile(i.Env), withCommand(openCodePlugin, i, "opencode"))}, nil
		},
		Inspect: func(_ context.Context, env environ.Env, _ string) Inspection {
			return inspectRelay(openCodeFile(env), openCodePlugin, "opencode", env)
		},
	}
}

func openCodeFolder(env environ.Env) string {
	return under(env.Folder("XDG_CONFIG_HOME", ".config"), "opencode")
}

func openCodeFile(env environ.Env) string { return under(openCodeFolder(env), "plugins", Self+".js") }

// openCodeTool names an MCP tool, which OpenCode calls SERVER_TOOL. Only one of its own tools has an underscore.
func openCodeTool(name string) string {
	if server, tool, isSplit := strings.Cut(name, "_"); isSplit && name != "apply_patch" {
		return mcpName(server, tool)
	}
	return name
}

func decodeOpenCode(a *Agent, p payload, env environ.Env) Event {
	event := Event{name: p.text("hook"), Dir: cmp.Or(p.text("directory"), p.ownDir), Parent: p.text("root")}
	about := p.object("payload")
	input := about.fields["input"]
	// Version 1 has the call's name in one argument, and its input in another.
	if !about.has("sessionID") {
		input = about.object("output").fields["args"]
		about = about.object("input")
		if about.has("args") {
			input = about.fields["args"]
		}
	}
	event.Session = about.text("sessionID")
	switch {
	case word.Listed(openCodeBefore, event.name):
		event.Kind = BeforeCall
	case word.Listed(openCodeAfter, event.name):
		event.Kind = AfterCall
	case event.name == "session":
		// Nothing marks a resume, so the plugin reports each session that is new to its process.
		event.Kind, event.Source = Start, Resumed
	case word.Listed(openCodeCommand, event.name) && cmp.Or(about.text("command"), "guardrails") == "guardrails":
		event.Kind, event.Words = Typed, strings.Fields(about.text("arguments")+about.object("prompt").text("text"))
	}
	if event.Kind == BeforeCall || event.Kind == AfterCall {
		event.Call = requireTool(p, a.readCall(p, openCodeTool(about.text("tool")), input, event.Dir, env))
		// Version 1 cannot ask about one call, and the question of version 2 does not show its reason.
		event.Call.ID, event.Call.NoAsking = about.text("callID", "id"), true
	}
	return event
}

func sampleOpenCode(session, dir, command string) []byte {
	return jsondoc.Encode(map[string]json.RawMessage{
		"hook": jsondoc.Encode("execute.before"), "directory": jsondoc.Encode(dir),
		"payload": jsondoc.Encode(map[string]json.RawMessage{
			"tool": jsondoc.Encode("shell"), "sessionID": jsondoc.Encode(session),
			"input": jsondoc.Encode(map[string]string{"command": command}),
		}),
	})
}
