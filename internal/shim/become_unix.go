//go:build unix

package shim

import (
	"os"

	"golang.org/x/sys/unix"
)

// Become replaces this process with a program. It returns only if that fails.
func Become(path string, args, env []string, stdin *os.File) (status int, err error) {
	if stdin != os.Stdin {
		if err := unix.Dup2(int(stdin.Fd()), 0); err != nil {
			return 0, err
		}
	}
	return 0, unix.Exec(path, args, env)
}

func link(target, name string) error { return os.Symlink(target, name) }
