// Package git is the model of git: where a command pushes, and what it changes for the commands after it.
//
// Each command of a script goes to Resolver.Git with the World that the one before it returned. The package starts git
// only to read configuration and refs, and ssh only to read host aliases.
package git

import (
	"context"
	"path/filepath"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/word"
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

// Getenv returns one of the command's variables, or "".
func (c Command) Getenv(name string) string {
	value, _ := c.LookupEnv(name)
	return value
}

// Running returns another command in the same folder and environment.
func (c Command) Running(args ...string) Command {
	c.Args, c.Captured = args, false
	return c
}

// WithEnv returns the command with one more variable.
func (c Command) WithEnv(name, value string) Command {
	lookup := c.LookupEnv
	c.LookupEnv = func(wanted string) (string, bool) {
		if wanted == name {
			return value, true
		}
		return lookup(wanted)
	}
	return c
}

// Effect is what a git command does.
type Effect struct {
	World  World
	Verb   string   // with aliases expanded
	Args   []string // what follows the verb
	Dir    string   // the folder, after -C
	Writes bool     // it changes the repository, its index or its settings; branch, init and worktree do not count
	Online bool     // it reaches a remote, or sets one up
	Files  []string // the paths that it is told to remove, move or restore
	Pushes []Push
	// Checkout is the repository that a commit goes to, where its folder alone does not tell.
	Checkout gitdir.Repo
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
	hosts  forge.Hosts
	named  forge.Entries
	worlds worlds

	answers  map[string]answer
	listings map[string][]setting
	recent   recentConfig
	aliases  map[string]string // ssh's

	skimming, skipped, stale bool
	makesRepos               bool // a command so far may have made a repository
}

// New returns a Resolver. The environment is the caller's own: it finds git and ssh. Hosts that the entries name are
// taken as written, not as ssh aliases.
func New(ctx context.Context, env []string, hosts forge.Hosts, named forge.Entries) *Resolver {
	return &Resolver{
		ctx: ctx, env: env, hosts: hosts, named: named,
		answers: map[string]answer{}, listings: map[string][]setting{}, aliases: map[string]string{},
	}
}

// Lazily calls follow, which gives a script's commands to the Resolver. Working out an edit starts git, and most
// scripts never push, so edits are skipped at first. If a later command depends on one, follow is called again.
//
// So `git checkout -b fix && git commit` is followed once and starts no git, while `git checkout -b fix && git push`
// is followed twice: the push asks which branch is out, and the first pass skipped the checkout.
// Worlds from before the call lose their meaning.
func (r *Resolver) Lazily(follow func()) {
	r.worlds, r.skimming, r.skipped, r.stale, r.makesRepos = worlds{}, true, false, false, false
	follow()
	r.skimming = false
	if r.stale {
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

// Complete fills in what an outside caller may leave out of a command.
func (r *Resolver) Complete(cmd Command) Command {
	if len(cmd.Args) == 0 {
		cmd.Args = []string{""}
	}
	if cmd.LookupEnv == nil {
		cmd.LookupEnv = r.env.Lookup
	}
	if absolute, err := filepath.Abs(cmd.Dir); err == nil && word.Known(cmd.Dir) {
		cmd.Dir = absolute
	}
	return cmd
}
