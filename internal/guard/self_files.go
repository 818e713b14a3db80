package guard

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/policy"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/trace"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

const (
	canLoosen  = "it can loosen the guard or turn it off"
	isSettings = "which holds the agent's settings"
	isPolicy   = "which holds the policy"
	isProgram  = "which is the guard itself"
	maxEdited  = 1 << 20
)

// guardedPath is a file or a folder on which the guard depends, or a pattern for such.
type guardedPath struct{ path, what string }

// guardedFiles are those that count wherever the user has them, and those that count in any project.
type guardedFiles struct {
	fixed, anywhere []guardedPath
	links           gitdir.Links
}

func (e *evaluation) protectFiles() {
	changes := e.changes()
	if len(changes) == 0 {
		return
	}
	guarded := e.guardedFiles()
	for _, change := range changes {
		what, isFixed := guarded.describe(change)
		if what == "" && e.changesHookInFile(change, guarded.links) {
			what = "which holds the guard's hook for git"
		}
		if what == "" || !isFixed && e.isHarmlessEdit(change) {
			continue
		}
		f := Finding{
			Level: Ask, Rule: ruleSelf, Headline: "a change to " + e.Env.Abbreviate(change.Path) + ", " + what,
			Subject: change.Path,
		}
		e.add(f.with("command", redact.Command(change.Source)).with("because", canLoosen))
	}
}

// changes returns what the call writes, by an edit tool or by the shell. Only the shell's have a Source.
func (e *evaluation) changes() []shell.FileChange {
	changes := slices.Clone(e.Trace.Changes)
	for _, file := range e.call.Edits {
		changes = append(changes, shell.FileChange{Path: file})
	}
	return changes
}

// InstalledProgram returns where install puts the program, or "" without a home.
func InstalledProgram(env environ.Env) string {
	if env.Home() == "" {
		return ""
	}
	return filepath.Join(env.Home(), ".local", "bin", word.ProgramFile(trace.Self))
}

func (e *evaluation) guardedFiles() guardedFiles {
	const isOwnSettings = "which holds the guard's settings"
	self, _ := os.Executable()
	g := guardedFiles{links: gitdir.Links{}}
	g.fixed = []guardedPath{
		{config.UserFile(e.Env), isOwnSettings}, {config.SystemFile(e.Env), isOwnSettings},
		{e.Store.Dir, "which holds the guard's state"}, {InstalledProgram(e.Env), isProgram}, {self, isProgram},
	}
	for _, file := range policy.UserFiles(e.Env) {
		g.fixed = append(g.fixed, guardedPath{file, isPolicy})
	}
	for _, file := range policy.RepoFiles("") {
		g.anywhere = append(g.anywhere, guardedPath{filepath.ToSlash(file), isPolicy})
	}
	for _, a := range agent.All() {
		for _, file := range a.UserFiles(e.Env) {
			g.fixed = append(g.fixed, guardedPath{file, isSettings})
		}
		for _, pattern := range a.ProjectFiles() {
			g.anywhere = append(g.anywhere, guardedPath{pattern, isSettings})
		}
	}
	// One of the project's own files may be a link to a file of any name.
	if root := e.repoOf(e.call.Dir).Root; root != "" {
		for _, file := range g.anywhere {
			if inProject := filepath.Join(root, file.path); g.links.Real(inProject) != inProject {
				g.fixed = append(g.fixed, guardedPath{g.links.Real(inProject), file.what})
			}
		}
	}
	g.fixed = slices.DeleteFunc(g.fixed, func(file guardedPath) bool { return file.path == "" })
	for _, file := range g.fixed {
		if resolved := g.links.Real(file.path); resolved != file.path {
			g.fixed = append(g.fixed, guardedPath{resolved, file.what})
		}
	}
	return g
}

// describe says what a changed path is to the guard, or "", and whether it is one of the fixed files.
func (g guardedFiles) describe(change shell.FileChange) (what string, isFixed bool) {
	spellings := slices.Compact([]string{change.Path, g.links.Real(change.Path)})
	for _, changed := range spellings {
		for _, file := range g.fixed {
			if within(changed, file.path) || change.Removed && within(file.path, changed) && exists(file.path) {
				return file.what, true
			}
		}
	}
	for _, changed := range spellings {
		for _, file := range g.anywhere {
			if agent.MatchesEnd(file.path, changed) || replacesFolderOf(file.path, changed, change) {
				return file.what, false
			}
		}
	}
	return "", false
}

// replacesFolderOf reports whether a change removes a whole folder of settings, or puts one in place.
func replacesFolderOf(pattern, changed string, change shell.FileChange) bool {
	folder := path.Dir(pattern)
	if folder == "." || folder[0] != '.' || change.Metadata || !word.Known(changed) || !agent.MatchesEnd(folder, changed) {
		return false
	}
	if !change.Removed {
		return true
	}
	inside, _ := filepath.Glob(filepath.Join(changed, path.Base(pattern)))
	return len(inside) > 0
}

// within ignores letter case, as many disks do. The folder may be a pattern for files.
func within(file, folder string) bool {
	if strings.Contains(folder, "*") {
		matches, _ := filepath.Match(folder, file)
		return matches
	}
	folder = strings.TrimSuffix(folder, string(filepath.Separator))
	return len(file) >= len(folder) && (len(file) == len(folder) || file[len(folder)] == filepath.Separator) &&
		strings.EqualFold(file[:len(folder)], folder)
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

// edited returns a file's text before and after an edit tool's change, if that can be worked out.
func (e *evaluation) edited(change shell.FileChange) (before, after string, isKnown bool) {
	data, err := textfile.Read(change.Path, maxEdited)
	if change.Source != "" || e.call.Rewrite == nil || err != nil && exists(change.Path) {
		return string(data), "", false
	}
	after, isKnown = e.call.Rewrite(string(data))
	return string(data), after, isKnown
}

// isHarmlessEdit passes an edit of a project's settings that leaves the guard as it is, and adds no command that the
// guard would hold. Such a command would run later with no hook in its way.
func (e *evaluation) isHarmlessEdit(change shell.FileChange) bool {
	before, after, isKnown := e.edited(change)
	if !isKnown || !agent.IsProjectSettings(change.Path) {
		return false
	}
	added, isHarmless := agent.CompareSettings(before, after)
	project := filepath.Dir(filepath.Dir(change.Path))
	options := e.Options
	options.Parts, options.Env = options.Parts&^Classifier, agent.HookEnv(e.Env, project)
	return isHarmless && !slices.ContainsFunc(added, func(command string) bool {
		return New(e.ctx, options).Judge(agent.Call{Dir: project, Scripts: []string{command}}).Level() >= Ask
	})
}

// changesHookInFile reports whether a change to one of git's configuration files may touch our hook there.
func (e *evaluation) changesHookInFile(change shell.FileChange, links gitdir.Links) bool {
	files := []string{e.Env.Get("GIT_CONFIG_GLOBAL"), filepath.Join(e.Env.Home(), ".gitconfig"),
		filepath.Join(e.Env.Folder("XDG_CONFIG_HOME", ".config"), "git", "config")}
	isFile := func(file string) bool { return file != "" && links.Real(file) == links.Real(change.Path) }
	isLocal := filepath.Base(change.Path) == "config" && filepath.Base(filepath.Dir(change.Path)) == ".git"
	if change.Metadata || !isLocal && !slices.ContainsFunc(files, isFile) {
		return false
	}
	before, after, isKnown := e.edited(change)
	if !isKnown {
		return hookSection(before) != "" || hookSection(strings.ReplaceAll(change.Source, "[", "\n[")) != ""
	}
	return hookSection(before) != hookSection(after)
}

// hookSection returns the lines of our section in the text of a configuration file.
func hookSection(text string) string {
	var section strings.Builder
	isOurs := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			isOurs = strings.HasPrefix(strings.ToLower(line), "[hook") && strings.Contains(line, trace.Self)
		}
		if isOurs {
			section.WriteString(line)
		}
	}
	return section.String()
}
