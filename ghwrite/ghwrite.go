// Package ghwrite tells what a gh command, a curl or wget request or an MCP tool call would write on GitHub, and
// where, without running it. It builds on package resolve, whose Worlds and unknown words it shares.
package ghwrite

import (
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/resolve"
)

// Command is one start of a program.
type Command struct {
	resolve.Command
	// ReadFile returns what a file will hold, where "-" is standard input. If it is nil, that is unknown.
	ReadFile func(name string) string
	// SpelledOut reports whether the script itself set a variable. It may be nil.
	SpelledOut func(variable string) bool
	// Inferred lists the arguments that hold another command's output, and so do not count as naming a target.
	Inferred []string
}

// Effect is what a command does.
type Effect struct {
	World    resolve.World
	Name     string // such as "pr create"; empty for a command that is not in the table
	Online   bool   // it talks to GitHub, about more than who is signed in
	Checkout bool   // it changes the working tree
	Targets  []Target
	Output   string
	Made     []string
	Children []resolve.Child
}

// Target is one thing that a command writes to.
type Target struct {
	Scope   Scope
	Kind    Kind
	Repo    resolve.Repo // with no Name for an owner
	Named   bool         // the command spells it out
	Because string
	// Doubt says why this may be no write at all.
	Doubt string
	// Naming is how the command could name a repository, with %s for OWNER/REPO; empty if it does, or cannot.
	Naming string
}

// Scope is the sort of thing that is written to.
type Scope uint8

// The scopes.
const (
	Unknown    Scope = iota // cannot be known before the command runs
	Repository              // a repository
	Owner                   // an organisation or a user
	Account                 // whoever is signed in
	ID                      // an opaque id, which does not show its owner
	Thread                  // the id of a review thread that is resolved or unresolved
)

// Kind is what a write means to the repository's owner.
type Kind uint8

// The kinds.
const (
	Maintain   Kind = iota // what a maintainer does: merges, releases, secrets, files
	Contribute             // work on pull requests, issues and discussions
	Administer             // deleting, archiving, renaming or editing the repository itself
)

// Self stands in a Repo for the signed-in user, where gh's configuration does not name them.
const Self = "@me"

// Finder remembers gh's configuration, so use one for each script. It is not safe for concurrent use.
type Finder struct {
	git     *resolve.Resolver
	env     environ.Env
	configs map[string]*configFile
}

// New returns a Finder. The environment is the caller's own.
func New(git *resolve.Resolver, env []string) *Finder { return &Finder{git: git, env: env} }
