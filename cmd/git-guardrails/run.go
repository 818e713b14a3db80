package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/git-guardrails/git-guardrails/internal/control"
	"github.com/git-guardrails/git-guardrails/internal/shim"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

func (a *app) runProgram(args []string) error {
	if len(args) == 0 {
		return control.Misuse("run needs a program")
	}
	env, err := shim.Enclose(a.ctx, a.env, a.dir, a.now)
	if err != nil {
		return fmt.Errorf("cannot make the shims: %w", err)
	}
	a.env = env
	if err := os.Setenv("PATH", env.Get("PATH")); err != nil {
		return err
	}
	program, err := exec.LookPath(args[0])
	if err != nil && !errors.Is(err, exec.ErrDot) {
		a.warn(err.Error())
		return status(exitNotFound)
	}
	return a.exec(program, args, a.stdin)
}

func (a *app) judgeShim(args []string) (shim.Plan, error) {
	plan := shim.Judge(a.ctx, args, a.dir, a.env, a.stdin)
	switch {
	case plan.Refusal != "":
		fmt.Fprintln(a.stderr, plan.Refusal)
		return plan, status(exitRefused)
	case plan.Program == "":
		a.warn(word.Program(args[0]) + " is not on the PATH")
		return plan, status(exitNotFound)
	}
	return plan, nil
}

// planShim answers a shim that is a script.
func (a *app) planShim(args []string) error {
	if len(args) == 0 {
		return control.Misuse("shim is for the shims to run")
	}
	plan, err := a.judgeShim(args)
	if err == nil {
		_, err = fmt.Fprint(a.stdout, plan.Script())
	}
	return err
}

// standIn is the program when it is started under a tool's name, as a shim that is a link.
func (a *app) standIn(args []string) error {
	plan, err := a.judgeShim(args)
	if err != nil {
		return err
	}
	stdin := a.stdin
	if plan.Input != "" {
		if stdin, err = os.Open(plan.Input); err != nil {
			return err
		}
		// Windows keeps an open file, and only there does the real program return.
		_ = os.Remove(plan.Input)
		defer os.Remove(plan.Input)
		defer stdin.Close()
	}
	a.env = a.env.With(shim.TriedVariable, plan.Tried)
	// Git finds its own files from its name, if that has a folder.
	return a.exec(plan.Program, append([]string{plan.Program}, args[1:]...), stdin)
}

func (a *app) exec(program string, args []string, stdin *os.File) error {
	code, err := shim.Exec(program, args, a.env, stdin)
	if err != nil {
		a.warn(program + ": " + err.Error())
		return status(exitCannotRun)
	}
	return status(code)
}

func (a *app) prePush(args []string) error {
	if len(args) != 2 {
		return control.Misuse("pre-push is for git to run, with a remote and a URL")
	}
	if refusal := shim.JudgePush(a.ctx, args[0], args[1], a.dir, a.env, a.stdin); refusal != "" {
		fmt.Fprintln(a.stderr, refusal)
		return status(exitRefused)
	}
	return nil
}
