// Package ghwrite tells what a gh command, a curl or wget request or an MCP tool call would write on GitHub, and
// where, without running it. It builds on package resolve, whose Worlds and unknown words it shares.
package ghwrite

import (
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/hub"
	"github.com/git-guardrails/git-guardrails/internal/word"
	"github.com/git-guardrails/git-guardrails/resolve"
)

// Command is one start of a program.
type Command struct {
	resolve.Command
	// ReadFile returns what a file will hold, where "-" is standard input. If it is nil, that is unknown.
	ReadFile func(name string) string
	// SpelledOut is plumbing. It reports whether the script itself set a variable, and may be nil.
	SpelledOut func(variable string) bool
	// Inferred is plumbing. It lists the arguments that hold another command's output, which name no target.
	Inferred []string
}

// Effect is what a command does.
type Effect struct {
	World    resolve.World
	Name     string // such as "pr create"; empty for a command that is not in the table
	Online   bool   // it talks to GitHub, about more than who is signed in
	Checkout bool   // it changes the working tree
	Targets  []Target
	Output   string // what it prints, or "" if that is not known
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
const Self = forge.Self

// Finder remembers gh's configuration, so use one for each script. It is not safe for concurrent use.
type Finder hub.Finder

// New returns a Finder. The environment is the caller's own.
func New(resolver *resolve.Resolver, env []string) *Finder {
	return (*Finder)(hub.New((*git.Resolver)(resolver), env))
}

func (f *Finder) model() *hub.Finder { return (*hub.Finder)(f) }

// Gh works out a gh command in the given World.
func (f *Finder) Gh(cmd Command, world resolve.World) Effect {
	return effectOf(f.model().Run(hub.Gh, f.complete(cmd), git.World(world)))
}

// HTTP works out the requests that curl or wget sends to a host's API.
func (f *Finder) HTTP(cmd Command, world resolve.World) Effect {
	return effectOf(f.model().HTTP(f.complete(cmd), git.World(world)))
}

// MCP works out a call of a tool named mcp__SERVER__TOOL. The arguments are those that are strings.
func (f *Finder) MCP(tool string, arguments map[string]string) Effect {
	return effectOf(f.model().MCP(tool, arguments, ""))
}

func (f *Finder) complete(cmd Command) hub.Command {
	return hub.Command{
		Command:  f.model().Complete(git.Command(cmd.Command)),
		ReadFile: cmd.ReadFile, SpelledOut: cmd.SpelledOut, Inferred: cmd.Inferred,
	}
}

func effectOf(found hub.Effect) Effect {
	effect := Effect{
		World: resolve.World(found.World), Name: found.Name, Online: found.Online, Checkout: found.Checkout,
		Output: word.IfKnown(found.Output), Made: found.Made,
	}
	for _, child := range found.Children {
		effect.Children = append(effect.Children, resolve.Child(child))
	}
	for _, t := range found.Targets {
		if t.Scope == hub.Account {
			t.Repo = forge.Repo{}
		}
		effect.Targets = append(effect.Targets, Target{
			Scope: Scope(t.Scope), Kind: Kind(t.Kind), Repo: resolve.Repo(t.Repo), Named: t.Named,
			Because: word.Display(t.Because), Doubt: t.Doubt, Naming: t.Naming,
		})
	}
	return effect
}

// UserHosts returns GH_HOST and the hosts that gh is signed in to.
func UserHosts(env []string) []string {
	var hosts []string
	for _, login := range hub.Logins(env) {
		if login.Software == forge.RunsGitHub {
			hosts = append(hosts, login.Host)
		}
	}
	if environ.Env(env).Get("GH_HOST") == "" {
		hosts = append(hosts, forge.GitHub)
	}
	return hosts
}

// Login returns the user that gh is signed in as on its default host, or "".
func Login(env []string) string { return hub.GhLogin(env).User }
