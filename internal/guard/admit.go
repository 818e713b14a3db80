package guard

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/journal"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

// Admit judges an agent's call that is about to run, and remembers what later calls and the other layers must know.
// The call must have an ID.
func (g *Guard) Admit(call agent.Call, in session.Session, now time.Time) Verdict {
	v := g.Judge(call)
	g.noteRefusedCommits(v)
	if v.Level() < Deny {
		g.keepFindings(&v)
	}
	ask := session.Ask{Call: call.ID, Time: now, Findings: v.held}
	for _, f := range v.At(Ask) {
		if f.write != nil {
			ask.Writes = append(ask.Writes, f.write)
		}
	}
	wasAsked := v.Level() == Ask
	if wasAsked && call.NoAsking {
		v = approvedOrRefused(call, v, in, now)
	}
	if v.Level() == Deny {
		return v
	}
	v.Findings = slices.DeleteFunc(v.Findings, func(f Finding) bool {
		return f.Rule == ruleUntrusted && !g.Store.Claim(said(f.Headline, f.Subject, g.Session.ID))
	})
	g.advise(call, now, &v)
	g.notePasses(v)
	if wasAsked {
		// Without the note, a shim refuses what the user approves, and says why.
		_ = in.Asked(call.Subagent, ask)
	} else {
		g.Answered(v.held)
	}
	return v
}

// approvedOrRefused settles a question where none can be put. The user approves that one call by a code, and the agent
// then tries it again.
func approvedOrRefused(call agent.Call, v Verdict, in session.Session, now time.Time) Verdict {
	asked := v.At(Ask)
	fingerprint := slices.Concat([]string{call.Dir}, call.Scripts, call.Args)
	for _, f := range asked {
		fingerprint = append(fingerprint, f.Headline)
	}
	// A shell tool's other fields, such as a description, may differ in a second try.
	if len(call.Scripts)+len(call.Args) == 0 {
		fingerprint = append(fingerprint, string(call.JSON()))
	}
	repeatable := call.ID
	if strings.HasPrefix(call.ID, agent.MadeUpID) {
		repeatable = ""
	}
	code, isApproved := in.Approval(state.Key(fingerprint...), asked[0].Reason()+": "+asked[0].Excerpt(), repeatable, now)
	if !isApproved {
		const advice = "It needs the user's approval, and nobody can be asked here. " +
			"Tell the user; once they have approved it, make the same call again."
		return v.Unasked(advice, Remedy{Kind: Approve, Words: []string{"approve", code}})
	}
	for i, f := range v.Findings {
		if f.Level == Ask {
			v.Findings[i].Level, v.Findings[i].Headline = Observe, "approved by the user: "+f.Headline
		}
	}
	return v
}

// Settle returns the last word on what a running program does. It cannot ask, so a question is a refusal, unless the
// user has been asked about that very write. A refusal is logged, since no hook has seen it.
func (g *Guard) Settle(call agent.Call, v Verdict, now time.Time) Verdict {
	v.Findings = slices.DeleteFunc(slices.Clone(v.Findings), func(f Finding) bool {
		return f.Level == Ask && g.Session.Approves(f.write, now)
	})
	v = v.Unasked("It needs the user's approval, and a running program cannot ask; an agent can run it as a command " +
		"of its own.")
	if v.Level() == Deny {
		Log(g.Store, g.Session.ID, call, v, now)
	}
	return v
}

// Log records a decision. A failure to do so changes nothing.
func Log(store state.Store, sessionID string, call agent.Call, v Verdict, now time.Time) {
	entry := journal.Entry{
		Time: now, Session: redact.Printable(sessionID), Tool: redact.Printable(call.Tool), Verdict: v.Level().String(),
	}
	for _, f := range v.Findings {
		entry.Dir = redact.Line(cmp.Or(call.Dir, f.Dir))
		entry.Findings = append(entry.Findings, journal.Finding{
			Rule: redact.Line(f.Rule), Action: f.Level.String(), Reason: f.Reason(), Subject: f.Excerpt(),
		})
	}
	_ = journal.Append(store, entry)
}

// Prune forgets what has not been used for longer than an agent keeps a session. What it has no time for, the next
// session's start takes up.
func Prune(ctx context.Context, store state.Store, now time.Time, more ...string) {
	const kept, budget = 90 * 24 * time.Hour, time.Second
	ctx, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	own := []string{saidFolder, editsFolder, findingsFolder, passFolder}
	for _, folder := range slices.Concat(session.Folders(), more, own) {
		store.Prune(ctx, folder, now.Add(-kept))
	}
}
