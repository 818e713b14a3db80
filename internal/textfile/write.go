package textfile

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Write replaces a file in one step, and makes its folder. It keeps the file's mode, and writes through a symbolic link.
func Write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	// A new file has nothing to lose, and this gives it the usual mode.
	if _, err := os.Stat(path); err != nil {
		return os.WriteFile(path, data, 0o644)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return atomic.WriteFile(target, bytes.NewReader(data))
}
