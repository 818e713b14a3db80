// Package doctor checks a user's set-up, and says how to mend each fault.
package doctor

import (
	"context"
	"os"
	"runtime"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/install"
	"github.com/git-guardrails/git-guardrails/internal/options"
	"github.com/git-guardrails/git-guardrails/internal/plural"
	"github.com/git-guardrails/git-guardrails/internal/policy"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// The statuses of a Check. Only a fault makes the set-up unwell.
const (
	OK    = "ok"
	Note  = "note"
	Fault = "fault"
)

// Check is one thing that was looked at.
type Check struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Report is the result of an examination.
type Report struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

type examination struct {
	Report
	ctx      context.Context
	dir      string
	env      environ.Env         // as the agent's hooks get it, with the settings' variables on top
	settings []*install.Settings // weakest first
}

// Examine checks the set-up that an agent would meet in a folder.
func Examine(ctx context.Context, env environ.Env, dir string) Report {
	e := &examination{Report: Report{OK: true}, ctx: ctx, dir: dir, env: env}
	e.readSettings()
	hook, registered := e.checkRegistration()
	e.checkOwners()
	e.checkGit()
	e.checkState()
	e.checkPolicies()
	if registered && e.checkBinary(hook) {
		e.tryRegistered(hook)
	}
	e.showLandings()
	return e.Report
}

func (e *examination) add(name, status, detail, fix string) {
	e.Checks = append(e.Checks, Check{name, status, redact.Line(detail), redact.Line(fix)})
	e.OK = e.OK && status != Fault
}

func (e *examination) checkOwners() {
	opts := options.Read(e.env)
	for _, fault := range opts.Faults {
		variable, _, _ := strings.Cut(fault, ":")
		e.add("settings", Fault, fault, "correct it in "+e.source(variable))
	}
	if opts.Yours(nil).Empty() {
		e.add("owners", Fault, "none are set, so every push to a host is refused", "git-guardrails install --owners YOUR-LOGIN")
		return
	}
	e.add("owners", OK, strings.Join(opts.Owners, ", ")+", from "+e.source(options.AllowedOwners), "")
	if len(opts.Repos) > 0 {
		e.add("repos", OK, strings.Join(opts.Repos, ", ")+", from "+e.source(options.AllowedRepos), "")
	}
	e.add("switches", OK, "a session starts with "+opts.Start.String(), "")
}

func (e *examination) checkGit() {
	version, err := probe.Git(e.ctx, e.env, nil, "version")
	if err == nil {
		_, err = probe.Git(e.ctx, e.env, probe.ConfigVariables(e.env.Lookup), "-C", e.dir, "config", "--list", "--show-scope")
	}
	if err != nil {
		e.add("git", Fault, err.Error()+", so no push can be resolved", "put git 2.26 or later on the PATH, and mend what it complains of")
		return
	}
	e.add("git", OK, strings.TrimSpace(version), "")
}

func (e *examination) checkState() {
	store := state.Open(e.env)
	trial := state.Document[bool]{Store: store, Name: "doctor.json"}
	if err := trial.Write(true); err != nil {
		e.add("state", Fault, err.Error(), "make that folder writable, or set XDG_STATE_HOME to one that is")
		return
	}
	if info, err := os.Stat(store.Dir); trial.Remove() != nil || err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o022 != 0 {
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
		e.add("policy", OK, name+", "+plural.Of(p.Rules, "rule"), "")
		for _, warning := range p.Warnings {
			e.add("policy", Note, name+": "+warning, "correct or remove the key")
		}
		if p.Untrusted {
			e.add("policy", Note, "the classifier in "+name+" is not trusted, and does not run", "read it, then: git-guardrails policy trust")
		}
	}
}

func (e *examination) showLandings() {
	if _, inCheckout := gitdir.Find(e.dir); !inCheckout {
		return
	}
	g := guard.Guard{Parts: guard.Pushes | guard.GitHub, Env: e.env, Options: options.Read(e.env)}
	for _, command := range []string{"git push", "gh issue create"} {
		writes := g.Judge(e.ctx, guard.Call{Dir: e.dir, Scripts: []string{command}}).Writes
		if len(writes) == 0 {
			e.add("here", OK, command+" has nowhere to go", "")
		}
		for _, w := range writes {
			outcome := map[string]string{"pass": "allowed", "ask": "put to you", "deny": "refused"}[w.Verdict]
			e.add("here", OK, command+" lands in "+w.Target+" and is "+outcome+": "+w.Because, "")
		}
	}
}
