package git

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
		known.text, known.err = probe.Git(r.ctx, env, variables, args...)
		r.answers[question] = known
	}
	return known.text, known.err
}

// listing returns the variables and the arguments with which git lists the settings of a repository, or of one file.
func (g *invocation) listing(gitDir string, more ...string) (variables, args []string) {
	variables = append([]string{}, probe.ConfigVariables(g.cmd.LookupEnv)...)
	args = []string{"--git-dir=" + cmp.Or(gitDir, os.DevNull), "config", "--list", "-z", "--show-scope", "--show-origin"}
	return variables, append(args, more...)
}

// list returns the settings on disk. The caller must not change them.
func (g *invocation) list(gitDir string, more ...string) ([]setting, error) {
	variables, args := g.listing(gitDir, more...)
	if !word.AllKnown(variables) {
		return nil, errors.New("the variables that choose git's configuration are not known before it runs")
	}
	question := key(slices.Concat(variables, args)...)
	if settings, parsed := g.listings[question]; parsed {
		return settings, nil
	}
	text, err := g.ask(variables, args...)
	if err != nil {
		return nil, err
	}
	g.listings[question] = parseListing(text)
	return g.listings[question], nil
}

// config returns the settings as they will be when the command runs. In an unknown repository, those are the user's.
func (g *invocation) config() (config, error) {
	if g.loaded != nil {
		return *g.loaded, nil
	}
	given := g.commandSettings()
	variables, _ := g.listing("")
	circumstances := append([]string{g.place().Dir, g.place().Common}, variables...)
	for _, s := range given {
		circumstances = append(circumstances, s.key, s.value, s.origin)
	}
	// Most commands of a script see what the one before them saw.
	if seen := key(circumstances...); seen != g.recent.circumstances || g.facts.Digest() != g.recent.facts {
		settings, err := g.assemble(given)
		if err != nil {
			return config{}, err
		}
		g.recent = recentConfig{seen, g.facts.Digest(), &settings}
	}
	g.loaded = g.recent.config
	return *g.loaded, nil
}

type recentConfig struct {
	circumstances string
	facts         uint64
	config        *config
}

func (g *invocation) assemble(given []setting) (config, error) {
	list, err := g.list(g.place().configFolder())
	if err != nil {
		return config{}, err
	}
	list, err = g.withEdits(list)
	if err != nil {
		return config{}, err
	}
	list, err = g.withIncludes(slices.Concat(list, given))
	if err != nil {
		return config{}, err
	}
	for _, s := range list {
		if word.Known(s.key) {
			continue
		}
		if section, _, _ := s.parts(); section != "branch" && section != "alias" && bearsOnTargets(s.key) {
			return config{}, errors.New("it depends on a setting, " + s.key + ", that is not known before it runs")
		}
	}
	settings := indexed(list, g.includedFiles(list))
	g.blurDoubtfulOrder(settings)
	return settings, nil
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
func (g *invocation) withEdits(disk []setting) ([]setting, error) {
	if g.facts.Digest() == (facts{}).Digest() {
		return disk, nil
	}
	files := []string{g.file(scopeSystem), g.file(scopeGlobal), g.file(scopeLocal), g.file(scopeWorktree)}
	included := g.includedFiles(disk)
	settings := slices.DeleteFunc(slices.Clone(disk), func(s setting) bool {
		_, edited := g.fact(factSetting, files[min(s.scope, scopeWorktree)], s.key)
		return edited && !included[s.origin]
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

func (g *invocation) readsFile(disk []setting, file string) bool {
	xdg := cmp.Or(g.getenv("XDG_CONFIG_HOME"), filepath.Join(g.getenv("HOME"), ".config"))
	return file == gitdir.Real(filepath.Join(xdg, "git", "config")) ||
		g.includedFiles(disk)[file] || slices.ContainsFunc(disk, func(s setting) bool { return s.origin == file })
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
		if s.scope == in && !settings.included[s.origin] {
			values = append(values, s.value)
		}
	}
	return values
}

// lose gives up on knowing one file's settings.
func (g *invocation) lose(in scope, why string) { g.record(why, factLost, g.file(in)) }

// cite says where a setting comes from.
func (g *invocation) cite(s setting) string {
	name := s.key
	for _, spelled := range []string{".pushRemote", ".pushDefault", ".pushInsteadOf", ".insteadOf"} {
		if start, found := strings.CutSuffix(name, strings.ToLower(spelled)); found {
			name = start + spelled
		}
	}
	if !filepath.IsAbs(s.origin) {
		return name + " from " + s.origin
	}
	root := g.place().Root
	if inside, found := strings.CutPrefix(s.origin, root+string(filepath.Separator)); found && root != "" {
		return name + " in " + inside
	}
	return name + " in " + g.env.Abbreviate(s.origin)
}

// Setting returns the value that git would give a key in the command's folder and environment, or "".
func (r *Resolver) Setting(cmd Command, world World, name string) string {
	settings, _ := r.begin(cmd, world).config()
	return settings.value(canonicalKey(name))
}

// FileSetting returns the value of a key in a file of git's format, or "".
func (r *Resolver) FileSetting(file, name string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	list, _ := r.begin(Command{LookupEnv: r.env.Lookup}, 0).list("", "--file", file)
	return indexed(list, nil).value(canonicalKey(name))
}
