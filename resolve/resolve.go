// Package resolve tells where a git command pushes, and what it changes for the commands after it, without running it.
//
// Start with New, and give each command of a script to Resolver.Git with the World that the one before it returned.
// An argument may hold U+FDD0 for text that is not known yet. The package starts git only to read configuration and
// refs, and ssh only to read host aliases.
package resolve

import (
	"context"

	"github.com/git-guardrails/git-guardrails/internal/environ"
)

// Command is one start of a program.
type Command struct {
	Args      []string // the program comes first
	Dir       string
	LookupEnv func(name string) (string, bool)
	// FolderExists tells whether a folder will be there by then. If it is nil, the disk is asked.
	FolderExists func(path string) (exists, certain bool)
	// Captured says that the caller wants Effect.Output.
	Captured bool
}

// Effect is what a git command does.
type Effect struct {
	World    World
	Verb     string   // with aliases expanded
	Args     []string // what follows the verb
	Dir      string   // the folder, after -C
	Writes   bool     // it changes the repository, its index or its settings; branch, init and worktree do not count
	Online   bool     // it reaches a remote, or sets one up
	Files    []string // the paths that it is told to remove, move or restore
	Pushes   []Push
	Outcome  Outcome
	Output   string   // what it prints, where that is known
	Made     []string // folders that it makes
	Children []Child  // what it starts, in order
}

// Outcome is how a command is expected to end.
type Outcome uint8

// The outcomes. Only commands that change the World are expected to end one way.
const (
	Either Outcome = iota
	Succeeds
	Fails
)

// Child is a process that git starts, for an alias or a command such as `submodule foreach`.
type Child struct {
	Script string   // shell text; if empty, Args is the command
	Args   []string // for a Script, $0 and the parameters
	Dir    string
	Env    []string // NAME=VALUE to set, NAME to unset
}

// Resolver remembers what it has read, so it does not see later changes to the disk. It is not safe for concurrent use.
type Resolver struct {
	ctx    context.Context
	env    environ.Env
	owners Owners
	worlds worlds

	answers  map[string]answer
	listings map[string][]setting
	hosts    map[string]string

	skimming, skipped, stale bool
}

// New returns a Resolver. The environment is the caller's own: it finds git and ssh. Hosts that the owners name are
// taken as written, not as ssh aliases.
func New(ctx context.Context, env []string, owners Owners) *Resolver {
	return &Resolver{ctx: ctx, env: env, owners: owners}
}

// Lazily calls follow, which gives a script's commands to the Resolver. Working out an edit starts git, and most
// scripts never push, so edits are skipped at first. If a later command depends on one, follow is called again.
// Worlds from before the call lose their meaning.
func (r *Resolver) Lazily(follow func()) {
	r.worlds, r.skimming, r.skipped, r.stale = worlds{}, true, false, false
	follow()
	if r.skimming = false; r.stale {
		follow()
	}
}

// skipsEdit reports whether the edit at hand can wait for a second pass.
func (r *Resolver) skipsEdit() bool {
	r.skipped = r.skipped || r.skimming
	return r.skimming
}

// consult records that an answer depends on the edits so far.
func (r *Resolver) consult() { r.stale = r.stale || r.skimming && r.skipped }
