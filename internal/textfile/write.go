package textfile

import (
	"bytes"
	"crypto/rand"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/natefinch/atomic"
)

// Write replaces a file in one step, and makes its folder. It keeps the file's mode, and writes through a symbolic
// link.
func Write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if _, err := os.Stat(path); err != nil {
		return create(path, data)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return atomic.WriteFile(target, bytes.NewReader(data))
}

// create makes a file with the usual mode, or else leaves none.
func create(path string, data []byte) error {
	if _, err := os.Lstat(path); err == nil {
		return os.WriteFile(path, data, 0o644) // It is a link to a file that is not there yet.
	}
	draft := path + ".new" + strconv.Itoa(os.Getpid())
	defer os.Remove(draft)
	if err := os.WriteFile(draft, data, 0o644); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// Replace moves a program into another's place. Windows cannot replace one that is running, but can move it aside.
func Replace(from, to string) error {
	err := os.Rename(from, to)
	if runtime.GOOS != "windows" {
		return err
	}
	if err != nil && os.Rename(to, to+".old"+rand.Text()[:6]) == nil {
		err = os.Rename(from, to)
	}
	entries, _ := os.ReadDir(filepath.Dir(to))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), filepath.Base(to)+".old") {
			_ = os.Remove(filepath.Join(filepath.Dir(to), entry.Name())) // One that still runs goes next time.
		}
	}
	return err
}
