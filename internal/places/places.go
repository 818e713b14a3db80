// Package places says where the agent's settings and the installed program are. Without a home, a path is "".
package places

import (
	"path/filepath"
	"runtime"

	"github.com/git-guardrails/git-guardrails/internal/environ"
)

func under(folder string, names ...string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(append([]string{folder}, names...)...)
}

// AgentFolder returns Claude Code's folder for the user.
func AgentFolder(env environ.Env) string { return env.Folder("CLAUDE_CONFIG_DIR", ".claude") }

// UserSettings returns the user's settings file.
func UserSettings(env environ.Env) string { return under(AgentFolder(env), "settings.json") }

// ProjectSettings returns a project's shared settings file, then its private one, which overrides it.
func ProjectSettings(root string) []string {
	return []string{under(root, ".claude", "settings.json"), under(root, ".claude", "settings.local.json")}
}

// SlashCommand returns the file that defines /guardrails, in the folder of a settings file.
func SlashCommand(folder string) string { return under(folder, "commands", "guardrails.md") }

// HarnessSettings returns the files that wire the hook into DeepSeek Harness, as docs/configuration.md sets them up.
func HarnessSettings(env environ.Env) []string {
	folder := env.Folder("DSH_HOME", ".dsh")
	return []string{under(folder, "cordis.patch.yml"), under(folder, "guardrails.json")}
}

// Binary returns where install puts the program.
func Binary(env environ.Env) string {
	return under(env.Home(), ".local", "bin", Program("git-guardrails"))
}

// Program returns the file name of a program on this system.
func Program(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}
