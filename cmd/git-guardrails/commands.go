package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/guard"
)

// command is one subcommand. Its define function declares the flags, and returns what to do once they are parsed.
type command struct {
	name, operands, summary string
	define                  func(*flag.FlagSet) action
	words                   string // what a shell offers for its operands
	inOrder                 bool   // the first operand ends the flags
}

type action func(a *app, operands []string) error

type group struct {
	title    string
	commands []command
}

func groups() []group {
	return []group{
		{"Set up", []command{
			{name: "demo", summary: "Show the guard at work in a temporary fork", define: plain((*app).demo)},
			{name: "install", summary: "Register the guard with Claude Code", define: defineInstall},
			{name: "uninstall", summary: "Remove the guard from Claude Code's settings", define: defineUninstall},
			{name: "doctor", summary: "Check the set-up, and say how to fix it", define: defineDoctor},
		}},
		{"Use", []command{
			{name: "check", operands: "-- COMMAND", summary: "Say what the guard would do with a command, and why", define: defineCheck, inOrder: true},
			{name: "switch", operands: "[local|remote] [on|off]", summary: "Show or move a session's switches", define: defineSwitch, words: "local remote on off"},
			{name: "allow", operands: "OWNER/REPO", summary: "Open one repository for one session", define: defineAllow},
			{name: "run", operands: "-- PROGRAM [ARGUMENT...]", summary: "Run a program with its git and gh under the owner check", define: plain((*app).runProgram), inOrder: true},
			{name: "log", summary: "List refusals, questions and observed rules", define: defineLog},
			{name: "replay", operands: "[TRANSCRIPT...]", summary: "Count what today's rules would have stopped in past sessions", define: defineReplay},
		}},
		{"Policy", []command{
			{name: "policy", summary: "Validate the policies, and list the proposed rules", define: definePolicy, words: "init trust propose import accept reject"},
			{name: "policy init", summary: "Write a commented starter policy", define: definePolicyInit},
			{name: "policy trust", summary: "Let this repository's classifier run", define: plain((*app).trustClassifier)},
			{name: "policy propose", operands: "[TRANSCRIPT...]", summary: "Propose rules for consequential calls that nothing caught", define: plain((*app).propose)},
			{name: "policy import", operands: "FILE", summary: "Queue proposed rules from a file", define: plain((*app).importProposals)},
			{name: "policy accept", operands: "N", summary: "Add a proposed rule to the policy, as a commit", define: defineAnswer(true)},
			{name: "policy reject", operands: "N", summary: "Turn a proposed rule down, as an empty commit", define: defineAnswer(false)},
		}},
		{"Run by the agent", []command{
			{name: "hook", summary: "Answer any hook event, with every guard", define: defineHook(guard.All)},
			{name: "guard-push-remote", summary: "Only the owner check for git push", define: defineHook(guard.Pushes)},
			{name: "guard-gh-write", summary: "Only the owner check for gh, MCP tools, curl and wget", define: defineHook(guard.GitHub)},
			{name: "guard-switches", summary: "Only the switches, self-protection and session events", define: defineHook(guard.Switches)},
			{name: "guard-policy", summary: "Only the policy", define: defineHook(guard.Policy | guard.Classifier)},
			{name: "warn-main-branch", summary: "Only the warning about edits on a protected branch", define: defineHook(guard.MainWarning)},
			{name: "check-idle-return", summary: "Only the nudge to commit after idle time", define: defineHook(guard.IdleNudge)},
			{name: "statusline", summary: "Print both switches", define: plain((*app).statusLine)},
		}},
		{"About", []command{
			{name: "help", operands: "[COMMAND]", summary: "Describe a command", define: plain((*app).help)},
			{name: "version", summary: "Print the version", define: plain((*app).printVersion)},
			{name: "completion", operands: "bash|zsh|fish", summary: "Print a shell's completion script", define: plain((*app).completion), words: "bash zsh fish"},
			{name: "man", summary: "Print the manual page", define: plain((*app).manual)},
		}},
	}
}

func plain(do action) func(*flag.FlagSet) action { return func(*flag.FlagSet) action { return do } }

func allCommands() []command {
	var all []command
	for _, g := range groups() {
		all = append(all, g.commands...)
	}
	return all
}

// findCommand returns the command with the longest name that args start with, and the arguments after that name.
func findCommand(args []string) (command, []string, error) {
	all := allCommands()
	for n := min(2, len(args)); n > 0; n-- {
		if at := slices.IndexFunc(all, func(c command) bool { return c.name == strings.Join(args[:n], " ") }); at >= 0 && !strings.Contains(args[0], " ") {
			return all[at], args[n:], nil
		}
	}
	return command{}, nil, usageError{fmt.Errorf("%q is not a command", args[0])}
}

func (c command) flags() (*flag.FlagSet, action) {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags, c.define(flags)
}

// dispatch runs the command that args name, and returns its name.
func (a *app) dispatch(args []string) (string, error) {
	switch {
	case len(args) == 0:
		writeOverview(a.stderr)
		return "", status(exitRefused)
	case args[0] == "-h" || args[0] == "--help":
		args = []string{"help"}
	case args[0] == "-v" || args[0] == "--version":
		args = []string{"version"}
	}
	c, args, err := findCommand(args)
	if err != nil {
		return "", err
	}
	flags, do := c.flags()
	operands, err := parseAnywhere(flags, args, c.inOrder)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return c.name, a.help(strings.Fields(c.name))
	case err != nil:
		return c.name, usageError{err}
	case c.operands == "" && len(operands) > 0:
		return c.name, usageError{fmt.Errorf("%s does not take %q", c.name, operands[0])}
	}
	return c.name, do(a, operands)
}

// parseAnywhere lets flags follow operands, as they may in git.
func parseAnywhere(flags *flag.FlagSet, args []string, inOrder bool) ([]string, error) {
	var operands []string
	for {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		if read := len(args) - flags.NArg(); inOrder || flags.NArg() == 0 || read > 0 && args[read-1] == "--" {
			return append(operands, flags.Args()...), nil
		}
		operands, args = append(operands, flags.Arg(0)), flags.Args()[1:]
	}
}
