package main

import (
	"bufio"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-guardrails/git-guardrails/ghwrite"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/install"
	"github.com/git-guardrails/git-guardrails/internal/options"
	"github.com/git-guardrails/git-guardrails/internal/places"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

const projectUsage = "use this project's .claude/settings.local.json, not the user's settings"

func (a *app) openSettings(project bool) (*install.Settings, error) {
	path := places.UserSettings(a.env)
	if project {
		path = places.ProjectSettings(gitdir.Top(a.dir))[1]
	}
	settings, err := install.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w\nnothing was changed", err)
	}
	return settings, nil
}

type installation struct {
	*app
	variables       environ.Env // to store
	project, dryRun bool
	shims           *bool // nil keeps the earlier choice
}

func defineInstall(flags *flag.FlagSet) action {
	var i installation
	store := func(name, variable, usage string) {
		flags.Func(name, usage, func(value string) error {
			i.variables = i.variables.With(variable, strings.Join(word.Items(i.variables.Get(variable)+" "+value), " "))
			return nil
		})
	}
	store("owners", options.AllowedOwners, "the users and organisations whose repositories are yours, as a `LIST` with commas")
	store("repos", options.AllowedRepos, "other repositories that count as yours, as a `LIST` of OWNER/REPO")
	store("switches", options.Switches, "the switches that start on, `WHICH` being none, local, remote or both")
	flags.BoolVar(&i.project, "project", false, projectUsage)
	flags.BoolVar(&i.dryRun, "dry-run", false, "print the settings that would be written, and change nothing")
	flags.BoolFunc("no-shims", "keep the git and gh shims off the agent's PATH; =false puts them back", func(value string) error {
		off, err := strconv.ParseBool(value)
		i.shims = new(!off)
		return err
	})
	return func(a *app, _ []string) error {
		i.app = a
		return i.run()
	}
}

func (i *installation) run() error {
	if faults := options.Read(i.variables).Faults; len(faults) > 0 {
		return misuse(strings.Join(faults, "\n"))
	}
	settings, err := i.openSettings(i.project)
	binary := places.Binary(i.env)
	if err == nil && binary == "" {
		err = errors.New("HOME is not set, so the program has no place to stay")
	}
	if err != nil {
		return err
	}
	isFirst := !slices.ContainsFunc(settings.Registrations(), func(r install.Registration) bool { return r.Subcommand() == "hook" })
	usersOwn := settings.Variables()
	i.edit(settings, binary)
	if i.dryRun {
		i.say("Would copy this program to ", binary, ", define /guardrails in ", settings.CommandFile(), ", and write ", settings.Path, ":")
		for line := range strings.Lines(string(settings.Text())) {
			i.say(redact.Secrets(strings.NewReplacer("\r", "", "\n", "", "\t", "  ", "\uFEFF", "").Replace(line)))
		}
		return nil
	}
	changed := settings.Changed() || !install.IsCurrent(binary)
	if isFirst && len(usersOwn) > 0 {
		err = settings.Receipt(state.Open(i.env)).Write(usersOwn)
	}
	// The settings come last: a hook that is registered before its program is there would block every call.
	for _, step := range []func() error{func() error { return install.CopyBinary(binary) }, settings.AddCommand, settings.Save, i.removeStrayShims} {
		if err == nil {
			err = step()
		}
	}
	if err == nil {
		i.report(settings, binary, changed)
	}
	return err
}

func (i *installation) edit(settings *install.Settings, binary string) {
	if _, given := i.variables.Lookup(options.AllowedOwners); !given && i.storedOwners(settings) == "" {
		i.offerOwners(settings)
	}
	for _, entry := range i.variables {
		name, value, _ := strings.Cut(entry, "=")
		settings.SetVariable(name, value)
	}
	settings.Register(binary, *cmp.Or(i.shims, new(install.HasShims(settings.Registrations()))))
	// A project's status line would hide the user's.
	if !slices.ContainsFunc(i.alongside(settings), (*install.Settings).HasOtherStatusLine) {
		settings.SetStatusLine(binary)
	}
}

// alongside returns the settings, then the weaker files that apply wherever they do.
func (i *installation) alongside(settings *install.Settings) []*install.Settings {
	all := []*install.Settings{settings}
	for _, file := range slices.Backward(install.Files(i.env, i.dir)) {
		if other, err := install.Open(file); err == nil && i.project && file != settings.Path {
			all = append(all, other)
		}
	}
	return all
}

func (i *installation) stored(settings *install.Settings, variable string) string {
	for _, s := range i.alongside(settings) {
		if value, set := s.Variable(variable); set {
			return value
		}
	}
	return ""
}

func (i *installation) storedOwners(settings *install.Settings) string {
	return strings.Join(word.Items(i.stored(settings, options.AllowedOwners)), ", ")
}

// suggestion returns owners and repositories that the user has named elsewhere, and where.
func (i *installation) suggestion(settings *install.Settings) (owners, repos, source string) {
	for _, prefix := range []string{options.Prefix, "CADENCE_"} {
		value := func(name string) string { return cmp.Or(i.stored(settings, prefix+name), i.env.Get(prefix+name)) }
		if owners = strings.Join(word.Items(value("ALLOWED_OWNERS")), ","); owners != "" {
			return owners, strings.Join(word.Items(value("ALLOWED_REPOS")), ","), prefix + "ALLOWED_OWNERS"
		}
	}
	return ghwrite.Login(i.env), "", "gh's login"
}

func (i *installation) offerOwners(settings *install.Settings) {
	owners, repos, source := i.suggestion(settings)
	if owners == "" || i.dryRun || !isTerminal(i.stdin) {
		return
	}
	fmt.Fprintf(i.stdout, "Treat the repositories of %s as yours (from %s)? [Y/n] ", redact.Printable(owners), source)
	reply, err := bufio.NewReader(i.stdin).ReadString('\n')
	if reply = strings.ToLower(strings.TrimSpace(reply)); err == nil && (reply == "" || word.Listed("y yes", reply)) {
		if i.variables = i.variables.With(options.AllowedOwners, owners); repos != "" && i.variables.Get(options.AllowedRepos) == "" {
			i.variables = i.variables.With(options.AllowedRepos, repos)
		}
	}
}

func (i *installation) report(settings *install.Settings, binary string, changed bool) {
	program := "git-guardrails"
	if changed {
		i.say("Installed in ", i.env.Abbreviate(settings.Path), ". Restart Claude Code to turn it on.")
	} else {
		i.say("Already installed in ", i.env.Abbreviate(settings.Path), "; nothing changed.")
	}
	if !slices.ContainsFunc(filepath.SplitList(i.env.Get("PATH")), func(dir string) bool { return gitdir.Real(dir) == gitdir.Real(filepath.Dir(binary)) }) {
		program = word.Quote(binary)
		i.say("The program is at ", binary, ", which is not on your PATH.")
	}
	if owners := i.storedOwners(settings); owners != "" {
		i.say("Yours: ", strings.Join(append([]string{owners}, word.Items(i.stored(settings, options.AllowedRepos))...), ", "))
	} else {
		i.say("No owners are set, so every push is refused and both switches start on. To set them:")
		i.say("  ", program, " install ", i.ownerFlags(settings))
	}
	if slices.ContainsFunc(i.alongside(settings), (*install.Settings).HasCadence) {
		i.say("cadence-guardrails hooks are registered too. They were left alone, and still block what they did; remove them when you are ready.")
	}
	if slices.ContainsFunc(settings.Registrations(), func(r install.Registration) bool { return r.Subcommand() != "" && r.Subcommand() != "hook" }) {
		i.say("Separate git-guardrails hooks are registered too. The one hook does all their work, so remove them.")
	}
	if _, ours := settings.CommandState(); !ours {
		i.say(settings.CommandFile(), " is yours, and was left alone. Give it disable-model-invocation: true, or remove it and install again.")
	}
	i.say("To check the set-up: ", program, " doctor")
}

func (i *installation) ownerFlags(settings *install.Settings) string {
	owners, repos, source := i.suggestion(settings)
	flags := "--owners " + word.Quote(cmp.Or(owners, "YOUR-LOGIN,YOUR-ORG"))
	if repos != "" {
		flags += " --repos " + word.Quote(repos)
	}
	if i.project {
		flags += " --project"
	}
	if owners != "" {
		flags += "    # from " + source
	}
	return flags
}
