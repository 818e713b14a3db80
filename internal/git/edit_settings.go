package git

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

func (g *invocation) editRemote(args []string) {
	parsed := argv.Spec{
		Valued: "-t/--track -m/--master", Plain: "--push --add --delete --fetch --mirror --tags",
	}.Parse(args)
	action, name, argument := parsed.Operand(0), parsed.Operand(1), parsed.Operand(2)
	if action == "update" {
		g.fetch([]string{"--all"})
	}
	settings, err := g.config()
	if err != nil || name == "" || !word.Listed("add rename remove rm set-url", action) {
		return
	}
	if !word.Known(name) {
		g.lose(scopeLocal, "an earlier command changes a remote whose name is not known")
		return
	}
	if settings.hasRemote(name) == (action == "add") || action == "rename" && settings.hasRemote(argument) {
		g.effect.Outcome = Fails
		return
	}
	g.effect.Outcome = Succeeds
	switch action {
	case "add":
		g.set(scopeLocal, "remote."+name+".url", argument)
		if parsed.Has("-f", "--fetch") {
			g.record(yes, factFetched, g.place().Common, name)
		}
	case "set-url":
		g.setURL(name, parsed)
	case "rename":
		g.moveRemote(settings, name, argument)
	default:
		g.moveRemote(settings, name, "")
	}
}

func (g *invocation) setURL(remote string, parsed argv.Parsed) {
	name, url := "remote."+remote+".url", parsed.Operand(2)
	if parsed.Has("--push") {
		name = "remote." + remote + ".pushurl"
	}
	switch {
	case parsed.Has("--add"):
		g.set(scopeLocal, name, append(g.values(scopeLocal, name), url)...)
	case parsed.Has("--delete"):
		g.replace(scopeLocal, name, valueMatcher(url, false), true)
	default:
		g.replace(scopeLocal, name, valueMatcher(parsed.Operand(3), false), false, url)
	}
}

// moveRemote renames a remote, and the settings that point to it. An empty name removes them.
func (g *invocation) moveRemote(settings config, from, to string) {
	for _, s := range settings.list {
		section, subsection, name := s.parts()
		points := s.key == "remote.pushdefault" || section == "branch" && (name == "remote" || name == "pushremote")
		switch {
		case !points || s.value != from || s.scope != scopeLocal:
		case to != "":
			g.set(scopeLocal, s.key, to)
		default:
			g.set(scopeLocal, s.key)
			if name == "remote" {
				g.set(scopeLocal, "branch."+subsection+".merge")
			}
		}
	}
	if to != "" {
		fetched, _ := g.fact(factFetched, g.place().Common, from)
		g.record(fetched, factFetched, g.place().Common, to)
		g.record(g.nameOnDisk(from), factMoved, g.place().Common, to)
		to = "remote." + to
	}
	g.record("", factFetched, g.place().Common, from)
	g.record("", factMoved, g.place().Common, from)
	g.moveSection(scopeLocal, "remote."+from, to)
}

// moveSection renames a section in one file. An empty name removes it.
func (g *invocation) moveSection(in scope, from, to string) {
	g.copySection(in, from, to)
	for _, name := range g.sectionNames(in, from) {
		g.set(in, canonicalKey(from+"."+name))
	}
}

func (g *invocation) copySection(in scope, from, to string) {
	for _, name := range g.sectionNames(in, from) {
		values, present := g.values(in, canonicalKey(from+"."+name)), g.values(in, canonicalKey(to+"."+name))
		if len(present) > 0 && !slices.Equal(present, values) {
			values = []string{word.Blurred, word.Blurred} // Git keeps both sections, and the later in the file wins.
		}
		if to != "" {
			g.set(in, canonicalKey(to+"."+name), values...)
		}
	}
}

func (g *invocation) sectionNames(in scope, section string) []string {
	settings, _ := g.config()
	var names []string
	for _, s := range settings.list {
		name, found := strings.CutPrefix(s.key, canonicalKey(section+"."))
		if found && s.scope == in && !strings.Contains(name, ".") {
			names = append(names, name)
		}
	}
	return names
}

var configOptions = argv.Spec{
	Valued: "-f/--file --blob -t/--type --default --comment --value --url",
	Plain: "--global --system --local --worktree --add --append --replace-all --unset --unset-all --rename-section " +
		"--remove-section --edit --get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool --list --all " +
		"--fixed-value",
}

// configAction names what `git config` does, in the words of its subcommands, and returns that action's operands.
func configAction(parsed argv.Parsed) (string, []string) {
	if word.Listed("get list set unset rename-section remove-section edit", parsed.Operand(0)) {
		return parsed.Operand(0), parsed.Operands[1:]
	}
	switch {
	case parsed.HasListed("--get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool"):
		return "get", parsed.Operands
	case parsed.Has("-l", "--list"):
		return "list", parsed.Operands
	case parsed.Has("--unset", "--unset-all"):
		return "unset", parsed.Operands
	case parsed.Has("--rename-section"):
		return "rename-section", parsed.Operands
	case parsed.Has("--remove-section"):
		return "remove-section", parsed.Operands
	case parsed.Has("-e", "--edit"):
		return "edit", parsed.Operands
	case len(parsed.Operands) > 1:
		return "set", parsed.Operands
	}
	return "get", parsed.Operands
}

func (g *invocation) editConfig(args []string) {
	parsed := configOptions.Parse(args)
	action, operands := configAction(parsed)
	operands = append(slices.Clone(operands), "", "", "")
	in, isRead := g.editedScope(parsed)
	name := canonicalKey(operands[0])
	if !isRead || action == "get" || action == "list" || action != "edit" && !bearsOnTargets(name) {
		return
	}
	g.effect.Outcome = Succeeds
	fixed, every := parsed.Has("--fixed-value"), parsed.HasListed("--all --unset-all --replace-all")
	switch section, subsection, last := (setting{key: name}).parts(); {
	case action == "edit":
		g.lose(in, "an earlier command edits git's configuration")
	case action == "rename-section" || action == "remove-section":
		g.moveSection(in, operands[0], operands[1])
	case action == "unset":
		g.replace(in, name, valueMatcher(cmp.Or(parsed.Value("--value"), operands[1]), fixed), every)
	case parsed.Has("--add", "--append"):
		g.set(in, name, append(g.values(in, name), operands[1])...)
	case section == "branch" && !word.Known(subsection) && word.Listed("remote pushremote", last):
		// It may be this branch's setting, which is what an unknown branch means for a push.
		g.set(in, name, operands[1])
		g.record(word.Unknown, factHead, g.place().Dir)
	default:
		g.replace(in, name, valueMatcher(cmp.Or(parsed.Value("--value"), operands[2]), fixed), every, operands[1])
	}
}

// editedScope returns the file that `git config` writes, and whether git reads that file by itself.
func (g *invocation) editedScope(parsed argv.Parsed) (scope, bool) {
	file := cmp.Or(parsed.Value("--file"), g.getenv("GIT_CONFIG"))
	switch path := gitdir.Real(word.Path(g.dir, file)); {
	case parsed.Has("--system"):
		return scopeSystem, true
	case parsed.Has("--global") || file != "" && path == g.file(scopeGlobal):
		return scopeGlobal, true
	case file != "" && path != filepath.Join(g.place().Common, "config"):
		g.record("an earlier command writes "+g.env.Abbreviate(path), factLost, path)
		if filepath.Base(path) == "config" {
			g.record("an earlier command writes "+g.env.Abbreviate(path), factLost, filepath.Dir(path))
		}
		return 0, false
	case parsed.Has("--worktree"):
		return scopeWorktree, g.place().Dir != ""
	}
	return scopeLocal, g.place().Dir != ""
}

// valueMatcher reads git's value pattern. It returns nil for one whose matches cannot be known.
func valueMatcher(pattern string, fixed bool) func(string) bool {
	if !word.Known(pattern) {
		return nil
	}
	if fixed {
		return func(value string) bool { return value == pattern }
	}
	pattern, negated := strings.CutPrefix(pattern, "!")
	expression, err := regexp.CompilePOSIX(pattern)
	if err != nil {
		return nil
	}
	return func(value string) bool { return expression.MatchString(value) != negated }
}

// replace swaps the matching values of a key for others. Git refuses to touch several unless told to.
func (g *invocation) replace(in scope, name string, matches func(string) bool, every bool, with ...string) {
	old := g.values(in, name)
	if matches == nil {
		g.set(in, name, append(old, with...)...)
		return
	}
	kept := slices.DeleteFunc(slices.Clone(old), matches)
	switch removed := len(old) - len(kept); {
	case removed > 1 && !every, removed == 0 && len(with) == 0:
		g.effect.Outcome = Fails
	case removed == 0:
		g.set(in, name, append(kept, with...)...)
	default:
		g.set(in, name, slices.Insert(kept, slices.IndexFunc(old, matches), with...)...)
	}
}
