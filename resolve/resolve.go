// Package resolve tells where a git command pushes, and what it changes for the commands after it, without running it.
//
// Start with New, and give each command of a script to Resolver.Git with the World that the one before it returned.
// An argument may hold U+FDD0 for text that is not known yet, and so may a result. The package starts git only to
// read configuration and refs, and ssh only to read host aliases.
package resolve

import (
	"context"
	"slices"

	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Command is one start of a program.
type Command struct {
	Args []string // the program comes first
	Dir  string   // if relative, to the working folder of this process
	// LookupEnv reads the command's environment. If it is nil, that is the environment given to New.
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
	Output   string   // what it prints, or "" if that is not known
	Made     []string // folders that it makes
	Children []Child  // what it starts, in order
}

// Push is one destination of a push.
type Push struct {
	Dir     string // the folder that it is made from
	Remote  string // a remote's name, or a URL in its place
	Because string // why that remote, and why that URL
	URL     string // may hold credentials
	Repo    Repo   // zero for a local path
	// Unknown says why the destination cannot be known. If Repo is set too, it is one of several possibilities.
	Unknown string
	// Branches are the names that are written on the remote; empty if the arguments and the settings do not tell.
	Branches []string
	// Respelled holds the same command once for each of the repository's remotes. It is no advice: a forced push is
	// respelled like any other.
	Respelled [][]string
}

// Remote is one remote of a repository.
type Remote struct {
	Name string
	Repo Repo // where it fetches from; zero for a local path
	// Resolved is what `gh repo set-default` stored for it: "base", OWNER/REPO or nothing.
	Resolved string
}

// Outcome is how a command is expected to end.
type Outcome uint8

// The outcomes. Only commands that change the World are expected to end one way.
const (
	Either Outcome = iota
	Succeeds
	Fails
)

// Child is a process that git starts, for an alias, an extension or a command such as `submodule foreach`.
type Child struct {
	Script string   // shell text; if empty, Args is the command
	Args   []string // for a Script, $0 and the parameters
	Dir    string
	Env    []string // NAME=VALUE to set, NAME to unset
}

// World stands for the edits that earlier commands have made. Zero is the disk as it is. Equal edits give equal
// Worlds, within one Resolver.
type World int

// Resolver remembers what it has read, so it does not see later changes to the disk. It is not safe for concurrent use.
type Resolver git.Resolver

// New returns a Resolver. The environment is the caller's own: it finds git and ssh. Hosts that the owners name are
// taken as written, not as ssh aliases.
func New(ctx context.Context, env []string, owners Owners) *Resolver {
	return (*Resolver)(git.New(ctx, env, owners.hosts, owners.entries))
}

func (r *Resolver) model() *git.Resolver { return (*git.Resolver)(r) }

// Git works out a git command, or a git-VERB one, in the given World.
func (r *Resolver) Git(cmd Command, world World) Effect {
	complete := r.model().Complete(git.Command(cmd))
	found := r.model().Git(complete, git.World(world))
	effect := Effect{
		World: World(found.World), Verb: found.Verb, Args: found.Args, Dir: found.Dir, Writes: found.Writes,
		Online: found.Online, Files: found.Files, Outcome: Outcome(found.Outcome), Made: found.Made,
		Output: word.IfKnown(found.Output),
	}
	for _, child := range found.Children {
		effect.Children = append(effect.Children, Child(child))
	}
	for _, push := range found.Pushes {
		if push.Happens() {
			effect.Pushes = append(effect.Pushes, Push{
				Dir: push.Dir, Remote: push.Remote, Because: word.Display(push.Because), URL: push.URL, Repo: Repo(push.Repo),
				Unknown: word.Display(push.Unknown), Branches: push.Branches, Respelled: r.respelled(push, complete, world),
			})
		}
	}
	return effect
}

func (r *Resolver) respelled(push git.Push, cmd git.Command, world World) [][]string {
	const maxRemotes = 8
	cmd.Dir = push.Dir
	remotes, _ := r.model().Remotes(cmd, git.World(world))
	if at := slices.IndexFunc(remotes, func(remote git.Remote) bool { return remote.Name == "origin" }); at > 0 {
		remotes[0], remotes[at] = remotes[at], remotes[0]
	}
	var commands [][]string
	for _, remote := range remotes[:min(len(remotes), maxRemotes)] {
		if command, _ := push.Redirect(remote.Name); command != nil {
			commands = append(commands, command)
		}
	}
	return commands
}

// Remotes returns the remotes that git would list in the command's folder and environment. Outside a repository
// there are none. The error says why they cannot be known.
func (r *Resolver) Remotes(cmd Command, world World) ([]Remote, error) {
	found, err := r.model().Remotes(r.model().Complete(git.Command(cmd)), git.World(world))
	var remotes []Remote
	for _, remote := range found {
		remotes = append(remotes, Remote{remote.Name, Repo(remote.Repo), remote.Resolved})
	}
	return remotes, err
}

// IsGit reports whether a program is git, or git-VERB for one of git's own verbs.
func IsGit(program string) bool { return git.IsGit(program) }
