package resolve

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

const trackingOptions = "--track --no-track --detach --guess --no-guess --force --merge --quiet --patch "

var (
	checkoutOptions = argv.Spec{Valued: "-b -B --orphan --conflict --pathspec-from-file", Attached: "-t", Plain: trackingOptions}
	switchOptions   = argv.Spec{Valued: "--create/-c --force-create/-C --orphan --conflict", Attached: "-t", Plain: trackingOptions}
)

func (g *invocation) checkout(args []string) {
	parsed := checkoutOptions.Parse(args)
	takesPaths := len(parsed.Operands) > 1 && !parsed.Has("-b", "-B", "--orphan") || parsed.Dashes >= 0 && len(parsed.Operands) > parsed.Dashes
	if !takesPaths && !parsed.HasListed("-p --patch --pathspec-from-file --ours --theirs") {
		g.changeBranch(parsed, "-b", "-B", true)
	}
}

func (g *invocation) switchBranch(args []string) {
	g.changeBranch(switchOptions.Parse(args), "-c", "-C", false)
}

// changeBranch follows checkout and switch. Only checkout is lenient: it takes any commit, or a path.
func (g *invocation) changeBranch(parsed argv.Parsed, create, reset string, lenient bool) {
	target, name := parsed.Operand(0), parsed.Value(create, reset, "--orphan")
	if name == "" && parsed.Has("-t", "--track", "--no-track") {
		_, name, _ = strings.Cut(shortRemoteRef(target), "/")
	}
	switch {
	case name != "" && !parsed.Has(reset) && g.hasBranch(name):
		g.effect.Outcome = Fails
	case name != "":
		g.moveHead(g.createBranch(name, target, parsed))
	case parsed.Has("-d", "--detach"):
		g.moveHead("")
	case target == "" || lenient && (target == "HEAD" || target == "@"):
	case target == "-" || target == "@{-1}":
		g.moveHead(g.previousBranch())
	case !word.Known(target) || strings.HasPrefix(target, "@{-"):
		g.moveHead(word.Unknown)
	case g.hasBranch(target):
		g.moveHead(target)
	default:
		g.guessBranch(target, lenient, !parsed.Has("--no-guess"))
	}
}

func (g *invocation) moveHead(branch string) {
	if current, err := g.branch(); err == nil {
		g.record(current, factPrevious, g.place().Dir)
	}
	g.record(branch, factHead, g.place().Dir)
	g.effect.Outcome = Succeeds
}

func (g *invocation) previousBranch() string {
	if name, edited := g.fact(factPrevious, g.place().Dir); edited {
		return name
	}
	ref, err := g.ask(nil, "--git-dir="+g.place().Dir, "rev-parse", "--symbolic-full-name", "@{-1}")
	if err != nil {
		return word.Unknown
	}
	return strings.TrimPrefix(strings.TrimSpace(ref), "refs/heads/")
}

func shortRemoteRef(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, "refs/"), "remotes/")
}

// remoteOf returns the remote whose branch a start point names, or "".
func (g *invocation) remoteOf(start string) string {
	if word.Opaque(start) {
		return word.Unknown
	}
	settings, _ := g.config()
	for _, remote := range slices.Backward(settings.remoteNames()) {
		names := strings.HasPrefix(shortRemoteRef(start)+"/", remote+"/") && !strings.ContainsAny(start, "~^")
		if names && !g.hasBranch(start) {
			return remote
		}
	}
	return ""
}

// guessBranch follows a checkout of a name that is no local branch.
func (g *invocation) guessBranch(name string, lenient, guess bool) {
	settings, _ := g.config()
	var holders, fetched []string
	for _, remote := range settings.remoteNames() {
		if g.hasRef("refs/remotes/" + remote + "/" + name) {
			holders = append(holders, remote)
		} else if value, _ := g.fact(factFetched, g.place().Common, remote); value != "" {
			fetched = append(fetched, remote)
		}
	}
	if preferred := settings.value("checkout.defaultremote"); slices.Contains(holders, preferred) {
		holders = []string{preferred}
	}
	_, missing := os.Lstat(word.Path(g.dir, name))
	isCommit := g.hasRef("refs/tags/"+name) || g.remoteOf(name) != "" || looksLikeCommit(name)
	if len(holders) == 0 {
		holders = fetched
	}
	switch {
	case lenient && isCommit:
		g.moveHead("")
	case lenient && (missing == nil || strings.ContainsAny(name, "*?:")):
	case !guess || isCommit || len(holders) == 0:
		g.effect.Outcome = Fails
	case len(holders) == 1:
		g.moveHead(g.createBranch(name, holders[0]+"/"+name, argv.Parsed{}))
	case len(fetched) > 0:
		g.moveHead(word.Unknown)
	default:
		g.effect.Outcome = Fails
	}
}

func looksLikeCommit(name string) bool {
	const shortestHash = 7
	return strings.ContainsAny(name, "~^") || strings.Contains(name, "@{") || strings.HasSuffix(name, "_HEAD") ||
		strings.HasPrefix(name, "refs/") || strings.HasPrefix(name, "tags/") || len(name) >= shortestHash && strings.Trim(name, "0123456789abcdef") == ""
}

// createBranch records a new branch and what it tracks. It returns the name by which the branch is known from now on.
func (g *invocation) createBranch(name, start string, parsed argv.Parsed) string {
	name = strings.NewReplacer(word.Unknown, word.Fresh, word.Several, word.Fresh, word.Blurred, word.Fresh).Replace(name)
	settings, _ := g.config()
	mode := cmp.Or(strings.ToLower(settings.value("branch.autosetupmerge")), "true")
	if option, given := parsed.Last("-t", "--track", "--no-track", "--orphan"); given && word.Listed("-t --track", option.Name) {
		mode = cmp.Or(option.Value, "direct")
	} else if given {
		mode = "false"
	}
	remote := g.remoteOf(start)
	switch {
	case !isTrue(mode), mode == "simple" && word.Known(start) && shortRemoteRef(start) != remote+"/"+name:
		remote = ""
	case mode == "inherit":
		current, _ := g.branch()
		remote = settings.value("branch." + cmp.Or(start, current) + ".remote")
	case remote == "" && (mode == "direct" || mode == "always"):
		remote = "."
	}
	if g.record(yes, factBranch, g.place().Common, name); remote != "" {
		g.set(scopeLocal, "branch."+name+".remote", remote)
	}
	return name
}

var branchOptions = argv.Spec{
	Valued:   "-u/--set-upstream-to --contains --no-contains --merged --no-merged --points-at --sort --format",
	Attached: "-t",
	Plain:    trackingOptions + "--unset-upstream --move --copy --delete --list --remotes --all --show-current --edit-description",
}

func (g *invocation) editBranch(args []string) {
	parsed := branchOptions.Parse(args)
	current, _ := g.branch()
	subject := cmp.Or(parsed.Operand(0), current)
	switch {
	case parsed.Has("--set-upstream-to") && !word.Known(subject):
		g.record(word.Unknown, factHead, g.place().Dir)
	case parsed.Has("--set-upstream-to"):
		g.set(scopeLocal, "branch."+subject+".remote", cmp.Or(g.remoteOf(parsed.Value("--set-upstream-to")), "."))
	case parsed.Has("--unset-upstream"):
		g.set(scopeLocal, "branch."+subject+".remote")
	case parsed.HasListed("-r --remotes -a --all -l --list --contains --no-contains --merged --no-merged --points-at --edit-description"), len(parsed.Operands) == 0:
		return
	case parsed.HasListed("-d -D --delete"):
		for _, name := range parsed.Operands {
			if name != current && word.Known(name) {
				g.record("", factBranch, g.place().Common, name)
				g.moveSection(scopeLocal, "branch."+name, "")
			}
		}
	case parsed.HasListed("-m -M --move -c -C --copy") && len(parsed.Operands) == 1:
		g.copyBranch(current, parsed.Operand(0), parsed.HasListed("-m -M --move"))
	case parsed.HasListed("-m -M --move -c -C --copy"):
		g.copyBranch(parsed.Operand(0), parsed.Operand(1), parsed.HasListed("-m -M --move"))
	case g.hasBranch(subject) && !parsed.Has("-f", "--force"):
		g.effect.Outcome = Fails
		return
	default:
		g.createBranch(subject, parsed.Operand(1), parsed)
	}
	g.effect.Outcome = Succeeds
}

func (g *invocation) copyBranch(from, to string, move bool) {
	if from == to || !word.Known(from) {
		return
	}
	to = g.createBranch(to, "", argv.Parsed{Options: []argv.Option{{Name: "--no-track"}}})
	if g.copySection(scopeLocal, "branch."+from, "branch."+to); !move {
		return
	}
	g.moveSection(scopeLocal, "branch."+from, "")
	g.record("", factBranch, g.place().Common, from)
	if current, _ := g.branch(); current == from {
		g.record(to, factHead, g.place().Dir)
	}
}

// rebase checks out the branch that it is given, and --continue or --abort returns to the one that it left.
func (g *invocation) rebase(args []string) {
	parsed := rebaseOptions.Parse(args)
	branch := parsed.Operand(1)
	if parsed.Has("--root") {
		branch = parsed.Operand(0)
	}
	switch current, _ := g.branch(); {
	case current == "" && parsed.HasListed("--continue --abort --skip"):
		g.moveHead(g.returnsTo("rebase-merge/head-name", "rebase-apply/head-name"))
	case !word.Known(branch) || branch != "" && g.hasBranch(branch):
		g.moveHead(branch)
	}
	g.commit(args)
}

func (g *invocation) stashBranch(args []string) {
	if len(args) > 1 && args[0] == "branch" {
		g.moveHead(g.createBranch(args[1], "", argv.Parsed{}))
	}
}

func (g *invocation) symbolicRef(args []string) {
	if parsed := (argv.Spec{Valued: "-m"}).Parse(args); parsed.Operand(0) == "HEAD" && parsed.Operand(1) != "" {
		g.moveHead(strings.TrimPrefix(parsed.Operand(1), "refs/heads/"))
	}
}

func (g *invocation) bisect(args []string) {
	if len(args) == 1 && args[0] == "reset" {
		if current, _ := g.branch(); current == "" {
			g.moveHead(g.returnsTo("BISECT_START"))
		}
	} else if len(args) > 1 && args[0] == "reset" {
		g.checkout(args[1:])
	}
}
