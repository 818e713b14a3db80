package ghwrite

import (
	"cmp"
	"slices"

	"github.com/git-guardrails/git-guardrails/internal/word"
	"github.com/git-guardrails/git-guardrails/resolve"
)

func (g *invocation) knowsHost(host string) bool {
	if chosen := g.getenv("GH_HOST"); chosen != "" {
		return !word.Known(chosen) || host == resolve.NewRepo(chosen, "").Host
	}
	return host == github || slices.Contains(g.signedInHosts(g.cmd.LookupEnv), host)
}

// remotes returns the remotes that gh considers, best first.
func (g *invocation) remotes(dir string) ([]resolve.Remote, error) {
	cmd := g.cmd.Command
	cmd.Dir = dir
	remotes, err := g.git.Remotes(cmd, g.effect.World)
	remotes = slices.DeleteFunc(remotes, func(r resolve.Remote) bool { return word.Known(r.Repo.Host) && !g.knowsHost(r.Repo.Host) })
	rank := func(r resolve.Remote) int { return slices.Index([]string{"origin", "github", "upstream"}, r.Name) }
	slices.SortStableFunc(remotes, func(a, b resolve.Remote) int { return cmp.Compare(rank(b), rank(a)) })
	return remotes, err
}

func (g *invocation) fromDefault() []Target {
	remotes, _ := g.remotes(g.cmd.Dir)
	for _, remote := range remotes {
		if remote.Resolved == "" {
			continue
		}
		repo := remote.Repo
		if remote.Resolved != "base" {
			repo = resolve.NewRepo(repo.Host, g.parseRepo(remote.Resolved).Path())
		}
		return []Target{unnamed(repo, "it is gh's default repository here (remote."+remote.Name+".gh-resolved)")}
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
		// A remote that is unknown may not be there at all, which leaves the next one.
		if !word.Known(remote.Repo.Host) {
			targets = append(targets, Target{Because: "gh may use the remote " + remote.Name + ", which is not known before it runs"})
			continue
		}
		return append(targets, unnamed(remote.Repo, "the command names no repository, so gh uses the remote "+remote.Name))
	}
	return targets
}

func unnamed(repo resolve.Repo, because string) Target {
	target := repoTarget(repo, because)
	target.Named = false
	return target
}
