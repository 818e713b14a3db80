package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/places"
	"github.com/git-guardrails/git-guardrails/internal/policy"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

func (h *hearing) protectFiles() {
	changes := h.changes()
	if len(changes) == 0 {
		return
	}
	links := gitdir.Links{}
	guarded := h.guardedPaths(links)
	for _, change := range changes {
		if what := guardedAs(guarded, change, links); what != "" {
			h.add(Finding{
				Level: Ask, Rule: ruleSelf, Headline: "a change to " + h.Env.Abbreviate(change.Path) + ", " + what, Subject: change.Path,
				Details: []Detail{{"command", change.Source}, {"because", "it can loosen the guard or turn it off"}},
			})
		}
	}
}

// changes returns what the call writes, by an edit tool or by the shell.
func (h *hearing) changes() []shell.FileChange {
	changes := slices.Clone(h.Trace.Changes)
	for _, path := range h.call.Edits {
		changes = append(changes, shell.FileChange{Path: path})
	}
	return changes
}

// guardedPath is a file or a folder on which the guard depends.
type guardedPath struct{ path, what string }

const (
	isSettings = "which holds the agent's settings"
	isPolicy   = "which holds the policy"
)

func (h *hearing) guardedPaths(links gitdir.Links) []guardedPath {
	self, _ := os.Executable()
	paths := []guardedPath{
		{places.UserSettings(h.Env), isSettings}, {places.SlashCommand(places.AgentFolder(h.Env)), isSettings},
		{h.Store.Dir, "which holds the guard's state"}, {places.Binary(h.Env), "which is the guard itself"}, {self, "which is the guard itself"},
	}
	for _, file := range places.HarnessSettings(h.Env) {
		paths = append(paths, guardedPath{file, isSettings})
	}
	for _, file := range policy.UserFiles(h.Env) {
		paths = append(paths, guardedPath{file, isPolicy})
	}
	if repo := h.repoOf(h.call.Dir); repo.Root != "" {
		for _, file := range slices.Concat(policy.RepoFiles(repo.Root), places.ProjectSettings(repo.Root)) {
			if info, err := os.Lstat(file); err == nil && info.Mode()&os.ModeSymlink != 0 {
				paths = append(paths, guardedPath{file, guardedByName(file)})
			}
		}
	}
	paths = slices.DeleteFunc(paths, func(g guardedPath) bool { return g.path == "" })
	for _, guarded := range paths {
		if resolved := links.Real(guarded.path); resolved != guarded.path {
			paths = append(paths, guardedPath{resolved, guarded.what})
		}
	}
	return paths
}

// guardedAs says what a changed path is to the guard, or "".
func guardedAs(guarded []guardedPath, change shell.FileChange, links gitdir.Links) string {
	for _, path := range slices.Compact([]string{change.Path, links.Real(change.Path)}) {
		if what := guardedByName(path); what != "" {
			return what
		}
		for _, g := range guarded {
			if within(path, g.path) || change.Removed && within(g.path, path) && exists(g.path) {
				return g.what
			}
		}
		// A whole folder of settings can be removed, or put in place.
		for _, name := range []string{"settings.json", "settings.local.json", "policy.json"} {
			if inside := filepath.Join(path, name); guardedByName(inside) != "" && !change.Metadata && (!change.Removed || exists(inside)) {
				return guardedByName(inside)
			}
		}
	}
	return ""
}

// guardedByName knows the files that count in any project. Many file systems ignore letter case.
func guardedByName(path string) string {
	folder, name := strings.ToLower(filepath.Base(filepath.Dir(path))), strings.ToLower(filepath.Base(path))
	switch {
	case folder == ".claude" && (word.Listed("settings.json settings.local.json", name) || !word.Known(name) && strings.HasPrefix(name, "settings")),
		name == "managed-settings.json", folder == "commands" && name == "guardrails.md":
		return isSettings
	case word.Listed(".git-guardrails .gitvow", folder) && (name == "policy.json" || !word.Known(name)):
		return isPolicy
	}
	return ""
}

func within(path, folder string) bool {
	return strings.EqualFold(path, folder) || strings.HasPrefix(path, strings.TrimSuffix(folder, string(filepath.Separator))+string(filepath.Separator))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
