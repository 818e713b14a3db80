package git

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// written returns the names that refspecs have on the remote.
func (g *invocation) written(remote, branch string, refspecs []string, byDefault bool) []string {
	settings, _ := g.config()
	mode := settings.value("push.default")
	isConfigured := settings.value("remote."+remote+".push") != "" || IsTrue(settings.value("remote."+remote+".mirror"))
	if byDefault && (mode == "matching" || isConfigured) {
		return nil
	}
	var names []string
	for _, refspec := range refspecs {
		name, destination, mapped := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		if name == "HEAD" || name == "@" {
			name = branch
		}
		if mapped {
			name = destination
		} else if word.Listed("upstream tracking", mode) {
			name = cmp.Or(settings.value("branch."+name+".merge"), name)
		}
		if name == "" || strings.Contains(name, "*") {
			return nil
		}
		names = append(names, strings.TrimPrefix(name, "refs/heads/"))
	}
	return names
}

func deletes(parsed argv.Parsed, refspecs []string) bool {
	isDeletion := func(refspec string) bool {
		return strings.HasPrefix(strings.TrimPrefix(refspec, "+"), ":") || word.Opaque(refspec)
	}
	return parsed.HasListed("-d --delete --mirror --prune") || slices.ContainsFunc(refspecs, isDeletion)
}

// destroys reports whether a push can lose commits on the remote, by its arguments or by the remote's settings.
func (c config) destroys(remote string, parsed argv.Parsed, refspecs []string) bool {
	refspecs = slices.Clone(refspecs)
	for _, s := range c.all("remote." + remote + ".push") {
		refspecs = append(refspecs, s.value)
	}
	return parsed.HasListed("-f --force --force-with-lease --force-if-includes") || deletes(parsed, refspecs) ||
		IsTrue(c.value("remote."+remote+".mirror")) ||
		slices.ContainsFunc(refspecs, func(refspec string) bool { return strings.HasPrefix(refspec, "+") })
}

// updatesPullRequest reports whether each branch that a push writes is one that `gh pr checkout` pointed there. It
// leaves a URL, and not a remote's name, in both the branch's remote and its pushRemote.
func (g *invocation) updatesPullRequest(push Push, byDefault bool) bool {
	settings, _ := g.config()
	if len(push.Branches) == 0 || push.Unknown != "" || settings.hasRemote(push.Remote) {
		return false
	}
	var open []string
	for _, s := range settings.list {
		section, branch, name := s.parts()
		if section != "branch" || name != "pushremote" || settings.hasRemote(s.value) {
			continue
		}
		pushRemote, _ := settings.last(s.key)
		remote, _ := settings.last("branch." + branch + ".remote")
		merge, _ := settings.last("branch." + branch + ".merge")
		if !pushRemote.isOnDisk() || !remote.isOnDisk() || !merge.isOnDisk() || remote.value != pushRemote.value ||
			g.locate(settings.pushRoutes(remote.value)[0].url).Repo != push.Repo {
			continue
		}
		open = append(open, strings.TrimPrefix(merge.value, "refs/heads/"))
		// Where the names differ, git's default refuses a bare push by itself.
		if byDefault && settings.value("push.default") != "current" {
			open = append(open, branch)
		}
	}
	return !slices.ContainsFunc(push.Branches, func(name string) bool { return !slices.Contains(open, name) })
}

// redirector returns a function that spells the push at hand with another remote, or nil if it cannot be spelled.
func (g *invocation) redirector(args []string, parsed argv.Parsed, sent []string) func(string) ([]string, []Push) {
	before := len(g.cmd.Args) - len(args)
	isSpelled := before > 0 && slices.Equal(g.cmd.Args[before:], args)
	text := strings.Join(slices.Concat(sent, g.cmd.Args), " ")
	if !isSpelled || parsed.Has("--repo") || word.Display(text) != text {
		return nil
	}
	cmd, world := g.cmd, g.worlds.intern(g.facts)
	return func(remote string) ([]string, []Push) {
		words := slices.Clone(cmd.Args)
		if len(parsed.Operands) > 0 {
			words[before+parsed.Indexes[0]] = remote
		} else {
			words = slices.Concat(words, []string{remote}, sent)
		}
		return words, g.Git(cmd.Running(words...), world).Pushes
	}
}
