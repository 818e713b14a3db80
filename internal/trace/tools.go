package trace

import (
	"cmp"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/hub"
	"github.com/git-guardrails/git-guardrails/internal/jj"
	"github.com/git-guardrails/git-guardrails/internal/pusher"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Self is this program's name.
const Self = "git-guardrails"

// Tool is a row of the table of programs that have a model. Exactly one of its models is set, or none for git itself.
type Tool struct {
	Name string
	// Shim says that a running program's use of it is checked too.
	Shim bool
	// common says that its name is also an everyday word, so it is not looked for in text or among arguments.
	common bool
	// verb limits the row to one subcommand of the program.
	verb string

	client *hub.Client                                          // it talks to a host's API
	plan   func(*git.Resolver, git.Command, git.World) git.Plan // it works through git
	http   bool                                                 // it sends any request that it is told to
}

// Tools returns the table. The walk, the scan of unreadable text, the switches and the shims all read it.
func Tools() []Tool {
	return []Tool{
		{Name: "git", Shim: true},
		{Name: "gh", verb: "stack", plan: pusher.Stack.Follow},
		{Name: "gh", Shim: true, client: hub.Gh},
		{Name: "glab", Shim: true, client: hub.Glab},
		{Name: "tea", Shim: true, common: true, client: hub.Tea},
		{Name: "jj", plan: jj.Follow},
		{Name: "hub", common: true, plan: pusher.Hub.Follow},
		{Name: "gt", common: true, plan: pusher.Graphite.Follow},
		{Name: "git-town", plan: pusher.Town.Follow},
		{Name: "git-flow", plan: pusher.Flow.Follow},
		{Name: "git-review", common: true, plan: pusher.Review.Follow},
		{Name: "curl", common: true, http: true},
		{Name: "wget", common: true, http: true},
		{Name: Self},
	}
}

// findTool returns the row for a command. Many disks ignore letter case, so Git is git.
func (t *Tracer) findTool(args []string) (Tool, bool) {
	name := strings.ToLower(word.Program(args[0]))
	if git.IsGit(name) {
		name = "git"
	}
	for _, tool := range t.tools {
		if tool.Name == name && (tool.verb == "" || len(args) > 1 && args[1] == tool.verb) {
			return tool, true
		}
	}
	return Tool{}, false
}

// distinctNames returns the tools that can be told by their name wherever it stands.
func (t *Tracer) distinctNames() []string {
	var names []string
	for _, tool := range t.tools {
		if !tool.common && tool.verb == "" {
			names = append(names, tool.Name)
		}
	}
	return names
}

// gitToolCommand returns the git command that a tool of a git MCP server stands for, or nil. Such a server pushes to
// origin unless it is told otherwise, whatever the branch tracks.
func gitToolCommand(tool string, arguments map[string]string) []string {
	if !strings.HasSuffix(tool, "git_push") && !strings.HasSuffix(tool, "__git__push") {
		return nil
	}
	folder := cmp.Or(arguments["path"], arguments["repo_path"], arguments["repoPath"], arguments["directory"], ".")
	return []string{"git", "-C", folder, "push", "--", cmp.Or(arguments["remote"], "origin"), word.Unknown}
}
