package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// toolNames are an agent's tools, in lower case, by what they do. The types of their fields are checked; any other
// tool's are its own business, but a command that it is given is still read as shell.
type toolNames struct {
	shell, edit, patch, read string
	// inert tools have fields that look like commands and are not, or whose calls are hooked one by one.
	inert string
}

// The fields that agents give their tools.
const (
	folderFields = "workdir dir_path working_directory cwd"
	pathFields   = "file_path filePath notebook_path path"
	patchFields  = "input patch command patchText"
	oldFields    = "old_string oldString old_str"
	newFields    = "new_string newString new_str"
)

// readCall reads a tool call. An MCP tool must already be named mcp__SERVER__TOOL.
func (a *Agent) readCall(from payload, name string, input json.RawMessage, dir string, env environ.Env) Call {
	call := Call{Tool: name, Dir: dir, Dialect: a.dialect(env), JSON: func() []byte { return forClassifier(name, input) }}
	tool := strings.ToLower(name)
	isShell, isEdit := word.Listed(a.tools.shell, tool), word.Listed(a.tools.edit, tool)
	in := payload{fault: from.fault}
	patch, isText := asString(input)
	isPatch := word.Listed(a.tools.patch, tool) || isEdit && strings.Contains(patch, "*** ")
	if len(input) > 0 && json.Unmarshal(input, &in.fields) != nil && (isShell || isEdit || isPatch) &&
		(!isPatch || !isText) {
		in.complain(fmt.Errorf("the input of %s is not an object", name))
	}
	if !isShell && !isEdit {
		in = in.lenient()
	}
	if folder := in.text(strings.Fields(folderFields)...); folder != "" {
		call.Dir = pathIn(dir, folder, env)
	}
	switch {
	case word.Listed(a.tools.inert, tool):
	case isPatch:
		call.Edits = patchedFiles(append(in.texts(patchFields), patch))
	case isEdit && in.lenient().text("command") == "view", word.Listed(a.tools.read, tool):
		call.Reads = in.texts(pathFields)
	case isEdit:
		call.Edits, call.Rewrite = in.texts(pathFields), in.lenient().rewrite
	default:
		call.readCommands(in, tool)
	}
	if strings.HasPrefix(name, "mcp__") {
		call.readMCP(in, tool[strings.LastIndex(tool, "__")+len("__"):])
	}
	for _, paths := range [][]string{call.Edits, call.Reads} {
		for i := range paths {
			paths[i] = pathIn(call.Dir, paths[i], env)
		}
	}
	return call
}

// requireTool notes a call that names no tool, which shows that the payload has another format.
func requireTool(from payload, call Call) Call {
	if call.Tool == "" {
		from.complain(errors.New("the payload names no tool"))
	}
	return call
}

func (call *Call) readCommands(in payload, tool string) {
	// Other tools may give the words of a command, but bash takes text.
	if tool != "bash" && json.Unmarshal(in.fields["command"], &call.Args) == nil && len(call.Args) > 0 {
		return
	}
	call.Args, call.Scripts, call.Code = nil, in.texts("command script"), in.lenient().texts("code")
	if strings.Contains(tool, "powershell") {
		call.Dialect = shell.PowerShell
	}
}

func (call *Call) readMCP(in payload, tool string) {
	const maxValue = 4096
	call.Arguments = map[string]string{}
	for name, raw := range in.fields {
		if text, isText := asString(raw); isText {
			call.Arguments[name] = text
		} else if in.has(name) && len(raw) <= maxValue {
			call.Arguments[name] = string(raw)
		}
	}
	if word.Listed("write_file edit_file move_file", tool) {
		call.Edits = in.texts(pathFields + " source destination")
	}
}

// texts returns those of the fields that hold text.
func (p payload) texts(names string) []string {
	var found []string
	for name := range strings.FieldsSeq(names) {
		if text := p.text(name); text != "" {
			found = append(found, text)
		}
	}
	return found
}

func pathIn(dir, name string, env environ.Env) string {
	if name == "~" || strings.HasPrefix(name, "~/") {
		return filepath.Join(env.Home(), name[1:])
	}
	return word.Path(dir, name)
}

// rewrite returns what an edit tool's input makes of a file's text.
func (p payload) rewrite(old string) (string, bool) {
	if p.has("edits") {
		var edits []map[string]json.RawMessage
		isKnown := json.Unmarshal(p.fields["edits"], &edits) == nil
		for i := 0; isKnown && i < len(edits); i++ {
			old, isKnown = payload{fields: edits[i], fault: p.fault}.rewrite(old)
		}
		return old, isKnown
	}
	if p.has("content") || p.has("file_text") {
		return p.text("content", "file_text"), *p.fault == nil
	}
	from, to := p.text(strings.Fields(oldFields)...), p.text(strings.Fields(newFields)...)
	isForAll := string(p.fields["replace_all"]) == "true" || string(p.fields["replaceAll"]) == "true"
	// Where the text is not found as it is, an agent may still match it loosely.
	count := strings.Count(old, from)
	fits := from != "" && (count == 1 || count > 1 && isForAll) || from == "" && old == "" && to != ""
	return strings.ReplaceAll(old, from, to), fits && *p.fault == nil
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

func forClassifier(tool string, input json.RawMessage) []byte {
	return jsondoc.Encode(struct {
		Tool  string          `json:"tool_name"`
		Input json.RawMessage `json:"tool_input"`
	}{tool, input})
}

// ShellCall returns a call of the agent's shell tool.
func (a *Agent) ShellCall(command, dir string, env environ.Env) Call {
	return a.CallOf("Bash", map[string]string{"command": command}, dir, env)
}

// EditCall returns a call that changes a file in a way that is not known.
func (a *Agent) EditCall(file, dir string, env environ.Env) Call {
	call := a.CallOf("Edit", map[string]string{"file_path": file}, dir, env)
	call.Edits = []string{pathIn(dir, file, env)}
	return call
}

// CallOf returns the call of a tool whose input has only text.
func (a *Agent) CallOf(tool string, input map[string]string, dir string, env environ.Env) Call {
	return a.readCall(payload{fault: new(error)}, tool, jsondoc.Encode(input), dir, env)
}

// usersShell is the dialect of an agent that runs the user's own shell where it can.
func usersShell(chosen ...string) shell.Dialect {
	for _, program := range chosen {
		dialect, isShell := shell.DialectOf(program)
		if isShell && (dialect == shell.Zsh || word.Program(program) == "bash") {
			return dialect
		}
	}
	if runtime.GOOS == "darwin" {
		return shell.Zsh
	}
	return shell.Bash
}

// unlessWindows returns a dialect function for an agent that runs PowerShell on Windows.
func unlessWindows(elsewhere func(environ.Env) shell.Dialect) func(environ.Env) shell.Dialect {
	if runtime.GOOS == "windows" {
		return func(environ.Env) shell.Dialect { return shell.PowerShell }
	}
	return elsewhere
}

func alwaysBash(environ.Env) shell.Dialect { return shell.Bash }

func loginShell(env environ.Env) shell.Dialect { return usersShell(env.Get("SHELL")) }

// mcpName names a tool as the rest of the program expects it.
func mcpName(server, tool string) string { return "mcp__" + cmp.Or(server, "server") + "__" + tool }
