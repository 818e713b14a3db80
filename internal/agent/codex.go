package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// A prompt there does not prove who wrote it, but a line that starts with ! runs only when the user types it.
func codex() *Agent {
	return &Agent{
		Name: "codex", Title: "Codex", Program: "codex", Control: "!" + Self,
		recognises: func(p payload) bool {
			return p.has("turn_id") || strings.HasPrefix(filepath.Base(p.lenient().text("transcript_path")), "rollout-")
		},
		decode: decodeCodex, encode: encodeCodex, sample: samples(preToolUse, "Bash"),
		tools:            toolNames{shell: "bash", patch: "apply_patch"},
		dialect:          unlessWindows(loginShell),
		sessionVariables: "CODEX_SESSION_ID",
		phrases: []string{
			" /guardrails ", " $guardrails ", " guardrails remote", " guardrails local", " guardrails allow",
		},
		Folder:       codexFolder,
		userFiles:    "hooks.json config.toml .env",
		projectFiles: ".codex/hooks.json .codex/config.toml",
		Parts:        codexParts, Inspect: inspectCodex, projects: codexProjects,
		transcripts: "sessions", readLine: readCodexLine,
	}
}

func codexFolder(env environ.Env) string { return env.Folder("CODEX_HOME", ".codex") }

func decodeCodex(a *Agent, p payload, env environ.Env) Event {
	event := decodeCommon(a, p, env, p.text("tool_name"))
	if event.Kind == BeforeCall {
		requireTool(p, event.Call)
	}
	// It takes a question for a failed hook, and ends a session only after the next has started.
	event.Call.NoAsking = true
	if event.Source == Cleared {
		event.Source = Succeeded
	}
	transcript := p.text("transcript_path")
	event.Parents = func(time.Time) []string {
		for line := range linesOf(transcript) {
			var first codexLine
			if json.Unmarshal(line, &first) == nil && first.Payload.ForkedFrom != "" {
				return []string{first.Payload.ForkedFrom}
			}
			break
		}
		return nil
	}
	return event
}

// encodeCodex exits with 0 for a refusal, since otherwise the line for the user is lost.
func encodeCodex(event Event, answer Answer) Output {
	return Output{Stdout: encodeClaude(event, answer).Stdout}
}

const codexEvents = "PreToolUse PostToolUse SessionStart SessionEnd"

func codexHooks(env environ.Env) hookFile {
	return hookFile{path: under(codexFolder(env), "hooks.json")}
}

const trustInCodex = "start codex, and trust the hooks when it asks (or under /hooks)"

func codexParts(_ context.Context, i Install) ([]Part, []string) {
	part := codexHooks(i.Env).part(codexEvents, func(event string) entry {
		want := entry{Type: "command", Command: i.hookLine("codex"), Timeout: timeout}
		switch event {
		case preToolUse:
			want.OnFailure = "block"
		case sessionEnd:
			want.Timeout = 3 // the most that it allows
		}
		return want
	})
	return []Part{part}, []string{"Codex skips a hook until you trust it: " + trustInCodex + "."}
}

type codexConfig struct {
	Features struct{ Hooks *bool }
	Hooks    struct {
		State map[string]struct {
			Hash    string `toml:"trusted_hash"`
			Enabled *bool
		}
	}
	Projects map[string]struct{}
}

func readCodexConfig(folder string) codexConfig {
	var config codexConfig
	text, _ := textfile.Read(under(folder, "config.toml"), maxSettings)
	_ = toml.Unmarshal(text, &config) // Codex does not start with a broken file.
	return config
}

func inspectCodex(_ context.Context, env environ.Env, dir string) Inspection {
	var found Inspection
	states := readCodexConfig(codexFolder(env)).Hooks.State
	for _, r := range codexHooks(env).inspect(&found, env, "codex", codexEvents) {
		if r.event != preToolUse {
			continue
		}
		state, isKnown := states[r.File+":pre_tool_use:"+r.place]
		if !isKnown {
			state = states[gitdir.Real(r.File)+":pre_tool_use:"+r.place]
		}
		if state.Hash == "" || state.Enabled != nil && !*state.Enabled {
			found.fault("its hook is not trusted, so Codex skips it without a word", trustInCodex)
		}
		if !r.blocks {
			found.fault("it has no onFailure, so a crash would let a call through", reinstall+" --agent codex")
		}
	}
	folders := []string{
		codexFolder(env), filepath.Join(gitdir.Top(dir), ".codex"), filepath.Join(gitdir.Real(dir), ".codex"),
	}
	for _, folder := range slices.Compact(folders) {
		if on := readCodexConfig(folder).Features.Hooks; on != nil && !*on && len(found.Hooks) > 0 {
			file := env.Abbreviate(filepath.Join(folder, "config.toml"))
			found.fault("hooks = false in "+file+" turns every hook off", "remove it from that file")
		}
	}
	return found
}

func codexProjects(env environ.Env) []string {
	return slices.Sorted(maps.Keys(readCodexConfig(codexFolder(env)).Projects))
}

type codexLine struct {
	Type    string
	Time    time.Time `json:"timestamp"`
	Payload struct {
		Type, ID, Name string
		Session        string `json:"session_id"`
		ForkedFrom     string `json:"forked_from_id"`
		CallID         string `json:"call_id"`
		Dir            string `json:"cwd"`
		Arguments      string
		Item           codexItem
	}
}

type codexItem struct {
	Type, ID, Server, Tool string
	Dir                    string `json:"cwd"`
	Command                []string
	Changes                map[string]json.RawMessage
	Arguments              json.RawMessage
}

// readCodexLine takes the calls that have run. One that was refused is there only if the model called the tool itself,
// and not from JavaScript.
func readCodexLine(t *transcript, text []byte) {
	var line codexLine
	hasCall := containsAny(text, `"item_completed"`, `"exec_command"`, `"session_meta"`, `"turn_context"`)
	if !hasCall || json.Unmarshal(text, &line) != nil {
		return
	}
	record, item := line.Payload, line.Payload.Item
	run := func(id, command, dir string) {
		t.found(id, "Bash", jsondoc.Encode(map[string]string{"command": command, "workdir": dir}), line.Time)
	}
	switch {
	case line.Type == "session_meta":
		t.session, t.dir = cmp.Or(record.Session, record.ID), record.Dir
	case line.Type == "turn_context":
		t.dir = cmp.Or(record.Dir, t.dir)
	case record.Type == "function_call" && record.Name == "exec_command":
		var arguments struct{ Cmd, Workdir string }
		if json.Unmarshal([]byte(record.Arguments), &arguments) == nil {
			run(record.CallID, arguments.Cmd, arguments.Workdir)
		}
	case item.Type == "CommandExecution" && len(item.Command) > 0:
		command := word.Join(item.Command)
		if last := len(item.Command) - 1; last > 1 && word.Listed("-c -lc -Command", item.Command[last-1]) {
			command = item.Command[last]
		}
		if address, err := url.Parse(item.Dir); err == nil && address.Scheme == "file" {
			item.Dir = address.Path
		}
		run(item.ID, command, item.Dir)
	case item.Type == "FileChange":
		patch := "*** Update File: " + strings.Join(slices.Sorted(maps.Keys(item.Changes)), "\n*** Update File: ")
		t.found(item.ID, "apply_patch", jsondoc.Encode(patch), line.Time)
	case item.Type == "McpToolCall":
		t.found(item.ID, mcpName(item.Server, item.Tool), item.Arguments, line.Time)
	}
}
