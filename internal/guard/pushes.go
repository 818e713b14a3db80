package guard

import (
	"cmp"
	"slices"

	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/trace"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

func (e *evaluation) judgePush(cmd trace.Command, push git.Push) {
	write := Write{
		Command: redact.Command(cmd.Source), Folder: push.Dir, Remote: push.Remote,
		Because: cmp.Or(push.Unknown, push.Because),
		URL:     push.URL, Target: cmp.Or(push.Repo.String(), "unknown"), Owner: push.Repo.Owner,
	}
	var f Finding
	if push.IsLocal() {
		write.Target = "a local path"
	} else if !e.Running || !e.wasPassed(push) {
		f = e.objectToPush(cmd, push)
	}
	if (f.Level != Pass || e.Explains) && !push.Happens() {
		return
	}
	if f.Level == Ask && push.Unknown == "" {
		f.write = session.WriteOf(append([]string{"push", push.Repo.String()}, push.Branches...)...)
	}
	if f.Level < Deny && push.Repo.Host != "" {
		e.pushes = append(e.pushes, judgedPush{push, f.write})
	}
	e.conclude(write, f)
}

func (e *evaluation) objectToPush(cmd trace.Command, push git.Push) Finding {
	standings := e.standings(place{push.Dir, push.Checkout})
	object := func(s standing) Finding { return s.objectToPush(cmd, push) }
	f := strongest(standings, object)
	if f.Rule != ruleOwnership {
		return f
	}
	if words := respelled(cmd, push, standings); words != nil {
		f.Remedies = append(f.Remedies, Remedy{Kind: Respell, Words: words})
	}
	repo := push.Repo
	if host := standings[0].accountHost(repo); host != "" {
		repo, _ = standings[0].account(host)
	}
	return withGrant(f, repo, standings, object)
}

// accountHost returns the host of the user's own account if a push goes there, as one to a gist does, or "".
func (s standing) accountHost(repo forge.Repo) string {
	// On a host that nobody has signed in to, the account is whichever the command's own token names.
	if repo.Owner == forge.Self && s.Hosts.TakesBareOwners(repo.Host) {
		return repo.Host
	}
	return s.Hosts.GistHost(repo)
}

func (s standing) objectToPush(cmd trace.Command, push git.Push) Finding {
	if f, refuses := s.refuseAll("a push", push.Repo, cmd); refuses {
		return f
	}
	if s.owns(push.Location) {
		return Finding{}
	}
	if host := s.accountHost(push.Repo); host != "" {
		if login, passes := s.account(host); !passes {
			return s.foreign("a push", login, push.Because, cmd)
		}
		return Finding{}
	}
	if push.Unknown != "" {
		return s.guard.unknownTarget("a push", push.Unknown, cmd).with("could be", push.Repo.String())
	}
	f := s.foreign("a push", push.Repo, push.Because, cmd)
	if !push.PullRequest {
		return f
	}
	switch _, ownsOrigin := s.origin(); {
	case !ownsOrigin:
	case s.PRBranches == config.Pass:
		return Finding{}
	case s.PRBranches == config.Ask:
		f.Level, f.Rule, f.Advice = Ask, "pr-branch", ""
		f.Headline = "a push to " + push.Repo.String() + ", to the branch of a pull request to your repository"
	default:
		f = f.with("setting", config.PRBranches.Variable()+" closes the branches of pull requests")
	}
	return f
}

// respelled returns a push to a parent as a push to its fork, or nil. Whatever can lose commits is never respelled:
// forcing a deployment or deleting a stale branch is not meant for any other remote.
func respelled(cmd trace.Command, push git.Push, standings []standing) []string {
	if push.Destroys || cmd.Script != "" || !git.IsGit(cmd.Program()) || standings[0].guard.Running {
		return nil
	}
	isHarmful := func(other git.Push) bool {
		object := func(s standing) Finding { return s.objectToPush(cmd, other) }
		return other.IsLocal() || other.Destroys || strongest(standings, object).Level != Pass
	}
	for _, fork := range standings[0].forksOf(push.Repo) {
		words, pushes := push.Redirect(fork.Name)
		// A command with a secret in it cannot be shown whole.
		line := word.Join(words)
		if len(pushes) > 0 && !slices.ContainsFunc(pushes, isHarmful) && redact.Line(redact.Command(line)) == line {
			return words
		}
	}
	return nil
}
