package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-guardrails/git-guardrails/internal/config"
)

// manual writes the page from the tree of commands and the table of settings. Cobra's doc package would link a
// Markdown engine, whose set-up every hook would pay for.
func (a *app) manual([]string) error {
	roff := strings.NewReplacer(`\`, `\e`, "-", `\-`).Replace
	line := func(parts ...string) { fmt.Fprintln(a.stdout, strings.Join(parts, "")) }
	item := func(name, text string) { line(".TP\n.B ", roff(name), "\n", roff(text)) }

	line(`.TH GIT\-GUARDRAILS 1 "" "`, roff(currentVersion()), `"`)
	line(".SH NAME\n", roff("git-guardrails - "+about))
	line(".SH SYNOPSIS\n.B ", roff("git-guardrails"), "\nCOMMAND [FLAGS]\n.SH COMMANDS")
	eachListed(a.tree(""), func(heading string, c *cobra.Command) {
		if heading != "" {
			line(".SS ", heading)
		}
		item(synopsis(c), c.Short+".")
		line(".RS")
		eachFlag(c, item)
		line(".RE")
	})
	line(".SH ENVIRONMENT")
	for _, setting := range config.Table() {
		if !setting.Merged {
			item(setting.Key.Variable(), setting.Help)
		}
	}
	line(".SH FILES")
	item("~/.config/git-guardrails/config.json", "Your settings. Each key is a variable's name, in lower case and "+
		"without the prefix. The keys grants, contribute and folders hold what allow --always and limit store.")
	item("/etc/git-guardrails/config.json", `An administrator's settings. With "locked": true they win.`)
	line(".SH EXIT STATUS\n0 for success, 1 for a failure, 2 for a refusal, a question or a mistake in the arguments.")
	return nil
}
