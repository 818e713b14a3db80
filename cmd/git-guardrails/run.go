package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/hook"
	"github.com/git-guardrails/git-guardrails/internal/options"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/shim"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// The statuses that a shell gives for a program that it cannot start.
const (
	exitCannotRun = 126
	exitNotFound  = 127
)

func (a *app) runProgram(args []string) error {
	if len(args) == 0 {
		return misuse("run needs a program")
	}
	dir := shim.OnPath(a.env)
	if dir == "" {
		var err error
		if dir, err = a.makeShims(); err != nil {
			return fmt.Errorf("cannot make the shims: %w", err)
		}
	}
	path := dir + string(os.PathListSeparator) + a.env.Get("PATH")
	if err := os.Setenv("PATH", path); err != nil {
		return err
	}
	a.env = a.env.With("PATH", path)
	program, err := exec.LookPath(args[0])
	return a.become(program, err, args, a.stdin)
}

// makeShims starts a session for the program, unless it is run from one, so that switch and allow can reach it.
func (a *app) makeShims() (string, error) {
	env := a.storedEnv(a.dir)
	current := session.Session{Store: state.Open(env), ID: env.Get(agent.SessionVariable), Dir: a.dir, Start: options.Read(env).Start}
	if current.ID == "" {
		current.ID = shim.RunPrefix + rand.Text()[:12]
		if err := current.BeginFor(os.Getpid()); err != nil {
			return "", err
		}
	}
	hook.Prune(current.Store, a.now)
	return shim.Make(current.Store, current.ID, env)
}

// standIn is the program when it is started as git or gh.
func (a *app) standIn(args []string) error {
	refusal, stdin := shim.Judge(a.ctx, args, a.dir, a.env, a.stdin)
	if refusal != "" {
		fmt.Fprintln(a.stderr, refusal)
		return status(exitRefused)
	}
	program, err := probe.Find(word.Program(args[0]), a.env)
	// Git finds its own files from its name, if that has a folder.
	return a.become(program, err, append([]string{program}, args[1:]...), stdin)
}

func (a *app) become(program string, notFound error, args []string, stdin *os.File) error {
	if notFound != nil {
		a.warn(notFound.Error())
		return status(exitNotFound)
	}
	code, err := shim.Become(program, args, a.env, stdin)
	if err != nil {
		a.warn(program + ": " + err.Error())
		return status(exitCannotRun)
	}
	return status(code)
}
