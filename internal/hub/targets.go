package hub

import (
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// targets evaluates a target rule of the command table.
func (g *invocation) targets(rule string) []Target {
	var targets []Target
	for chain := range strings.SplitSeq(rule, "; ") {
		for source := range strings.SplitSeq(chain, " > ") {
			found := g.source(source)
			for i := range found {
				found[i].Kind = max(found[i].Kind, parseKind(g.row.kind))
				if !found[i].Named {
					found[i].Naming = g.naming(chain)
				}
			}
			targets = append(targets, found...)
			if len(found) > 0 {
				break
			}
		}
	}
	return targets
}

func (g *invocation) naming(chain string) string {
	switch {
	case strings.Contains(chain, "-R") || strings.Contains(chain, "--repo"):
		return g.client.naming
	case strings.HasPrefix(chain, "argument"):
		return "give %s as the argument"
	}
	return ""
}

// source returns what one source of a target rule yields, if anything.
func (g *invocation) source(name string) []Target {
	if targets, isOwn := g.client.source(g, name); isOwn {
		return targets
	}
	switch name {
	case "url":
		return g.fromURLs()
	case "-R":
		if last := len(g.parsed.Operands) - 1; last >= 0 && g.mayHideRepoFlag(last) {
			return []Target{{Because: "its arguments are not known before it runs"}}
		}
		return g.named(g.parsed.Value("--repo"), "-R names it")
	case "GH_REPO", "GITLAB_REPO":
		targets := g.named(g.cmd.Getenv(name), name+" names it")
		for i := range targets {
			targets[i].Named = g.spelledOut(name)
		}
		return targets
	case "default":
		return g.fromDefault()
	case "remotes":
		return g.fromRemotes(g.cmd.Dir)
	case "folder":
		return g.fromRemotes(word.Path(g.cmd.Dir, g.parsed.Operand(0)))
	case "argument":
		return g.named(g.parsed.Operand(0), "the command names it")
	case "second argument":
		return g.named(g.parsed.Operand(1), "the command names it")
	case "account":
		return []Target{accountTarget(g.host())}
	case "--user":
		return only(g.isSet("-u", name), accountTarget(g.host()))
	case "node-id":
		return []Target{idTarget()}
	}
	// Any other source is a flag that names an owner.
	if owner := g.parsed.Value(name); owner != "" {
		return []Target{ownerTarget(g.host(), owner, name+" names it")}
	}
	return nil
}

func accountTarget(host string) Target { return Target{Scope: Account, Repo: forge.NewRepo(host, "")} }

func only(condition bool, target Target) []Target {
	if condition {
		return []Target{target}
	}
	return nil
}

func idTarget() Target {
	return Target{Scope: ID, Because: "it names only an id, which does not show whose it is"}
}

// mayHideRepoFlag reports whether an unknown operand of a command that takes none comes after the last -R.
func (g *invocation) mayHideRepoFlag(operand int) bool {
	flag, given := g.parsed.Last("--repo")
	return slices.Contains([]string{"pr create", "issue create", "discussion create"}, g.row.name) &&
		word.Opaque(g.parsed.Operands[operand]) && (!given || flag.Index < g.parsed.Indexes[operand])
}

func ownerTarget(host, owner, because string) Target {
	if owner == forge.Self {
		return accountTarget(host)
	}
	return repoTarget(forge.NewRepo(host, owner), because)
}

// repoTarget keeps a Repo whose name is unknown, since its owner may settle the matter.
func repoTarget(repo forge.Repo, because string) Target {
	switch {
	case !word.Known(repo.Host + repo.Owner):
		return Target{Because: because + ", with a value that is not known before it runs"}
	case repo.Owner == forge.Self:
		return accountTarget(repo.Host)
	case repo.Name == "":
		return Target{Scope: Owner, Repo: repo, Named: true, Because: because}
	}
	return Target{Scope: Repository, Repo: repo, Named: true, Because: because}
}

func (g *invocation) named(text, because string) []Target {
	if text == "" {
		return nil
	}
	target := repoTarget(g.parseRepo(text), because)
	target.Named = target.Named && !g.isInferred(text)
	return []Target{target}
}

func (g *invocation) isInferred(text string) bool {
	return slices.ContainsFunc(g.cmd.Inferred, func(arg string) bool { return strings.Contains(word.Plain(arg), text) })
}

func (g *invocation) fromURLs() []Target {
	operands := g.parsed.Operands
	if g.row.name != "issue edit" && g.row.name != "" {
		operands = operands[:min(1, len(operands))]
	}
	var targets []Target
	for _, operand := range operands {
		at := forge.ParseAddress(operand)
		switch {
		case at.Web && (g.row.name != "" || g.apiAt(forge.FoldHost(at.Host)) == g.client.api):
			targets = append(targets, g.named(operand, "the URL names it")...)
		case g.row.name == "discussion comment" && strings.HasPrefix(operand, "DC_"):
			targets = append(targets, idTarget())
		}
	}
	return targets
}
