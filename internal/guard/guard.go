// Package guard judges a tool call: it follows the call once, puts the result to each rule, and words the refusals.
// It knows nothing of how an agent sends calls or hears answers.
package guard

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/options"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/trace"
	"github.com/git-guardrails/git-guardrails/resolve"
)

// Parts is a set of rules.
type Parts uint8

// The parts.
const (
	Pushes      Parts = 1 << iota // ownership, and the remote switch, for git push
	GitHub                        // the same for gh, MCP tools and API requests
	Switches                      // both switches, and self-protection
	Policy                        // the policy's rules
	Classifier                    // the policy's classifier
	MainWarning                   // the advisory about protected branches
	IdleNudge                     // the advisory about uncommitted work

	All = Pushes | GitHub | Switches | Policy | Classifier | MainWarning | IdleNudge
)

// Call is a tool call.
type Call struct {
	Tool      string
	Dir       string
	Scripts   []string          // shell text
	Args      []string          // a command whose words are already expanded
	Code      []string          // text in another language
	Edits     []string          // the files that an edit tool writes
	Reads     []string          // the files that a read tool opens
	Arguments map[string]string // an MCP tool's arguments that are strings
	JSON      func() []byte     // the call as a classifier reads it

	ID, Agent  string
	Unattended bool // nobody is there to answer a question
	NoAsking   bool // a question might be taken for a yes
}

// Guard holds what calls are judged by. It remembers what it has read from the disk, so it serves one call, or one
// replay, and is not safe for concurrent use.
type Guard struct {
	Parts   Parts
	Env     environ.Env
	Options options.Options
	Store   state.Store
	Session session.Record
	// SessionFault says why the session's switches count as on.
	SessionFault error
	// Shim says that the call is a running program's, and not an agent's.
	Shim bool
	// OnClassifier, if set, is called before a classifier runs, which takes longer than all else.
	OnClassifier func()

	owners   resolve.Owners
	tracer   *trace.Tracer
	policies map[string]loadedPolicy
	repos    map[string]gitdir.Repo
}

// hearing is a call while it is being judged.
type hearing struct {
	*Guard
	Verdict
	call Call
}

// Judge returns the verdict on a call, and records nothing.
func (g *Guard) Judge(ctx context.Context, call Call) Verdict {
	if g.Parts&(Pushes|GitHub|Switches|Policy) == 0 {
		return Verdict{}
	}
	if g.tracer == nil {
		g.owners = g.Options.Yours(g.Session.Grants)
		g.tracer = trace.New(ctx, g.Env, g.owners, g.accepts)
	}
	h := &hearing{Guard: g, call: call}
	if limit, past := errors.AsType[*shell.LimitError](h.follow()); past {
		return Refusal("limit", limit.Error(), "Split it into smaller commands, or put the data in a file.")
	}
	mentioned := h.mentions()
	if g.Parts&Switches != 0 {
		h.protectCommands(slices.Concat(h.Trace.Commands, mentioned.Commands, h.tracer.Mentions(strings.Join(h.Trace.Inline, "\n")).Commands))
		h.protectFiles()
	}
	if h.obeySwitches(h.Trace.Join(mentioned)); h.Level() < Deny {
		h.checkOwnership()
	}
	if g.Parts&Policy != 0 {
		h.applyPolicies(ctx)
	}
	return h.Verdict
}

func (h *hearing) follow() error {
	if h.call.Arguments != nil {
		h.Trace = h.tracer.MCP(h.call.Tool, h.call.Arguments, h.call.Dir)
	}
	if len(h.call.Args) > 0 {
		found, err := h.tracer.Command(h.call.Args, h.call.Dir)
		if h.Trace = h.Trace.Join(found); err != nil {
			return err
		}
	}
	for _, script := range h.call.Scripts {
		found, err := h.tracer.Script(script, h.call.Dir)
		if h.Trace = h.Trace.Join(found); err != nil {
			return err
		}
	}
	return nil
}

// mentions returns the commands that are spelled out in code which cannot be followed.
func (h *hearing) mentions() trace.Trace {
	texts := slices.Clone(h.call.Code)
	for _, code := range h.Trace.Unreadable {
		texts = append(texts, code.Text)
	}
	var found trace.Trace
	for _, text := range texts {
		found = found.Join(h.tracer.Mentions(text))
	}
	return found
}

// shown returns a command as a message gives it.
func (g *Guard) shown(cmd trace.Command) string {
	if cmd.Script != "" {
		return cmd.Source + "  (in " + g.Env.Abbreviate(cmd.Script) + ")"
	}
	return cmd.Source
}

// faults returns the settings that mean nothing, which may be why a call is refused.
func (g *Guard) faults() []Detail {
	var details []Detail
	for _, fault := range g.Options.Faults {
		details = append(details, Detail{"setting", fault})
	}
	return details
}
