//go:build unix

package acceptance

import (
	"encoding/json"

	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
)

// Claude Code's formats are spelled out here, and not taken from the program, so that a change to either shows.

const (
	preToolUse          = "PreToolUse"
	postToolUse         = "PostToolUse"
	postToolUseFailure  = "PostToolUseFailure"
	sessionStart        = "SessionStart"
	sessionEnd          = "SessionEnd"
	userPromptExpansion = "UserPromptExpansion"
)

type payload struct {
	Name           string          `json:"hook_event_name"`
	Session        string          `json:"session_id"`
	Dir            string          `json:"cwd"`
	Transcript     string          `json:"transcript_path"`
	PermissionMode string          `json:"permission_mode"`
	Agent          string          `json:"agent_id"`
	Tool           string          `json:"tool_name"`
	Input          json.RawMessage `json:"tool_input"`
	CallID         string          `json:"tool_use_id"`
	Source         string          `json:"source"`
	Reason         string          `json:"reason"`
	CommandName    string          `json:"command_name"`
	CommandArgs    string          `json:"command_args"`
	Prompt         string          `json:"prompt_id,omitempty"`
}

func toolEvent(tool, dir string, input map[string]string) payload {
	return payload{Name: preToolUse, Dir: dir, Tool: tool, Input: jsondoc.Encode(input)}
}

func (p payload) String() string { return string(jsondoc.Encode(p)) }

type answer struct {
	Decision      string `json:"decision"`
	Reason        string `json:"reason"`
	SystemMessage string `json:"systemMessage"`
	Specific      struct {
		Decision string `json:"permissionDecision"`
		Reason   string `json:"permissionDecisionReason"`
		Context  string `json:"additionalContext"`
	} `json:"hookSpecificOutput"`
}
