// Package control holds the commands with which a user steers the guard. Each is defined once, and is given either in a
// terminal or after /guardrails in an agent.
package control

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// User is the one who gives a command, and what it has said to them.
type User struct {
	Ctx    context.Context
	Env    environ.Env
	Dir    string
	Now    time.Time
	Config *config.Config
	// Session has no ID if none was found.
	Session session.Session
	// InTerminal says that the session was looked for, so answers should name it.
	InTerminal bool
	// Confined, if set, is the answer to anything that would loosen the guard.
	Confined error

	Lines, Notices []string
}

// Command is one of the user's commands. Define declares its flags, and returns what to do once they are parsed.
type Command struct {
	Name, Operands, Summary string
	Define                  func(*pflag.FlagSet) Action
	// InSession says that it is about one session.
	InSession bool
}

// Action carries out a command.
type Action func(u *User, operands []string) error

// Commands returns the table.
func Commands() []Command {
	return []Command{
		{"status", "", "Show each setting with its source, the switches and the grants", defineStatus, true},
		{"allow", "TARGET...", "Open a repository or an owner, by name, URL or remote", defineAllow, true},
		{"limit", "[FOLDER OWNER...]", "Make some owners the only ones under a folder", defineLimit, false},
		{"switch", "[local|remote] [on|off]", "Show or move a session's switches", plain(moveSwitch), true},
		{"approve", "CODE", "Let one refused call run, where the agent cannot ask", plain(approve), false},
	}
}

func plain(do Action) func(*pflag.FlagSet) Action { return func(*pflag.FlagSet) Action { return do } }

// UsageError is a mistake in the arguments.
type UsageError struct{ Err error }

func (e UsageError) Error() string { return e.Err.Error() }

// Misuse returns a UsageError.
func Misuse(text string) error { return UsageError{errors.New(text)} }

var errNoSession = errors.New("no agent session has run in this folder; run this where the agent works, or pass " +
	"--session ID")

func (u *User) say(parts ...string)    { u.Lines = append(u.Lines, strings.Join(parts, "")) }
func (u *User) notice(parts ...string) { u.Notices = append(u.Notices, strings.Join(parts, "")) }

func (u *User) guard(record session.Record) *guard.Guard {
	options := guard.Options{Parts: guard.Ownership, Env: u.Env, Config: u.Config, Store: u.Session.Store, Session: record}
	return guard.New(u.Ctx, options)
}

// FindSession returns the sessions that a command in a terminal is about: the one that is named, those that it is run
// from, or the latest in its folder.
func FindSession(store state.Store, env environ.Env, dir, named string) string {
	if named != "" {
		return session.Root(store, named, "")
	}
	if ids := session.Enclosing(store, append(agent.ShellOf(env).Sessions, env.Get(session.RunVariable))); len(ids) > 0 {
		return ids[0]
	}
	return session.Latest(store, dir)
}

// Typed carries out the words after an agent's command for the guard, and returns the reply.
func (u *User) Typed(prefix string, words []string) (string, error) {
	// Quotes hold a folder's name together. A backslash is left alone, since it may be part of one.
	words = word.Split(strings.ReplaceAll(strings.Join(words, " "), `\`, `\\`))
	name := "switch"
	if len(words) > 0 && !word.Listed("local remote", strings.ToLower(words[0])) {
		name, words = strings.ToLower(words[0]), words[1:]
	}
	err := u.runTyped(name, words)
	if word.Listed("help -h --help", name) || errors.Is(err, pflag.ErrHelp) {
		return "git-guardrails: " + help(prefix, true), nil
	}
	lines := slices.Concat(u.Lines, u.Notices)
	if err != nil {
		lines = append(lines, redact.Line(err.Error()))
	}
	for i, line := range lines {
		lines[i] = redact.Printable(line)
	}
	if _, isMistake := errors.AsType[UsageError](err); isMistake {
		lines = append(lines, help(prefix, false))
	}
	reply := strings.Join(lines, "\n")
	if strings.HasPrefix(reply, "{") {
		return reply, err
	}
	return "git-guardrails: " + reply, err
}

func (u *User) runTyped(name string, words []string) error {
	for _, c := range Commands() {
		if c.Name != name {
			continue
		}
		flags := pflag.NewFlagSet(name, pflag.ContinueOnError)
		flags.SetOutput(io.Discard)
		do := c.Define(flags)
		err := flags.Parse(words)
		if err != nil && !errors.Is(err, pflag.ErrHelp) {
			return UsageError{err}
		}
		if err != nil {
			return err
		}
		return do(u, flags.Args())
	}
	return UsageError{fmt.Errorf("%q is not a command", name)}
}

func help(prefix string, inFull bool) string {
	lines := []string{"Usage:"}
	for _, c := range Commands() {
		flags := pflag.NewFlagSet(c.Name, pflag.ContinueOnError)
		c.Define(flags)
		synopsis := []string{" ", prefix}
		if c.Name != "switch" {
			synopsis = append(synopsis, c.Name)
		}
		flags.VisitAll(func(f *pflag.Flag) { synopsis = append(synopsis, "[--"+f.Name+"]") })
		lines = append(lines, strings.TrimRight(strings.Join(append(synopsis, c.Operands), " "), " "))
		if inFull {
			lines = append(lines, "      "+c.Summary+".")
			flags.VisitAll(func(f *pflag.Flag) { lines = append(lines, "      --"+f.Name+": "+f.Usage) })
		}
	}
	return strings.Join(lines, "\n")
}
