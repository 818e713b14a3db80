package main

import (
	"flag"
	"fmt"

	"github.com/git-guardrails/git-guardrails/internal/doctor"
)

func defineDoctor(flags *flag.FlagSet) action {
	asJSON := flags.Bool("json", false, "print the checks as JSON")
	return func(a *app, _ []string) error {
		report := doctor.Examine(a.ctx, a.env, a.dir)
		if *asJSON {
			if err := printJSON(a.stdout, report); err != nil {
				return err
			}
		} else {
			a.printChecks(report)
		}
		if !report.OK {
			return status(exitFailure)
		}
		return nil
	}
}

func (a *app) printChecks(report doctor.Report) {
	for _, check := range report.Checks {
		if a.say(fmt.Sprintf("%-6s %-9s %s", check.Status, check.Name, check.Detail)); check.Fix != "" {
			a.say(fmt.Sprintf("%-16s fix: %s", "", check.Fix))
		}
	}
	if report.OK {
		a.say("All is well.")
	}
}
