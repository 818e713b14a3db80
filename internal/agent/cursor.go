package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Nothing there shows who wrote a prompt, so the guard's commands need a terminal.
func cursor() *Agent {
	return &Agent{
		Name: "cursor", Title: "Cursor", Program: "cursor-agent", Untried: true, LateAdvice: true, BorrowsHooks: true,
		recognises: func(p payload) bool { return p.has("cursor_version") || p.has("conversation_id") },
		decode:     decodeCursor, encode: encodeCursor, sample: samples("preToolUse", "Shell"),
		tools:            toolNames{shell: "shell", edit: "write edit delete strreplace", read: "read grep"},
		dialect:          unlessWindows(loginShell),
		sessionVariables: "CURSOR_CONVERSATION_ID",
		Folder:           cursorFolder,
		userFiles:        "hooks.json",
		projectFiles:     ".cursor/hooks.json etc/cursor/hooks.json",
		Parts:            cursorParts, Inspect: inspectCursor,
	}
}

func cursorFolder(env environ.Env) string { return under(env.Home(), ".cursor") }

func decodeCursor(a *Agent, p payload, env environ.Env) Event {
	event := Event{
		name: p.text("hook_event_name"), Session: p.text("conversation_id", "session_id"), Dir: cursorDir(p, env),
	}
	tool, input := p.text("tool_name"), unwrapped(p.fields["tool_input"])
	if name, isMCP := strings.CutPrefix(tool, "MCP:"); isMCP || event.name == "beforeMCPExecution" {
		// The server's command or address is all that some events show of it.
		tool = mcpName(strings.ReplaceAll(p.text("mcp_server_name", "url", "command"), "__", "_"), name)
	}
	switch event.name {
	case "beforeShellExecution":
		event.Kind, tool = BeforeCall, "Shell"
		input = jsondoc.Encode(map[string]string{"command": p.text("command")})
	case "preToolUse", "beforeMCPExecution", preToolUse:
		event.Kind = BeforeCall
	case "postToolUse":
		event.Kind = AfterCall
	case "sessionStart":
		event.Kind = Start
	case "sessionEnd":
		event.Kind = End
	}
	if event.Kind == BeforeCall || event.Kind == AfterCall {
		event.Call = requireTool(p, a.readCall(p, tool, input, event.Dir, env))
		// Only its two older events enforce a question.
		event.Call.ID, event.Call.NoAsking = p.text("tool_use_id"), !strings.HasPrefix(event.name, "before")
	}
	return event
}

// cursorDir never takes the hook's own folder, which is ~/.cursor.
func cursorDir(p payload, env environ.Env) string {
	var roots []string
	_ = json.Unmarshal(p.fields["workspace_roots"], &roots) // Without them the folder is unknown.
	return cmp.Or(p.text("cwd"), cmp.Or(roots...), env.Get("CURSOR_PROJECT_DIR"), word.Unknown)
}

// encodeCursor passes with {}: its "allow" may skip the user's own approval, and it takes silence for a failure.
func encodeCursor(event Event, answer Answer) Output {
	reply := struct {
		Permission string `json:"permission,omitempty"`
		ForUser    string `json:"user_message,omitempty"`
		ForAgent   string `json:"agent_message,omitempty"`
		Context    string `json:"additional_context,omitempty"`
	}{Permission: answer.Decision.String(), ForUser: answer.Reason, ForAgent: answer.Reason}
	if event.Kind == AfterCall {
		reply.Context = answer.Advice
	}
	return Output{Stdout: append(jsondoc.Encode(reply), '\n')}
}

const cursorEvents = "preToolUse postToolUse sessionStart sessionEnd"

func cursorHooks(env environ.Env) hookFile {
	return hookFile{path: under(cursorFolder(env), "hooks.json"), flat: true, comments: true}
}

func cursorParts(_ context.Context, i Install) ([]Part, []string) {
	part := cursorHooks(i.Env).part(cursorEvents, func(string) entry {
		return entry{Command: i.hookLine("cursor"), Timeout: timeout}
	})
	return []Part{part}, []string{"Cursor's hook was built from its documentation alone. Try a push that " +
		"it should refuse."}
}

func inspectCursor(_ context.Context, env environ.Env, _ string) Inspection {
	var found Inspection
	cursorHooks(env).inspect(&found, env, "cursor", cursorEvents)
	return found
}
