package agent

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// The model cannot invoke a command that is marked so, which is what makes it the user's alone.
const claudeCommand = `---
description: ` + commandSummary + `
argument-hint: "[local|remote] [on|off] | allow TARGET | status | help"
disable-model-invocation: true
---
` + commandText

// claudeVersion is the version of the client on the PATH. The zero value is one that is not known, and so is current.
type claudeVersion [3]int

// The first versions that can read parts of our entry.
var (
	knowsExpansion = claudeVersion{2, 1, 101} // Before it, an unknown event voids the whole file.
	knowsArgs      = claudeVersion{2, 1, 139}
	knowsOnFailure = claudeVersion{2, 1, 295}
)

func findClaudeVersion(ctx context.Context, env environ.Env) claudeVersion {
	var v claudeVersion
	// The old clients, which matter here, are the slow ones.
	text, _ := probe.RunWithin(ctx, time.Minute, env, "claude", "--version")
	if _, err := fmt.Sscanf(text, "%d.%d.%d", &v[0], &v[1], &v[2]); err != nil {
		return claudeVersion{}
	}
	return v
}

func (v claudeVersion) lacks(feature claudeVersion) bool {
	return v != claudeVersion{} && slices.Compare(v[:], feature[:]) < 0
}

func (v claudeVersion) String() string { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }

// losses says what the user goes without, or returns "".
func (v claudeVersion) losses() string {
	if !v.lacks(knowsOnFailure) {
		return ""
	}
	text := "Claude Code " + v.String() + " is too old: a crashed or missing guard lets calls through (that needs " +
		knowsOnFailure.String() + ")"
	if v.lacks(knowsExpansion) {
		text += ", and /guardrails does not work (that needs " + knowsExpansion.String() + "), so use a terminal"
	}
	return text
}

func (v claudeVersion) events() []string {
	events := []string{preToolUse, postToolUse, postToolUseFailure, sessionStart, sessionEnd}
	if v.lacks(knowsExpansion) {
		return events
	}
	return append(events, userPromptExpansion)
}

func claudeParts(ctx context.Context, i Install) ([]Part, []string) {
	version, file := findClaudeVersion(ctx, i.Env), hookFile{path: SettingsFile(i.Env, i.Project)}
	add := func(root jsondoc.Node) error {
		if version.lacks(knowsExpansion) {
			file.unregister(root, userPromptExpansion)
		}
		for _, event := range version.events() {
			if err := file.register(root, event, claudeEntry(i, event, version)); err != nil {
				return err
			}
		}
		// A project's status line would hide the user's.
		hasOwn := func(path string) bool { return hasOtherStatusLine(jsonIn(path)) }
		wouldHide := i.Managed || i.Project != "" && slices.ContainsFunc(settingsFiles(i.Env, i.Project), hasOwn)
		if !wouldHide && !hasOtherStatusLine(root) {
			setStatusLine(root, i.Binary)
		}
		return nil
	}
	remove := func(root jsondoc.Node) error {
		file.unregister(root, root.Get("hooks").Keys()...)
		if !hasOtherStatusLine(root) {
			root.Delete("statusLine")
		}
		return nil
	}
	parts := []Part{ownFile(commandFile(file.path), claudeCommand), {file.path, file.edit(add), file.edit(remove)}}
	return parts, claudeNotes(i, file, version)
}

func claudeNotes(i Install, file hookFile, version claudeVersion) []string {
	var notes []string
	if losses := version.losses(); losses != "" {
		notes = append(notes, losses+". Update it, then install again.")
	}
	if HasCadence(i.Env, i.Project) {
		notes = append(notes, "cadence-guardrails hooks are registered too. They were left alone, and still block what "+
			"they did; remove them when you are ready.")
	}
	isSeparate := func(r registration) bool { return r.Subcommand() != "" && r.Subcommand() != "hook" }
	if slices.ContainsFunc(file.registrations(jsonIn(file.path)), isSeparate) {
		notes = append(notes, "Separate git-guardrails hooks are registered too. The one hook does all their work, so "+
			"remove them.")
	}
	return notes
}

func commandFile(settings string) string {
	return filepath.Join(filepath.Dir(settings), "commands", "guardrails.md")
}

func claudeEntry(i Install, event string, version claudeVersion) entry {
	want := entry{Type: "command", Command: i.Binary, Args: []string{"hook"}, Timeout: timeout}
	if event == preToolUse {
		want.OnFailure = "block"
	}
	if event == sessionStart && !i.Shims {
		want.Args = append(want.Args, NoShimsFlag)
	}
	if version.lacks(knowsArgs) {
		want.Command, want.Args = word.Join(append([]string{filepath.ToSlash(i.Binary)}, want.Args...)), nil
	}
	return want
}

func hasOtherStatusLine(root jsondoc.Node) bool {
	line := root.Get("statusLine")
	r := readRegistration(line)
	return line.Kind() != 'n' && (r.Subcommand() != "statusline" || len(r.Words) > 2)
}

// setStatusLine shows the switches below the agent's prompt.
func setStatusLine(root jsondoc.Node, binary string) {
	command := word.Join([]string{binary, "statusline"})
	if root.Get("statusLine").Get("command").Text() != command {
		root.Set("statusLine", jsondoc.Encode(entry{Type: "command", Command: command}))
	}
}

// pluginID is our plugin, in our marketplace.
const pluginID = Self + "@" + Self

// HasCadence reports whether the settings for a project, or the user's, register cadence-guardrails.
func HasCadence(env environ.Env, project string) bool {
	isItsScript := func(arg string) bool {
		const scripts = "guard-push-remote guard-gh-write warn-main-branch check-idle-return"
		return word.Listed(scripts, strings.TrimSuffix(word.Program(arg), ".sh"))
	}
	for _, path := range settingsFiles(env, project) {
		root := jsonIn(path)
		for _, r := range (hookFile{}).registrations(root) {
			if r.Subcommand() == "" && slices.ContainsFunc(r.Words, isItsScript) {
				return true
			}
		}
		// Its plugin once had this program's name.
		for _, id := range root.Get("enabledPlugins").Keys() {
			name, _, _ := strings.Cut(id, "@")
			if id != pluginID && word.Listed("cadence-guardrails "+Self, name) &&
				root.Get("enabledPlugins").Get(id).Kind() == 't' {
				return true
			}
		}
	}
	return false
}
