package hub

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// remotes returns the remotes that the client considers, best first.
func (g *invocation) remotes(dir string) ([]git.Remote, error) {
	cmd := g.cmd.Command
	cmd.Dir = dir
	remotes, err := g.git.Remotes(cmd, g.effect.World)
	return g.client.rank(g, remotes), err
}

// onHosts keeps the remotes that are on some hosts, or may be.
func onHosts(remotes []git.Remote, wanted func(host string) bool) []git.Remote {
	return slices.DeleteFunc(slices.Clone(remotes), func(r git.Remote) bool {
		return word.Known(r.Repo.Host) && !wanted(r.Repo.Host)
	})
}

// inOrder puts the remotes with some names first, whatever their letter case.
func inOrder(remotes []git.Remote, names ...string) []git.Remote {
	place := func(r git.Remote) int {
		if at := slices.Index(names, strings.ToLower(r.Name)); at >= 0 {
			return at
		}
		return len(names)
	}
	slices.SortStableFunc(remotes, func(a, b git.Remote) int { return cmp.Compare(place(a), place(b)) })
	return remotes
}

func (g *invocation) fromDefault() []Target {
	remotes, _ := g.remotes(g.cmd.Dir)
	for _, remote := range remotes {
		if repo, setting := g.client.remembered(g, remote); setting != "" {
			return []Target{unnamed(repo, "it is "+g.client.name+"'s default repository here ("+setting+")")}
		}
	}
	return nil
}

func (g *invocation) fromRemotes(dir string) []Target {
	remotes, err := g.remotes(dir)
	if err != nil {
		return []Target{{Because: err.Error()}}
	}
	var targets []Target
	for _, remote := range remotes {
		if word.Known(remote.Repo.Host) {
			because := "the command names no repository, so " + g.client.name + " uses the remote " + remote.Name
			return append(targets, unnamed(remote.Repo, because))
		}
		// A remote that is unknown may not be there at all, which leaves the next one.
		because := g.client.name + " may use the remote " + remote.Name + ", which is not known before it runs"
		targets = append(targets, Target{Because: because})
	}
	return targets
}

func unnamed(repo forge.Repo, because string) Target {
	target := repoTarget(repo, because)
	target.Named = false
	return target
}
