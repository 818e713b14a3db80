package setup

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"

	"github.com/git-guardrails/git-guardrails/internal/textfile"
)

const maxProgram = 256 << 20

func ownProgram() ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return textfile.Bytes(self, maxProgram)
}

// IsCurrent reports whether a file is the same program as the one that is running.
func IsCurrent(path string) bool {
	own, err := ownProgram()
	other, otherErr := textfile.Bytes(path, maxProgram)
	return err == nil && otherErr == nil && bytes.Equal(own, other)
}

// copyProgram puts the running program at a path, in one step: a hook may be starting from there.
func copyProgram(to string) error {
	if IsCurrent(to) {
		if info, err := os.Stat(to); err == nil && info.Mode()&0o100 != 0 {
			return nil // It may be a link to a package's, which is not ours to change.
		}
		return os.Chmod(to, 0o755)
	}
	own, err := ownProgram()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	draft := to + ".new" + strconv.Itoa(os.Getpid())
	defer os.Remove(draft)
	if err := os.WriteFile(draft, own, 0o755); err != nil {
		return err
	}
	return textfile.Replace(draft, to)
}
