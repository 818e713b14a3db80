package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/hub"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/trace"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

func (e *evaluation) judgeWrite(step trace.API, target hub.Target) {
	cmd := step.Command
	scopes := [...]string{
		hub.Unknown: "unknown", hub.Account: "your account", hub.ID: "an id", hub.Thread: "a review thread",
	}
	write := Write{
		Command: redact.Command(cmd.Source), Folder: cmd.Dir, Because: target.Because,
		Target: cmp.Or(scopes[target.Scope], target.Repo.String()), Owner: target.Repo.Owner,
	}
	standings := e.standings(place{dir: cmp.Or(step.Dir, cmd.Dir)})
	object := func(s standing) Finding { return s.objectToWrite(cmd, target) }
	f := strongest(standings, object)
	if f.Level == Deny && target.Naming != "" && (f.Rule == ruleOwnership || f.Rule == ruleUnknownTarget) {
		f.Remedies = namings(step, target, standings)
	}
	if f.Rule == ruleOwnership {
		repo := target.Repo
		if target.Scope == hub.Account {
			repo, _ = standings[0].account(repo.Host)
		}
		f = withGrant(f, repo, standings, object)
	}
	if f.Level == Deny && target.Doubt != "" {
		f.Level, f.Headline = Ask, "what may be "+f.Headline
		f = f.with("unsure", target.Doubt)
	}
	if f.Level == Ask {
		f.write = session.WriteOf(append([]string{target.Repo.String(), strings.ToLower(cmd.Program())}, cmd.Args[1:]...)...)
	}
	e.conclude(write, f)
}

func (s standing) objectToWrite(cmd trace.Command, target hub.Target) Finding {
	if f, refuses := s.refuseAll("a write", target.Repo, cmd); refuses {
		return f
	}
	switch target.Scope {
	case hub.Account:
		if login, passes := s.account(target.Repo.Host); !passes {
			return s.foreign("a write", login, "it goes to your own account", cmd)
		}
		return Finding{}
	case hub.Unknown:
		return s.guard.unknownTarget("a write", target.Because, cmd)
	case hub.ID, hub.Thread:
		if target.Scope == hub.Thread || s.IDWrites == config.Checkout {
			if _, isYours := s.origin(); isYours {
				return Finding{}
			}
		}
		f := s.guard.about(cmd, Ask, "id-write", "a write that does not show whose repository it changes")
		return f.with("because", target.Because)
	default:
		if s.ownsRepo(target.Repo) {
			return Finding{}
		}
		return s.objectToForeign(cmd, target)
	}
}

// objectToForeign knows the two ways in which part of a foreign repository is open: as the parent of the checkout's
// fork, and by a grant for contributions.
func (s standing) objectToForeign(cmd trace.Command, target hub.Target) Finding {
	f := s.foreign("a write", target.Repo, target.Because, cmd)
	if target.Scope != hub.Repository || target.Kind == hub.Push {
		return f
	}
	isParent := len(s.forksOf(target.Repo)) > 0
	isGranted := s.contribute.Cover(forge.Location{Repo: target.Repo}, s.Hosts)
	opensAsParent := isParent && s.ForkParent != config.None
	switch {
	case !isParent && !isGranted:
		origin, isYours := s.origin()
		if isYours && s.limit == nil && s.ForkParent != config.None && isPullFrom(origin, target) {
			f.Level, f.Rule, f.Advice = Ask, "fork-parent", ""
			f.Headline = "a pull request to " + target.Repo.String() + ", which may be the parent of your fork"
		}
	case target.Kind == hub.Administer:
		f = f.with("parent", "someone else's repository is never deleted, archived, renamed or edited")
	case isParent && !target.Named:
		f.Advice = "Name the repository that you mean, if one is offered above. " + noOtherWay
	case !opensAsParent && !isGranted:
		f = f.with("parent", config.ForkParent.Variable()+" closes the fork's parent")
	case target.Kind == hub.Contribute || isParent && s.ForkParent == config.All:
		return Finding{}
	default:
		f.Level, f.Rule, f.Headline = Ask, "fork-parent", "a maintainer's action on "+target.Repo.String()
		if isParent {
			f.Headline += ", the parent of your fork"
		}
	}
	return f
}

func isPullFrom(origin forge.Repo, target hub.Target) bool {
	return target.Head == origin.Owner && target.Repo.Name == origin.Name && target.Repo.Host == origin.Host
}

// namings returns each way to name one of the checkout's repositories that would pass. A command that would delete or
// rename a repository is never pointed at another.
func namings(step trace.API, target hub.Target, standings []standing) []Remedy {
	var repos []forge.Repo
	for _, remote := range standings[0].remotes() {
		repos = append(repos, remote.Repo)
		for _, at := range remote.PushRepos {
			repos = append(repos, at.Repo)
		}
	}
	var yours, others []Remedy
	for i, repo := range repos {
		named := hub.Target{Scope: hub.Repository, Kind: target.Kind, Repo: repo, Named: true}
		object := func(s standing) Finding { return s.objectToWrite(step.Command, named) }
		fits := repo.Name != "" && cmp.Or(target.Repo.Host, repo.Host) == repo.Host && slices.Index(repos, repo) == i
		if !fits || target.Kind == hub.Administer || strongest(standings, object).Level != Pass {
			continue
		}
		name := repo.Short()
		if !strings.Contains(target.Naming, "-R") {
			name = repo.Path() // Only -R takes a host.
		}
		advice := fmt.Sprintf(target.Naming, word.Quote(name))
		if standings[0].ownsRepo(repo) {
			yours = append(yours, Remedy{Kind: Rename, Note: advice + " (yours)"})
		} else {
			others = append(others, Remedy{Kind: Rename, Note: advice + " (the fork's parent)"})
		}
	}
	// A pull request from a fork is nearly always meant for its parent.
	if noun, _, _ := strings.Cut(step.Name, " "); word.Listed("pr mr pulls", noun) {
		return append(others, yours...)
	}
	return append(yours, others...)
}
