package hub

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// ghEffects follows what a command does on this machine, as the git commands that gh would run.
func ghEffects(g *invocation) {
	switch g.row.name {
	case "pr create":
		if owner, _, qualified := strings.Cut(g.parsed.Value("--head"), ":"); qualified && len(g.effect.Targets) == 1 {
			g.effect.Targets[0].Head = strings.ToLower(owner)
		}
	case "alias set", "alias delete", "alias import":
		g.editAliases()
	case "repo set-default":
		g.setDefault()
	case "repo clone":
		// Only GitHub knows whether it is a fork, whose parent becomes a remote.
		dir := g.clone(g.url(g.parseRepo(g.parsed.Operand(0))), g.parsed.Operand(1))
		if !g.isSet("--no-upstream") {
			g.runGit("-C", dir, "remote", "add", cmp.Or(g.parsed.Value("--upstream-remote-name"), "upstream"), word.Unknown)
		}
	case "repo fork":
		g.fork()
	case "repo create":
		g.create()
	case "pr checkout":
		g.checkOut()
	case "issue develop":
		g.effect.Checkout = g.isSet("-c", "--checkout")
		if g.effect.Checkout {
			g.runGit("checkout", "-B", word.Unknown)
		}
	case "repo sync":
		g.effect.Checkout = len(g.parsed.Operands) == 0
	case "repo view":
		g.printName()
	}
}

func (g *invocation) runGit(args ...string) {
	effect := g.git.Git(g.cmd.Running(append([]string{"git"}, args...)...), g.effect.World)
	g.effect.World, g.effect.Made = effect.World, append(g.effect.Made, effect.Made...)
}

func (g *invocation) url(repo forge.Repo) string {
	if repo.Owner == forge.Self {
		login, _ := g.login(repo.Host)
		repo.Owner = cmp.Or(login.User, forge.Self)
	}
	return "https://" + repo.String()
}

func (g *invocation) clone(url, dir string) string {
	if dir == "" || g.parsed.Dashes == 1 {
		// The folder keeps the letter case that the Repo has lost.
		dir = strings.TrimSuffix(filepath.Base(cmp.Or(g.parsed.Value("--fork-name"), g.parsed.Operand(0), url)), ".git")
	}
	g.runGit("clone", "--", url, dir)
	return dir
}

func (g *invocation) setDefault() {
	chosen := g.parsed.Operand(0)
	if chosen == "" && !g.isSet("-u", "--unset") {
		return
	}
	remotes, _ := g.remotes(g.cmd.Dir)
	for _, remote := range remotes {
		g.runGit("config", "--unset-all", "remote."+remote.Name+".gh-resolved")
	}
	if chosen == "" || len(remotes) == 0 {
		return
	}
	at := slices.IndexFunc(remotes, func(r git.Remote) bool { return r.Name == chosen || r.Repo == g.parseRepo(chosen) })
	if at >= 0 {
		chosen = "base"
	}
	g.runGit("config", "remote."+remotes[max(at, 0)].Name+".gh-resolved", chosen)
}

func (g *invocation) fork() {
	if !g.isSet("--clone") && !g.isSet("--remote") {
		return
	}
	sources := g.targets("argument > default > remotes")
	if len(sources) == 0 {
		return
	}
	source := sources[0].Repo
	if source.Host == "" {
		source = forge.Repo{Host: g.host(), Owner: word.Unknown, Name: word.Unknown}
	}
	owner, forkName := cmp.Or(g.parsed.Value("--org"), forge.Self), cmp.Or(g.parsed.Value("--fork-name"), source.Name)
	fork := g.url(forge.NewRepo(source.Host, owner+"/"+forkName))
	switch name := g.parsed.Value("--remote-name"); {
	case g.parsed.Operand(0) != "" && g.isSet("--clone"):
		g.runGit("-C", g.clone(fork, ""), "remote", "add", "upstream", g.url(source))
	case g.parsed.Operand(0) != "" || !g.isSet("--remote"):
	case name == "":
		g.runGit("remote", "rename", "origin", "upstream")
		g.runGit("remote", "add", "origin", fork)
	default:
		g.runGit("remote", "add", name, fork)
	}
}

func (g *invocation) create() {
	source := g.parsed.Value("--source")
	dir := word.Path(g.cmd.Dir, source)
	url := g.url(g.parseRepo(cmp.Or(g.parsed.Operand(0), filepath.Base(dir))))
	if g.isSet("-c", "--clone") {
		g.clone(url, "")
	}
	if source != "" {
		remote := cmp.Or(g.parsed.Value("--remote"), "origin")
		g.effect.Dir = dir
		g.runGit("-C", dir, "remote", "add", remote, url)
		if g.isSet("--push") {
			g.runGit("-C", dir, "push", "-u", remote, "HEAD")
		}
	}
}

// checkOut follows `gh pr checkout`, which may point the branch at its author's fork.
func (g *invocation) checkOut() {
	g.effect.Checkout = true
	branch, dir := cmp.Or(g.parsed.Value("--branch"), "pull request "+word.Fresh), g.parsed.Value("--worktree")
	if dir != "" {
		g.runGit("worktree", "add", "--detach", dir)
	}
	g.runGit("-C", cmp.Or(dir, "."), "checkout", "-B", branch)
	g.runGit("config", "branch."+branch+".pushRemote", word.Unknown)
}

// printName answers `gh repo view --json nameWithOwner -q .nameWithOwner`.
func (g *invocation) printName() {
	asksForName := g.parsed.Value("--jq") == ".nameWithOwner" || g.parsed.Value("--template") == "{{.nameWithOwner}}"
	if !g.cmd.Captured || !asksForName {
		return
	}
	if targets := g.targets("argument > default > remotes"); len(targets) == 1 && targets[0].Scope == Repository {
		g.effect.Output = word.Inferred + targets[0].Repo.Path() + "\n"
	}
}
