package agent

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
)

var (
	//go:embed plugins/dsh/host.js
	dshHost string
	//go:embed plugins/dsh/client.js
	dshClient string
	//go:embed plugins/dsh/package.json
	dshPackage string
)

func dsh() *Agent {
	return &Agent{
		Name: "dsh", Title: "DeepSeek Harness", Program: "dsh", Control: slashCommand, LateAdvice: true, TakesShims: true,
		recognises: func(p payload) bool {
			name := p.lenient().text("hook")
			return strings.Contains(name, "/") || name == "rpc" ||
				name == "command" && p.lenient().object("payload").has("agent")
		},
		decode: decodeDsh, encode: encodeRelay, sample: sampleDsh,
		tools: toolNames{
			shell: "bash pwsh powershell", edit: "write edit str_replace_editor", patch: "apply_patch", read: "read grep",
		},
		dialect:          alwaysBash,
		sessionVariables: "DSH_SESSION_ID",
		phrases:          []string{" /guardrails "},
		channels:         []string{"DSH_WEB_URL", "/git-guardrails-switches", "/api/commands/execute"},
		Folder:           dshFolder,
		userFiles: "cordis.patch.yml guardrails.json profiles/node_modules/git-guardrails " +
			"profiles/*/package.json profiles/*/cordis.patch.yml",
		Parts: dshParts, Inspect: inspectDsh,
	}
}

func dshFolder(env environ.Env) string { return env.Folder("DSH_HOME", ".dsh") }

func decodeDsh(a *Agent, p payload, env environ.Env) Event {
	about := p.object("payload")
	header := about.object("agent", "session", "header")
	event := Event{
		name: p.text("hook"), Session: about.object("agent").text("id"), Dir: cmp.Or(header.text("cwd"), p.ownDir),
	}
	parent := header.text("parentSession")
	if header.text("origin") == "subagent" {
		event.Parent = parent
	}
	switch event.name {
	case "tools/pre-execute":
		event.Kind = BeforeCall
	case "tools/post-execute":
		event.Kind = AfterCall
	case "agent/session-start":
		sources := map[string]Source{"resume": Resumed, "clear": Succeeded, "compact": Compacted}
		event.Kind, event.Source = Start, sources[about.text("source")]
		if parent != "" && event.Source == Fresh {
			event.Source, event.Parents = Forked, func(time.Time) []string { return []string{parent} }
		}
	case "command":
		event.Kind, event.Words = Typed, strings.Fields(about.text("rawInput"))
	case "rpc":
		// A button, or the page asking where the switches stand. It does not know the session's folder.
		button := about.object("payload")
		event.Kind, event.Session, event.Dir = Typed, button.text("sessionId"), ""
		var move []string
		if json.Unmarshal(button.fields["move"], &move) == nil && len(move) > 0 {
			event.Words = append([]string{"switch"}, move...)
		}
	}
	if event.Kind == BeforeCall || event.Kind == AfterCall {
		event.Call = requireTool(p, a.readCall(p, about.text("name"), about.fields["arguments"], event.Dir, env))
		event.Call.ID = about.text("callId")
		if event.Call.Tool == "pwsh" {
			event.Call.Dialect = shell.PowerShell
		}
	}
	return event
}

func sampleDsh(session, dir, command string) []byte {
	const format = `{"hook":"tools/pre-execute","payload":{"name":"bash","arguments":{"command":%s},` +
		`"agent":{"id":%s,"session":{"header":{"cwd":%s}}}}}`
	return fmt.Appendf(nil, format, jsondoc.Encode(command), jsondoc.Encode(session), jsondoc.Encode(dir))
}

func dshFile(env environ.Env, name string) string {
	return under(dshFolder(env), "profiles", "node_modules", Self, name)
}

func dshPatch(env environ.Env) string { return under(dshFolder(env), "cordis.patch.yml") }

// dshRow is the item of the user's patch that loads the plugin in every profile.
const dshRow = "- insert: [{id: " + Self + ", name: " + Self + "}]"

// dshParts has the row last, since dsh does not start while a row names a package that is missing.
func dshParts(_ context.Context, i Install) ([]Part, []string) {
	return []Part{
		ownFile(dshFile(i.Env, "package.json"), dshPackage),
		ownFile(dshFile(i.Env, "client.js"), dshClient),
		ownFile(dshFile(i.Env, "host.js"), withCommand(dshHost, i, "dsh")),
		{dshPatch(i.Env), addDshRow, removeDshRow},
	}, nil
}

type dshPatchItem struct {
	Insert []struct{ Name string }
}

func hasDshRow(text []byte) (bool, error) {
	var items []dshPatchItem
	if err := yaml.Unmarshal(text, &items); err != nil {
		return false, errors.New(strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " "))
	}
	for _, item := range items {
		for _, row := range item.Insert {
			if row.Name == Self {
				return true, nil
			}
		}
	}
	return false, nil
}

// addDshRow adds a line, so that the rest of the file stays as it is.
func addDshRow(text []byte) ([]byte, error) {
	if has, err := hasDshRow(text); has || err != nil {
		return text, err
	}
	ending := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		ending = "\r\n"
	}
	var added strings.Builder
	for line := range strings.Lines(string(text)) {
		if strings.TrimSpace(line) != "[]" {
			added.WriteString(strings.TrimRight(line, "\r\n") + ending)
		}
	}
	added.WriteString(dshRow + ending)
	if has, _ := hasDshRow([]byte(added.String())); !has {
		return text, errors.New("this line cannot be added to its list, so add it yourself: " + dshRow)
	}
	return []byte(added.String()), nil
}

func removeDshRow(text []byte) ([]byte, error) {
	var kept []byte
	for line := range bytes.Lines(text) {
		if string(bytes.TrimSpace(line)) != dshRow {
			kept = append(kept, line...)
		}
	}
	if has, err := hasDshRow(kept); has || err != nil {
		return text, cmp.Or(err, errors.New("its row for "+Self+" has been rewritten, so remove it yourself"))
	}
	// Comments alone are no list.
	var items []dshPatchItem
	if len(kept) > 0 && len(kept) < len(text) && yaml.Unmarshal(kept, &items) == nil && items == nil {
		kept = append(kept, "[]\n"...)
	}
	return kept, nil
}

func inspectDsh(_ context.Context, env environ.Env, _ string) Inspection {
	found := inspectRelay(dshFile(env, "host.js"), dshHost, "dsh", env)
	patch, _ := textfile.Read(dshPatch(env), maxSettings)
	hasRow, err := hasDshRow(patch)
	switch name := env.Abbreviate(dshPatch(env)); {
	case err != nil:
		found.fault(name+": "+err.Error(), "mend that file")
	case hasRow != (len(found.Hooks) > 0):
		found.fault("only one of the plugin and its row in "+name+" is there", reinstall+" --agent dsh")
	}
	return found
}
