package hub

import (
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

var (
	gitHubAPI = &api{root: "api/v3/", fieldsPost: true, fill: fillGitHubPath, targets: gitHubTargets}
	// Gitea's paths follow GitHub's.
	giteaAPI = &api{root: "api/v1/", fill: fillGitHubPath, targets: gitHubTargets}
)

func fillGitHubPath(path string, repo forge.Repo) string {
	return fillWords(path, map[string]string{"owner": repo.Owner, "repo": repo.Name})
}

func gitHubTargets(r request) []Target {
	parts := r.segments(forge.Unescaped)
	switch first := parts[0]; {
	case word.Listed("markdown markup", first), first == "repos" && parts[3] == "releases" && parts[4] == "generate-notes":
		return nil // These only render text.
	case first == "graphql":
		return graphQLTargets(r.field("query"))
	case !word.Known(first):
		return unknownPath()
	case first == "repos" && parts[3] == "transfer":
		return []Target{gitHubRepoTarget(r, parts), r.ownerIn("new_owner")}
	case first == "repos" && parts[1] == "migrate" && parts[2] == "":
		return []Target{r.ownerIn("repo_owner")}
	case first == "repos":
		return []Target{gitHubRepoTarget(r, parts)}
	case word.Listed("orgs users enterprises", first):
		return []Target{ownerTarget(r.host, parts[1], pathNamesIt)}
	case word.Listed("user gists notifications", first):
		return []Target{accountTarget(r.host)}
	}
	return []Target{idTarget()}
}

func gitHubRepoTarget(r request, parts []string) Target {
	target := repoTarget(forge.NewRepo(r.host, parts[1]+"/"+parts[2]), pathNamesIt)
	part, action := parts[3], parts[5]
	switch {
	case part == "forks":
		return r.ownerIn("organization")
	case part == "generate":
		return r.ownerIn("owner")
	case word.Listed("subscription notifications", part):
		return accountTarget(r.host)
	case part == "" || part == "transfer" || !word.Known(part):
		target.Kind = Administer
	case !word.Known(action) || strings.HasPrefix(action, "merge") || action == "lock":
	case word.Listed("pulls issues discussions", part):
		target.Kind = Contribute
	}
	return target
}
