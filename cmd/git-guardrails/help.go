package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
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

func writeOverview(out io.Writer) {
	fmt.Fprintf(out, "git-guardrails: %s\n\nUsage: git-guardrails COMMAND [FLAGS]\n", about)
	for _, g := range groups() {
		fmt.Fprintf(out, "\n%s\n", g.title)
		for _, c := range g.commands {
			fmt.Fprintf(out, "  %-18s %s\n", c.name, c.summary)
		}
	}
}

// flagHelp describes one flag.
type flagHelp struct{ name, value, usage string }

func (f flagHelp) String() string { return strings.TrimSpace(f.name + " " + f.value) }

func (c command) flagHelp() []flagHelp {
	var described []flagHelp
	flags, _ := c.flags()
	flags.VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		described = append(described, flagHelp{"--"[:min(2, len(f.Name))] + f.Name, value, usage})
	})
	return described
}

func (c command) synopsis() string {
	parts := []string{c.name}
	for _, f := range c.flagHelp() {
		parts = append(parts, "["+f.String()+"]")
	}
	return strings.TrimSpace(strings.Join(append(parts, c.operands), " "))
}

func (a *app) help(operands []string) error {
	if len(operands) == 0 {
		writeOverview(a.stdout)
		return nil
	}
	c, _, err := findCommand(operands)
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "Usage: git-guardrails %s\n\n%s.\n\n", c.synopsis(), c.summary)
	for _, f := range c.flagHelp() {
		fmt.Fprintf(a.stdout, "  %-20s %s\n", f, f.usage)
	}
	for _, sub := range allCommands() {
		if strings.HasPrefix(sub.name, c.name+" ") {
			fmt.Fprintf(a.stdout, "  %-20s %s\n", sub.name, sub.summary)
		}
	}
	return nil
}
