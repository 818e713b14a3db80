package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Request is what the user has asked of install or uninstall.
type Request struct {
	Ctx context.Context
	Env environ.Env
	Dir string
	// Say prints a line.
	Say func(parts ...string)

	Agents  []*agent.Agent // by default, those that the user has
	Project bool
	// Settings are those to store, as variables.
	Settings environ.Env
	Shims    *bool // nil keeps the earlier choice
	// Confirm, if set, puts a question to the user and returns their reply.
	Confirm func(question string) (reply string, answered bool)
}

// installation is a Request with all worked out that it would change.
type installation struct {
	Request
	install agent.Install
	storage storage
	plans   []agentPlan
	// faults name the agents that were left alone.
	faults error
}

func (r Request) top() string {
	if r.Project {
		return gitdir.Top(r.Dir)
	}
	return ""
}

func (r Request) plan() (*installation, error) {
	binary := guard.InstalledProgram(r.Env)
	if binary == "" {
		return nil, errors.New("HOME is not set, so the program has no place to stay")
	}
	if len(r.Agents) == 0 {
		r.Agents = slices.DeleteFunc(agent.Listed(), func(a *agent.Agent) bool {
			return !a.IsDefault() && (r.Project || a.Untried && !r.isRegistered(a) || !isPresent(a, r.Env))
		})
	}
	i := &installation{
		Request: r, install: agent.Install{Env: r.Env, Binary: binary, Shims: r.wantsShims(), Project: r.top()},
	}
	i.offerOwners()
	var err error
	if i.storage, err = i.planStorage(); err != nil {
		return nil, fmt.Errorf("%w\nnothing was changed", err)
	}
	for _, a := range r.Agents {
		plan, err := i.planFor(a)
		if err != nil {
			i.faults = errors.Join(i.faults, fmt.Errorf("%w\nnothing was changed for %s", err, a.Title))
			continue
		}
		i.plans = append(i.plans, plan)
	}
	if len(i.plans) == 0 {
		return nil, i.faults
	}
	return i, nil
}

func (r Request) isRegistered(a *agent.Agent) bool {
	if a.IsDefault() {
		return len(agent.HooksFor(r.Env, "")) > 0 || agent.HasPlugin(r.Env, "")
	}
	return len(a.Inspect(r.Ctx, r.Env, r.Dir).Hooks) > 0
}

func (i *installation) planFor(a *agent.Agent) (agentPlan, error) {
	parts, notes := a.Parts(i.Ctx, i.install)
	plan := agentPlan{Agent: a, notes: notes}
	for n, part := range parts {
		c, err := draft(part.Path, part.Add)
		if errors.Is(err, agent.ErrUsersOwn) && n < len(parts)-1 && a.Control != "" && !a.TakesShims {
			plan.notes = append(plan.notes, part.Path+" is yours, and was left alone. Remove it and install again, "+
				"or the guard's commands work only in a terminal.")
			continue
		}
		if err == nil && c.path == i.storage.settings {
			c.after, err = agent.StoreVariables(c.after, i.storage.set, i.storage.moved)
		}
		if err != nil {
			return plan, err
		}
		plan.changes = append(plan.changes, c)
	}
	return plan, nil
}

// Install registers the guard, and says what it did and what is left to the user.
func (r Request) Install() error {
	i, err := r.plan()
	if err != nil {
		return err
	}
	isNew := !IsCurrent(i.install.Binary)
	// The agents come last: a hook that is registered before its program and its owners are there would block calls.
	if err := copyProgram(i.install.Binary); err != nil {
		return err
	}
	isStored, err := i.saveStorage()
	if err != nil {
		return err
	}
	for _, plan := range i.plans {
		i.register(plan, isNew, isStored)
	}
	if r.Project {
		i.excludeFromCommits()
	} else {
		i.faults = errors.Join(i.faults, i.rememberShims())
		i.setGitHook(i.install.Binary, i.install.Shims)
	}
	i.faults = errors.Join(i.faults, r.renewShims())
	i.report()
	return i.faults
}

func (i *installation) register(plan agentPlan, isNewProgram, hasNewSettings bool) {
	for _, c := range plan.changes {
		if err := c.save(plan.Folder(i.Env)); err != nil {
			i.faults = errors.Join(i.faults, fmt.Errorf("%s is not guarded: %w", plan.Title, err))
			return
		}
	}
	file := i.Env.Abbreviate(plan.main())
	switch {
	case plan.differs():
		i.Say("Installed in ", file, ". Restart ", plan.Title, " to turn it on.")
	case isNewProgram:
		i.Say("Installed in ", file, "; the program was replaced, which holds at once.")
	case hasNewSettings:
		i.Say("Already installed in ", file, "; the new settings hold at once.")
	default:
		i.Say("Already installed in ", file, "; nothing changed.")
	}
	for _, note := range plan.notes {
		i.Say("  ", note)
	}
}

func (i *installation) report() {
	binary, program := i.install.Binary, agent.Self
	holdsBinary := func(dir string) bool { return gitdir.Real(dir) == gitdir.Real(filepath.Dir(binary)) }
	isOnPath := slices.ContainsFunc(filepath.SplitList(i.Env.Get("PATH")), holdsBinary)
	// A package manager's copy of this build answers to the bare name just as well.
	if !isOnPath && !IsCurrent(probe.Look(agent.Self, i.Env)) {
		program = word.Quote(binary)
		i.Say("The program is at ", binary, ", which is not on your PATH.")
	}
	for _, a := range agent.Listed() {
		if a.Untried && !i.Project && isPresent(a, i.Env) && !i.isRegistered(a) {
			i.Say(a.Title, " was left alone, since its hook is untried. To add it: ", program, " install --agent ", a.Name)
		}
	}
	for _, note := range i.storage.notes {
		i.Say(note)
	}
	if settings := i.stored(); settings.HasOwners() {
		var yours []string
		for _, entry := range settings.Yours() {
			yours = append(yours, entry.String())
		}
		i.Say("Yours: ", strings.Join(yours, ", "), "  (", settings.Value(config.AllowedOwners).Source, ")")
	} else {
		i.Say("No owners are set, so every push is refused and both switches start on. To set them:")
		i.Say("  ", program, " install ", i.suggest().flags(i.Project))
	}
	i.Say("To check the set-up: ", program, " doctor")
}

// stored returns the settings that hold without this terminal's variables, which an agent may not have.
func (r Request) stored() *config.Config {
	return config.LoadIn(r.Env.WithoutPrefix(config.Prefix), r.top())
}

// DryRun prints each file that Install would write, as it would be.
func (r Request) DryRun() error {
	r.Confirm = nil
	i, err := r.plan()
	if err != nil {
		return err
	}
	i.Say("Would copy this program to ", i.install.Binary, ".")
	if text, differs, _ := config.Draft(r.Env, i.storage.edit); differs {
		i.show(config.UserFile(r.Env), text)
	}
	if !r.Project && i.install.Shims {
		i.Say("Would add ", guard.GitHookSection, " to your git configuration.")
	}
	for _, plan := range i.plans {
		for _, c := range plan.changes[:len(plan.changes)-1] {
			i.Say("Would write ", c.path, ".")
		}
		i.show(plan.main(), plan.changes[len(plan.changes)-1].after)
	}
	return i.faults
}

func (i *installation) show(path string, text []byte) {
	if filepath.Ext(path) == ".js" {
		i.Say("Would write ", path, ".")
		return
	}
	i.Say("Would write ", path, ":")
	tidy := strings.NewReplacer("\r", "", "\n", "", "\t", "  ", "\uFEFF", "")
	for line := range strings.Lines(string(text)) {
		i.Say(redact.Secrets(tidy.Replace(line)))
	}
}

// Entries returns settings for one agent that hold our entries alone, for an administrator to hand out. They name the
// running program, which a package has put in the same place on each machine.
func (r Request) Entries() ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	a := append(r.Agents, agent.Default())[0]
	// The client on this machine says nothing of those on the others.
	install := agent.Install{Env: r.Env.Without("PATH"), Binary: self, Shims: r.Shims == nil || *r.Shims, Managed: true}
	parts, _ := a.Parts(r.Ctx, install)
	text, err := parts[len(parts)-1].Add(nil)
	if err == nil && a.IsDefault() {
		return agent.StoreVariables(text, r.Settings, nil)
	}
	return text, err
}

// noShims marks the choice against shims, for agents whose entries do not show it.
func (r Request) noShims() state.Document[bool] {
	return state.Document[bool]{Store: state.Open(r.Env), Name: filepath.Join(receiptFolder, "no-shims.json")}
}

func (r Request) wantsShims() bool {
	if r.Shims != nil {
		return *r.Shims
	}
	if hooks := agent.HooksIn(agent.SettingsFile(r.Env, r.top())); len(hooks) > 0 || r.Project {
		return !slices.ContainsFunc(hooks, agent.Hook.RefusesShims)
	}
	isRefused, _, _ := r.noShims().Read()
	return !isRefused
}

func (i *installation) rememberShims() error {
	if i.install.Shims {
		return i.noShims().Remove()
	}
	return i.noShims().Write(true)
}
