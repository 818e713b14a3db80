package git

import "github.com/git-guardrails/git-guardrails/internal/argv"

// Pushed describes a push that git is about to make, as it tells a pre-push hook: the remote, the one URL that is
// next, with any rewriting done, and the refspecs.
func (r *Resolver) Pushed(cmd Command, remote, url string, refspecs []string) Effect {
	g := r.begin(cmd.Running(append([]string{"git", "push", remote}, refspecs...)...), 0)
	push := g.destination(choice{remote: remote, because: "git is about to push to " + remote}, route{url: url})
	push.Branches = g.written(remote, "", refspecs, false)
	push.PullRequest = !deletes(argv.Parsed{}, refspecs) && g.updatesPullRequest(push, false)
	return Effect{Verb: "push", Dir: cmd.Dir, Online: true, Pushes: []Push{push}}
}
