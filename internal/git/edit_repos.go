package git

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

var fetchOptions = argv.Spec{
	Valued: "--depth --deepen --shallow-since --shallow-exclude --upload-pack -j/--jobs --refmap --filter " +
		"--negotiation-tip -o/--server-option -s/--strategy -X/--strategy-option",
}

func (g *invocation) fetch(args []string) {
	parsed := fetchOptions.Parse(args)
	settings, _ := g.config()
	current, _ := g.branch()
	named := cmp.Or(parsed.Operand(0), settings.value("branch."+current+".remote"), "origin")
	for _, remote := range settings.remotes {
		if remote == named || !word.Known(named) || parsed.Has("--all", "--multiple") {
			g.record(yes, factFetched, g.place().Common, remote)
		}
	}
	for _, refspec := range parsed.Operands[min(1, len(parsed.Operands)):] {
		_, local, _ := strings.Cut(refspec, ":")
		local = strings.TrimPrefix(local, "refs/heads/")
		if local != "" && !strings.HasPrefix(local, "refs/") {
			g.record(yes, factBranch, g.place().Common, local)
		}
	}
	if parsed.Has("--set-upstream") && current != "" {
		g.set(scopeLocal, "branch."+current+".remote", named)
	}
}

func (g *invocation) commit([]string) { g.record(yes, factCommitted, g.place().Dir) }

var cloneOptions = argv.Spec{
	Valued: "-o/--origin -b/--branch -c/--config -u/--upload-pack --reference --reference-if-able --separate-git-dir " +
		"--depth --shallow-since --shallow-exclude --template --filter -j/--jobs --server-option --bundle-uri " +
		"--ref-format --revision",
	Plain: "--bare --mirror --recursive --recurse-submodules",
}

func (g *invocation) clone(args []string) {
	parsed := cloneOptions.Parse(args)
	url, bare := parsed.Operand(0), parsed.Has("--bare", "--mirror")
	if url == "" {
		return
	}
	clone := g.makeRepo(cmp.Or(parsed.Operand(1), cloneFolder(url, bare)), bare)
	if clone == nil {
		return
	}
	settings, _ := clone.config()
	origin := cmp.Or(parsed.Value("--origin"), settings.value("clone.defaultremotename"), "origin")
	branch := cmp.Or(parsed.Value("--branch"), word.Fresh)
	clone.set(scopeLocal, "remote."+origin+".url", url)
	clone.record(yes, factFetched, clone.place().Common, origin)
	clone.moveHead(clone.createBranch(branch, origin+"/"+branch, argv.Parsed{}))
	for _, text := range parsed.Values("--config") {
		s := parameter(text, "")
		clone.set(scopeLocal, s.key, append(clone.values(scopeLocal, s.key), s.value)...)
	}
	g.facts = clone.facts
}

func cloneFolder(url string, bare bool) string {
	name := strings.TrimSuffix(strings.TrimRight(url, "/"), "/.git")
	name = strings.TrimSuffix(name[strings.LastIndexAny(name, "/:")+1:], ".git")
	if bare {
		return name + ".git"
	}
	return name
}

func (g *invocation) initRepo(args []string) {
	parsed := argv.Spec{Valued: "-b/--initial-branch --template --separate-git-dir --object-format " +
		"--ref-format"}.Parse(args)
	if made := g.makeRepo(cmp.Or(parsed.Operand(0), "."), parsed.Has("--bare")); made != nil {
		settings, _ := made.config()
		made.moveHead(cmp.Or(parsed.Value("--initial-branch"), settings.value("init.defaultbranch"), "master"))
		g.facts = made.facts
	}
	g.effect.Outcome = Succeeds
}

// makeRepo records an empty repository, and returns an invocation in it. It returns nil if one is there already.
func (g *invocation) makeRepo(folder string, bare bool) *invocation {
	path := word.Path(g.dir, folder)
	if !word.Known(path) {
		return nil
	}
	root := gitdir.Real(path)
	existing, edited := g.editedRepo(root)
	if !edited {
		existing, _ = gitdir.At(root)
	}
	if exists, certain := g.folderExists(path); existing.Dir != "" && (exists || !certain) {
		g.effect.Outcome = Fails
		return nil
	}
	// The name keeps this repository's facts apart from those of any that stood here before.
	repo := gitdir.Repo{Root: root, Dir: filepath.Join(root, ".git"+strings.Repeat(word.Fresh, g.generation(root)))}
	repo.Common = repo.Dir
	if bare {
		repo.Root = ""
	}
	g.record(yes, factMade, repo.Common)
	return g.enter(path, repo)
}

func (g *invocation) generation(root string) int {
	for n := 0; ; n++ {
		dir := filepath.Join(root, ".git"+strings.Repeat(word.Fresh, n))
		if _, made := g.fact(factMade, dir); !made && !isFolder(dir) {
			return n
		}
	}
}

func (g *invocation) enter(path string, repo gitdir.Repo) *invocation {
	g.record(key(repo.Root, repo.Dir, repo.Common), factRepo, gitdir.Real(path))
	g.effect.Made, g.effect.Outcome = append(g.effect.Made, path), Succeeds
	return g.in(path)
}

func (g *invocation) worktree(args []string) {
	parsed := argv.Spec{Valued: "-b -B --reason"}.Parse(args)
	path := word.Path(g.dir, parsed.Operand(1))
	if parsed.Operand(0) != "add" || parsed.Operand(1) == "" || !word.Known(path) {
		return
	}
	current, _ := g.branch()
	common := g.place().Common
	tree := g.enter(path, gitdir.Repo{
		Root: gitdir.Real(path), Dir: filepath.Join(common, "worktrees", word.Fresh+filepath.Base(path)), Common: common,
	})
	tree.record(current, factHead, tree.place().Dir)
	parsed.Operands = parsed.Operands[2:]
	name := filepath.Base(path)
	if len(parsed.Operands) == 0 && !parsed.HasListed("-b -B -d --detach") {
		parsed.Operands = []string{name}
		if !g.hasBranch(name) {
			tree.createBranch(name, "", parsed)
		}
	}
	tree.changeBranch(parsed, "-b", "-B", true)
	g.facts, g.effect.Outcome = tree.facts, tree.effect.Outcome
}

// readsFolder reports whether a command that usually reaches a remote is given a folder on this machine in its place.
func (g *invocation) readsFolder(verb string, args []string) bool {
	var parsed argv.Parsed
	switch verb {
	case "clone":
		parsed = cloneOptions.Parse(args)
	case "fetch", "pull", "ls-remote":
		parsed = fetchOptions.Parse(args)
	default:
		return false
	}
	source := parsed.Operand(0)
	if source == "" || parsed.HasListed("--recursive --recurse-submodules --multiple --all --bundle-uri") {
		return false
	}
	// Only clone takes a bare word for a folder. To the others it is a remote's name.
	isSpelledAsPath := strings.HasPrefix(source, ".") || strings.HasPrefix(source, "file://") || word.IsAbs(source)
	return forge.ParseAddress(source).Host == "" &&
		(isSpelledAsPath || verb == "clone" && isFolder(word.Path(g.dir, source)))
}
