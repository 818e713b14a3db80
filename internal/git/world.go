package git

import (
	"path/filepath"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/table"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// World stands for the edits that earlier commands have made. Zero is the disk as it is. Equal edits give equal
// Worlds, within one Resolver.
type World int

type facts = table.Table[string]

// The kinds of fact. Each is followed in its key by what it is about.
const (
	factRepo      = "repo"      // folder: the repository that is now there, or "" if it was removed
	factMade      = "made"      // common folder: it is not on disk
	factHead      = "head"      // git folder: the branch, or "" if detached
	factPrevious  = "previous"  // git folder: the branch before that
	factSetting   = "setting"   // file, key: all its values in that file
	factBranch    = "branch"    // common folder, name: "" if it was deleted
	factFetched   = "fetched"   // common folder, remote: it may have branches that are not on disk
	factMoved     = "moved"     // common folder, remote: the name under which its branches are on disk, or ""
	factCommitted = "committed" // git folder: it may have commits that are not on disk
	factLost      = "lost"      // file: why its settings cannot be known
	factNote      = "note"      // the caller's key

	separator = "\x00"
	yes       = "yes"
)

func key(parts ...string) string { return strings.Join(parts, separator) }

type worlds struct {
	all      []facts // World n is at n-1
	byDigest map[uint64]World
}

func (w *worlds) facts(world World) facts {
	if world == 0 {
		return facts{}
	}
	return w.all[world-1]
}

func (w *worlds) intern(f facts) World {
	if f.Digest() == (facts{}).Digest() {
		return 0
	}
	if w.byDigest[f.Digest()] == 0 {
		if w.byDigest == nil {
			w.byDigest = map[uint64]World{}
		}
		w.all = append(w.all, f)
		w.byDigest[f.Digest()] = World(len(w.all))
	}
	return w.byDigest[f.Digest()]
}

// Join returns a World in which whatever a and b disagree about is unknown.
func (r *Resolver) Join(a, b World) World {
	joined, other := r.worlds.facts(a), r.worlds.facts(b)
	for _, name := range joined.Differences(other) {
		ours, _ := joined.Get(name)
		theirs, _ := other.Get(name)
		switch kind, _, _ := strings.Cut(name, separator); kind {
		case factHead, factPrevious, factNote:
			joined = joined.With(name, word.Blurred)
		case factSetting:
			joined = joined.With(name, word.Blurred+separator)
		default:
			joined = joined.With(name, max(ours, theirs))
		}
	}
	return r.worlds.intern(joined)
}

// Remember returns a World that also holds a fact of the caller's own.
func (r *Resolver) Remember(world World, name, value string) World {
	return r.worlds.intern(r.worlds.facts(world).With(key(factNote, name), value))
}

// Recall returns a fact that Remember stored.
func (r *Resolver) Recall(world World, name string) (string, bool) {
	return r.worlds.facts(world).Get(key(factNote, name))
}

// FileChanged returns the World after a program other than git wrote or removed a file.
func (r *Resolver) FileChanged(world World, path string, removed bool) World {
	if !strings.Contains(path, "git") {
		return world
	}
	f := r.worlds.facts(world)
	base, inGitFolder := filepath.Base(path), strings.Contains(filepath.ToSlash(filepath.Dir(path))+"/", ".git/")
	why := "an earlier command writes " + r.env.Abbreviate(path)
	switch {
	case removed && base == ".git":
		f = f.With(key(factRepo, gitdir.Real(filepath.Dir(path))), "")
	case inGitFolder && (base == "config" || base == "config.worktree"):
		f = f.With(key(factLost, gitdir.Real(filepath.Dir(path))), why)
	case inGitFolder && base == "HEAD":
		f = f.With(key(factHead, gitdir.Real(filepath.Dir(path))), word.Unknown)
	case strings.Contains(base, "gitconfig") || base == "config" && filepath.Base(filepath.Dir(path)) == "git":
		f = f.With(key(factLost, gitdir.Real(path)), why)
	default:
		return world
	}
	return r.worlds.intern(f)
}
