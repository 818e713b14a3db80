package guard

import (
	"os"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/trace"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

const ruleSelf = "self-protection"

// GitHookSection is where git's configuration holds our pre-push hook.
const GitHookSection = "hook." + trace.Self

func (e *evaluation) protectCommands() {
	inline := e.tracer.Mentions(strings.Join(e.Trace.Inline, "\n"))
	agents := agent.All()
	for _, cmd := range slices.Concat(e.Trace.Commands, e.mentioned.Commands, inline.Commands) {
		if e.runsUsersCommand(cmd) || slices.ContainsFunc(agents, func(a *agent.Agent) bool { return e.forges(a, cmd) }) {
			f := e.about(cmd, Deny, ruleSelf, "a command that changes the guard, which only the user may run")
			f.Advice = "Ask the user to run it in their own terminal, and do not work around the guard."
			e.add(f)
		}
	}
	for _, step := range e.Trace.Git {
		if e.changesGitHook(step) {
			f := e.about(step.Command, Ask, ruleSelf, "a change to the guard's hook in git's configuration")
			e.add(f.with("because", canLoosen))
		}
	}
}

func (e *evaluation) runsUsersCommand(cmd trace.Command) bool {
	args := ownArguments(cmd)
	acts, isKnown := actsForUser(args, cmd.Fed)
	isNamed := strings.EqualFold(cmd.Program(), trace.Self) || len(args) < len(cmd.Args)-1
	return acts && (isNamed || isKnown && e.isSelfInDisguise(cmd))
}

// forges reports whether a command speaks to an agent's client as though it were the user.
func (e *evaluation) forges(a *agent.Agent, cmd trace.Command) bool {
	if cmd.Inert || cmd.Modelled {
		return false
	}
	var input string
	if cmd.Fed {
		input = strings.Join(e.call.Scripts, "\n")
	}
	return a.IsForgedBy(cmd.Args, input) || a.ChannelIn(cmd.Source+" "+strings.Join(cmd.Args, " ")+" "+input) != ""
}

func (e *evaluation) changesGitHook(step trace.Git) bool {
	names := func(text string) bool { return strings.Contains(strings.ToLower(text), GitHookSection) }
	if step.Verb == "config" && step.Writes {
		opensEditor := slices.ContainsFunc(step.Args, func(arg string) bool { return word.Listed("-e --edit edit", arg) })
		return slices.ContainsFunc(step.Args, names) || opensEditor && slices.Contains(step.Args, "--global")
	}
	// A setting that is given to one push, as an option or a variable, turns the hook off too.
	turnsOff := func(text string) bool { return strings.Contains(strings.ToLower(text), GitHookSection+".") }
	return len(step.Pushes) > 0 && turnsOff(step.Command.Source)
}

// ownArguments returns the arguments that this program would get, if the command starts it.
func ownArguments(cmd trace.Command) []string {
	if len(cmd.Args) > 2 && cmd.Program() == "go" && cmd.Args[1] == "run" {
		at := slices.IndexFunc(cmd.Args, func(arg string) bool { return strings.Contains(arg, "cmd/"+trace.Self) })
		if at > 0 {
			return cmd.Args[at+1:]
		}
	}
	return cmd.Args[1:]
}

// isSelfInDisguise reports whether a command starts this program under another name.
func (e *evaluation) isSelfInDisguise(cmd trace.Command) bool {
	switch {
	case cmd.Inert || cmd.Modelled:
		return false
	case !word.Known(cmd.Program()):
		// The name must stand as a word of its own, and not as a folder on the way to something else.
		endsWord := func(c rune) bool { return strings.ContainsRune(" \t\n;|&()'\"`={}", c) }
		isSelf := func(field string) bool {
			return word.Program(strings.TrimPrefix(field[strings.LastIndex(field, ":-")+1:], "-")) == trace.Self
		}
		return cmd.Script == "" &&
			slices.ContainsFunc(strings.FieldsFunc(strings.Join(e.call.Scripts, "\n"), endsWord), isSelf)
	}
	path := word.Path(cmd.Dir, cmd.Args[0])
	if !strings.Contains(cmd.Args[0], "/") {
		path = probe.Look(cmd.Args[0], e.Env)
	}
	isCopied := func(change shell.FileChange) bool {
		return change.Path == path && strings.Contains(change.Source, trace.Self)
	}
	self, _ := os.Executable()
	ours, err := os.Stat(self)
	theirs, otherErr := os.Stat(path)
	return err == nil && otherErr == nil && ours.Size() == theirs.Size() || slices.ContainsFunc(e.Trace.Changes, isCopied)
}
