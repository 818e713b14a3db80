package git

import (
	"os"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

const trackingOptions = "--track --no-track --detach --guess --no-guess --force --merge --quiet --patch "

var (
	checkoutOptions = argv.Spec{
		Valued: "-b -B --orphan --conflict --pathspec-from-file", Attached: "-t", Plain: trackingOptions,
	}
	switchOptions = argv.Spec{
		Valued: "--create/-c --force-create/-C --orphan --conflict", Attached: "-t", Plain: trackingOptions,
	}
)

func (g *invocation) checkout(args []string) {
	parsed := checkoutOptions.Parse(args)
	takesPaths := len(parsed.Operands) > 1 && !parsed.Has("-b", "-B", "--orphan") ||
		parsed.Dashes >= 0 && len(parsed.Operands) > parsed.Dashes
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
		_, name = cutRemote(target)
	}
	switch {
	case name != "" && (!parsed.Has(reset) && g.hasBranch(name) || g.isMissing(target)):
		g.effect.Outcome = Fails
	case name != "":
		g.moveHead(g.createBranch(name, target, parsed))
	case parsed.Has("-d", "--detach"):
		g.moveHead("")
	case target == "" || lenient && (target == "HEAD" || target == "@"):
	case target == "-" || target == "@{-1}":
		if previous, found := g.previousBranch(); found {
			g.moveHead(previous)
		} else {
			g.effect.Outcome = Fails
		}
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

func (g *invocation) previousBranch() (string, bool) {
	if name, edited := g.fact(factPrevious, g.place().Dir); edited {
		return name, name == "" || !word.Known(name) || g.hasBranch(name)
	}
	ref, err := g.ask(nil, "--git-dir="+g.place().Dir, "rev-parse", "--symbolic-full-name", "@{-1}")
	name := strings.TrimPrefix(strings.TrimSpace(ref), "refs/heads/")
	return name, err == nil && (name == "" || g.hasBranch(name))
}

// guessBranch follows a checkout of a name that is no local branch.
func (g *invocation) guessBranch(name string, lenient, guess bool) {
	settings, _ := g.config()
	var holders, fetched []string
	for _, remote := range settings.remotes {
		if g.hasRemoteRef(remote, name) {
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
		strings.HasPrefix(name, "refs/") || strings.HasPrefix(name, "tags/") ||
		len(name) >= shortestHash && strings.Trim(name, "0123456789abcdef") == ""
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
