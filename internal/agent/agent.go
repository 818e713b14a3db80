// Package agent holds all that is particular to one coding agent: its payloads and answers, its files, what its user
// types, and how its shell can be told. Each agent is a row, in a file of its own, and the rest of the program sees
// only the neutral Event, Call and Answer.
package agent

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/shell"
)

// Agent is a row of the table of agents.
type Agent struct {
	Name, Title string
	// Program is what starts it.
	Program string
	// Control is what its user types before a command of the guard's, or "" if they need a terminal.
	Control string
	// Untried says that the row rests on documentation alone, so it is installed only when it is named.
	Untried bool
	// LateAdvice says that advice reaches its model only after the call.
	LateAdvice bool
	// TakesShims says that each answer should name a folder of shims for its shell.
	TakesShims bool
	// BorrowsHooks says that it runs the entries in the default agent's settings too.
	BorrowsHooks bool

	recognises func(payload) bool
	decode     func(*Agent, payload, environ.Env) Event
	encode     func(Event, Answer) Output
	// sample returns a payload for a shell command.
	sample func(session, dir, command string) []byte
	tools  toolNames
	// dialect returns the language of its shell tool.
	dialect func(environ.Env) shell.Dialect

	// sessionVariables name the session in its shell, and markers only show that the shell is its.
	sessionVariables, markers string
	// packages are other words by which its program is started, and phrases the arguments that then count as typed.
	packages string
	phrases  []string
	// channels are texts by which a program would reach its running client, and so act as the user.
	channels []string

	// Folder returns where it keeps the user's settings, or "" without a home.
	Folder func(environ.Env) string
	// userFiles, under the Folder, and projectFiles, under any folder, can turn the guard off. Both may hold a *.
	userFiles, projectFiles string
	// Parts returns what registers the guard with it, and what the user should be told.
	Parts func(context.Context, Install) ([]Part, []string)
	// Inspect reads how the guard is registered for a session in a folder.
	Inspect func(ctx context.Context, env environ.Env, dir string) Inspection
	// projects returns folders in which it has worked.
	projects func(environ.Env) []string
	// transcripts is the folder, under its own, that holds its sessions, and readLine finds the calls in a line of one.
	transcripts string
	readLine    func(*transcript, []byte)
}

// All returns the table. A payload belongs to the first row that recognises it.
func All() []*Agent {
	return []*Agent{cursor(), dsh(), openCode(), gemini(), codex(), copilot(), Default()}
}

// Default returns the agent whose format a payload has if it shows no other, and which alone has project settings.
func Default() *Agent { return claude() }

// IsDefault reports whether this is the Default agent.
func (a *Agent) IsDefault() bool { return a.Name == "claude" }

// Listed returns the table in the order in which people are told of it.
func Listed() []*Agent {
	return []*Agent{claude(), codex(), gemini(), copilot(), openCode(), cursor(), dsh()}
}

// Names returns the agents' names, with commas.
func Names() string {
	var names []string
	for _, a := range Listed() {
		names = append(names, a.Name)
	}
	return strings.Join(names, ", ")
}

// Named returns an agent's row.
func Named(name string) (*Agent, error) {
	all := All()
	at := slices.IndexFunc(all, func(a *Agent) bool { return strings.EqualFold(a.Name, strings.TrimSpace(name)) })
	if at >= 0 {
		return all[at], nil
	}
	return nil, fmt.Errorf("%q is not one of %s", name, Names())
}

// Shell is what a process's environment says about the agent whose shell started it.
type Shell struct {
	Agent *Agent // nil outside any agent's shell
	// Sessions are the ids that it gives. There are several where one agent has started another.
	Sessions []string
}

// ShellOf looks for the agents' variables.
func ShellOf(env environ.Env) Shell {
	var found Shell
	for _, a := range Listed() {
		for name := range strings.FieldsSeq(a.sessionVariables + " " + a.markers) {
			if env.Get(name) != "" && found.Agent == nil {
				found.Agent = a
			}
		}
		if id := a.SessionIn(env); id != "" {
			found.Sessions = append(found.Sessions, id)
		}
	}
	return found
}

// SessionIn returns the session that the agent's variables name, or "".
func (a *Agent) SessionIn(env environ.Env) string {
	for name := range strings.FieldsSeq(a.sessionVariables) {
		if id := env.Get(name); id != "" {
			return id
		}
	}
	return ""
}

// HidesSession reports whether the agent's shell may have no variable that names the session.
func (a *Agent) HidesSession() bool { return a.markers != "" }

// WithoutMarks returns an environment that is no agent's shell.
func WithoutMarks(env environ.Env) environ.Env {
	for _, a := range All() {
		for name := range strings.FieldsSeq(a.sessionVariables + " " + a.markers) {
			env = env.Without(name)
		}
	}
	return env.Without(envFileVariable).Without(projectVariable)
}

// Dialect returns the language of the agent's shell.
func (a *Agent) Dialect(env environ.Env) shell.Dialect { return a.dialect(env) }

// Sample returns the payload with which the agent would ask about a shell command.
func (a *Agent) Sample(session, dir, command string) []byte { return a.sample(session, dir, command) }

// Projects returns folders in which the agent has worked, as far as its own files tell.
func (a *Agent) Projects(env environ.Env) []string {
	if a.projects == nil {
		return nil
	}
	return a.projects(env)
}

// under joins a path to a folder, unless there is no folder.
func under(folder string, names ...string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(append([]string{folder}, names...)...)
}
