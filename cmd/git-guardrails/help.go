package main

import (
	"cmp"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/git-guardrails/git-guardrails/internal/control"
)

const about = "stop a coding agent from pushing or writing to repositories that are not yours"

// version is set by the release build.
var version string

func currentVersion() string {
	if info, known := debug.ReadBuildInfo(); known && version == "" {
		return cmp.Or(info.Main.Version, "(devel)")
	}
	return version
}

func (a *app) printVersion([]string) error {
	a.say("git-guardrails ", currentVersion())
	return nil
}

func (a *app) help(operands []string) error {
	c, rest, err := a.tree("").Find(operands)
	if err != nil || len(rest) > 0 && !c.HasParent() {
		return control.UsageError{Err: fmt.Errorf("%q is not a command", operands[0])}
	}
	writeHelp(a.stdout, c)
	return nil
}

// eachListed visits the commands below one, in the order of the help. The first under each heading is given that.
func eachListed(parent *cobra.Command, visit func(heading string, c *cobra.Command)) {
	last := parent.Annotations[headingKey]
	for _, c := range parent.Commands() {
		if c.Hidden {
			continue
		}
		heading := c.Annotations[headingKey]
		if heading == last {
			heading = ""
		}
		visit(heading, c)
		eachListed(c, visit)
		last = c.Annotations[headingKey]
	}
}

func writeHelp(out io.Writer, c *cobra.Command) {
	if c.HasParent() {
		fmt.Fprintf(out, "Usage: git-guardrails %s\n\n%s.\n\n", synopsis(c), c.Short)
	} else {
		fmt.Fprintf(out, "git-guardrails: %s\n\nUsage: git-guardrails COMMAND [FLAGS]\n", about)
	}
	eachFlag(c, func(spelled, usage string) { fmt.Fprintf(out, "  %-20s %s\n", spelled, usage) })
	eachListed(c, func(heading string, sub *cobra.Command) {
		if heading != "" {
			fmt.Fprintf(out, "\n%s\n", heading)
		}
		fmt.Fprintf(out, "  %-20s %s\n", nameOf(sub), sub.Short)
	})
}

func eachFlag(c *cobra.Command, visit func(spelled, usage string)) {
	c.Flags().VisitAll(func(f *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(f)
		spelled := "--" + f.Name
		if f.Shorthand != "" {
			spelled = "-" + f.Shorthand
		}
		if f.NoOptDefVal == "" {
			spelled += " " + value
		}
		if f.Name != "help" && !f.Hidden {
			visit(spelled, usage)
		}
	})
}

func synopsis(c *cobra.Command) string {
	parts := []string{nameOf(c)}
	eachFlag(c, func(spelled, _ string) { parts = append(parts, "["+spelled+"]") })
	_, operands, _ := strings.Cut(c.Use, " ")
	return strings.TrimSpace(strings.Join(append(parts, operands), " "))
}
