// Package process tells about other processes on this machine.
package process

import (
	"errors"
	"iter"
	"os"
	"strconv"
	"syscall"
)

// Identity names one process, and not a later one that gets its number.
type Identity string

func identity(pid int, started string) Identity { return Identity(strconv.Itoa(pid) + "@" + started) }

// Lineage yields this process, then its parent, and so on up, as far as the system tells.
func Lineage() iter.Seq[Identity] {
	const maxDepth = 64
	return func(yield func(Identity) bool) {
		pid := os.Getpid()
		for range maxDepth {
			parent, started, known := describe(pid)
			if pid <= 1 || !known || !yield(identity(pid, started)) {
				return
			}
			pid = parent
		}
	}
}

// Of returns a process's identity, or "" if the system does not tell.
func Of(pid int) Identity {
	if _, started, known := describe(pid); known {
		return identity(pid, started)
	}
	return ""
}

// HasEnded reports whether no process has a number.
func HasEnded(pid int) bool {
	process, err := os.FindProcess(pid)
	return err != nil || errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
