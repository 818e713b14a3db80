// Package state keeps small private files that many processes share. It knows nothing of what they mean.
package state

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
)

const (
	version     = 1
	maxDocument = 4 << 20
	lockWait    = 3 * time.Second
)

// Store is the state folder. Its Dir is empty when there is no home to put it in.
type Store struct{ Dir string }

// errNoFolder is returned by every write to a Store with no Dir.
var errNoFolder = errors.New("there is no state folder, because neither HOME nor XDG_STATE_HOME is set")

// Open returns the user's Store.
func Open(env environ.Env) Store {
	if base := env.Folder("XDG_STATE_HOME", filepath.Join(".local", "state")); base != "" {
		return Store{filepath.Join(base, "git-guardrails")}
	}
	return Store{}
}

// Key makes a file name of any text.
func Key(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:12])
}

// Path returns where a file is kept.
func (s Store) Path(name string) string {
	if s.Dir == "" {
		return ""
	}
	return filepath.Join(s.Dir, name)
}

func (s Store) prepare(name string) error {
	if s.Dir == "" {
		return errNoFolder
	}
	return os.MkdirAll(filepath.Dir(s.Path(name)), 0o700)
}

// Create opens a file for writing, with the given extra flags.
func (s Store) Create(name string, flags int) (*os.File, error) {
	if err := s.prepare(name); err != nil {
		return nil, err
	}
	return os.OpenFile(s.Path(name), os.O_RDWR|os.O_CREATE|flags, 0o600)
}

// Claim reports true to exactly one of all the callers that ever ask for a name.
func (s Store) Claim(name string) bool {
	file, err := s.Create(name, os.O_EXCL)
	return err == nil && file.Close() == nil
}

// Time returns when a file was last written or touched, or the zero time.
func (s Store) Time(name string) time.Time {
	info, err := os.Stat(s.Path(name))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Touch sets the time of a file that exists.
func (s Store) Touch(name string, now time.Time) error { return os.Chtimes(s.Path(name), now, now) }

// Locked calls change while no other process holds the lock of that name's folder.
func (s Store) Locked(name string, change func() error) error {
	if err := s.prepare(name); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(filepath.Dir(s.Path(name)), lockName))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	return errors.Join(change(), lock.Unlock())
}

const lockName = ".lock"

// Prune removes the entries of a folder that were last used before a time. It stops when ctx is done.
func (s Store) Prune(ctx context.Context, folder string, before time.Time) {
	entries, _ := os.ReadDir(s.Path(folder))
	for _, entry := range entries {
		if ctx.Err() != nil {
			return
		}
		if info, err := entry.Info(); err == nil && info.ModTime().Before(before) && entry.Name() != lockName {
			_ = os.RemoveAll(filepath.Join(s.Path(folder), entry.Name())) // The next pruning tries again.
		}
	}
}

// Document is a JSON file in a Store that holds one T.
type Document[T any] struct {
	Store Store
	Name  string
}

type envelope[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

// errDamaged is wrapped by the error for a file that is there, but is not what it should be.
var errDamaged = errors.New("is damaged")

// Read returns the value, and whether the file is there.
func (d Document[T]) Read() (T, bool, error) {
	var stored envelope[T]
	var zero T
	path := d.Store.Path(d.Name)
	data, err := textfile.Bytes(path, maxDocument)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return zero, false, nil
	case err != nil:
		return zero, false, err
	case json.Unmarshal(data, &stored) != nil || stored.Version < 1:
		return zero, true, fmt.Errorf("%s %w", path, errDamaged)
	case stored.Version > version:
		return zero, true, fmt.Errorf("%s was written by a newer git-guardrails", path)
	}
	return stored.Data, true, nil
}

// Write replaces the file in one step.
func (d Document[T]) Write(value T) error {
	data, err := json.Marshal(envelope[T]{version, value})
	err = errors.Join(err, d.Store.prepare(d.Name))
	if err != nil {
		return err
	}
	return atomic.WriteFile(d.Store.Path(d.Name), bytes.NewReader(append(data, '\n')))
}

// Update changes the value under a lock. A damaged file is replaced, and change is told so.
func (d Document[T]) Update(change func(value *T, damaged bool)) error {
	return d.Store.Locked(d.Name, func() error {
		value, _, err := d.Read()
		if err != nil && !errors.Is(err, errDamaged) {
			return err
		}
		change(&value, err != nil)
		return d.Write(value)
	})
}

// Remove deletes the file, if it is there.
func (d Document[T]) Remove() error { return os.RemoveAll(d.Store.Path(d.Name)) }
