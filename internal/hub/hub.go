// Package hub is the model of a host's API: what a command of gh, glab or tea, an HTTP request or an MCP tool would
// write there, and where. It builds on package git, whose Worlds and unknown words it shares.
package hub

import (
	"context"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/git"
)

// Command is one start of a program.
type Command struct {
	git.Command
	// ReadFile returns what a file will hold, where "-" is standard input. If it is nil, that is unknown.
	ReadFile func(name string) string
	// SpelledOut reports whether the script itself set a variable. It may be nil.
	SpelledOut func(variable string) bool
	// Inferred lists the arguments that hold another command's output, and so do not count as naming a target.
	Inferred []string
}

// Effect is what a command does.
type Effect struct {
	World    git.World
	Name     string // such as "pr create"; empty for a command that is not in the table
	Online   bool   // it talks to the host, about more than who is signed in
	Checkout bool   // it changes the working tree
	Targets  []Target
	Dir      string // the folder whose contents it sends, if that is not its own
	Output   string
	Made     []string
	Children []git.Child
}

// Target is one thing that a command writes to.
type Target struct {
	Scope   Scope
	Kind    Kind
	Repo    forge.Repo // with no Name for an owner, and only a Host for an account
	Named   bool       // the command spells it out
	Because string
	// Doubt says why this may be no write at all.
	Doubt string
	// Naming is how the command could name a repository, with %s for OWNER/REPO; empty if it does, or cannot.
	Naming string
	// Head is the owner of the branch that a new pull request comes from, if the command names one.
	Head string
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
	Push                   // sending commits, as git push does
)

// Finder remembers the tools' configuration, so use one for each script. It is not safe for concurrent use.
type Finder struct {
	git     *git.Resolver
	env     environ.Env
	configs map[string]*configFile
}

// New returns a Finder. The environment is the caller's own.
func New(resolver *git.Resolver, env []string) *Finder {
	if resolver == nil {
		resolver = git.New(context.Background(), env, forge.Hosts{}, nil)
	}
	return &Finder{git: resolver, env: env, configs: map[string]*configFile{}}
}

// Complete fills in what an outside caller may leave out of a command.
func (f *Finder) Complete(cmd git.Command) git.Command {
	if cmd.LookupEnv == nil {
		cmd.LookupEnv = f.env.Lookup
	}
	return f.git.Complete(cmd)
}
