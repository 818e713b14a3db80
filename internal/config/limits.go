package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Limit makes some owners the only ones under a folder.
type Limit struct {
	Folder string // as it is written
	Owners forge.Entries
	Source string

	path string
}

// folder is a Limit as a file has it.
type folder struct {
	path   string
	owners []string
}

// FolderPath returns the path that a limit's folder stands for, or "" if it is not a whole one.
func FolderPath(name string, env environ.Env) string {
	name = strings.TrimSpace(name)
	for _, home := range []string{"~", "$HOME", "${HOME}", "%USERPROFILE%"} {
		if rest, found := strings.CutPrefix(name, home); found && (rest == "" || rest[0] == '/' || rest[0] == '\\') {
			name = env.Home() + strings.ReplaceAll(rest, `\`, "/")
		}
	}
	if !word.IsAbs(name) {
		return ""
	}
	// Everything under a folder is meant in any case.
	return word.Path("", strings.TrimSuffix(strings.TrimSuffix(name, "/**"), "/*"))
}

func (c *Config) addLimits(from layer, env environ.Env) {
	for _, f := range from.folders {
		owners, faults := forge.ParseEntries(f.owners, forge.GrantEntry)
		path := FolderPath(f.path, env)
		if path == "" || strings.Contains(path, "*") {
			// Which folder was meant cannot be told, so it is as though the file could not be read.
			c.Broken = errors.Join(c.Broken,
				fmt.Errorf("%s: the folder %q must be a whole path, or start with ~", from.source, f.path))
		}
		for _, fault := range faults {
			c.Faults = append(c.Faults, Fault{"folders in " + from.source + ": " + fault.Error(), from.source})
		}
		c.Limits = append(c.Limits, Limit{f.path, owners, from.source, path})
	}
}

// LimitAt returns the limit on the deepest folder that holds a path, through links, or nil.
func (c *Config) LimitAt(path string) *Limit {
	if len(c.Limits) == 0 {
		return nil
	}
	for above := range gitdir.Upward(gitdir.Real(path)) {
		if at := slices.IndexFunc(c.Limits, func(l Limit) bool { return isSameFolder(l.path, above) }); at >= 0 {
			return &c.Limits[at]
		}
	}
	return nil
}

// isSameFolder asks the disk, which knows whether letter case matters. A folder that is not there yet goes by name.
func isSameFolder(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	if err == nil && otherErr == nil {
		return os.SameFile(first, second)
	}
	return a != "" && strings.EqualFold(gitdir.Real(a), gitdir.Real(b))
}

// folderName returns a folder's key in the file, or the key that it would get.
func (f File) folderName(path string) string {
	for _, name := range f.root.Get(f.name(Folders)).Keys() {
		if isSameFolder(FolderPath(name, f.env), path) {
			return name
		}
	}
	return filepath.ToSlash(f.env.Abbreviate(path))
}

// SetLimit makes some owners the only ones under a folder.
func (f File) SetLimit(path string, owners forge.Entries) {
	var items []string
	for _, owner := range owners {
		items = append(items, owner.String())
	}
	name := f.folderName(path)
	editList(f.root.Ensure(f.name(Folders), "{}"), name, func(item string) bool { return !isAmong(owners)(item) }, items)
}

// RemoveLimit takes some owners from a folder's limit. With no owners given, or none left, it lifts the limit.
func (f File) RemoveLimit(path string, owners forge.Entries) {
	folders, name := f.root.Get(f.name(Folders)), f.folderName(path)
	if folders.Get(name).Kind() == 'n' {
		return
	}
	editList(folders, name, isAmong(owners), nil)
	if left, _ := itemsOf(folders.Get(name), name); len(owners) == 0 || len(left) == 0 {
		folders.Delete(name)
	}
}
