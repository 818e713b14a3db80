package ghwrite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
	"github.com/git-guardrails/git-guardrails/resolve"
)

// targets evaluates a target rule of the command table.
func (g *invocation) targets(rule string) []Target {
	var targets []Target
	for chain := range strings.SplitSeq(rule, "; ") {
		for source := range strings.SplitSeq(chain, " > ") {
			found := g.source(source)
			for i := range found {
				if found[i].Kind = parseKind(g.row.kind); !found[i].Named {
					found[i].Naming = naming(chain)
				}
			}
			if targets = append(targets, found...); len(found) > 0 {
				break
			}
		}
	}
	return targets
}

func naming(chain string) string {
	switch {
	case strings.Contains(chain, "-R"):
		return "add -R %s"
	case strings.HasPrefix(chain, "argument"):
		return "give %s as the argument"
	}
	return ""
}

// source returns what one source of a target rule yields, if anything.
func (g *invocation) source(name string) []Target {
	switch name {
	case "url":
		return g.fromURLs()
	case "-R":
		if last := len(g.parsed.Operands) - 1; last >= 0 && g.mayHideRepoFlag(last) {
			return []Target{{Because: "its arguments are not known before it runs"}}
		}
		return g.named(g.parsed.Value("--repo"), "-R names it")
	case "GH_REPO":
		targets := g.named(g.getenv("GH_REPO"), "GH_REPO names it")
		for i := range targets {
			targets[i].Named = g.spelledOut("GH_REPO")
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
	case "--branch-repo":
		return g.named(g.parsed.Value(name), name+" names it")
	case "link":
		return g.fromLink()
	case "account":
		return []Target{{Scope: Account}}
	case "--user":
		return only(g.isSet("-u", name), Target{Scope: Account})
	case "node-id", "--project-id":
		return only(name == "node-id" || g.parsed.Has(name), idTarget())
	}
	return only(g.parsed.Value(name) != "", ownerTarget(g.host(), g.parsed.Value(name), name+" names it"))
}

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
	if owner == Self {
		return Target{Scope: Account}
	}
	return repoTarget(resolve.NewRepo(host, owner), because)
}

// repoTarget keeps a Repo whose name is unknown, since its owner may settle the matter.
func repoTarget(repo resolve.Repo, because string) Target {
	switch {
	case !word.Known(repo.Host + repo.Owner):
		return Target{Because: because + ", with a value that is not known before it runs"}
	case repo.Owner == Self:
		return Target{Scope: Account}
	case repo.Name == "":
		return Target{Scope: Owner, Repo: repo, Named: true, Because: because}
	}
	return Target{Scope: Repository, Repo: repo, Named: true, Because: because}
}

// parseRepo reads a URL or [HOST/]OWNER/REPO. A bare name is the signed-in user's.
func (g *invocation) parseRepo(text string) resolve.Repo {
	repo := resolve.ParseURL(text)
	switch parts := strings.Split(strings.Trim(text, "/"), "/"); {
	case repo.Host != "" && (strings.Contains(text, "://") || strings.Contains(text, "@")):
		repo.Name, _, _ = strings.Cut(repo.Name, "/")
		return resolve.NewRepo(repo.Host, repo.Path())
	case len(parts) == 1 && word.Known(text):
		return resolve.NewRepo(g.host(), Self+"/"+text)
	case len(parts) > 2:
		return resolve.NewRepo(parts[0], parts[1]+"/"+parts[2])
	}
	return resolve.NewRepo(g.host(), text)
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
		scheme, _, isURL := strings.Cut(strings.ToLower(operand), "://")
		switch {
		case isURL && word.Listed("http https", scheme) && (g.row.name != "" || g.knowsHost(resolve.ParseURL(operand).Host)):
			targets = append(targets, g.named(operand, "the URL names it")...)
		case g.row.name == "discussion comment" && strings.HasPrefix(operand, "DC_"):
			targets = append(targets, idTarget())
		}
	}
	return targets
}

// fromLink follows `gh project link`, whose repository or team may lack its owner.
func (g *invocation) fromLink() []Target {
	owner := g.parsed.Value("--owner")
	if team, _, qualified := strings.Cut(g.parsed.Value("--team"), "/"); qualified {
		owner = team
	}
	if repo := g.parsed.Value("--repo"); strings.Contains(repo, "/") {
		return g.named(repo, "--repo names it")
	}
	if owner == "" && !g.parsed.Has("--repo", "--team") {
		return nil
	}
	return []Target{ownerTarget(g.host(), cmp.Or(owner, Self), "the command names it")}
}
