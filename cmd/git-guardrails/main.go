// Command git-guardrails stops a coding agent from pushing or writing to repositories that are not the user's.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/control"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/shim"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

const (
	exitFailure = 1
	exitRefused = 2 // also for a mistake in the arguments, so that a hook that is wired wrongly blocks

	// The statuses that a shell gives for a program that it cannot start.
	exitCannotRun = 126
	exitNotFound  = 127
)

func main() { os.Exit(run(os.Args)) }

// status ends the program with an exit status, and nothing more to say.
type status int

func (s status) Error() string { return fmt.Sprint("exit status ", int(s)) }

func run(args []string) int {
	dir, err := os.Getwd()
	if err != nil {
		dir = word.Unknown
	}
	a := &app{
		ctx: context.Background(), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr,
		env: environ.Env(os.Environ()), dir: dir, now: time.Now(),
	}
	name := ""
	if shim.IsShimName(args[0]) {
		err = a.standIn(args)
	} else {
		name, err = a.dispatch(args[1:])
	}
	if code, isStatus := errors.AsType[status](err); isStatus || err == nil {
		return int(code)
	}
	for line := range strings.Lines(err.Error()) {
		fmt.Fprintln(a.stderr, "git-guardrails:", redact.Printable(redact.Secrets(strings.TrimSuffix(line, "\n"))))
	}
	if _, misused := errors.AsType[control.UsageError](err); misused {
		fmt.Fprintf(a.stderr, "See: %s\n", strings.TrimSpace("git-guardrails help "+name))
		return exitRefused
	}
	return exitFailure
}
