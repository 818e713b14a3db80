package git

import (
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// isMissing reports whether a start point is sure to name nothing, so that git refuses the command.
func (g *invocation) isMissing(start string) bool {
	remote := g.remoteOf(start)
	switch fetched, _ := g.fact(factFetched, g.place().Common, remote); {
	case !word.Known(start) || !strings.Contains(start, "/") || looksLikeCommit(start) || fetched != "":
		return false
	case remote != "":
		return !g.hasRemoteRef(remote, strings.TrimPrefix(shortRemoteRef(start), remote+"/"))
	}
	return !g.hasBranch(start) && !g.hasRef("refs/tags/"+start) && !g.hasRef("refs/"+start) &&
		!g.hasRemoteRef(cutRemote(start))
}

func cutRemote(start string) (remote, branch string) {
	remote, branch, _ = strings.Cut(shortRemoteRef(start), "/")
	return remote, branch
}

// hasRemoteRef follows a remote's branches through its renaming and removal.
func (g *invocation) hasRemoteRef(remote, branch string) bool {
	if _, pushed := g.fact(factBranch, g.place().Common, "refs/remotes/"+remote+"/"+branch); pushed {
		return true
	}
	onDisk := g.nameOnDisk(remote)
	return onDisk != "" && g.hasRef("refs/remotes/"+onDisk+"/"+branch)
}

func (g *invocation) nameOnDisk(remote string) string {
	if name, moved := g.fact(factMoved, g.place().Common, remote); moved {
		return name
	}
	return remote
}

func shortRemoteRef(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, "refs/"), "remotes/")
}

// remoteOf returns the remote whose branch a start point names, or "".
func (g *invocation) remoteOf(start string) string {
	if word.Opaque(start) {
		return word.Unknown
	}
	settings, _ := g.config()
	for _, remote := range slices.Backward(settings.remotes) {
		names := strings.HasPrefix(shortRemoteRef(start)+"/", remote+"/") && !strings.ContainsAny(start, "~^")
		if names && !g.hasBranch(start) {
			return remote
		}
	}
	return ""
}
