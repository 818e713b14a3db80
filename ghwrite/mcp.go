package ghwrite

import (
	"cmp"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
	"github.com/git-guardrails/git-guardrails/resolve"
)

// MCP works out a call of a tool named mcp__SERVER__TOOL. The arguments are those that are strings.
func (f *Finder) MCP(tool string, arguments map[string]string) Effect {
	at := strings.LastIndex(tool, "__")
	if !strings.HasPrefix(tool, "mcp__") || at < len("mcp__") {
		return Effect{}
	}
	name, onGitHub := tool[at+len("__"):], strings.Contains(strings.ToLower(tool[:at]), "github")
	effect, rule, kind, listed := findTool(name)
	owner, repo := arguments["owner"], arguments["repo"]
	// Other services use the same tool names, with other arguments.
	if !onGitHub && (!listed || rule == "owner/repo" && (owner == "" || repo == "") || rule == "owner" && owner == "" || effect == "read" && owner == "") {
		return Effect{}
	}
	result := Effect{Name: name, Online: name != "get_me"}
	if effect == "read" || !listed && readsByName(name) {
		return result
	}
	host := f.defaultHost(f.env.Lookup)
	const because = "the tool's arguments name it"
	target := idTarget()
	switch {
	case rule == "account":
		target = Target{Scope: Account}
	case rule == "organization > account":
		target = ownerTarget(host, cmp.Or(arguments["organization"], Self), because)
	case rule == "node-id":
		target.Scope = Thread
	case rule == "owner" && owner != "":
		target = ownerTarget(host, owner, because)
	case owner != "" || strings.Contains(repo, "/"):
		target = repoTarget(resolve.NewRepo(host, owner+"/"+repo), because)
	case arguments["org"]+arguments["organization"] != "":
		target = ownerTarget(host, cmp.Or(arguments["org"], arguments["organization"]), because)
	}
	target.Kind = parseKind(kind)
	result.Targets = []Target{target}
	return result
}

func findTool(name string) (effect, target, kind string, listed bool) {
	for line := range rows(toolTable) {
		if strings.HasPrefix(line, name+"\t") {
			columns := strings.Split(line, "\t")
			return columns[1], columns[2], columns[3], true
		}
	}
	return "", "", "", false
}

func readsByName(tool string) bool {
	const verbs = "get list search read view show find fetch download describe compare"
	words := strings.FieldsFunc(strings.ToLower(tool), func(c rune) bool { return c == '_' || c == '-' })
	return len(words) > 0 && (word.Listed(verbs, words[0]) ||
		word.Listed("get list search read", words[len(words)-1]) && !word.Listed("mark add create update delete remove set", words[0]))
}
