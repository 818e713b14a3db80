// Package trace joins the walk and the models of the tools into one account of what a call would do.
package trace

import (
	"context"
	"slices"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/hub"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Trace is everything that a script may do, in any of its branches.
type Trace struct {
	Commands   []Command
	Git        []Git
	API        []API
	Changes    []shell.FileChange
	Unreadable []Unreadable
	Inline     []string // code for other interpreters that mentions this program
}

// Command is a simple command.
type Command struct {
	Args     []string
	Dir      string
	Source   string // as written
	Script   string // the file that holds it, or "" for the call's own text
	Inert    bool   // it handles its arguments as text, or only starts other commands
	Modelled bool   // all that it does is in the Trace's Git and API
	Fed      bool   // a pipe or a redirection gives it input
}

// Program returns the command's name, without a folder.
func (c Command) Program() string { return word.Program(c.Args[0]) }

// Git is a git command, or what another program has git do.
type Git struct {
	Command Command
	git.Effect
}

// API is a command of a host's client, an HTTP request or an MCP call.
type API struct {
	Command Command
	hub.Effect
}

// Unreadable is shell code that cannot be followed.
type Unreadable struct{ Text, Why string }

// Tracer follows the scripts of one call.
type Tracer struct {
	env   environ.Env
	tools []Tool
	git   *git.Resolver
	hub   *hub.Finder
}

// New returns a Tracer. Hosts that the entries name are taken as written, not as ssh aliases.
func New(ctx context.Context, env environ.Env, hosts forge.Hosts, named forge.Entries) *Tracer {
	resolver := git.New(ctx, env, hosts, named)
	return &Tracer{env: env, tools: Tools(), git: resolver, hub: hub.New(resolver, env)}
}

// Script follows shell text. It fails only with a *shell.LimitError.
func (t *Tracer) Script(text, dir string, dialect shell.Dialect) (Trace, error) {
	return t.follow(dir, func(start shell.Start, m shell.Model) error {
		start.Dialect = dialect
		return shell.Walk(text, start, m)
	})
}

// Command follows one command whose words are already expanded.
func (t *Tracer) Command(args []string, dir string) (Trace, error) {
	return t.follow(dir, func(start shell.Start, m shell.Model) error { return shell.WalkCommand(args, start, m) })
}

func (t *Tracer) follow(dir string, walk func(shell.Start, shell.Model) error) (Trace, error) {
	var m *model
	var err error
	t.git.Lazily(func() {
		if err == nil {
			m = &model{Tracer: t}
			err = walk(shell.Start{Dir: dir, LookupEnv: t.env.Lookup, Tools: t.distinctNames()}, m)
		}
	})
	return m.trace, err
}

// MCP follows a call of an MCP tool.
func (t *Tracer) MCP(tool string, arguments map[string]string, dir string) Trace {
	m, seen := &model{Tracer: t}, Command{Args: []string{tool}, Dir: dir, Source: tool}
	if args := gitToolCommand(tool, arguments); args != nil {
		m.runPlan(seen, git.Plan{Commands: []git.Command{t.in(dir).Running(args...)}})
		return m.trace
	}
	return Trace{API: []API{{seen, t.hub.MCP(tool, arguments, dir)}}}
}

// Pushed follows a push that git is about to make.
func (t *Tracer) Pushed(remote, url string, refspecs []string, dir string) Trace {
	args := []string{"git", "push", remote}
	seen := Command{Args: args, Dir: dir, Source: word.Join(args), Modelled: true}
	return Trace{Git: []Git{{seen, t.git.Pushed(t.in(dir), remote, url, refspecs)}}}
}

func (t *Tracer) in(dir string) git.Command { return git.Command{Dir: dir, LookupEnv: t.env.Lookup} }

// Remotes returns the remotes that a folder has before the call runs. It may be a git folder.
func (t *Tracer) Remotes(dir string) []git.Remote {
	cmd := t.in(dir)
	// A hook of git's gets a GIT_DIR that holds only in its own folder.
	remotes, _ := t.git.Remotes(cmd.WithEnv("GIT_DIR", ""), 0)
	return remotes
}

// Join returns a Trace with the contents of both.
func (t Trace) Join(other Trace) Trace {
	return Trace{
		slices.Concat(t.Commands, other.Commands), slices.Concat(t.Git, other.Git), slices.Concat(t.API, other.API),
		slices.Concat(t.Changes, other.Changes), slices.Concat(t.Unreadable, other.Unreadable),
		slices.Concat(t.Inline, other.Inline),
	}
}
