package trace

import (
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/hub"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// model gives the shell's commands to the tools, and notes what they do.
type model struct {
	*Tracer
	trace Trace
}

func (m *model) describe(cmd *shell.Command) Command {
	tool, isTool := m.findTool(cmd.Args)
	return Command{
		Args: cmd.Args, Dir: cmd.Dir, Source: cmd.Source, Script: cmd.Script, Fed: cmd.Fed,
		Inert: cmd.HandlesText() || cmd.Delegates(), Modelled: isTool && !tool.http,
	}
}

func (m *model) See(cmd *shell.Command) {
	seen := m.describe(cmd)
	if word.Listed(interpreters, strings.TrimRight(seen.Program(), "0123456789.")) {
		m.trace.Inline = append(m.trace.Inline, inlineCode(cmd)...)
	}
	if count := len(m.trace.Commands); count > 0 {
		last := m.trace.Commands[count-1]
		if last.Dir == seen.Dir && last.Fed == seen.Fed && slices.Equal(last.Args, seen.Args) {
			return
		}
	}
	m.trace.Commands = append(m.trace.Commands, seen)
}

const interpreters = "python node deno bun ruby perl php lua awk osascript expect tmux screen"

// inlineCode returns the texts that an interpreter is given, if they look as though they start this program.
func inlineCode(cmd *shell.Command) []string {
	starters := []string{"system", "subprocess", "exec", "spawn", "popen", "do shell script"}
	return slices.DeleteFunc(append(slices.Clone(cmd.Args[1:]), cmd.ReadFile("-")), func(text string) bool {
		starts := slices.ContainsFunc(starters, func(hint string) bool { return strings.Contains(text, hint) })
		return !strings.Contains(text, "guardrails") || !starts && !word.Listed("tmux screen", cmd.Program())
	})
}

func (m *model) Run(cmd *shell.Command, world shell.World) (shell.Result, bool) {
	tool, isTool := m.findTool(cmd.Args)
	if !isTool {
		return shell.Result{}, false
	}
	request := hub.Command{
		Command: git.Command{
			Args: cmd.Args, Dir: cmd.Dir, LookupEnv: cmd.LookupEnv, FolderExists: cmd.FolderExists, Captured: cmd.Captured,
		},
		ReadFile: cmd.ReadFile, SpelledOut: cmd.SpelledOut, Inferred: cmd.Inferred,
	}
	// The walk goes on with an HTTP client, for the files that it writes.
	return m.run(tool, m.describe(cmd), request, git.World(world), cmd.Guessed), !tool.http
}

// run gives a command to its tool's model. One that was only guessed at counts if the model knows it.
func (m *model) run(tool Tool, seen Command, request hub.Command, world git.World, guessed bool) shell.Result {
	switch {
	case tool.Name == Self:
		return runSelf(request.Args[1:], shell.World(world))
	case tool.http:
		m.trace.API = append(m.trace.API, API{seen, m.hub.HTTP(request, world)})
		return shell.Result{}
	case tool.plan != nil:
		return m.runPlan(seen, tool.plan(m.git, request.Command, world))
	case tool.client == nil:
		return m.runGit(seen, request.Command, world)
	}
	effect := m.hub.Run(tool.client, request, world)
	if effect.Name != "" || !guessed {
		m.trace.API = append(m.trace.API, API{seen, effect})
	}
	return shell.Result{
		World: shell.World(effect.World), Output: effect.Output, Made: effect.Made, Creates: effect.Checkout,
		Then: children(effect.Children), Cost: cost(len(effect.Targets), effect.World),
	}
}

func (m *model) runGit(seen Command, request git.Command, world git.World) shell.Result {
	effect := m.git.Git(request, world)
	m.trace.Git = append(m.trace.Git, Git{seen, effect})
	for _, path := range effect.Files {
		removes := effect.Verb == "rm" || effect.Verb == "mv"
		m.trace.Changes = append(m.trace.Changes, shell.FileChange{Path: path, Removed: removes, Source: seen.Source})
	}
	statuses := [...]shell.Status{
		git.Either: shell.Either, git.Succeeds: shell.LikelySuccess, git.Fails: shell.LikelyFailure,
	}
	touchesTree := effect.Writes && !word.Listed("add commit config tag remote", effect.Verb)
	return shell.Result{
		World: shell.World(effect.World), Cost: cost(len(effect.Pushes), effect.World), Status: statuses[effect.Outcome],
		Output: effect.Output, Made: effect.Made, Then: children(effect.Children),
		Creates: touchesTree || word.Listed("clone worktree", effect.Verb),
	}
}

func (m *model) runPlan(seen Command, plan git.Plan) shell.Result {
	m.trace.Git = append(m.trace.Git, Git{seen, git.Effect{Dir: seen.Dir, Writes: plan.Writes, Online: plan.Online}})
	result := shell.Result{
		World: shell.World(plan.World), Output: word.Unknown, Creates: true, Then: children(plan.Children),
	}
	for _, command := range plan.Commands {
		step := m.runGit(seen, command, git.World(result.World))
		result.World, result.Cost = step.World, result.Cost+step.Cost
		result.Made, result.Then = append(result.Made, step.Made...), append(result.Then, step.Then...)
		m.credit(seen)
	}
	return result
}

// credit says of the last git command's pushes that it is another program which picks their remote.
func (m *model) credit(program Command) {
	pushes := m.trace.Git[len(m.trace.Git)-1].Pushes
	for i, push := range pushes {
		pushes[i].Because = strings.Replace(push.Because, git.Named, program.Program()+" pushes to "+push.Remote, 1)
	}
}

// cost weighs a command by its looks at the disk, and by the edits that it must be read through.
func cost(writes int, world git.World) int {
	const perCommand, editsPerStep = 40, 8
	return 2 + min(writes, 1)*perCommand + writes + int(world)/editsPerStep
}

// runSelf follows `git-guardrails run -- PROGRAM`.
func runSelf(args []string, world shell.World) shell.Result {
	result := shell.Result{World: world, Output: word.Unknown}
	if len(args) > 0 && args[0] == "run" {
		if program := (argv.Spec{InOrder: true}).Parse(args[1:]).Operands; len(program) > 0 {
			result.Then = []shell.Child{{Args: program}}
		}
	}
	return result
}

func children(of []git.Child) []shell.Child {
	var converted []shell.Child
	for _, child := range of {
		converted = append(converted, shell.Child(child))
	}
	return converted
}

func (m *model) Change(change shell.FileChange, world shell.World) shell.World {
	if last := len(m.trace.Changes) - 1; last < 0 || m.trace.Changes[last] != change {
		m.trace.Changes = append(m.trace.Changes, change)
	}
	if change.Metadata {
		return world
	}
	return shell.World(m.git.FileChanged(git.World(world), change.Path, change.Removed))
}

func (m *model) Unreadable(text, why string) {
	if found := (Unreadable{text, why}); !slices.Contains(m.trace.Unreadable, found) {
		m.trace.Unreadable = append(m.trace.Unreadable, found)
	}
}

func (m *model) Join(a, b shell.World) shell.World {
	return shell.World(m.git.Join(git.World(a), git.World(b)))
}
