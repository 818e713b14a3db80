package resolve

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/probe"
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

// config is every setting that a command sees, weakest first.
type config []setting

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

func (c config) last(keys ...string) (setting, bool) {
	for _, s := range slices.Backward(c) {
		if slices.Contains(keys, s.key) {
			return s, true
		}
	}
	return setting{}, false
}

func (c config) value(key string) string {
	s, _ := c.last(key)
	return s.value
}

func (c config) all(key string) config {
	var found config
	for _, s := range c {
		if s.key == key {
			found = append(found, s)
		}
	}
	return found
}

func isTrue(value string) bool {
	return !word.Listed("false no off 0", strings.ToLower(value)) && value != ""
}

type answer struct {
	text string
	err  error
}

// ask puts a question to git, once.
func (r *Resolver) ask(variables []string, args ...string) (string, error) {
	question := key(slices.Concat(variables, args)...)
	known, asked := r.answers[question]
	if !asked {
		env := r.env.Without("HOME").Without("XDG_CONFIG_HOME")
		if variables == nil {
			variables = probe.ConfigVariables(r.env.Lookup)
		}
		if known.text, known.err = probe.Git(r.ctx, env, variables, args...); r.answers == nil {
			r.answers = map[string]answer{}
		}
		r.answers[question] = known
	}
	return known.text, known.err
}

// list returns the settings on disk, of a repository or of one file. The caller must not change them.
func (g *invocation) list(gitDir string, args ...string) (config, error) {
	variables := append([]string{}, probe.ConfigVariables(g.cmd.LookupEnv)...)
	if !word.AllKnown(variables) {
		return nil, errors.New("the variables that choose git's configuration are not known before it runs")
	}
	args = append([]string{"--git-dir=" + cmp.Or(gitDir, os.DevNull), "config", "--list", "-z", "--show-scope", "--show-origin"}, args...)
	question := key(slices.Concat(variables, args)...)
	if settings, parsed := g.listings[question]; parsed {
		return settings, nil
	}
	text, err := g.ask(variables, args...)
	if err != nil {
		return nil, err
	}
	if g.listings == nil {
		g.listings = map[string][]setting{}
	}
	g.listings[question] = parseListing(text)
	return g.listings[question], nil
}

// parseListing keeps the settings that bear on where a command writes.
func parseListing(text string) config {
	var settings config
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

func bearsOnTargets(key string) bool {
	section, _, _ := strings.Cut(key, ".")
	return !word.Known(section) || word.Listed("remote branch url alias remotes push submodule include includeif clone checkout init", section)
}

// config returns the settings as they will be when the command runs. In an unknown repository, those are the user's.
func (g *invocation) config() (config, error) {
	if g.loaded != nil {
		return g.loaded, nil
	}
	settings, err := g.list(g.place().configFolder())
	if err != nil {
		return nil, err
	}
	if settings, err = g.withEdits(settings); err != nil {
		return nil, err
	}
	if settings, err = g.withIncludes(append(slices.Clip(settings), g.commandSettings()...)); err != nil {
		return nil, err
	}
	settings = g.withDoubtfulOrder(settings)
	for _, s := range settings {
		if word.Known(s.key) {
			continue
		}
		if section, _, _ := s.parts(); section != "branch" && section != "alias" && bearsOnTargets(s.key) {
			return nil, errors.New("it depends on a setting, " + s.key + ", that is not known before it runs")
		}
	}
	g.loaded = append(config{}, settings...)
	return g.loaded, nil
}

// configFolder returns the git folder on disk that has the repository's settings.
func (p *place) configFolder() string {
	switch {
	case p.made:
		return ""
	case p.Dir != p.Common && !isFolder(p.Dir):
		return p.Common
	}
	return p.Dir
}

// file names a configuration file in facts.
func (g *invocation) file(in scope) string {
	switch in {
	case scopeSystem:
		return "system"
	case scopeGlobal:
		return gitdir.Real(cmp.Or(g.getenv("GIT_CONFIG_GLOBAL"), filepath.Join(g.getenv("HOME"), ".gitconfig")))
	case scopeWorktree:
		return filepath.Join(g.place().Dir, "config.worktree")
	default:
		return g.place().Common
	}
}

// withEdits lays the edits of earlier commands over the settings on disk.
func (g *invocation) withEdits(disk config) (config, error) {
	if g.facts.Digest() == (facts{}).Digest() {
		return disk, nil
	}
	files := []string{g.file(scopeSystem), g.file(scopeGlobal), g.file(scopeLocal), g.file(scopeWorktree)}
	settings := slices.DeleteFunc(append(make(config, 0, len(disk)+g.facts.Len()), disk...), func(s setting) bool {
		_, edited := g.fact(factSetting, files[min(s.scope, scopeWorktree)], s.key)
		return edited && !g.isIncluded(disk, s)
	})
	for name, value := range g.facts.All() {
		kind, subject, _ := strings.Cut(name, separator)
		file, settingKey, _ := strings.Cut(subject, separator)
		in := slices.Index(files, file)
		switch {
		case kind == factLost && value != "" && (in >= 0 || file == g.place().Dir || g.readsFile(disk, file)):
			return nil, errors.New(value)
		case kind == factSetting && in >= 0:
			for item := range strings.SplitAfterSeq(value, separator) {
				if item != "" {
					settings = append(settings, setting{settingKey, strings.TrimSuffix(item, separator), scope(in), earlierCommand})
				}
			}
		}
	}
	slices.SortStableFunc(settings, func(a, b setting) int { return cmp.Compare(a.scope, b.scope) })
	return settings, nil
}

func (g *invocation) readsFile(disk config, file string) bool {
	xdg := cmp.Or(g.getenv("XDG_CONFIG_HOME"), filepath.Join(g.getenv("HOME"), ".config"))
	return file == gitdir.Real(filepath.Join(xdg, "git", "config")) ||
		slices.ContainsFunc(disk, func(s setting) bool { return s.origin == file || s.isInclude() && g.includedPath(s) == file })
}

// set replaces a key's values in one file.
func (g *invocation) set(in scope, name string, values ...string) {
	var encoded strings.Builder
	for _, value := range values {
		encoded.WriteString(value + separator)
	}
	g.record(encoded.String(), factSetting, g.file(in), name)
}

// values returns a key's values in one file.
func (g *invocation) values(in scope, name string) []string {
	settings, _ := g.config()
	var values []string
	for _, s := range settings.all(name) {
		if s.scope == in && !g.isIncluded(settings, s) {
			values = append(values, s.value)
		}
	}
	return values
}

// lose gives up on knowing one file's settings.
func (g *invocation) lose(in scope, why string) { g.record(why, factLost, g.file(in)) }

// cite says where a setting comes from.
func (g *invocation) cite(s setting) string {
	name := strings.NewReplacer("pushremote", "pushRemote", "pushdefault", "pushDefault", "pushinsteadof", "pushInsteadOf", "insteadof", "insteadOf").Replace(s.key)
	if !filepath.IsAbs(s.origin) {
		return name + " from " + s.origin
	}
	if inside, found := strings.CutPrefix(s.origin, g.place().Root+string(filepath.Separator)); found && g.place().Root != "" {
		return name + " in " + inside
	}
	return name + " in " + g.env.Abbreviate(s.origin)
}
