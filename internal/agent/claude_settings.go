package agent

import (
	"bytes"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// SettingsFile returns the default agent's file in which install registers, for a project or for the user.
func SettingsFile(env environ.Env, project string) string {
	if project != "" {
		return filepath.Join(project, ".claude", "settings.local.json")
	}
	return under(claudeFolder(env), "settings.json")
}

// HasProfile reports whether the user has given the default agent a folder of their own choosing.
func HasProfile(env environ.Env) bool {
	return gitdir.Real(claudeFolder(env)) != gitdir.Real(claudeFolder(env.Without(profileVariable)))
}

// WithoutProfile returns an environment in which the default agent has its usual folder.
func WithoutProfile(env environ.Env) environ.Env { return env.Without(profileVariable) }

// settingsFiles returns the files that apply to a session which starts in a folder, weakest first, without the managed
// ones. With no folder, that is the user's.
func settingsFiles(env environ.Env, dir string) []string {
	files := []string{SettingsFile(env, "")}
	if dir != "" {
		folders := []string{gitdir.Top(dir), gitdir.Real(dir)}
		// A linked worktree gets the private settings of the main one.
		if repo, _ := gitdir.Find(dir); repo.Dir != repo.Common {
			files = append(files, SettingsFile(env, filepath.Dir(repo.Common)))
		}
		for _, folder := range folders {
			files = append(files, filepath.Join(folder, ".claude", "settings.json"), SettingsFile(env, folder))
		}
	}
	seen := map[string]bool{"": true, ".": true}
	return slices.DeleteFunc(files, func(file string) bool {
		isSeen := seen[file] || seen[gitdir.Real(file)]
		seen[gitdir.Real(file)] = true
		return isSeen
	})
}

// managedFolder is where an administrator's settings are. A test's build may set it.
var managedFolder string

func managedFiles() []string {
	folder := managedFolder
	if folder == "" {
		folder = map[string]string{
			"linux": "/etc/claude-code", "darwin": "/Library/Application Support/ClaudeCode",
			"windows": `C:\Program Files\ClaudeCode`,
		}[runtime.GOOS]
	}
	more, _ := filepath.Glob(filepath.Join(folder, "managed-settings.d", "*.json"))
	return append([]string{filepath.Join(folder, "managed-settings.json")}, more...)
}

// Stored is the variables in one of the default agent's settings files.
type Stored struct {
	File      string
	Variables environ.Env
	// Shared says that the file comes with a clone, and Managed that it is an administrator's.
	Shared, Managed bool
}

// StoredIn returns the variables with a prefix in a settings file. Most files have none, and are then not parsed.
func StoredIn(file, prefix string) Stored {
	stored := Stored{File: file}
	text, _ := textfile.Read(file, maxSettings)
	if !bytes.Contains(text, []byte(prefix)) {
		return stored
	}
	block := jsonIn(file).Get("env")
	for _, name := range block.Keys() {
		if strings.HasPrefix(name, prefix) {
			stored.Variables = stored.Variables.With(name, block.Get(name).Text())
		}
	}
	return stored
}

// StoredFor returns the variables with a prefix that a session in a folder hands to its hooks, weakest first.
func StoredFor(env environ.Env, dir, prefix string) []Stored {
	var all []Stored
	for _, file := range settingsFiles(env, dir) {
		stored := StoredIn(file, prefix)
		stored.Shared = file != SettingsFile(env, "") && !strings.HasSuffix(file, ".local.json")
		all = append(all, stored)
	}
	for _, file := range managedFiles() {
		stored := StoredIn(file, prefix)
		stored.Managed = true
		all = append(all, stored)
	}
	return all
}

// StoreVariables returns a settings file's text with some variables set, and others removed.
func StoreVariables(text []byte, set environ.Env, remove []string) ([]byte, error) {
	return hookFile{}.edit(func(root jsondoc.Node) error {
		for _, name := range remove {
			if root.Get("env").Get(name).Kind() != 'n' {
				deleteFrom(root, "env", name)
			}
		}
		for _, entry := range set {
			name, value, _ := strings.Cut(entry, "=")
			if old := root.Get("env").Get(name); old.Kind() == 'n' || old.Text() != value {
				root.Ensure("env", "{}").Set(name, jsondoc.Encode(value))
			}
		}
		return nil
	})(text)
}

// HooksIn returns our entries for the whole guard in one of the default agent's settings files.
func HooksIn(file string) []Hook {
	var hooks []Hook
	for _, r := range (hookFile{path: file}).registrations(jsonIn(file)) {
		if r.Subcommand() == "hook" {
			hooks = append(hooks, r.Hook)
		}
	}
	return hooks
}

// HooksFor returns our entries in the default agent's settings for a session in a folder. A plugin's are not among
// them.
func HooksFor(env environ.Env, dir string) []Hook {
	var hooks []Hook
	for _, file := range slices.Concat(settingsFiles(env, dir), managedFiles()) {
		hooks = append(hooks, HooksIn(file)...)
	}
	return hooks
}

// HasPlugin reports whether the settings for a session in a folder turn our plugin on.
func HasPlugin(env environ.Env, dir string) bool {
	enabled := false
	for _, file := range slices.Concat(settingsFiles(env, dir), managedFiles()) {
		if kind := jsonIn(file).Get("enabledPlugins").Get(pluginID).Kind(); kind != 'n' {
			enabled = kind == 't'
		}
	}
	return enabled
}

// IsProjectSettings reports whether a file is one whose edits CompareSettings can judge.
func IsProjectSettings(file string) bool {
	return word.Known(file) &&
		(MatchesEnd(".claude/settings.json", file) || MatchesEnd(".claude/settings.local.json", file))
}

// CompareSettings reports whether a change to a project's settings leaves the guard as it is, and returns the commands
// that it would have the agent run from then on.
func CompareSettings(before, after string) (added []string, harmless bool) {
	file := hookFile{}
	old, oldErr := file.parse([]byte(before))
	changed, err := file.parse([]byte(after))
	if oldErr != nil || err != nil || strings.TrimSpace(after) == "" {
		return nil, false
	}
	isOurs := func(r registration) bool { return strings.Contains(strings.Join(r.Words, " "), Self) }
	if slices.ContainsFunc(file.registrations(old.Root()), isOurs) ||
		!maps.Equal(bearing(old.Root()), bearing(changed.Root())) {
		return nil, false
	}
	had := commandsIn(old.Root())
	return slices.DeleteFunc(commandsIn(changed.Root()), func(command string) bool {
		return slices.Contains(had, command)
	}), true
}

// bearing returns the settings that can turn the guard off, or change what it allows.
func bearing(root jsondoc.Node) map[string]string {
	values := map[string]string{"disableAllHooks": string(root.Get("disableAllHooks").JSON())}
	for _, block := range []string{"env", "enabledPlugins", "extraKnownMarketplaces"} {
		for _, key := range root.Get(block).Keys() {
			if block == "env" || strings.Contains(key, Self) {
				values[block+"."+key] = string(root.Get(block).Get(key).JSON())
			}
		}
	}
	return values
}

// commandsIn finds each command line in some settings: of hooks, of the status line, and of helpers.
func commandsIn(node jsondoc.Node) []string {
	var commands []string
	for _, item := range node.Items() {
		commands = append(commands, commandsIn(item)...)
	}
	for _, key := range node.Keys() {
		value := node.Get(key)
		switch {
		case key == "command" && node.Get("args").Kind() != 'n':
			commands = append(commands, word.Join(readRegistration(node).Words))
		case key == "command" || strings.HasSuffix(key, "Helper") || word.Listed("awsAuthRefresh awsCredentialExport", key):
			commands = append(commands, value.Text())
		}
		commands = append(commands, commandsIn(value)...)
	}
	return commands
}

// HookEnv returns the environment in which a project's hooks run.
func HookEnv(env environ.Env, project string) environ.Env { return env.With(projectVariable, project) }
