package trace

import (
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/ghwrite"
	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/word"
	"github.com/git-guardrails/git-guardrails/resolve"
)

// Self is this program's name.
const Self = "git-guardrails"

// model gives the shell's commands to git and gh, and notes what they do.
type model struct {
	*Tracer
	trace Trace
}

func describe(cmd *shell.Command) Command {
	return Command{Args: cmd.Args, Dir: cmd.Dir, Source: cmd.Source, Script: cmd.Script, Inert: cmd.HandlesText() || cmd.Delegates()}
}

func (m *model) See(cmd *shell.Command) {
	seen := describe(cmd)
	if word.Listed(interpreters, strings.TrimRight(seen.Program(), "0123456789.")) {
		m.trace.Inline = append(m.trace.Inline, inlineCode(cmd)...)
	}
	if last := len(m.trace.Commands) - 1; last < 0 || m.trace.Commands[last].Dir != seen.Dir || !slices.Equal(m.trace.Commands[last].Args, seen.Args) {
		m.trace.Commands = append(m.trace.Commands, seen)
	}
}

const interpreters = "python node deno bun ruby perl php lua awk osascript expect tmux screen"

// inlineCode returns the texts that an interpreter is given, if they look as though they start another program.
func inlineCode(cmd *shell.Command) []string {
	return slices.DeleteFunc(append(slices.Clone(cmd.Args[1:]), cmd.ReadFile("-")), func(text string) bool {
		starters := []string{"system", "subprocess", "exec", "spawn", "popen", "do shell script"}
		return !strings.Contains(text, "guardrails") ||
			!word.Listed("tmux screen", cmd.Program()) && !slices.ContainsFunc(starters, func(hint string) bool { return strings.Contains(text, hint) })
	})
}

func (m *model) Run(cmd *shell.Command, world shell.World) (shell.Result, bool) {
	request := resolve.Command{Args: cmd.Args, Dir: cmd.Dir, LookupEnv: cmd.LookupEnv, FolderExists: cmd.FolderExists, Captured: cmd.Captured}
	hubRequest := ghwrite.Command{Command: request, ReadFile: cmd.ReadFile, SpelledOut: cmd.SpelledOut, Inferred: cmd.Inferred}
	switch program := cmd.Program(); {
	case program == Self:
		return runSelf(cmd.Args[1:], world), true
	case resolve.IsGit(program):
		return m.runGit(cmd, request, resolve.World(world)), true
	case program == "gh":
		effect := m.hub.Gh(hubRequest, resolve.World(world))
		if effect.Name != "" || !cmd.Guessed {
			m.trace.GitHub = append(m.trace.GitHub, GitHub{describe(cmd), effect})
		}
		return shell.Result{World: shell.World(effect.World), Output: effect.Output, Made: effect.Made, Creates: effect.Checkout, Then: children(effect.Children), Cost: cost(len(effect.Targets), effect.World)}, true
	case program == "curl" || program == "wget":
		m.trace.GitHub = append(m.trace.GitHub, GitHub{describe(cmd), m.hub.HTTP(hubRequest, resolve.World(world))})
	}
	return shell.Result{}, false
}

func (m *model) runGit(cmd *shell.Command, request resolve.Command, world resolve.World) shell.Result {
	effect := m.git.Git(request, world)
	m.trace.Git = append(m.trace.Git, Git{describe(cmd), effect, m.instead(request, world, effect.Pushes)})
	for _, path := range effect.Files {
		m.trace.Changes = append(m.trace.Changes, shell.FileChange{Path: path, Removed: effect.Verb == "rm" || effect.Verb == "mv", Source: cmd.Source})
	}
	if effect.Verb == "guardrails" {
		own := describe(cmd)
		own.Args = append([]string{Self}, effect.Args...)
		m.trace.Commands = append(m.trace.Commands, own)
		return runSelf(effect.Args, shell.World(world))
	}
	status := [...]shell.Status{resolve.Either: shell.Either, resolve.Succeeds: shell.LikelySuccess, resolve.Fails: shell.LikelyFailure}[effect.Outcome]
	return shell.Result{
		World: shell.World(effect.World), Cost: cost(len(effect.Pushes), effect.World), Status: status, Output: effect.Output, Made: effect.Made,
		Creates: effect.Writes && !word.Listed("add commit config tag remote", effect.Verb) || word.Listed("clone worktree", effect.Verb), Then: children(effect.Children),
	}
}

// cost weighs a command by its looks at the disk, and by the edits that it must be read through.
func cost(writes int, world resolve.World) int {
	const perWrite, editsPerStep = 40, 8
	return 2 + writes*perWrite + int(world)/editsPerStep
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

func (m *model) instead(request resolve.Command, world resolve.World, pushes []resolve.Push) []string {
	refused := func(push resolve.Push) bool { return !m.accepts(push) }
	if !slices.ContainsFunc(pushes, refused) {
		return nil
	}
	for _, request.Args = range pushes[0].Respelled {
		if others := m.git.Git(request, world).Pushes; len(others) > 0 && others[0].Repo.Host != "" && !slices.ContainsFunc(others, refused) {
			return request.Args
		}
	}
	return nil
}

func children(of []resolve.Child) []shell.Child {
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
	return shell.World(m.git.FileChanged(resolve.World(world), change.Path, change.Removed))
}

func (m *model) Unreadable(text, why string) {
	if found := (Unreadable{text, why}); !slices.Contains(m.trace.Unreadable, found) {
		m.trace.Unreadable = append(m.trace.Unreadable, found)
	}
}

func (m *model) Join(a, b shell.World) shell.World {
	return shell.World(m.git.Join(resolve.World(a), resolve.World(b)))
}
