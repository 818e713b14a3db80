package git

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

const maxSubmoduleDepth = 8

// module is an entry of .gitmodules.
type module struct{ name, path, dir, url string }

func (g *invocation) modules() []module {
	root := g.place().Root
	file := filepath.Join(root, ".gitmodules")
	if info, err := os.Stat(file); root == "" || err != nil || !info.Mode().IsRegular() {
		return nil
	}
	list, _ := g.list("", "--file", file)
	settings := indexed(list, nil)
	var modules []module
	for _, s := range settings.list {
		if section, name, last := s.parts(); section == "submodule" && last == "path" && filepath.IsLocal(s.value) {
			url := settings.value("submodule." + name + ".url")
			modules = append(modules, module{name, s.value, filepath.Join(root, s.value), url})
		}
	}
	return modules
}

// checkedOut returns the submodules that have a repository.
func (g *invocation) checkedOut() []module {
	return slices.DeleteFunc(g.modules(), func(m module) bool { return g.in(m.dir).place().Root != gitdir.Real(m.dir) })
}

// pushSubmodules adds the pushes that git makes first, for submodules with commits that no remote has.
func (g *invocation) pushSubmodules(parsed argv.Parsed, remote string, depth int) {
	settings, _ := g.config()
	configured, _ := settings.last("push.recursesubmodules", "submodule.recurse")
	mode := configured.value
	if configured.key == "submodule.recurse" && IsTrue(mode) {
		mode = "on-demand"
	}
	if option, given := parsed.Last("--recurse-submodules", "--no-recurse-submodules"); given {
		mode = option.Value
	}
	if depth > maxSubmoduleDepth || word.Known(mode) && mode != "on-demand" && mode != "only" {
		return
	}
	modules := g.checkedOut()
	g.listTogether(modules)
	for _, m := range modules {
		inner := g.in(m.dir)
		var named choice
		if own, _ := inner.config(); settings.hasRemote(remote) && own.hasRemote(remote) {
			named = choice{remote: remote, because: "it has a remote of the same name"}
		}
		if choices := inner.pushTo(named); len(choices) > 0 {
			inner.pushSubmodules(argv.Parsed{}, choices[0].remote, depth+1)
		}
		for _, push := range inner.effect.Pushes {
			push.Because = "the submodule " + m.path + " is pushed first, and " + push.Because
			push.submodule = cmp.Or(push.submodule, inner)
			g.effect.Pushes = append(g.effect.Pushes, push)
		}
	}
}

// listTogether reads the settings of many submodules with one git, by having it include each one's file. A submodule
// whose settings may depend on where they are read is left to be listed by itself.
func (g *invocation) listTogether(modules []module) {
	if len(modules) < 2 {
		return
	}
	var includes, folders []string
	for _, m := range modules {
		at := g.in(m.dir).place()
		_, err := os.Lstat(filepath.Join(at.Dir, "config.worktree"))
		if err != nil && !at.made && at.Dir == at.Common {
			includes = append(includes, "-c", "include.path="+filepath.Join(at.Dir, "config"))
			folders = append(folders, at.Dir)
		}
	}
	variables, args := g.listing("")
	text, err := g.ask(variables, append(includes, args...)...)
	if err != nil {
		return
	}
	var shared []setting
	own := map[string][]setting{}
	for _, s := range parseListing(text) {
		if s.scope != scopeCommand {
			shared = append(shared, s)
			continue
		}
		s.scope = scopeLocal
		own[filepath.Clean(s.origin)] = append(own[filepath.Clean(s.origin)], s)
	}
	if slices.ContainsFunc(shared, func(s setting) bool { return strings.HasPrefix(s.key, "includeif.") }) {
		return
	}
	for _, folder := range folders {
		if local := own[filepath.Join(folder, "config")]; !slices.ContainsFunc(local, setting.isInclude) {
			variables, args := g.listing(folder)
			g.listings[key(slices.Concat(variables, args)...)] = slices.Concat(shared, local)
		}
	}
}

func (g *invocation) hasUnpushedCommits() bool {
	if _, committed := g.fact(factCommitted, g.place().Dir); committed || g.place().made {
		return committed
	}
	commits, err := g.ask(nil, "--git-dir="+g.place().Dir, "rev-list", "-n1", "HEAD", "--not", "--remotes")
	return err != nil || commits != ""
}

// submodule follows `git submodule foreach`.
func (g *invocation) submodule(args []string) {
	outer := argv.Spec{InOrder: true}.Parse(args)
	if outer.Operand(0) != "foreach" {
		return
	}
	parsed := argv.Spec{InOrder: true}.Parse(outer.Operands[1:])
	if len(parsed.Operands) == 0 {
		return
	}
	if at := g.place(); at.doubt != "" || at.made {
		g.effect.Children = append(g.effect.Children, shellChild(parsed.Operand(0), parsed.Operands[1:], word.Unknown, nil))
		return
	}
	depth := 0
	if parsed.Has("--recursive") {
		depth = maxSubmoduleDepth
	}
	g.effect.Children = g.eachSubmodule(parsed.Operands, depth)
}

func (g *invocation) eachSubmodule(command []string, depth int) []Child {
	var children []Child
	for _, m := range g.checkedOut() {
		env := append(g.childEnv(), "GIT_DIR", "GIT_WORK_TREE", "name="+m.name, "sm_path="+m.path, "path="+m.path,
			"displaypath="+m.path, "toplevel="+g.place().Root, "sha1="+word.Unknown)
		children = append(children, shellChild(command[0], command[1:], m.dir, env))
		if depth > 0 {
			children = append(children, g.in(m.dir).eachSubmodule(command, depth-1)...)
		}
	}
	return children
}

func (g *invocation) editSubmodule(args []string) {
	parsed := argv.Spec{Valued: "-b/--branch --name --reference --depth -j/--jobs --filter --ref-format"}.Parse(args)
	action := parsed.Operand(0)
	if action == "add" && parsed.Operand(1) != "" {
		g.clone(append([]string{"--", g.moduleURL(parsed.Operand(1))}, parsed.Operands[2:]...))
	}
	if !word.Listed("update set-url sync", action) {
		return
	}
	for _, m := range g.modules() {
		inner := g.in(m.dir)
		switch present := inner.place().Root == gitdir.Real(m.dir); {
		case action == "update" && !present:
			g.clone([]string{"--", g.moduleURL(m.url), m.dir})
			continue
		case action == "sync" && present:
			inner.set(scopeLocal, "remote.origin.url", g.moduleURL(m.url))
		case action == "set-url" && present && word.Path(g.dir, parsed.Operand(1)) == m.dir:
			inner.set(scopeLocal, "remote.origin.url", g.moduleURL(parsed.Operand(2)))
		}
		g.facts = inner.facts
	}
}

// moduleURL completes a submodule's URL that is relative to the superproject's.
func (g *invocation) moduleURL(url string) string {
	if !strings.HasPrefix(url, "./") && !strings.HasPrefix(url, "../") {
		return url
	}
	settings, _ := g.config()
	branch, _ := g.branch()
	base := settings.fetchURL(settings.value("branch." + branch + ".remote"))
	if base == "" {
		base = settings.fetchURL("origin")
	}
	base = strings.TrimSuffix(base, "/") + "/"
	for url = strings.TrimPrefix(url, "./"); strings.HasPrefix(url, "../") && base != ""; url = url[len("../"):] {
		base = base[:strings.LastIndexAny(base[:len(base)-1], "/:")+1]
	}
	return base + url
}
