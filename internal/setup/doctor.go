package setup

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/policy"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/shim"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Status is how a Check came out. Only a fault makes the set-up unwell.
type Status string

// The statuses.
const (
	OK    Status = "ok"
	Note  Status = "note"
	Fault Status = "fault"
)

// Check is one thing that was looked at.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Report is the result of an examination.
type Report struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

const reinstall = agent.Self + " install"

type examination struct {
	Report
	ctx context.Context
	dir string
	env environ.Env
	// passed are the variables that the default agent hands to its hooks, weakest first.
	passed []agent.Stored
	// settings are those that its hook gets.
	settings *config.Config
}

// Examine checks the set-up that each agent would meet in a folder.
func Examine(ctx context.Context, env environ.Env, dir string) Report {
	e := &examination{
		Report: Report{OK: true}, ctx: ctx, dir: dir, env: env, passed: agent.StoredFor(env, dir, config.Prefix),
	}
	e.settings = loadPassed(env, e.passed)
	hooks := e.checkAgents()
	e.checkSettings()
	e.checkOverrides()
	e.checkOwners()
	e.checkGit(len(hooks) > 0)
	e.checkState()
	e.checkPolicies()
	for _, h := range hooks {
		e.try(h)
	}
	e.showLandings()
	return e.Report
}

func (e *examination) add(name string, status Status, detail, fix string) {
	check := Check{name, status, redact.Line(strings.ReplaceAll(detail, "\n", "; ")), redact.Line(fix)}
	if !slices.Contains(e.Checks, check) {
		e.Checks = append(e.Checks, check)
	}
	e.OK = e.OK && status != Fault
}

// registered is the entry through which one agent's calls are judged.
type registered struct {
	*agent.Agent
	agent.Hook
}

// label names a check. The default agent's go by what they are about, and another's by the agent.
func label(a *agent.Agent, subject string) string {
	if a.IsDefault() {
		return subject
	}
	return a.Name
}

func (e *examination) checkAgents() []registered {
	var hooks []registered
	var unguarded []*agent.Agent
	for _, a := range agent.Listed() {
		found := a.Inspect(e.ctx, e.env, e.dir)
		isSound := true
		for _, fault := range found.Faults {
			status := Fault
			if fault.Minor {
				status = Note
			}
			isSound = isSound && (fault.Minor || fault.Name != "hook")
			e.add(label(a, fault.Name), status, fault.Detail, fault.Fix)
		}
		if len(found.Hooks) > 0 && isSound {
			e.add(label(a, "hook"), OK, "registered once, in "+e.env.Abbreviate(found.Hooks[0].File), "")
		}
		if len(found.Hooks) > 0 {
			hooks = append(hooks, registered{a, found.Hooks[0]})
		} else if isPresent(a, e.env) {
			unguarded = append(unguarded, a)
		}
	}
	if len(hooks) == 0 {
		e.add("hook", Fault, "it is not registered", reinstall+" --owners YOUR-LOGIN")
		return nil
	}
	for _, a := range unguarded {
		e.add(label(a, "hook"), Note, a.Title+" is on this machine, and is not guarded", reinstall+" --agent "+a.Name)
	}
	return hooks
}

func (e *examination) checkGit(isInstalled bool) {
	version, err := runGit(e.ctx, e.env, "version")
	if err == nil {
		_, err = runGit(e.ctx, e.env, "-C", e.dir, "config", "--list", "--show-scope")
	}
	if err != nil {
		const fix = "put git 2.26 or later on the PATH, and mend what it complains of"
		e.add("git", Fault, err.Error()+", so no push can be resolved", fix)
		return
	}
	e.add("git", OK, version, "")
	if isInstalled {
		e.checkGitHook(version)
	}
}

func (e *examination) checkGitHook(version string) {
	const name, missed = "git-hook", ", so a push by absolute path, or from a git hook or a login shell, may not be seen"
	get := func(flags ...string) string {
		value, _ := runGit(e.ctx, e.env, append([]string{"-C", e.dir, "config"}, flags...)...)
		return value
	}
	want := shim.GitHook(guard.InstalledProgram(e.env))
	command := get("--get", want[0][0])
	switch {
	case !runsConfiguredHooks(e.ctx, e.env):
		e.add(name, Note, version+" is too old to run it"+missed, "put git 2.54 or later on the PATH")
	case command == "":
		e.add(name, Note, "it is not in git's configuration"+missed, reinstall+" --no-shims=false")
	case get("--type=bool", "--get", guard.GitHookSection+".enabled") == "false" || get("--get", want[1][0]) != want[1][1]:
		e.add(name, Fault, "git's configuration turns it off here"+missed,
			"see where: git config --show-origin --get-regexp ^hook")
	case command != want[0][1]:
		e.add(name, Note, "its command is not the one that install writes", reinstall)
	default:
		e.add(name, OK, "git calls it before each push from an agent's shell", "")
	}
}

func (e *examination) checkState() {
	store := state.Open(e.env)
	trial := state.Document[bool]{Store: store, Name: "doctor.json"}
	if err := errors.Join(trial.Write(true), trial.Remove()); err != nil {
		e.add("state", Fault, err.Error(), "make that folder writable, or set XDG_STATE_HOME to one that is")
		return
	}
	info, err := os.Stat(store.Dir)
	if err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o022 != 0 {
		e.add("state", Fault, "others can write to "+store.Dir, "chmod 700 "+word.Quote(store.Dir))
		return
	}
	e.add("state", OK, e.env.Abbreviate(store.Dir), "")
}

func (e *examination) checkPolicies() {
	policies := policy.Survey(e.env, e.dir)
	if len(policies) == 0 {
		e.add("policy", OK, "none", "")
	}
	for _, p := range policies {
		name := e.env.Abbreviate(p.Path)
		if p.Fault != "" {
			e.add("policy", Fault, name+": "+p.Fault, "mend that file; until then every call is refused")
			continue
		}
		e.add("policy", OK, name+", "+word.Count(p.Rules, "rule"), "")
		for _, warning := range p.Warnings {
			e.add("policy", Note, name+": "+warning, "correct or remove it")
		}
		if p.Untrusted {
			const fix = "read it, then: git-guardrails policy trust"
			e.add("policy", Note, "the classifier in "+name+" is not trusted, and does not run", fix)
		}
	}
}

func (e *examination) guard() *guard.Guard {
	return guard.New(e.ctx, guard.Options{Parts: guard.Ownership, Env: e.env, Config: e.settings, Explains: true})
}

func (e *examination) showLandings() {
	if _, inCheckout := gitdir.Find(e.dir); !inCheckout {
		return
	}
	g := e.guard()
	for _, command := range []string{"git push", "gh issue create"} {
		writes := g.Judge(agent.Call{Dir: e.dir, Scripts: []string{command}}).Writes
		if len(writes) == 0 {
			e.add("here", OK, command+" has nowhere to go", "")
		}
		for _, w := range writes {
			outcome := map[string]string{"pass": "allowed", "ask": "put to you", "deny": "refused"}[w.Verdict]
			e.add("here", OK, command+" lands in "+w.Target+" and is "+outcome+": "+w.Because, "")
		}
	}
}
