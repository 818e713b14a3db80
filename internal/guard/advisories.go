package guard

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/git-guardrails/git-guardrails/branchwarn"
	"github.com/git-guardrails/git-guardrails/idle"
	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Where the state keeps what was said once, and the idle clock the time of each working tree's last edit.
const (
	saidFolder  = "said"
	editsFolder = "edits"
)

// adviceTime bounds the questions to git for both advisories, which never hold up an edit for long.
const adviceTime = 1500 * time.Millisecond

func said(parts ...string) string { return filepath.Join(saidFolder, state.Key(parts...)) }

func (g *Guard) advise(call agent.Call, now time.Time, v *Verdict) {
	if len(call.Edits) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(g.ctx, adviceTime)
	defer cancel()
	for _, file := range call.Edits {
		if g.Parts&MainWarning != 0 {
			g.warnAboutBranch(ctx, file, v)
		}
		if g.Parts&IdleNudge != 0 && g.Config.IdleAfter > 0 {
			g.nudge(ctx, file, now, v)
		}
	}
}

func (g *Guard) warnAboutBranch(ctx context.Context, file string, v *Verdict) {
	edit, protected := branchwarn.Find(ctx, g.Env, file, g.Config.Protected)
	marker := said("branch", g.Session.ID, edit.Repo)
	if protected && g.Store.Time(marker).IsZero() && !edit.Exempt(ctx) && g.Store.Claim(marker) {
		v.add(Finding{
			Level: Advise, Rule: "main-branch", Subject: file,
			Headline: "this edit is on " + edit.Branch + " in " + g.Env.Abbreviate(edit.Root) +
				". Consider a feature branch: git switch -c NAME",
		})
	}
}

func (g *Guard) nudge(ctx context.Context, file string, now time.Time, v *Verdict) {
	tree, found := idle.Tree(file)
	if !found {
		return
	}
	pause := idle.Clock{Dir: g.Store.Dir}.Return(tree, now, g.Config.IdleAfter)
	if pause == 0 {
		return
	}
	if files, _ := idle.Uncommitted(ctx, g.Env, tree); files > 0 {
		v.add(Finding{
			Level: Advise, Rule: "idle-return", Subject: file,
			Headline: fmt.Sprintf("the last edit in %s was %s ago, and it has %s. Consider a commit before going on",
				g.Env.Abbreviate(tree), roughly(pause), word.Count(files, "uncommitted file")),
		})
	}
}

func roughly(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d >= 2*day:
		return word.Count(int(d/day), "day")
	case d >= 2*time.Hour:
		return word.Count(int(d/time.Hour), "hour")
	case d >= time.Minute:
		return word.Count(int(d/time.Minute), "minute")
	}
	return word.Count(int(d/time.Second), "second")
}
