package hub

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

func (c toolCall) project() string {
	return cmp.Or(c.arguments["project_id"], c.arguments["projectId"])
}

// isGitLab does not go by project_id alone, which trackers and databases have too.
func (c toolCall) isGitLab() bool {
	_, sharesName := findTool(c.name)
	return c.serves("gitlab", "glab") || strings.HasPrefix(c.name, "glab_") ||
		c.project() != "" && strings.Contains(c.name, "merge_request") ||
		sharesName && strings.Contains(forge.Unescaped(c.project()), "/")
}

func (g *invocation) gitLabTool(call toolCall) Effect {
	if command, isCommand := strings.CutPrefix(call.name, "glab_"); isCommand {
		g.run(g.toolCommand(command, call.arguments))
		return g.effect
	}
	const otherReads = "mr_discussions my_issues whoami health_check discover_tools semantic_code_search"
	result := Effect{Name: call.name, Online: call.name != "whoami"}
	if readsByName(call.name) || word.Listed(otherReads, call.name) {
		return result
	}
	project := cmp.Or(call.project(), call.arguments["group_id"], call.arguments["id"])
	names := []string{project, call.arguments["target_project_id"]}
	switch call.name {
	case "fork_repository", "create_repository":
		names = []string{cmp.Or(call.arguments["namespace"], call.arguments["namespace_id"], forge.Self)}
	case "execute_graphql":
		result.Targets = graphQLTargets(call.arguments["query"])
		return result
	}
	host := g.toolHost(forge.Unescaped(project))
	for _, name := range names {
		for _, target := range gitLabTargets(host, name, toolNamesIt) {
			target.Kind = call.kindByName(false)
			result.Targets = append(result.Targets, target)
		}
	}
	if len(result.Targets) == 0 {
		result.Targets = []Target{idTarget()}
	}
	return result
}

// toolCommand returns the words for a tool of `glab mcp serve`, which has one for each command.
func (g *invocation) toolCommand(name string, arguments map[string]string) []string {
	words := strings.Split(name, "_")
	for line := range rows(g.client.commands) {
		command, _, _ := strings.Cut(line, "\t")
		if strings.NewReplacer(" ", "_", "-", "_").Replace(command) == strings.ReplaceAll(name, "-", "_") {
			words = strings.Fields(command)
		}
	}
	// What does not fit these shapes, glab does not take either.
	var flags map[string]json.RawMessage
	var operands []string
	_ = json.Unmarshal([]byte(arguments["flags"]), &flags)
	_ = json.Unmarshal([]byte(arguments["args"]), &operands)
	for flag, value := range flags {
		words = append(words, "--"+strings.ReplaceAll(flag, "_", "-")+"="+strings.Trim(string(value), `"`))
	}
	return append(words, operands...)
}
