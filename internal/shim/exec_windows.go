package shim

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
)

// Exec runs a program in this process's place, and returns its exit status. Windows cannot replace a process.
func Exec(path string, args, env []string, stdin *os.File) (status int, err error) {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // The console sends it to the program too.
	cmd := exec.Cmd{Path: path, Args: args, Env: env, Stdin: stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	err = cmd.Run()
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		return exit.ExitCode(), nil
	}
	return 0, err
}

// makeShim makes a hard link, since a symbolic one needs a privilege. A program on another drive is copied.
func (pin Pin) makeShim(_, path string) error {
	if os.Link(pin.Program, path) == nil {
		return nil
	}
	program, err := os.ReadFile(pin.Program)
	if err != nil {
		return err
	}
	return os.WriteFile(path, program, 0o700)
}
