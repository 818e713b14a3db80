package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/control"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/setup"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// defineRequest declares the flags that install and uninstall share, and returns what completes their request.
func defineRequest(flags *pflag.FlagSet, r *setup.Request) func(*app) error {
	names := flags.StringArray("agent", nil, "only the agents in this `LIST`, of "+agent.Names())
	flags.BoolVar(&r.Project, "project", false, "use this project's settings for Claude Code, not the user's")
	return func(a *app) (err error) {
		r.Ctx, r.Env, r.Dir, r.Say = a.ctx, a.env, a.dir, a.say
		if r.Agents, err = setup.ParseAgents(*names); err != nil {
			return control.UsageError{Err: err}
		}
		if r.Project && slices.ContainsFunc(r.Agents, func(other *agent.Agent) bool { return !other.IsDefault() }) {
			return control.Misuse("--project is for " + agent.Default().Title + " alone")
		}
		return nil
	}
}

func defineInstall(flags *pflag.FlagSet) action {
	var r setup.Request
	complete := defineRequest(flags, &r)
	store := func(name string, key config.Key, usage string) {
		flags.Func(name, usage, func(value string) error {
			items := word.Items(r.Settings.Get(key.Variable()) + " " + value)
			r.Settings = r.Settings.With(key.Variable(), strings.Join(items, " "))
			return nil
		})
	}
	store("owners", config.AllowedOwners, "the users and organisations whose repositories are yours, as a `LIST`")
	store("repos", config.AllowedRepos, "other repositories that count as yours, as a `LIST` of OWNER/REPO")
	store("switches", config.Switches, "the switches that start on, `WHICH` being none, local, remote or both")
	var isDryRun, entriesOnly bool
	const dryRunUsage = "print what would be written; =settings prints one agent's entries alone, for a pipe"
	flags.BoolFunc("dry-run", dryRunUsage, func(value string) (err error) {
		entriesOnly = strings.EqualFold(value, "settings")
		if !entriesOnly {
			isDryRun, err = strconv.ParseBool(value)
		}
		return err
	})
	flags.BoolFunc("no-shims", "leave the agent's PATH and git's hooks alone; =false undoes that",
		func(value string) error {
			off, err := strconv.ParseBool(value)
			r.Shims = new(!off)
			return err
		})
	return func(a *app, _ []string) error {
		if err := cmp.Or(complete(a), checkSettings(r)); err != nil {
			return err
		}
		switch {
		case entriesOnly && len(r.Agents) > 1:
			return control.Misuse("--dry-run=settings takes one agent")
		case entriesOnly:
			text, err := r.Entries()
			fmt.Fprintf(a.stdout, "%s", text)
			return err
		case isDryRun:
			return r.DryRun()
		}
		if err := a.confined(); err != nil {
			return err
		}
		if isTerminal(a.stdin) {
			r.Confirm = a.ask
		}
		return r.Install()
	}
}

func checkSettings(r setup.Request) error {
	var texts []string
	for _, fault := range config.Check(r.Settings) {
		texts = append(texts, fault.Text)
	}
	if len(texts) > 0 {
		return control.Misuse(strings.Join(texts, "\n"))
	}
	return nil
}

func (a *app) ask(question string) (string, bool) {
	fmt.Fprint(a.stdout, redact.Printable(question))
	reply, err := bufio.NewReader(a.stdin).ReadString('\n')
	return reply, err == nil
}

func defineUninstall(flags *pflag.FlagSet) action {
	var r setup.Request
	complete := defineRequest(flags, &r)
	return func(a *app, _ []string) error {
		if err := cmp.Or(complete(a), a.confined()); err != nil {
			return err
		}
		return r.Uninstall()
	}
}

func (a *app) demo([]string) error {
	// An interrupt, or a pager that quits, must not leave the temporary folder behind.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGPIPE)
	return setup.Demo(a.ctx, a.env, a.stdout)
}

func defineDoctor(flags *pflag.FlagSet) action {
	asJSON := flags.Bool("json", false, "print the checks as JSON")
	return func(a *app, _ []string) (err error) {
		report := setup.Examine(a.ctx, a.env, a.dir)
		if *asJSON {
			err = printJSON(a.stdout, report)
		} else {
			a.printChecks(report)
		}
		if err == nil && !report.OK {
			return status(exitFailure)
		}
		return err
	}
}

func (a *app) printChecks(report setup.Report) {
	notes := 0
	for _, check := range report.Checks {
		a.say(fmt.Sprintf("%-6s %-9s %s", check.Status, check.Name, check.Detail))
		if check.Fix != "" {
			a.say(fmt.Sprintf("%-16s fix: %s", "", check.Fix))
		}
		if check.Status == setup.Note && word.Listed("owners override", check.Name) {
			notes++
		}
	}
	switch {
	case report.OK && notes > 0:
		a.say("No faults, but check the notes on your owners.")
	case report.OK:
		a.say("All is well.")
	}
}
