package main

import (
	"github.com/spf13/pflag"

	"github.com/git-guardrails/git-guardrails/internal/guard"
)

// command is a row of the table of subcommands. Its define function declares the flags, and returns what to do once
// they are parsed. Who may run it is in the guard's own table, by which self-protection goes too.
type command struct {
	name, operands, summary string
	define                  definition
	words                   string // what a shell offers for its operands
	inOrder                 bool   // the first operand ends the flags
}

type (
	definition func(*pflag.FlagSet) action
	action     func(a *app, operands []string) error
)

func plain(do action) definition { return func(*pflag.FlagSet) action { return do } }

// group is some commands under a heading of the help. Those with no title are not listed.
type group struct {
	title    string
	commands []command
}

func groups() []group {
	return []group{
		{"Set up", setUpCommands()},
		{"Use", append(controlCommands(), useCommands()...)},
		{"Policy", policyCommands()},
		{"Run by the agent", hookCommands()},
		{"About", []command{
			{name: "help", operands: "[COMMAND]", summary: "Describe a command", define: plain((*app).help)},
			{name: "version", summary: "Print the version", define: plain((*app).printVersion)},
			{
				name: "completion", operands: "bash|zsh|fish|powershell", summary: "Print a shell's completion script",
				define: plain((*app).completion), words: "bash zsh fish powershell",
			},
			{name: "man", summary: "Print the manual page", define: plain((*app).manual)},
		}},
		{"", []command{
			{name: "shim", operands: "SHIM ARGUMENT...", define: plain((*app).planShim), inOrder: true},
			{name: "pre-push", operands: "REMOTE URL", define: plain((*app).prePush), inOrder: true},
		}},
	}
}

func setUpCommands() []command {
	return []command{
		{name: "demo", summary: "Show the guard at work in a temporary fork", define: plain((*app).demo)},
		{name: "install", summary: "Register the guard with your agents", define: defineInstall},
		{name: "uninstall", summary: "Remove the guard from your agents", define: defineUninstall},
		{name: "doctor", summary: "Check the set-up, and say how to fix it", define: defineDoctor},
	}
}

func useCommands() []command {
	return []command{
		{
			name: "check", operands: "-- COMMAND", summary: "Say what the guard would do with a command, and why",
			define: defineCheck, inOrder: true,
		},
		{
			name: "run", operands: "-- PROGRAM [ARGUMENT...]", summary: "Run a program with its writes under the owner check",
			define: plain((*app).runProgram), inOrder: true,
		},
		{name: "log", summary: "List refusals, questions and observed rules", define: defineLog},
		{
			name: "replay", operands: "[TRANSCRIPT...]", define: defineReplay,
			summary: "Count what today's rules would have stopped in past sessions",
		},
	}
}

func policyCommands() []command {
	return []command{
		{name: "policy", summary: "Validate the policies, and list the proposed rules", define: definePolicy},
		{name: "policy init", summary: "Write a commented starter policy", define: definePolicyInit},
		{name: "policy trust", summary: "Let this repository's classifier run", define: plain((*app).trustClassifier)},
		{
			name: "policy propose", operands: "[TRANSCRIPT...]", define: plain((*app).propose),
			summary: "Propose rules for consequential calls that nothing caught",
		},
		{
			name: "policy import", operands: "FILE", summary: "Queue proposed rules from a file",
			define: plain((*app).importProposals),
		},
		{name: "policy accept", operands: "ID", summary: "Add a proposed rule to the policy", define: defineAnswer(true)},
		{name: "policy reject", operands: "ID", summary: "Turn a proposed rule down", define: defineAnswer(false)},
	}
}

func hookCommands() []command {
	row := func(name string, parts guard.Parts, summary string) command {
		return command{name: name, summary: summary, define: defineHook(parts)}
	}
	return []command{
		row("hook", guard.All, "Answer any hook event, with every guard"),
		row("guard-push-remote", guard.Pushes, "Only the owner check for pushes"),
		row("guard-gh-write", guard.Writes, "Only the owner check for gh, glab, tea, MCP tools, curl and wget"),
		row("guard-switches", guard.Switches, "Only the switches, self-protection and session events"),
		row("guard-policy", guard.Policy|guard.Classifier, "Only the policy"),
		row("warn-main-branch", guard.MainWarning, "Only the warning about edits on a protected branch"),
		row("check-idle-return", guard.IdleNudge, "Only the nudge to commit after idle time"),
		{name: "statusline", summary: "Print both switches", define: plain((*app).statusLine)},
	}
}
