package git

import (
	"cmp"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// createBranch records a new branch and what it tracks. It returns the name by which the branch is known from now on.
func (g *invocation) createBranch(name, start string, parsed argv.Parsed) string {
	name = strings.NewReplacer(word.Unknown, word.Fresh, word.Several, word.Fresh, word.Blurred, word.Fresh).Replace(name)
	settings, _ := g.config()
	mode := cmp.Or(strings.ToLower(settings.value("branch.autosetupmerge")), "true")
	option, given := parsed.Last("-t", "--track", "--no-track", "--orphan")
	if given && word.Listed("-t --track", option.Name) {
		mode = cmp.Or(option.Value, "direct")
	} else if given {
		mode = "false"
	}
	remote := g.remoteOf(start)
	switch {
	case !IsTrue(mode), mode == "simple" && word.Known(start) && shortRemoteRef(start) != remote+"/"+name:
		remote = ""
	case mode == "inherit":
		current, _ := g.branch()
		remote = settings.value("branch." + cmp.Or(start, current) + ".remote")
	case remote == "" && (mode == "direct" || mode == "always"):
		remote = "."
	}
	g.record(yes, factBranch, g.place().Common, name)
	if remote != "" {
		g.track(name, remote, start)
	}
	return name
}

func (g *invocation) track(branch, remote, start string) {
	if branch == "" || len(g.values(scopeLocal, "branch."+branch+".remote")) > 1 {
		return // A detached HEAD tracks nothing, and git will not overwrite several values.
	}
	g.set(scopeLocal, "branch."+branch+".remote", remote)
	g.set(scopeLocal, "branch."+branch+".merge", "refs/heads/"+strings.TrimPrefix(shortRemoteRef(start), remote+"/"))
}

var branchOptions = argv.Spec{
	Valued:   "-u/--set-upstream-to --contains --no-contains --merged --no-merged --points-at --sort --format",
	Attached: "-t",
	Plain: trackingOptions +
		"--unset-upstream --move --copy --delete --list --remotes --all --show-current --edit-description",
}

func (g *invocation) editBranch(args []string) {
	parsed := branchOptions.Parse(args)
	current, _ := g.branch()
	subject := cmp.Or(parsed.Operand(0), current)
	switch {
	case parsed.Has("--set-upstream-to") && !word.Known(subject):
		g.record(word.Unknown, factHead, g.place().Dir)
	case parsed.Has("--set-upstream-to") && (subject == "" || g.isMissing(parsed.Value("--set-upstream-to"))):
		g.effect.Outcome = Fails
		return
	case parsed.Has("--set-upstream-to"):
		g.track(subject, cmp.Or(g.remoteOf(parsed.Value("--set-upstream-to")), "."), parsed.Value("--set-upstream-to"))
	case parsed.Has("--unset-upstream"):
		if len(g.values(scopeLocal, "branch."+subject+".merge")) > 0 {
			g.set(scopeLocal, "branch."+subject+".remote")
			g.set(scopeLocal, "branch."+subject+".merge")
		}
	case parsed.HasListed("-r --remotes -a --all -l --list --contains --no-contains --merged --no-merged --points-at " +
		"--edit-description"), len(parsed.Operands) == 0:
		return
	case parsed.HasListed("-d -D --delete"):
		for _, name := range parsed.Operands {
			if name != current && g.hasBranch(name) {
				g.record("", factBranch, g.place().Common, name)
				g.moveSection(scopeLocal, "branch."+name, "")
			}
		}
	case parsed.HasListed("-m -M --move -c -C --copy") && len(parsed.Operands) == 1:
		g.copyBranch(current, parsed.Operand(0), parsed)
		return
	case parsed.HasListed("-m -M --move -c -C --copy"):
		g.copyBranch(parsed.Operand(0), parsed.Operand(1), parsed)
		return
	case g.hasBranch(subject) && !parsed.Has("-f", "--force"), g.isMissing(parsed.Operand(1)):
		g.effect.Outcome = Fails
		return
	default:
		g.createBranch(subject, parsed.Operand(1), parsed)
	}
	g.effect.Outcome = Succeeds
}

func (g *invocation) copyBranch(from, to string, parsed argv.Parsed) {
	current, _ := g.branch()
	g.effect.Outcome = Succeeds
	if from == to || !word.Known(from) {
		return
	}
	if from == "" || from != current && !g.hasBranch(from) || to == current ||
		g.hasBranch(to) && !parsed.HasListed("-M -C -f --force") {
		g.effect.Outcome = Fails
		return
	}
	to = g.createBranch(to, "", argv.Parsed{Options: []argv.Option{{Name: "--no-track"}}})
	g.copySection(scopeLocal, "branch."+from, "branch."+to)
	if !parsed.HasListed("-m -M --move") {
		return
	}
	g.moveSection(scopeLocal, "branch."+from, "")
	g.record("", factBranch, g.place().Common, from)
	if current == from {
		g.record(to, factHead, g.place().Dir)
	}
}
