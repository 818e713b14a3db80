package hub

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

//go:embed mcp.tsv
var toolTable string

const toolNamesIt = "the tool's arguments name it"

// toolCall is a call of an MCP tool.
type toolCall struct {
	server, name string
	arguments    map[string]string
}

// readToolCall splits mcp__SERVER__TOOL. Some agents do not show where a server's name ends, so words that name a
// service are moved from the tool to the server.
func readToolCall(tool string, arguments map[string]string) (toolCall, bool) {
	at := strings.LastIndex(tool, "__")
	if !strings.HasPrefix(tool, "mcp__") || at < len("mcp__") {
		return toolCall{}, false
	}
	call := toolCall{strings.ToLower(tool[len("mcp__"):at]), tool[at+len("__"):], arguments}
	for {
		first, rest, _ := strings.Cut(call.name, "_")
		if rest == "" || !word.Listed("github gitlab gitea forgejo mcp server", first) {
			return call, true
		}
		call.server, call.name = call.server+"_"+first, rest
	}
}

func (c toolCall) serves(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(c.server, name) })
}

// MCP works out a call, made in a folder, of a tool named mcp__SERVER__TOOL. An argument that is no string is JSON.
func (f *Finder) MCP(tool string, arguments map[string]string, dir string) Effect {
	call, isMCP := readToolCall(tool, arguments)
	begin := func(client *Client) *invocation {
		return f.begin(client, Command{Command: git.Command{Dir: dir, LookupEnv: f.env.Lookup}}, 0)
	}
	switch {
	case !isMCP:
		return Effect{}
	case call.isGitLab():
		return begin(Glab).gitLabTool(call)
	case call.serves("gitea", "forgejo", "codeberg"):
		return begin(Tea).gitHubTool(call, true)
	}
	return begin(Gh).gitHubTool(call, call.serves("github"))
}

// gitHubTool follows a tool of GitHub's server, or of Gitea's, whose tools take the same arguments.
func (g *invocation) gitHubTool(call toolCall, isNamed bool) Effect {
	tool, listed := findTool(call.name)
	owner, repo := call.arguments["owner"], call.arguments["repo"]
	// Other services use the same tool names, with other arguments.
	lacksArguments := strings.Contains(tool.target, "owner/repo") && (owner == "" || repo == "") ||
		(tool.target == "owner" || tool.effect != writes) && owner == ""
	if !isNamed && (!listed || lacksArguments) {
		return Effect{}
	}
	result := Effect{Name: call.name, Online: !word.Listed("get_me get_my_user_info", call.name)}
	if listed && tool.effect != writes || !listed && readsByName(call.name) {
		return result
	}
	result.Targets = toolTargets(call, tool.target, g.toolHost(owner+"/"+repo))
	for i := range result.Targets {
		result.Targets[i].Kind = cmp.Or(parseKind(tool.kind), call.kindByName(listed || g.client == Gh))
		if call.arguments["method"] == "merge" {
			result.Targets[i].Kind = Maintain
		}
		if head, _, qualified := strings.Cut(call.arguments["head"], ":"); qualified {
			result.Targets[i].Head = strings.ToLower(head)
		}
	}
	return result
}

func toolTargets(call toolCall, rule, host string) []Target {
	owner, repo := call.arguments["owner"], call.arguments["repo"]
	organization := cmp.Or(call.arguments["org"], call.arguments["organization"])
	switch {
	case rule == "account":
		return []Target{accountTarget(host)}
	case rule == "organization > account" || word.Listed("create_repo fork_repo", call.name):
		return []Target{ownerTarget(host, cmp.Or(organization, forge.Self), toolNamesIt)}
	case rule == "node-id":
		return []Target{{Scope: Thread, Because: idTarget().Because}}
	case strings.HasPrefix(rule, "commentNodeID") && word.Listed("update delete", call.arguments["method"]):
		return []Target{idTarget()}
	case rule == "owner" && owner != "":
		return []Target{ownerTarget(host, owner, toolNamesIt)}
	case owner != "" || strings.Contains(repo, "/"):
		targets := []Target{repoTarget(forge.NewRepo(host, owner+"/"+repo), toolNamesIt)}
		related := cmp.Or(call.arguments["related_owner"], owner) + "/" + cmp.Or(call.arguments["related_repo"], repo)
		if strings.Contains(rule, "related_owner") && related != owner+"/"+repo {
			targets = append(targets, repoTarget(forge.NewRepo(host, related), toolNamesIt))
		}
		return targets
	case organization != "":
		return []Target{ownerTarget(host, organization, toolNamesIt)}
	}
	return []Target{idTarget()}
}

// toolHost guesses the host that a server is set to, which no call shows: that of the checkout, else the client's.
func (g *invocation) toolHost(repoPath string) string {
	var remotes []git.Remote
	if g.cmd.Dir != "" {
		remotes, _ = g.git.Remotes(g.cmd.Command, 0)
	}
	served := onHosts(remotes, func(host string) bool { return g.apiAt(host) == g.client.api })
	for _, remote := range served {
		if remote.Repo == forge.NewRepo(remote.Repo.Host, repoPath) {
			return remote.Repo.Host
		}
	}
	if len(served) > 0 {
		return inOrder(served, "origin")[0].Repo.Host
	}
	host := g.host()
	// With no client signed in, a remote on a host of its own is the best sign.
	others := onHosts(remotes, func(host string) bool { return host != "" && g.apiAt(host) == nil })
	if !word.Known(host) && len(others) > 0 {
		return inOrder(others, "origin")[0].Repo.Host
	}
	return host
}

func findTool(name string) (tool row, listed bool) {
	for line := range rows(toolTable) {
		if strings.HasPrefix(line, name+"\t") {
			columns := strings.Split(line, "\t")
			return row{name: name, effect: effect(columns[1]), target: columns[2], kind: columns[3]}, true
		}
	}
	return row{}, false
}

func readsByName(tool string) bool {
	const verbs = "get list search read view show find fetch download describe compare validate verify"
	words := strings.FieldsFunc(strings.ToLower(tool), func(c rune) bool { return c == '_' || c == '-' })
	if len(words) == 0 {
		return false
	}
	first, last := words[0], words[len(words)-1]
	return word.Listed(verbs, first) ||
		word.Listed("get list search read", last) && !word.Listed("mark add create update delete remove set", first)
}

// kindByName tells the kind of a tool that no table lists. Where the table is meant to be whole, it guesses nothing.
func (c toolCall) kindByName(hasTable bool) Kind {
	mentions := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(c.name, part) })
	}
	switch {
	case hasTable || strings.HasPrefix(c.name, "merge_") && !strings.HasPrefix(c.name, "merge_request"):
		return Maintain
	case word.Listed("delete_repo delete_repository delete_project update_project edit_repo archive_project", c.name):
		return Administer
	case mentions("issue", "merge_request", "pull_request", "note") && c.name != "delete_issue":
		return Contribute
	}
	return Maintain
}
