package git

import (
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// scope orders git's configuration files, weakest first.
type scope uint8

const (
	scopeSystem scope = iota
	scopeGlobal
	scopeLocal
	scopeWorktree
	scopeCommand
)

const earlierCommand = "an earlier command"

// setting is one value of one key.
type setting struct {
	key, value string
	scope      scope
	origin     string // a file, an option, a variable or earlierCommand
}

// isOnDisk reports whether the setting was there before the call.
func (s setting) isOnDisk() bool { return s.scope != scopeCommand && s.origin != earlierCommand }

// canonicalKey folds the case of a key's section and name, but not of its subsection.
func canonicalKey(name string) string {
	first, last := strings.IndexByte(name, '.'), strings.LastIndexByte(name, '.')
	if first < 0 {
		return strings.ToLower(name)
	}
	return strings.ToLower(name[:first]) + name[first:last] + strings.ToLower(name[last:])
}

// parts splits section.subsection.name.
func (s setting) parts() (section, subsection, name string) {
	section, rest, _ := strings.Cut(s.key, ".")
	last := strings.LastIndexByte(rest, '.')
	return section, rest[:max(last, 0)], rest[last+1:]
}

// config is every setting that a command sees. It is indexed, since a checkout may have thousands of branches.
type config struct {
	list     []setting // weakest first
	byKey    map[string][]int
	remotes  []string // their names, sorted
	rewrites []setting
	included map[string]bool // the files that others include
}

func indexed(list []setting, included map[string]bool) config {
	c := config{list: list, byKey: make(map[string][]int, len(list)), included: included}
	for i, s := range list {
		c.byKey[s.key] = append(c.byKey[s.key], i)
		section, subsection, _ := s.parts()
		if section == "remote" && subsection != "" {
			c.remotes = append(c.remotes, subsection)
		} else if section == "url" {
			c.rewrites = append(c.rewrites, s)
		}
	}
	slices.Sort(c.remotes)
	c.remotes = slices.Clip(slices.Compact(c.remotes))
	return c
}

// last returns the strongest setting of any of the keys.
func (c config) last(keys ...string) (setting, bool) {
	strongest := -1
	for _, key := range keys {
		if places := c.byKey[key]; len(places) > 0 {
			strongest = max(strongest, places[len(places)-1])
		}
	}
	if strongest < 0 {
		return setting{}, false
	}
	return c.list[strongest], true
}

func (c config) value(key string) string {
	s, _ := c.last(key)
	return s.value
}

func (c config) all(key string) []setting {
	var found []setting
	for _, i := range c.byKey[key] {
		found = append(found, c.list[i])
	}
	return found
}

// IsTrue reads one of git's booleans.
func IsTrue(value string) bool {
	return !word.Listed("false no off 0", strings.ToLower(value)) && value != ""
}

// parseListing reads `git config --list -z` with scopes and origins, and keeps what bears on where a command writes.
func parseListing(text string) []setting {
	var settings []setting
	for text != "" {
		var scopeName, origin, entry string
		scopeName, text, _ = strings.Cut(text, "\x00")
		origin, text, _ = strings.Cut(text, "\x00")
		entry, text, _ = strings.Cut(text, "\x00")
		name, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		if bearsOnTargets(name) {
			at := slices.Index([]string{"system", "global", "local", "worktree", "command"}, scopeName)
			settings = append(settings, setting{name, value, scope(max(at, 0)), strings.TrimPrefix(origin, "file:")})
		}
	}
	return slices.Clip(settings)
}

// bearsOnTargets knows git's own sections, and those of the programs that push through it.
func bearsOnTargets(key string) bool {
	const sections = "remote branch url alias remotes push submodule include includeif clone checkout init " +
		"git-town gitflow gitreview gerrit"
	section, _, _ := strings.Cut(key, ".")
	return !word.Known(section) || word.Listed(sections, section)
}
