package guard

import (
	"context"
	"slices"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/journal"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/session"
)

// Admit judges a call that is about to run, with all that depends on the calls before it, and remembers it.
func (g *Guard) Admit(ctx context.Context, call Call, now time.Time, in session.Session) Verdict {
	v := g.Judge(ctx, call)
	var held map[string][]string
	if v.Level() < Deny && g.Parts&Policy != 0 {
		held = g.holdCommits(call, &v)
	}
	if v.Level() < Deny {
		g.keepFindings(&v)
	}
	if call.NoAsking {
		v = v.Unasked("It needs the user's approval, and this permission mode asks nobody. Tell the user.")
	}
	if v.Level() == Deny {
		return v
	}
	v.Findings = slices.DeleteFunc(v.Findings, func(f Finding) bool {
		return f.Rule == ruleUntrusted && !g.Store.Claim(said(f.Headline, f.Subject, g.Session.ID))
	})
	g.advise(ctx, call, now, &v)
	if v.Level() == Ask {
		// Without the note, a shim refuses what the user approves, and says why.
		_ = in.Asked(call.Agent, session.Ask{Call: call.ID, Findings: held})
	} else {
		g.Answered(held)
	}
	return v
}

// Log records a decision. A failure to do so changes nothing.
func (g *Guard) Log(call Call, v Verdict, now time.Time) {
	entry := journal.Entry{Time: now, Session: redact.Printable(g.Session.ID), Tool: redact.Printable(call.Tool), Verdict: v.Level().String()}
	for _, f := range v.Findings {
		entry.Dir = redact.Line(call.Dir)
		entry.Findings = append(entry.Findings, journal.Finding{
			Rule: redact.Line(f.Rule), Action: f.Level.String(), Reason: redact.Line(f.Headline), Subject: f.Excerpt(),
		})
	}
	if len(entry.Findings) > 0 || g.Parts&Policy != 0 {
		_ = journal.Append(g.Store, entry)
	}
}
