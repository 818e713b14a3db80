package agent

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/shell"
)

const (
	profileVariable = "CLAUDE_CONFIG_DIR"
	projectVariable = "CLAUDE_PROJECT_DIR"
	envFileVariable = "CLAUDE_ENV_FILE"
	cloudVariable   = "CLAUDE_CODE_REMOTE"

	// Variables are those of an agent's that decide what is the user's.
	Variables = profileVariable + " " + cloudVariable

	slashCommand = "/guardrails"
	// PluginControl is what the user types where only the plugin defines the command.
	PluginControl = "/git-guardrails:guardrails"
)

func claude() *Agent {
	return &Agent{
		Name: "claude", Title: "Claude Code", Program: "claude", Control: slashCommand,
		recognises: func(payload) bool { return true },
		decode:     decodeClaude, encode: encodeClaude, sample: sampleClaude,
		// Other agents' bridges send their own tools in this format.
		tools: toolNames{
			shell: "bash monitor powershell", edit: "edit write multiedit notebookedit str_replace_editor",
			patch: "apply_patch", read: "read grep", inert: "workflow",
		},
		dialect: func(env environ.Env) shell.Dialect { return usersShell(env.Get("CLAUDE_CODE_SHELL"), env.Get("SHELL")) },
		// Not CLAUDECODE, which its editor extensions set in the user's own terminal.
		sessionVariables: "CLAUDE_CODE_SESSION_ID",
		packages:         "claude-code", phrases: []string{" /guardrails ", ":guardrails "},
		Folder:    claudeFolder,
		userFiles: "settings.json commands/guardrails.md plugins/installed_plugins.json plugins/cache/git-guardrails",
		projectFiles: ".claude/settings.json .claude/settings.local.json commands/guardrails.md " +
			"managed-settings.json managed-settings.d/*",
		Parts: claudeParts, Inspect: inspectClaude, projects: claudeProjects,
		transcripts: "projects", readLine: readClaudeLine,
	}
}

func claudeFolder(env environ.Env) string { return env.Folder(profileVariable, ".claude") }

// ProxiesGitHub reports whether this is a session in the cloud, whose remotes reach GitHub through a local proxy.
func ProxiesGitHub(env environ.Env) bool { return env.Get(cloudVariable) == "true" }

// The names of the events, which Codex and Copilot CLI share.
const (
	preToolUse          = "PreToolUse"
	postToolUse         = "PostToolUse"
	postToolUseFailure  = "PostToolUseFailure"
	sessionStart        = "SessionStart"
	sessionEnd          = "SessionEnd"
	userPromptSubmit    = "UserPromptSubmit"
	userPromptExpansion = "UserPromptExpansion"
)

// decodeCommon reads the fields that most agents have taken over from Claude Code.
func decodeCommon(a *Agent, p payload, env environ.Env, tool string) Event {
	event := Event{name: p.text("hook_event_name"), Session: p.text("session_id"), Dir: cmp.Or(p.text("cwd"), p.ownDir)}
	switch event.name {
	case "", preToolUse, "BeforeTool":
		event.Kind = BeforeCall
	case postToolUse, postToolUseFailure, "AfterTool":
		event.Kind = AfterCall
	case sessionStart:
		sources := map[string]Source{"resume": Resumed, "fork": Forked, "clear": Cleared, "compact": Compacted}
		event.Kind, event.Source = Start, sources[p.text("source")]
	case sessionEnd:
		event.Kind, event.HandsOver = End, p.text("reason") == "clear"
	}
	if event.Kind == BeforeCall || event.Kind == AfterCall {
		event.Call = a.readCall(p, tool, p.fields["tool_input"], event.Dir, env)
		event.Call.ID, event.Call.Subagent = p.text("tool_use_id"), p.text("agent_id")
	}
	return event
}

func decodeClaude(a *Agent, p payload, env environ.Env) Event {
	event := decodeCommon(a, p, env, p.text("tool_name"))
	event.Session = cmp.Or(event.Session, a.SessionIn(env))
	event.Project, event.EnvFile = env.Get(projectVariable), env.Get(envFileVariable)
	// Only an object with no fields of any agent's is no call at all.
	if event.Kind == BeforeCall && len(p.fields) > 0 {
		requireTool(p, event.Call)
	}
	mode := p.text("permission_mode")
	event.Call.NoAsking = mode == "bypassPermissions"
	event.Call.Unattended = event.Call.NoAsking || mode == "dontAsk" || env.Get("CLAUDE_CODE_SESSION_ATTENDED") == "0"
	if event.Source == Forked {
		fork := fork{session: event.Session, transcript: p.text("transcript_path")}
		_ = json.Unmarshal(p.fields["seconds_since_last_response"], &fork.secondsIdle) // It may be missing.
		event.Parents = fork.parents
	}
	// A prompt can be scheduled by the model, but only the user can expand this command.
	command := "/" + strings.TrimPrefix(p.lenient().text("command_name"), "/")
	if event.name == userPromptExpansion && (command == slashCommand || command == PluginControl) {
		event.Kind, event.Words, event.Prompt = Typed, strings.Fields(p.text("command_args")), p.text("prompt_id")
	}
	return event
}

// claudeAnswer is the format that Codex reads too.
type claudeAnswer struct {
	Decision      string       `json:"decision,omitempty"`
	Reason        string       `json:"reason,omitempty"`
	SystemMessage string       `json:"systemMessage,omitempty"`
	Specific      eventsAnswer `json:"hookSpecificOutput,omitzero"`
}

type eventsAnswer struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

func (d Decision) String() string { return [...]string{Pass: "", Ask: "ask", Deny: "deny"}[d] }

// printed returns an answer as a line of JSON, or nothing for one that says nothing.
func printed[T comparable](answer T) []byte {
	var silence T
	if answer == silence {
		return nil
	}
	return append(jsondoc.Encode(answer), '\n')
}

func encodeClaude(event Event, answer Answer) Output {
	reply := claudeAnswer{SystemMessage: cmp.Or(answer.Summary, answer.Advice, answer.Notice)}
	if event.Kind == Typed {
		reply.Decision, reply.Reason = "block", answer.Reply
	}
	if answer.Decision != Pass || answer.Advice != "" {
		reply.Specific = eventsAnswer{preToolUse, answer.Decision.String(), answer.Reason, answer.Advice}
	}
	output := Output{Stdout: printed(reply)}
	// The status blocks the call even if the user's shell prints something before the JSON.
	if answer.Decision == Deny {
		output.Stderr, output.Blocks = answer.Reason+"\n", true
	}
	return output
}

type sampleCall struct {
	Event   string            `json:"hook_event_name"`
	Session string            `json:"session_id"`
	Dir     string            `json:"cwd"`
	Tool    string            `json:"tool_name"`
	Input   map[string]string `json:"tool_input"`
}

// samples returns the sample function of an agent whose payloads are like Claude Code's.
func samples(event, tool string) func(session, dir, command string) []byte {
	return func(session, dir, command string) []byte {
		return jsondoc.Encode(sampleCall{event, session, dir, tool, map[string]string{"command": command}})
	}
}

func sampleClaude(session, dir, command string) []byte {
	return samples(preToolUse, "Bash")(session, dir, command)
}

// SampleStart returns the payload and the environment with which the default agent starts a session.
func SampleStart(session, dir, envFile string, env environ.Env) ([]byte, environ.Env) {
	start := map[string]string{"hook_event_name": sessionStart, "source": "startup", "session_id": session, "cwd": dir}
	return jsondoc.Encode(start), env.With(envFileVariable, envFile)
}
