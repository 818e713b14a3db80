package guard

import (
	"os"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/trace"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

const ruleSelf = "self-protection"

func (h *hearing) protectCommands(commands []trace.Command) {
	for _, cmd := range commands {
		if args := ownArguments(cmd); loosens(args) && h.startsSelf(cmd, args) || typesOurCommand(cmd) {
			h.add(Finding{
				Level: Deny, Rule: ruleSelf, Headline: "a command that changes the guard, which only the user may run", Subject: cmd.Source,
				Details: []Detail{{"command", h.shown(cmd)}},
				Advice:  "Ask the user to run it in their own terminal, and do not work around the guard.",
			})
		}
	}
}

// typesOurCommand knows that a prompt on a client's command line counts as typed by the user.
func typesOurCommand(cmd trace.Command) bool {
	return cmd.Program() == "claude" && slices.ContainsFunc(cmd.Args, func(arg string) bool { return strings.HasPrefix(strings.TrimSpace(arg), "/guardrails ") })
}

// ownArguments returns the arguments that this program would get, if the command starts it.
func ownArguments(cmd trace.Command) []string {
	if len(cmd.Args) > 2 && cmd.Program() == "go" && cmd.Args[1] == "run" {
		if at := slices.IndexFunc(cmd.Args, func(arg string) bool { return strings.Contains(arg, "cmd/"+trace.Self) }); at > 0 {
			return cmd.Args[at+1:]
		}
	}
	return cmd.Args[1:]
}

// loosens reports whether this program's arguments move a switch, or otherwise act for the user.
func loosens(args []string) bool {
	if len(args) == 0 || len(args) == 2 && word.Listed("-h --help", args[1]) {
		return false
	}
	switch args[0] {
	case "switch":
		operands := argv.Spec{Valued: "--session"}.Parse(args).Operands
		return len(operands) > 1 || slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, word.Several) })
	case "policy":
		return len(args) > 1 && (word.Listed("accept reject trust", args[1]) || !word.Known(args[1]))
	}
	// The two hooks that take session events would take a forged one too.
	return word.Listed("allow install uninstall hook guard-switches", args[0]) || !word.Known(args[0])
}

// startsSelf reports whether a command starts this program, under whatever name.
func (h *hearing) startsSelf(cmd trace.Command, args []string) bool {
	switch {
	case strings.EqualFold(cmd.Program(), trace.Self) || len(args) < len(cmd.Args)-1:
		return true
	case cmd.Inert || !word.Known(args[0]) || word.Listed("git gh", cmd.Program()):
		return false
	case !word.Known(cmd.Program()):
		return slices.ContainsFunc(h.call.Scripts, func(text string) bool { return strings.Contains(text, trace.Self) })
	}
	path := word.Path(cmd.Dir, cmd.Args[0])
	if !strings.Contains(cmd.Args[0], "/") {
		path = probe.Look(cmd.Args[0], h.Env)
	}
	isCopied := func(change shell.FileChange) bool {
		return change.Path == path && strings.Contains(change.Source, trace.Self)
	}
	self, _ := os.Executable()
	ours, err := os.Stat(self)
	theirs, otherErr := os.Stat(path)
	return err == nil && otherErr == nil && ours.Size() == theirs.Size() || slices.ContainsFunc(h.Trace.Changes, isCopied)
}
