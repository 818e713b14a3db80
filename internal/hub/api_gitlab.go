package hub

import (
	"cmp"
	"path"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

var gitLabAPI = &api{root: "api/v4/", fieldsPost: true, fill: fillGitLabPath, targets: gitLabRequestTargets}

func fillGitLabPath(text string, repo forge.Repo) string {
	encode := strings.NewReplacer("/", "%2F").Replace
	whole := encode(repo.Path())
	return fillWords(text, map[string]string{
		"id": whole, "fullpath": whole, "group": repo.Owner,
		"namespace": encode(path.Dir(repo.Path())), "repo": path.Base(repo.Path()),
	})
}

func gitLabRequestTargets(r request) []Target {
	// A project's path is one segment, with its slashes encoded.
	parts := r.segments(func(text string) string { return text })
	switch first := parts[0]; {
	case first == "markdown", first == "projects" && parts[2] == "ci" && parts[3] == "lint":
		return nil // These save nothing.
	case first == "graphql":
		return graphQLTargets(r.field("query"))
	case !word.Known(first):
		return unknownPath()
	case word.Listed("user snippets todos", first), first == "projects" && word.Listed("star unstar", parts[2]):
		return []Target{accountTarget(r.host)}
	case first == "projects" && (parts[1] == "" || parts[2] == "fork" && parts[3] == ""):
		return gitLabNamespace(r)
	case first == "projects" && parts[2] == "transfer":
		return append(gitLabProject(r, parts), gitLabNamespace(r)...)
	case first == "projects":
		return gitLabProject(r, parts)
	case first == "groups" && parts[1] != "":
		return gitLabTargets(r.host, parts[1], pathNamesIt)
	}
	return []Target{idTarget()}
}

func gitLabNamespace(r request) []Target {
	namespace := cmp.Or(r.field("namespace_path"), r.field("namespace"), r.field("namespace_id"), forge.Self)
	return gitLabTargets(r.host, namespace, "the request names it")
}

func gitLabProject(r request, parts []string) []Target {
	targets := gitLabTargets(r.host, parts[1], pathNamesIt)
	part, action := parts[2], parts[4]
	deletesItem := strings.EqualFold(r.method, "DELETE") && action == ""
	switch {
	case part == "" || word.Listed("transfer archive unarchive", part) || !word.Known(part):
		targets[0].Kind = Administer
	case word.Listed("issues merge_requests", part) && word.Known(action) && action != "merge" && !deletesItem:
		targets[0].Kind = Contribute
	}
	return targets
}
