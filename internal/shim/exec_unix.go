//go:build unix

package shim

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Exec replaces this process with a program. It returns only if that fails.
func Exec(path string, args, env []string, stdin *os.File) (status int, err error) {
	if stdin != os.Stdin {
		if err := unix.Dup2(int(stdin.Fd()), 0); err != nil {
			return 0, err
		}
	}
	err = unix.Exec(path, args, env)
	if errors.Is(err, unix.ENOEXEC) {
		// A shell would run a script with no #! line.
		err = unix.Exec("/bin/sh", append([]string{"sh", path}, args[1:]...), env)
	}
	return 0, err
}

// A shim is a script, which asks the guard and then starts the real program itself. A Go program in its place would
// hand on other signal settings than it got, and would die of a GOMEMLIMIT that was meant for something else.
const (
	askGuard = `[ -x %[1]s ] && eval "$(GOMEMLIMIT=off %[1]s shim %[2]s "$@" || echo "exit $?")"` + "\n"
	handOver = `PATH=$(set -f; IFS=:; for f in $PATH; do [ -e "$f/%s" ] || printf %%s: "$f"; done; printf %%s %s)
exec %s "$@"
`
)

func (pin Pin) makeShim(name, path string) error {
	// Bash hands on variables with any name, and with -p reads no start-up file.
	script := "#!/bin/bash -p\n"
	if _, err := os.Stat("/bin/bash"); err != nil {
		script = "#!/bin/sh\n"
	}
	if !pin.Off {
		script += fmt.Sprintf(askGuard, word.Quote(pin.Program), word.Quote(filepath.Join(filepath.Dir(path), name)))
	}
	folder := "/usr/bin"
	if program, err := probe.Find(name, environ.Env{"PATH=" + pin.Path}); err == nil {
		folder = filepath.Dir(program)
	}
	script += fmt.Sprintf(handOver, probe.ShimMarker, word.Quote(folder), name)
	return os.WriteFile(path, []byte(script), 0o700)
}
