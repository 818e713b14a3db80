package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// geminiPhrase starts the prompt that /guardrails expands to.
const geminiPhrase = "guardrails-command"

func gemini() *Agent {
	return &Agent{
		Name: "gemini", Title: "Gemini CLI", Program: "gemini", Control: slashCommand, LateAdvice: true,
		recognises: func(p payload) bool {
			event := p.lenient().text("hook_event_name")
			isOwn := strings.HasPrefix(event, "Before") || strings.HasPrefix(event, "After")
			return isOwn || strings.HasPrefix(event, "Session") && p.has("timestamp") && p.has("transcript_path")
		},
		decode: decodeGemini, encode: encodeGemini, sample: samples("BeforeTool", "run_shell_command"),
		tools:    toolNames{shell: "run_shell_command", edit: "write_file replace", read: "read_file"},
		dialect:  unlessWindows(alwaysBash),
		markers:  "GEMINI_CLI",
		packages: "gemini-cli", phrases: []string{" /guardrails ", geminiPhrase},
		Folder:       geminiFolder,
		userFiles:    "settings.json trustedFolders.json .env commands/guardrails.toml",
		projectFiles: ".gemini/settings.json .gemini/.env commands/guardrails.toml",
		Parts:        geminiParts, Inspect: inspectGemini, projects: geminiProjects,
		transcripts: "tmp", readLine: readGeminiLine,
	}
}

func geminiFolder(env environ.Env) string { return under(env.Folder("GEMINI_CLI_HOME", ""), ".gemini") }

// geminiTool names an MCP tool, which Gemini CLI calls mcp_SERVER_TOOL.
func geminiTool(name string) string {
	rest, isMCP := strings.CutPrefix(name, "mcp_")
	if server, tool, isSplit := strings.Cut(rest, "_"); isMCP && isSplit {
		return mcpName(server, tool)
	}
	return name
}

func decodeGemini(a *Agent, p payload, env environ.Env) Event {
	tool := geminiTool(p.text("tool_name"))
	if mcp := p.object("mcp_context"); mcp.has("tool_name") {
		tool = mcpName(mcp.text("server_name"), mcp.text("tool_name"))
	}
	event := decodeCommon(a, p, env, tool)
	if event.Kind == BeforeCall {
		requireTool(p, event.Call)
	}
	// Without a terminal a question hangs, and nothing shows whether there is one.
	event.Call.NoAsking = true
	if event.name != "BeforeAgent" {
		return event
	}
	prompt := p.text("prompt")
	_, rest, hasContext := strings.Cut(prompt, "</hook_context>")
	if hasContext && strings.HasPrefix(prompt, "<hook_context>") {
		prompt = rest
	}
	// A client that the model has started from its shell inherits this variable.
	line, _, _ := strings.Cut(strings.TrimSpace(prompt), "\n")
	if words := strings.Fields(line); len(words) > 0 && words[0] == geminiPhrase && env.Get("GEMINI_CLI_IN_SHELL") == "" {
		event.Kind, event.Words = Typed, words[1:]
	}
	return event
}

func encodeGemini(event Event, answer Answer) Output {
	switch {
	case event.Kind == Typed:
		return Output{Stdout: printed(claudeAnswer{Decision: "block", Reason: answer.Reply})}
	case answer.Decision != Pass:
		// Its shell reads ~/.bashrc. If that prints anything the JSON is lost, and only the status blocks.
		reply := claudeAnswer{Decision: "deny", Reason: answer.Reason, SystemMessage: answer.Summary}
		return Output{Stdout: printed(reply), Stderr: answer.Reason + "\n", Blocks: true}
	case event.Kind == AfterCall && answer.Advice != "":
		return Output{Stdout: printed(claudeAnswer{Specific: eventsAnswer{Event: event.name, Context: answer.Advice}})}
	}
	return Output{Stdout: printed(claudeAnswer{SystemMessage: cmp.Or(answer.Advice, answer.Notice)})}
}

const geminiEvents = "BeforeTool AfterTool SessionStart SessionEnd BeforeAgent"

func geminiSettings(env environ.Env) hookFile {
	return hookFile{path: under(geminiFolder(env), "settings.json"), comments: true}
}

func geminiParts(_ context.Context, i Install) ([]Part, []string) {
	command := "description = \"" + commandSummary + "\"\nprompt = \"\"\"" + geminiPhrase +
		" {{args}}\n" + commandText + "\"\"\"\n"
	hooks := geminiSettings(i.Env).part(geminiEvents, func(string) entry {
		return entry{Type: "command", Name: Self, Command: i.hookLine("gemini"), Timeout: timeout * 1000}
	})
	parts := []Part{ownFile(under(geminiFolder(i.Env), "commands", "guardrails.toml"), command), hooks}
	return parts, []string{"Gemini CLI runs no hook in a folder that you have not trusted."}
}

func inspectGemini(_ context.Context, env environ.Env, dir string) Inspection {
	var found Inspection
	user := geminiSettings(env)
	user.inspect(&found, env, "gemini", geminiEvents)
	if len(found.Hooks) == 0 {
		return found
	}
	files := []string{user.path, filepath.Join(gitdir.Top(dir), ".gemini", "settings.json")}
	for _, file := range slices.Compact(append(files, filepath.Join(gitdir.Real(dir), ".gemini", "settings.json"))) {
		config := jsonIn(file).Get("hooksConfig")
		isOurs := func(name jsondoc.Node) bool { return strings.Contains(name.Text(), Self) }
		if config.Get("enabled").Kind() == 'f' || slices.ContainsFunc(config.Get("disabled").Items(), isOurs) {
			found.fault("hooksConfig in "+env.Abbreviate(file)+" turns it off", "remove hooksConfig from that file")
		}
	}
	asksForTrust := jsonIn(user.path).Get("security").Get("folderTrust").Get("enabled").Kind() != 'f'
	if asksForTrust && env.Get("GEMINI_CLI_TRUST_WORKSPACE") != "true" && !geminiTrusts(env, dir) {
		found.fault("this folder is not trusted, and there Gemini CLI runs no hook",
			"start gemini here, and trust the folder if you do")
	}
	return found
}

// geminiTrusts follows the nearest of the user's answers.
func geminiTrusts(env environ.Env, dir string) bool {
	answers, trusted := jsonIn(under(geminiFolder(env), "trustedFolders.json")), map[string]bool{}
	for _, folder := range answers.Keys() {
		answer := answers.Get(folder).Text()
		if answer == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		trusted[gitdir.Real(folder)] = answer != "DO_NOT_TRUST"
	}
	for folder := range gitdir.Upward(gitdir.Real(dir)) {
		if isTrusted, isAnswered := trusted[folder]; isAnswered {
			return isTrusted
		}
	}
	return false
}

func geminiProjects(env environ.Env) []string {
	return keysIn(under(geminiFolder(env), "projects.json"), "projects")
}

// readGeminiLine meets a call again each time that its message is rewritten, under the same id.
func readGeminiLine(t *transcript, text []byte) {
	var line struct {
		Session   string    `json:"sessionId"`
		Time      time.Time `json:"timestamp"`
		ToolCalls []struct {
			ID, Name string
			Args     json.RawMessage
		}
	}
	isFirst := t.dir == ""
	if isFirst {
		t.dir = geminiProjectOf(t.file)
	}
	if !isFirst && !containsAny(text, `"toolCalls"`) || json.Unmarshal(text, &line) != nil {
		return
	}
	t.session = cmp.Or(line.Session, t.session)
	for _, call := range line.ToolCalls {
		t.found(call.ID, geminiTool(call.Name), call.Args, line.Time)
	}
}

// geminiProjectOf returns the folder of a transcript's session, which only a file above it tells.
func geminiProjectOf(file string) string {
	for folder := range gitdir.Upward(filepath.Dir(file)) {
		if root, err := textfile.Read(filepath.Join(folder, ".project_root"), maxSettings); err == nil {
			return strings.TrimSpace(string(root))
		}
	}
	return word.Unknown
}
