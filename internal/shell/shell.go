// Package shell follows a script as a shell would run it, without running any of it.
//
// The walk carries a small set of possible states. Branches fork the set, subshells copy it, and loops are unrolled or
// repeated until it stops changing. Each command goes to a Model, which knows the tools; this package knows none.
//
// After `if test -d a; then cd a; else cd b; fi` there are two states, and a `git push` that follows is given to the
// Model twice, once in each folder. Each further test may double the set, so past a limit states are merged, and what
// they disagree about is blurred: with r=origin in one and r=upstream in the other, `git push $r` has an unknown
// remote. States in the same folder are merged first, since the folder decides most.
package shell

import (
	"path/filepath"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// World is the Model's own state. It forks and merges with the shell's, and outlives subshells. Walks start at zero.
type World int

// Status is what is known about how a command ends.
type Status uint8

// The branch that follows an unlikely status is judged, but what it changes is forgotten afterwards.
const (
	Either Status = iota
	LikelySuccess
	LikelyFailure
	success
	failure
)

// Model gives commands their meaning.
type Model interface {
	// See is told of every simple command, builtins and wrappers included.
	See(cmd *Command)
	// Run is offered each external command, and reports whether it knows the program.
	Run(cmd *Command, world World) (Result, bool)
	// Change is told of each file that the script writes or removes.
	Change(change FileChange, world World) World
	// Unreadable is told of shell code that cannot be followed, with the text that produces it.
	Unreadable(text, why string)
	// Join returns a world that covers both.
	Join(a, b World) World
}

// Result is what a command does, as far as later commands can tell.
type Result struct {
	World   World
	Status  Status
	Output  string   // may have unknown parts
	Made    []string // folders that it makes
	Creates bool     // it may make other files and folders
	Cost    int      // the steps that working it out counts for, beyond one
	Then    []Child  // what it starts, in order
}

// Child is a process that a command starts.
type Child struct {
	Script string   // shell text; if empty, Args is the command
	Args   []string // for a Script, $0 and the parameters
	Dir    string   // empty for the parent's folder
	Env    []string // NAME=VALUE to set, NAME to unset
}

// FileChange is a write to a path.
type FileChange struct {
	Path     string // absolute and clean, perhaps with unknown parts
	Removed  bool   // the path goes away, with everything under it
	Metadata bool   // only its mode or time changes
	Source   string // the command, as written
}

// Command is a simple command, with its words expanded.
type Command struct {
	Args     []string
	Dir      string
	Source   string   // as written, so without the values of variables
	Script   string   // the file that holds it, or "" for the call's own text
	Inferred []string // the arguments that hold another command's output
	Captured bool     // a substitution or a pipe reads its output
	Guessed  bool     // it was found among the arguments of an unknown program
	Fed      bool     // a pipe or a redirection gives it input

	walker *walker
	state  *state
}

// Program returns the command's name, without a folder.
func (c *Command) Program() string { return word.Program(c.Args[0]) }

// HandlesText reports whether the program treats its arguments as text, and not as places to go or things to run.
func (c *Command) HandlesText() bool {
	name := c.Program()
	return word.Listed(textPrograms, name) || c.walker.isBuiltin(name) ||
		c.walker.dialect == PowerShell && findCmdlet(name) != nil
}

// Delegates reports whether the command only starts other commands, which the Model sees by themselves.
func (c *Command) Delegates() bool {
	_, isFunction := c.state.functions.Get(c.Args[0])
	return isFunction || findWrapper(c.Program()) != nil || word.Listed(shells+"env xargs pwsh powershell", c.Program())
}

// LookupEnv reads the command's environment.
func (c *Command) LookupEnv(name string) (string, bool) {
	v := c.walker.variable(c.state, name)
	if !v.set || !v.exported {
		return "", false
	}
	return word.Plain(v.text), true
}

// SpelledOut reports whether the script itself gave a variable its value, in so many words.
func (c *Command) SpelledOut(name string) bool {
	v, assigned := c.state.vars.Get(name)
	return assigned && v.text == word.Plain(v.text)
}

// ReadFile returns what a file will hold when the command runs; "-" is its standard input.
func (c *Command) ReadFile(name string) string {
	if name == "-" || name == "/dev/stdin" {
		return word.Plain(c.walker.stdinText(c.state))
	}
	return word.Plain(c.walker.data(c.state, word.Path(c.Dir, name)))
}

// FolderExists reports whether a folder will be there when the command runs, and whether that is certain.
func (c *Command) FolderExists(path string) (exists, certain bool) { return c.state.folderExists(path) }

// Start is where a walk begins.
type Start struct {
	Dir       string
	Dialect   Dialect
	LookupEnv func(name string) (string, bool)
	// Tools are the Model's programs. An unknown program that has one as an argument is taken to start it.
	Tools []string
}

// Walk follows a script. It fails only with a *LimitError.
func Walk(script string, start Start, model Model) error {
	return begin(start, model, script, func(w *walker, s *state) {
		w.runTraps(w.runText(s, script, script))
	})
}

// WalkCommand follows one command whose words are already expanded.
func WalkCommand(args []string, start Start, model Model) error {
	text := word.Join(args)
	return begin(start, model, text, func(w *walker, s *state) { w.external(s, invocation{args: args, source: text}) })
}

func begin(start Start, model Model, text string, walk func(*walker, *state)) error {
	w := &walker{Start: start, model: model, callText: text, stepLimit: maxSteps}
	w.source, w.dialect = &source{text: text}, start.Dialect
	s := &state{dir: filepath.Clean(start.Dir), name: "bash", stdin: input{text: word.Unknown}}
	if start.Dialect == Zsh {
		s.name = "zsh"
	}
	if limit := w.bounded(func() { walk(w, s) }); limit != nil {
		return limit
	}
	return nil
}
