package setup

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/shim"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

// Uninstall removes our entries and files, and nothing else.
func (r Request) Uninstall() error {
	if r.Project {
		r.Agents = []*agent.Agent{agent.Default()}
	} else if len(r.Agents) == 0 {
		r.Agents = agent.Listed()
	}
	var faults error
	removed := false
	for _, a := range r.Agents {
		plan, err := r.planRemoval(a)
		for _, c := range slices.Backward(plan.changes) {
			if err == nil {
				err = c.save(a.Folder(r.Env))
			}
		}
		switch {
		case err != nil:
			faults = errors.Join(faults, fmt.Errorf("%w\nnothing was changed for %s", err, a.Title))
			continue
		case plan.differs():
			removed = true
			r.Say("Removed from ", r.Env.Abbreviate(plan.main()), ". Restart ", a.Title, " to finish.")
		case a.IsDefault() || len(r.Agents) == 1:
			r.Say("Not installed in ", r.Env.Abbreviate(plan.main()), "; nothing changed.")
		}
		if a.IsDefault() {
			faults = errors.Join(faults, r.receipt().Remove())
		}
	}
	if !r.Project && !r.isAnyRegistered() {
		r.setGitHook("", false)
		faults = errors.Join(faults, r.noShims().Remove())
	}
	if removed {
		r.sayWhatStays()
	}
	return errors.Join(faults, r.renewShims())
}

func (r Request) planRemoval(a *agent.Agent) (agentPlan, error) {
	var variables []string
	for _, key := range storedKeys {
		// The hooks of cadence-guardrails read the first two.
		if r.isOurs(key) && (key == config.Switches || !agent.HasCadence(r.Env, r.top())) {
			variables = append(variables, key.Variable())
		}
	}
	parts, _ := a.Parts(r.Ctx, agent.Install{Env: r.Env.Without("PATH"), Project: r.top()})
	plan := agentPlan{Agent: a}
	for _, part := range parts {
		c, err := draft(part.Path, part.Remove)
		if err == nil && c.path == agent.SettingsFile(r.Env, r.top()) {
			c.after, err = agent.StoreVariables(c.after, nil, variables)
		}
		if err != nil {
			return plan, err
		}
		plan.changes = append(plan.changes, c)
	}
	return plan, nil
}

func (r Request) isAnyRegistered() bool {
	usual := r
	usual.Env = agent.WithoutProfile(r.Env)
	return slices.ContainsFunc(agent.Listed(), r.isRegistered) || usual.isRegistered(agent.Default())
}

func (r Request) sayWhatStays() {
	var paths []string
	for _, path := range []string{guard.InstalledProgram(r.Env), config.UserFile(r.Env), state.Open(r.Env).Dir} {
		if _, err := os.Stat(path); err == nil {
			paths = append(paths, r.Env.Abbreviate(path))
		}
	}
	r.Say("Another agent or project may still use these, so they stay: ", strings.Join(paths, ", "))
}

// renewShims points running sessions at the installed program, and frees those whose settings no longer give shims.
func (r Request) renewShims() error {
	store := state.Open(r.Env)
	return shim.Renew(store, guard.InstalledProgram(r.Env), func(pin shim.Pin) bool {
		record, _, _ := session.Session{Store: store, ID: pin.Session}.Read()
		a, unnamed := agent.Named(pin.Agent)
		env := pin.Env
		if unnamed != nil {
			a, env = agent.Default(), r.Env
		}
		if record.PID != 0 {
			return true
		}
		if !a.IsDefault() {
			hooks := a.Inspect(r.Ctx, r.Env, r.Dir).Hooks
			return len(hooks) > 0 && !hooks[0].RefusesShims()
		}
		return givesShims(env, record.Dir)
	})
}

// givesShims reports whether a session of the default agent's that starts in a folder gets the shims.
func givesShims(env environ.Env, dir string) bool {
	hooks := agent.HooksFor(env, dir)
	return !slices.ContainsFunc(hooks, agent.Hook.RefusesShims) && (len(hooks) > 0 || agent.HasPlugin(env, dir))
}
