package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
)

// copilotSkillStart opens the prompt that a typed /guardrails expands to. A scheduled prompt has a line before it.
const copilotSkillStart = `The user explicitly invoked the "/guardrails" skill.`

func copilot() *Agent {
	return &Agent{
		Name: "copilot", Title: "Copilot CLI", Program: "copilot", Control: slashCommand, BorrowsHooks: true,
		recognises: func(p payload) bool {
			return p.has("sessionId") || p.has("toolName") || p.has("timestamp") && !p.has("transcript_path")
		},
		decode: decodeCopilot, encode: encodeCopilot, sample: samples(preToolUse, "Bash"),
		tools:   toolNames{shell: "bash powershell", edit: "edit write create", patch: "apply_patch", read: "read view"},
		dialect: unlessWindows(alwaysBash),
		// In a subagent's shell the first of these names a session that no hook has seen.
		sessionVariables: "COPILOT_AGENT_SESSION_ID", markers: "COPILOT_CLI",
		phrases:      []string{" /guardrails "},
		Folder:       copilotFolder,
		userFiles:    "hooks settings.json config.json skills/guardrails",
		projectFiles: ".github/hooks/*.json .github/copilot/settings*.json skills/guardrails/skill.md",
		Parts:        copilotParts, Inspect: inspectCopilot, projects: copilotProjects,
		transcripts: "session-state", readLine: readCopilotLine,
	}
}

func copilotFolder(env environ.Env) string { return env.Folder("COPILOT_HOME", ".copilot") }

// copilotTool names an MCP tool, which Copilot CLI calls SERVER-TOOL. None of its own tools has a hyphen.
func copilotTool(name string) string {
	if at := strings.LastIndexByte(name, '-'); at > 0 {
		return mcpName(name[:at], name[at+1:])
	}
	return name
}

func decodeCopilot(a *Agent, p payload, env environ.Env) Event {
	if !p.has("hook_event_name") {
		p = fromCamelCase(p)
	}
	event := decodeCommon(a, p, env, copilotTool(p.text("tool_name")))
	event.Parent = p.text("parent_agent_id")
	switch {
	case event.Kind == BeforeCall:
		requireTool(p, event.Call)
	case event.Kind == Start && event.Source == Resumed:
		event.Source = Forked // It may have a new id, and names no parent.
	case event.name == userPromptSubmit && !p.has("agent_id"):
		prompt := p.text("prompt")
		_, arguments, _ := strings.Cut(prompt, "\nARGUMENTS:")
		if strings.HasPrefix(prompt, copilotSkillStart) && strings.HasSuffix(strings.TrimSpace(prompt), "</skill-context>") {
			event.Kind, event.Words = Typed, strings.Fields(strings.TrimSuffix(strings.TrimSpace(arguments), "</skill-context>"))
		}
	}
	return event
}

// fromCamelCase reads the format that Copilot CLI sends to a hook whose event is spelled preToolUse.
func fromCamelCase(p payload) payload {
	name := "Other"
	switch {
	case p.has("toolResult"):
		name = postToolUse
	case p.has("toolName") || p.has("toolArgs") || !p.has("sessionId"):
		name = preToolUse
	case p.has("source"):
		name = sessionStart
	}
	p.fields["hook_event_name"] = json.RawMessage(`"` + name + `"`)
	p.fields["session_id"], p.fields["tool_name"] = p.fields["sessionId"], p.fields["toolName"]
	p.fields["tool_input"] = unwrapped(p.fields["toolArgs"])
	return p
}

// unwrapped returns an object that was sent as JSON text, and anything else as it is.
func unwrapped(raw json.RawMessage) json.RawMessage {
	if text, _ := asString(raw); strings.HasPrefix(text, "{") && json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return raw
}

// encodeCopilot exits with 0 for a refusal, since otherwise the reason is lost.
func encodeCopilot(event Event, answer Answer) Output {
	if event.Kind == Typed {
		return Output{Stdout: printed(claudeAnswer{Decision: "block", Reason: answer.Reply})}
	}
	return Output{Stdout: printed(struct {
		Decision string `json:"permissionDecision,omitempty"`
		Reason   string `json:"permissionDecisionReason,omitempty"`
		Context  string `json:"additionalContext,omitempty"`
	}{answer.Decision.String(), answer.Reason, cmp.Or(answer.Advice, answer.Notice)})}
}

const copilotEvents = "PreToolUse PostToolUse PostToolUseFailure SessionStart SessionEnd UserPromptSubmit"

func copilotHooks(env environ.Env) hookFile {
	return hookFile{path: under(copilotFolder(env), "hooks", Self+".json"), flat: true}
}

func copilotParts(_ context.Context, i Install) ([]Part, []string) {
	const skill = "---\nname: guardrails\ndescription: " + commandSummary +
		"\ndisable-model-invocation: true\n---\n" + commandText
	hooks := copilotHooks(i.Env).part(copilotEvents, func(string) entry {
		return entry{Type: "command", Exec: i.Binary, Args: i.hookWords("copilot")[1:], TimeoutSec: timeout}
	})
	return []Part{ownFile(under(copilotFolder(i.Env), "skills", "guardrails", "SKILL.md"), skill), hooks}, nil
}

func inspectCopilot(_ context.Context, env environ.Env, dir string) Inspection {
	var found Inspection
	copilotHooks(env).inspect(&found, env, "copilot", copilotEvents)
	files := []string{under(copilotFolder(env), "settings.json"), under(copilotFolder(env), "config.json")}
	for _, folder := range []string{".claude", ".github/copilot"} {
		files = append(files, filepath.Join(gitdir.Top(dir), folder, "settings.json"),
			filepath.Join(gitdir.Top(dir), folder, "settings.local.json"))
	}
	for _, file := range files {
		// It reads a project's settings for Claude Code, but not the user's.
		if len(found.Hooks) > 0 && file != SettingsFile(env, "") && jsonIn(file).Get("disableAllHooks").Kind() == 't' {
			found.fault("disableAllHooks in "+env.Abbreviate(file)+" turns every hook off",
				"remove disableAllHooks from that file")
		}
	}
	return found
}

func copilotProjects(env environ.Env) []string {
	var projects []string
	config := jsonIn(under(copilotFolder(env), "config.json"))
	for _, folder := range append(config.Get("trustedFolders").Items(), config.Get("trusted_folders").Items()...) {
		projects = append(projects, folder.Text())
	}
	return projects
}

func readCopilotLine(t *transcript, text []byte) {
	var line struct {
		Type string
		Time time.Time `json:"timestamp"`
		Data struct {
			SessionID, ToolCallID, ToolName string
			Context                         struct{ Cwd string }
			Arguments                       json.RawMessage
		}
	}
	if !containsAny(text, `"session.start"`, `"tool.execution_start"`) || json.Unmarshal(text, &line) != nil {
		return
	}
	switch line.Type {
	case "session.start":
		t.session, t.dir = cmp.Or(line.Data.SessionID, filepath.Base(filepath.Dir(t.file))), line.Data.Context.Cwd
	case "tool.execution_start":
		t.found(line.Data.ToolCallID, copilotTool(line.Data.ToolName), unwrapped(line.Data.Arguments), line.Time)
	}
}
