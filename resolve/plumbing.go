package resolve

import "github.com/git-guardrails/git-guardrails/internal/git"

// Lazily is plumbing, for a caller that follows whole scripts. It calls follow, which gives a script's commands to
// the Resolver. Working out an edit starts git, and most scripts never push, so edits are skipped at first. If a later
// command depends on one, follow is called again. Worlds from before the call lose their meaning.
func (r *Resolver) Lazily(follow func()) { r.model().Lazily(follow) }

// Join is plumbing. It returns a World in which whatever a and b disagree about is unknown.
func (r *Resolver) Join(a, b World) World { return World(r.model().Join(git.World(a), git.World(b))) }

// Remember is plumbing. It returns a World that also holds a fact of the caller's own.
func (r *Resolver) Remember(world World, name, value string) World {
	return World(r.model().Remember(git.World(world), name, value))
}

// Recall is plumbing. It returns a fact that Remember stored.
func (r *Resolver) Recall(world World, name string) (string, bool) {
	return r.model().Recall(git.World(world), name)
}

// FileChanged is plumbing. It returns the World after a program other than git wrote or removed a file.
func (r *Resolver) FileChanged(world World, path string, removed bool) World {
	return World(r.model().FileChanged(git.World(world), path, removed))
}
