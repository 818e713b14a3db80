package main

import (
	"fmt"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/options"
)

func (a *app) manual([]string) error {
	roff := strings.NewReplacer(`\`, `\e`, "-", `\-`).Replace
	fmt.Fprintf(a.stdout, ".TH GIT\\-GUARDRAILS 1 \"\" \"%s\"\n.SH NAME\ngit\\-guardrails \\- %s\n", roff(currentVersion()), about)
	fmt.Fprint(a.stdout, ".SH SYNOPSIS\n.B git\\-guardrails\nCOMMAND [FLAGS]\n.SH COMMANDS\n")
	for _, g := range groups() {
		fmt.Fprintf(a.stdout, ".SS %s\n", g.title)
		for _, c := range g.commands {
			fmt.Fprintf(a.stdout, ".TP\n.B %s\n%s.\n", roff(c.synopsis()), roff(c.summary))
			for _, f := range c.flagHelp() {
				fmt.Fprintf(a.stdout, ".RS\n.TP\n.B %s\n%s\n.RE\n", roff(f.String()), roff(f.usage))
			}
		}
	}
	fmt.Fprint(a.stdout, ".SH ENVIRONMENT\n")
	for _, variable := range [][2]string{
		{options.AllowedOwners, "Users and organisations whose repositories are yours."},
		{options.AllowedRepos, "Single repositories that count as yours."},
		{options.ForkParent, "What may be written to a fork's parent: contribute, all or none."},
		{options.IDWrites, "Writes that name only an id: ask, or checkout to allow them in a checkout of yours."},
		{options.Switches, "Which switches start on: none, local, remote or both."},
		{options.ProtectedBranches, "Branches on which an edit draws a warning; main and master by default."},
		{options.IdleAfter, "Idle time before the nudge to commit, such as 5m, or off."},
	} {
		fmt.Fprintf(a.stdout, ".TP\n.B %s\n%s\n", variable[0], roff(variable[1]))
	}
	fmt.Fprint(a.stdout, ".SH EXIT STATUS\n0 for success, 1 for a failure, 2 for a refusal, a question or a mistake in the arguments.\n")
	return nil
}
