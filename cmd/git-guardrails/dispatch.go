package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-guardrails/git-guardrails/internal/control"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/hook"
)

// dispatch runs the command that args name, and returns its name.
func (a *app) dispatch(args []string) (string, error) {
	if len(args) == 0 {
		return "", a.bare()
	}
	switch args[0] {
	case "-h", "--help":
		args = []string{"help"}
	case "-v", "--version":
		args = []string{"version"}
	}
	// A hook runs before each of an agent's calls, so it builds no command but its own.
	root := a.tree(args[0])
	isCompletion := strings.HasPrefix(args[0], cobra.ShellCompRequestCmd)
	if isCompletion {
		root = a.tree("")
	} else if !root.HasSubCommands() {
		return "", control.UsageError{Err: fmt.Errorf("%q is not a command", args[0])}
	} else if found, _, err := root.Find(args); err == nil {
		args = withTwoDashes(found, args)
	}
	root.SetArgs(args)
	done, err := root.ExecuteC()
	return nameOf(done), err
}

// bare is the program with no arguments. Some agents drop those of a hook's entry, so with a payload it is the hook.
func (a *app) bare() error {
	if !isTerminal(a.stdin) {
		h := hook.Hook{Parts: guard.All, Shims: true, Env: a.env, Dir: a.dir, Now: a.now}
		if output, hadInput := h.Run(a.ctx, a.stdin); hadInput {
			return a.send(output)
		}
	}
	writeHelp(a.stderr, a.tree(""))
	return status(exitRefused)
}

// tree returns the commands whose first word is given, or with "" all of them.
func (a *app) tree(first string) *cobra.Command {
	cobra.EnableCommandSorting, cobra.MousetrapHelpText = false, ""
	root := &cobra.Command{Use: "git-guardrails", Short: about, SilenceErrors: true, SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetHelpFunc(func(c *cobra.Command, _ []string) { writeHelp(a.stdout, c) })
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return control.UsageError{Err: err} })
	for _, g := range groups() {
		for _, row := range g.commands {
			words := strings.Fields(row.name)
			if first != "" && words[0] != first {
				continue
			}
			parent, _, _ := root.Find(words[:len(words)-1])
			built := a.build(row)
			built.Hidden, built.Annotations = g.title == "", map[string]string{headingKey: g.title}
			parent.AddCommand(built)
			if row.name == "help" {
				root.SetHelpCommand(built)
			}
		}
	}
	return root
}

// headingKey is the annotation that holds the heading under which a command is listed.
const headingKey = "heading"

func (a *app) build(row command) *cobra.Command {
	words := strings.Fields(row.name)
	c := &cobra.Command{
		Use: strings.TrimSpace(words[len(words)-1] + " " + row.operands), Short: row.summary,
		ValidArgs: strings.Fields(row.words), Args: cobra.ArbitraryArgs,
		// Git and a shim hand on words that are not ours to read.
		DisableFlagParsing: row.summary == "",
	}
	c.Flags().SetInterspersed(!row.inOrder)
	do := row.define(c.Flags())
	c.RunE = func(_ *cobra.Command, operands []string) error {
		if row.operands == "" && len(operands) > 0 {
			return control.UsageError{Err: fmt.Errorf("%s does not take %q", row.name, operands[0])}
		}
		return do(a, operands)
	}
	return c
}

func nameOf(c *cobra.Command) string {
	return strings.TrimSpace(strings.TrimPrefix(c.CommandPath(), c.Root().Name()))
}

// withTwoDashes lets a long flag have one dash, and a short one two, as Go's own programs do.
func withTwoDashes(c *cobra.Command, args []string) []string {
	args = slices.Clone(args)
	takesRest := strings.Contains(c.Use, " -- ") || c.DisableFlagParsing
	for i := len(strings.Fields(nameOf(c))); i < len(args) && args[i] != "--"; i++ {
		if !strings.HasPrefix(args[i], "-") {
			if takesRest {
				break
			}
			continue
		}
		spelled := strings.TrimLeft(args[i], "-")
		name, _, hasValue := strings.Cut(spelled, "=")
		flag := c.Flags().Lookup(name)
		if flag != nil || name == "help" {
			args[i] = "--" + spelled
		} else if len(name) == 1 {
			args[i], flag = "-"+spelled, c.Flags().ShorthandLookup(name)
		}
		if flag != nil && flag.NoOptDefVal == "" && !hasValue {
			i++
		}
	}
	return args
}
