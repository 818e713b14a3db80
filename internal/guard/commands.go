package guard

import (
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Access says who may run one of this program's commands.
type Access uint8

// A command is the user's alone unless the table says otherwise.
const (
	UsersAlone Access = iota
	Open
	// OpenToShow is open without operands, when it only shows how things stand.
	OpenToShow
	// AgentsOwn is for an agent's client to run. From its shell, it would take a forged event.
	AgentsOwn
)

// commands is the table of this program's commands, by who may run them. The command line is built to match it.
var commands = []struct {
	access Access
	names  string
}{
	{Open, "help version completion __complete __completeNoDesc man demo doctor check status log replay run statusline " +
		"guard-push-remote guard-gh-write guard-policy warn-main-branch check-idle-return pre-push shim " +
		"policy/init policy/propose policy/import"},
	{OpenToShow, "switch limit policy"},
	{AgentsOwn, "hook guard-switches"},
	{UsersAlone, "allow approve install uninstall policy/accept policy/reject policy/trust"},
}

// AccessTo returns who may run the command with some words, and whether the table has it.
func AccessTo(words ...string) (Access, bool) {
	for _, row := range commands {
		if word.Listed(row.names, strings.Join(words, "/")) {
			return row.access, true
		}
	}
	return UsersAlone, false
}

// actsForUser reports whether this program, given some arguments, does what only the user or their agent's client may.
// It also reports whether they are a command that is known to.
func actsForUser(args []string, isFed bool) (acts, isKnown bool) {
	if len(args) == 0 {
		return isFed, false // With a payload on its input, the bare program is the hook.
	}
	operands := argv.Spec{Valued: "--session"}.Parse(args).Operands
	if len(operands) == 0 || len(args) <= 3 && word.Listed("-h --help", args[len(args)-1]) && word.AllKnown(args) {
		return false, false
	}
	access, isKnown := AccessTo(operands[:min(2, len(operands))]...)
	if !isKnown {
		access, isKnown = AccessTo(operands[0])
	} else if len(operands) > 1 {
		operands = operands[1:]
	}
	mayHideOperand := slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, word.Several) })
	return access != Open && (access != OpenToShow || len(operands) > 1 || mayHideOperand), isKnown
}
