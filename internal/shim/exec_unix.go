//go:build unix

package shim

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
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
