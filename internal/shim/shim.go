package shim

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/options"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

const waysOn = "If you are the user: type /guardrails allow OWNER/REPO in Claude Code, or run the command in your own terminal."

// Stands reports whether the program was started under a name that it stands in for.
func Stands(name string) bool { return word.Listed("git gh", word.Program(name)) }

// Judge returns the refusal of the command that a shim was started as, or "". It also returns the standard input
// that the real program must get, which is a copy if the verdict depended on it.
func Judge(ctx context.Context, args []string, dir string, env environ.Env, stdin *os.File) (string, *os.File) {
	g := newGuard(args[0], env)
	call := guard.Call{Tool: "shim", Dir: dir, Args: append([]string{word.Program(args[0])}, args[1:]...)}
	// GH_REPO names a fork's parent only if a command set it, and not if the whole session has it.
	if repo := env.Get("GH_REPO"); repo != "" && repo != g.pinned.Get("GH_REPO") {
		call.Args = append([]string{"env", "GH_REPO=" + repo}, call.Args...)
	}
	verdict := g.Judge(ctx, call)
	if verdict.Level() == guard.Ask && readsInput(args) {
		text, replacement, err := capture(stdin)
		if err != nil {
			return "git-guardrails: cannot read the standard input: " + err.Error(), stdin
		}
		stdin, call.Scripts, call.Args = replacement, []string{word.Join(call.Args) + " <<<" + word.Quote(text)}, nil
		verdict = g.Judge(ctx, call)
	}
	if verdict.Level() < guard.Ask || verdict.Level() == guard.Ask && len(g.Session.Asks) > 0 {
		return "", stdin
	}
	verdict = verdict.Unasked("It needs the user's approval, and a running program cannot ask; an agent can run it as a command of its own.")
	g.Log(call, verdict, time.Now())
	return verdict.Message(guard.Deny) + "\n" + waysOn, stdin
}

type pinnedGuard struct {
	guard.Guard
	pinned environ.Env
}

func newGuard(name string, env environ.Env) *pinnedGuard {
	dir := filepath.Dir(name)
	if !probe.HoldsShims(dir) || dir == "." {
		dir = OnPath(env)
	}
	fixed, fault := pin{Env: env}, error(nil)
	if dir != "" {
		fixed, _, fault = pinIn(dir).Read()
	}
	g := &pinnedGuard{guard.Guard{Parts: guard.Pushes | guard.GitHub, Env: env, Options: options.Read(fixed.Env), Store: state.Open(fixed.Env), Shim: true}, fixed.Env}
	g.Session, _, g.SessionFault = session.Session{Store: g.Store, ID: fixed.Session, Start: g.Options.Start}.Read()
	g.SessionFault = errors.Join(fault, g.SessionFault)
	return g
}

func readsInput(args []string) bool {
	return slices.Contains(args, "api") && slices.ContainsFunc(args, func(arg string) bool {
		return arg == "-" || arg == "--input=-" || strings.HasSuffix(arg, "=@-")
	})
}

// capture reads a request's body, and returns a nameless file from which it can be read again.
func capture(stdin *os.File) (string, *os.File, error) {
	data, err := io.ReadAll(stdin)
	if err != nil {
		return "", nil, err
	}
	file, err := os.CreateTemp("", "git-guardrails-input")
	if err != nil {
		return "", nil, err
	}
	_ = os.Remove(file.Name()) // Windows keeps an open file.
	_, err = file.WriteAt(data, 0)
	return string(data), file, err
}
