// Package trace joins the models of the shell, git and gh into one account of what a call would do.
package trace

import (
	"context"
	"slices"

	"github.com/git-guardrails/git-guardrails/ghwrite"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/word"
	"github.com/git-guardrails/git-guardrails/resolve"
)

// Trace is everything that a script may do, in any of its branches.
type Trace struct {
	Commands   []Command
	Git        []Git
	GitHub     []GitHub
	Changes    []shell.FileChange
	Unreadable []Unreadable
	Inline     []string // code for other interpreters that mentions this program
}

// Command is a simple command.
type Command struct {
	Args   []string
	Dir    string
	Source string // as written
	Script string // the file that holds it, or "" for the call's own text
	Inert  bool   // it handles its arguments as text, or only starts other commands
}

// Program returns the command's name, without a folder.
func (c Command) Program() string { return word.Program(c.Args[0]) }

// Git is a git command.
type Git struct {
	Command Command
	resolve.Effect
	// Instead is the same push to another remote, if there is one that the Tracer accepts.
	Instead []string
}

// GitHub is a gh command, an API request or an MCP call.
type GitHub struct {
	Command Command
	ghwrite.Effect
}

// Unreadable is shell code that cannot be followed.
type Unreadable struct{ Text, Why string }

// Tracer follows the scripts of one call.
type Tracer struct {
	env     environ.Env
	git     *resolve.Resolver
	hub     *ghwrite.Finder
	accepts func(resolve.Push) bool
}

// New returns a Tracer. A push that is not accepted gets an Instead.
func New(ctx context.Context, env environ.Env, owners resolve.Owners, accepts func(resolve.Push) bool) *Tracer {
	git := resolve.New(ctx, env, owners)
	return &Tracer{env: env, git: git, hub: ghwrite.New(git, env), accepts: accepts}
}

// Script follows shell text. It fails only with a *shell.LimitError.
func (t *Tracer) Script(text, dir string) (Trace, error) {
	return t.follow(dir, func(start shell.Start, m shell.Model) error { return shell.Walk(text, start, m) })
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
			err = walk(shell.Start{Dir: dir, LookupEnv: t.env.Lookup, Tools: []string{"git", "gh", Self}}, m)
		}
	})
	return m.trace, err
}

// MCP follows a call of an MCP tool.
func (t *Tracer) MCP(tool string, arguments map[string]string, dir string) Trace {
	return Trace{GitHub: []GitHub{{Command{Args: []string{tool}, Dir: dir, Source: tool}, t.hub.MCP(tool, arguments)}}}
}

// Remotes returns the remotes that a folder has before the call runs.
func (t *Tracer) Remotes(dir string) []resolve.Remote {
	remotes, _ := t.git.Remotes(resolve.Command{Dir: dir, LookupEnv: t.env.Lookup}, 0)
	return remotes
}

// Join returns a Trace with the contents of both.
func (t Trace) Join(other Trace) Trace {
	return Trace{
		append(slices.Clip(t.Commands), other.Commands...), append(slices.Clip(t.Git), other.Git...),
		append(slices.Clip(t.GitHub), other.GitHub...), append(slices.Clip(t.Changes), other.Changes...),
		append(slices.Clip(t.Unreadable), other.Unreadable...), append(slices.Clip(t.Inline), other.Inline...),
	}
}
