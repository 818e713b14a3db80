package agent

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Tool names, in lower case. The types of these tools' fields are checked; any other tool's are its own business.
const (
	shellTools = "bash monitor powershell"
	editTools  = "edit write multiedit notebookedit"
	readTools  = "read grep"
	pathFields = "file_path notebook_path path"
)

type toolInput struct {
	tool   string
	fields map[string]json.RawMessage
	fault  error
}

func asString(raw json.RawMessage) (string, bool) {
	var text string
	isText := len(raw) > 0 && raw[0] == '"' && json.Unmarshal(raw, &text) == nil
	return text, isText
}

// texts returns those of the fields that hold text.
func (in *toolInput) texts(names string, checked bool) []string {
	var found []string
	for name := range strings.FieldsSeq(names) {
		raw := in.fields[name]
		if text, isText := asString(raw); text != "" {
			found = append(found, text)
		} else if checked && !isText && raw != nil && string(raw) != "null" {
			in.fault = fmt.Errorf("the %s of %s is not a string", name, in.tool)
		}
	}
	return found
}

// Call reads the tool call of a PreToolUse event.
func (e Event) Call(env environ.Env) (guard.Call, error) {
	call := guard.Call{Tool: e.Tool, Dir: e.Dir, ID: e.CallID, Agent: e.Agent, JSON: e.forClassifier}
	call.NoAsking = e.PermissionMode == "bypassPermissions"
	call.Unattended = call.NoAsking || e.PermissionMode == "dontAsk" || env.Get("CLAUDE_CODE_SESSION_ATTENDED") == "0"
	in, tool := toolInput{tool: e.Tool}, strings.ToLower(e.Tool)
	isShell, isEdit := word.Listed(shellTools, tool), word.Listed(editTools, tool)
	if len(e.Input) > 0 && json.Unmarshal(e.Input, &in.fields) != nil && (isShell || isEdit) {
		return call, fmt.Errorf("the input of %s is not an object", e.Tool)
	}
	path := func(name string) string {
		if rest, underHome := strings.CutPrefix(name, "~/"); underHome {
			return filepath.Join(env.Home(), rest)
		}
		return word.Path(call.Dir, name)
	}
	for _, dir := range in.texts("workdir", isShell) {
		call.Dir = path(dir)
	}
	switch {
	case tool == "apply_patch":
		call.Edits = patchedFiles(in.texts("input patch command", false))
	case isEdit:
		call.Edits = in.texts(pathFields, true)
	case word.Listed(readTools, tool):
		call.Reads = in.texts(pathFields, false)
	default:
		call.Scripts, call.Code = in.texts("command script", isShell), in.texts("code", false)
		if json.Unmarshal(in.fields["command"], &call.Args) != nil {
			call.Args = nil
		}
	}
	if strings.HasPrefix(e.Tool, "mcp__") {
		call.Arguments = in.arguments()
		if word.Listed("write_file edit_file move_file", tool[strings.LastIndex(tool, "__")+2:]) {
			call.Edits = in.texts(pathFields+" source destination", false)
		}
	}
	for _, paths := range [][]string{call.Edits, call.Reads} {
		for i := range paths {
			paths[i] = path(paths[i])
		}
	}
	return call, in.fault
}

func (in *toolInput) arguments() map[string]string {
	arguments := map[string]string{}
	for name, raw := range in.fields {
		if text, isText := asString(raw); isText {
			arguments[name] = text
		}
	}
	return arguments
}

func patchedFiles(patches []string) []string {
	var files []string
	for line := range strings.Lines(strings.Join(patches, "\n")) {
		for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if name, found := strings.CutPrefix(line, header); found {
				files = append(files, strings.TrimSpace(name))
			}
		}
	}
	return files
}

func (e Event) forClassifier() []byte {
	return jsondoc.Encode(struct {
		Tool  string          `json:"tool_name"`
		Input json.RawMessage `json:"tool_input"`
	}{e.Tool, e.Input})
}

// ToolEvent returns the event for a call whose input has only string fields.
func ToolEvent(tool, dir string, input map[string]string) Event {
	return Event{Name: PreToolUse, Tool: tool, Dir: dir, Input: jsondoc.Encode(input)}
}
