// Package guard judges a tool call: it follows the call once, and puts the result to each rule in turn.
// It knows nothing of how an agent sends calls or hears answers.
package guard

import (
	"context"
	"errors"
	"slices"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/trace"
)

// Parts is a set of rules.
type Parts uint8

// The parts.
const (
	Pushes      Parts = 1 << iota // ownership, and the remote switch, for git push
	Writes                        // the same for the hosts' clients, MCP tools and API requests
	Switches                      // both switches, and self-protection
	Policy                        // the policy's rules
	Classifier                    // the policy's classifier
	MainWarning                   // the advisory about protected branches
	IdleNudge                     // the advisory about uncommitted work

	Ownership  = Pushes | Writes
	Advisories = MainWarning | IdleNudge
	All        = Ownership | Switches | Policy | Classifier | Advisories
)

// rule is one step of a judgement. It runs if the guard has any of its parts.
type rule struct {
	parts Parts
	apply func(*evaluation)
	// yields says that it has nothing to add to a refusal.
	yields bool
}

func rules() []rule {
	return []rule{
		{parts: Switches, apply: (*evaluation).protectCommands},
		{parts: Switches, apply: (*evaluation).protectFiles},
		{parts: Switches | Ownership, apply: (*evaluation).obeySwitches},
		{parts: Ownership, apply: (*evaluation).checkOwnership, yields: true},
		{parts: Policy, apply: (*evaluation).applyPolicies},
		{parts: Policy, apply: (*evaluation).holdCommits, yields: true},
	}
}

// Options are what a Guard judges by.
type Options struct {
	Parts  Parts
	Env    environ.Env // of the calls
	Config *config.Config
	Store  state.Store

	Session session.Record
	// SessionFault says why the session's switches count as on.
	SessionFault error

	// Running says that the calls are a running program's, and not an agent's.
	Running bool
	// Explains says that the verdict's Writes are wanted, even where working them out costs time.
	Explains bool
	// OnClassifier, if set, is called before a classifier runs, which takes longer than all else.
	OnClassifier func()
}

// Guard remembers what it has read from the disk, so it serves one call, or one replay. It is not safe for concurrent
// use.
type Guard struct {
	Options
	ctx    context.Context
	tracer *trace.Tracer

	policies map[string]loadedPolicy
	repos    map[string]gitdir.Repo
	remotes  map[string][]git.Remote
	// rehearsed holds the findings that wait for a commit during a replay, in place of the state.
	rehearsed map[string]pending
}

// New returns a Guard.
func New(ctx context.Context, options Options) *Guard {
	granted, _ := forge.ParseEntries(options.Session.Grants, forge.GrantEntry)
	return &Guard{
		Options: options, ctx: ctx,
		tracer:   trace.New(ctx, options.Env, options.Config.Hosts, append(options.Config.Named(), granted...)),
		policies: map[string]loadedPolicy{}, repos: map[string]gitdir.Repo{}, remotes: map[string][]git.Remote{},
	}
}

// evaluation is a call while it is being judged.
type evaluation struct {
	*Guard
	Verdict
	call agent.Call
	// mentioned are the commands that are spelled out in code which cannot be followed.
	mentioned trace.Trace
}

// Judge returns the verdict on a call, and records nothing.
func (g *Guard) Judge(call agent.Call) Verdict {
	if g.Parts&^Advisories == 0 {
		return Verdict{}
	}
	followed, err := g.follow(call)
	if limit, isPast := errors.AsType[*shell.LimitError](err); isPast {
		return Refusal("limit", limit.Error(), "Split it into smaller commands, or put the data in a file.")
	}
	return g.evaluate(call, followed)
}

// JudgePush returns the verdict on a push that git is about to make.
func (g *Guard) JudgePush(dir, remote, url string, refspecs []string) Verdict {
	return g.evaluate(agent.Call{Dir: dir}, g.tracer.Pushed(remote, url, refspecs, dir))
}

func (g *Guard) evaluate(call agent.Call, followed trace.Trace) Verdict {
	e := &evaluation{Guard: g, Verdict: Verdict{Trace: followed}, call: call}
	for _, text := range call.Code {
		e.mentioned = e.mentioned.Join(g.tracer.Mentions(text))
	}
	for _, code := range followed.Unreadable {
		e.mentioned = e.mentioned.Join(g.tracer.Mentions(code.Text))
	}
	for _, r := range rules() {
		if g.Parts&r.parts != 0 && (!r.yields || e.Level() < Deny) {
			r.apply(e)
		}
	}
	return e.Verdict
}

func (g *Guard) follow(call agent.Call) (trace.Trace, error) {
	var whole trace.Trace
	if call.Arguments != nil {
		whole = g.tracer.MCP(call.Tool, call.Arguments, call.Dir)
	}
	if len(call.Args) > 0 {
		found, err := g.tracer.Command(call.Args, call.Dir)
		if err != nil {
			return whole, err
		}
		whole = whole.Join(found)
	}
	for _, script := range call.Scripts {
		found, err := g.tracer.Script(script, call.Dir, call.Dialect)
		if err != nil {
			return whole, err
		}
		whole = whole.Join(found)
	}
	return whole, nil
}

// Remotes returns the remotes that a folder has before any call runs.
func (g *Guard) Remotes(dir string) []git.Remote {
	remotes, isRead := g.remotes[dir]
	if !isRead {
		remotes = slices.Clip(g.tracer.Remotes(dir))
		g.remotes[dir] = remotes
	}
	return remotes
}

// about starts a finding about a command.
func (g *Guard) about(cmd trace.Command, level Level, rule, headline string) Finding {
	shown := redact.Command(cmd.Source)
	f := Finding{Level: level, Rule: rule, Headline: headline, Subject: shown}
	if cmd.Script != "" {
		shown += "  (in " + g.Env.Abbreviate(cmd.Script) + ")"
	}
	return f.with("command", shown)
}

// withFaults adds the settings that mean nothing, which may be why a call is refused.
func (g *Guard) withFaults(f Finding) Finding {
	for _, fault := range g.Config.Faults {
		f = f.with("setting", fault.Text)
	}
	return f
}
