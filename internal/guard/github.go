package guard

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/git-guardrails/git-guardrails/ghwrite"
	"github.com/git-guardrails/git-guardrails/internal/options"
	"github.com/git-guardrails/git-guardrails/internal/trace"
	"github.com/git-guardrails/git-guardrails/internal/word"
	"github.com/git-guardrails/git-guardrails/resolve"
)

// checkout is what a folder's remotes say before the call runs.
type checkout struct {
	remotes []resolve.Remote
	isYours bool
	parent  resolve.Repo
}

func (h *hearing) checkoutAt(dir string) checkout {
	c := checkout{remotes: h.tracer.Remotes(h.beforeCall(dir))}
	c.isYours = slices.ContainsFunc(c.remotes, func(r resolve.Remote) bool { return r.Name == "origin" && h.owners.Owns(r.Repo) })
	if at := slices.IndexFunc(c.remotes, func(r resolve.Remote) bool { return r.Name == "upstream" }); at >= 0 && c.isYours {
		c.parent = c.remotes[at].Repo
	}
	return c
}

// beforeCall returns the folder on disk that stands for one which the call may make: a worktree's source, or a parent.
func (h *hearing) beforeCall(dir string) string {
	for ; word.Known(dir) && !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, step := range h.Trace.Git {
			if step.Verb == "worktree" && slices.Contains(step.Made, dir) {
				return step.Dir
			}
		}
	}
	return dir
}

func (h *hearing) judgeWrite(cmd trace.Command, target ghwrite.Target) {
	scope := [...]string{ghwrite.Unknown: "unknown", ghwrite.Account: "your account", ghwrite.ID: "an id", ghwrite.Thread: "a review thread"}[target.Scope]
	write := Write{Command: cmd.Source, Folder: cmd.Dir, Because: target.Because, Target: cmp.Or(scope, target.Repo.String()), Owner: target.Repo.Owner}
	f := h.objection(cmd, target)
	if f.Level == Deny && target.Naming != "" && !h.owners.Empty() {
		f.Details = append(f.Details, h.namings(cmd, target)...)
	}
	if f.Level == Deny && target.Doubt != "" {
		f.Level, f.Headline = Ask, "what may be "+f.Headline
		f.Details = append(f.Details, Detail{"unsure", target.Doubt})
	}
	h.conclude(write, f, target.Repo)
}

func (h *hearing) objection(cmd trace.Command, target ghwrite.Target) Finding {
	switch {
	case h.owners.Empty():
		return h.noOwners("a write", target.Repo, cmd)
	case target.Scope == ghwrite.Account || h.owners.Owns(target.Repo):
		return Finding{}
	case target.Scope == ghwrite.Unknown:
		return h.unknownTarget("a write", target.Because, cmd)
	case target.Scope == ghwrite.ID || target.Scope == ghwrite.Thread:
		if (target.Scope == ghwrite.Thread || h.Options.IDWrites == "checkout") && h.checkoutAt(cmd.Dir).isYours {
			return Finding{}
		}
		return Finding{
			Level: Ask, Rule: "id-write", Headline: "a write that does not show whose repository it changes", Subject: cmd.Source,
			Details: []Detail{{"command", h.shown(cmd)}, {"because", target.Because}},
		}
	}
	f := h.foreign("a write", target.Repo, target.Because, cmd)
	if target.Scope != ghwrite.Repository || target.Repo != h.checkoutAt(cmd.Dir).parent {
		return f
	}
	switch mode := h.Options.ForkParent; {
	case !target.Named:
		f.Advice = "Name the repository that you mean, if one is offered above. " + noOtherWay
	case target.Kind == ghwrite.Administer:
		f.Details = append(f.Details, Detail{"parent", "a fork's parent is never deleted, archived, renamed or edited"})
	case mode == "none":
		f.Details = append(f.Details, Detail{"parent", options.ForkParent + " closes the fork's parent"})
	case mode == "all" || target.Kind == ghwrite.Contribute:
		return Finding{}
	default:
		f.Level, f.Rule, f.Headline = Ask, "fork-parent", "a maintainer's action on "+target.Repo.String()+", the parent of your fork"
	}
	return f
}

// namings returns each way to name one of the checkout's repositories that would pass.
func (h *hearing) namings(cmd trace.Command, target ghwrite.Target) []Detail {
	var details []Detail
	for _, remote := range h.checkoutAt(cmd.Dir).remotes {
		named := ghwrite.Target{Scope: ghwrite.Repository, Kind: target.Kind, Repo: remote.Repo, Named: true}
		name, whose := remote.Repo.String(), " (the fork's parent)"
		if remote.Repo.Host == "github.com" {
			name = remote.Repo.Path()
		}
		if h.owners.Owns(remote.Repo) {
			whose = " (yours)"
		}
		if remote.Repo.Name != "" && (target.Repo.Host == "" || target.Repo.Host == remote.Repo.Host) && h.objection(cmd, named).Level == Pass {
			details = append(details, Detail{"instead", fmt.Sprintf(target.Naming, name) + whose})
		}
	}
	return slices.Compact(details)
}
