// Package journal keeps the log of decisions: one JSON line each, private, and bounded in size.
package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

const (
	current  = "log.jsonl"
	previous = "log.1.jsonl"
	maxSize  = 4 << 20
)

// Entry is one decision. Its texts have been redacted. A call on which nothing fired has no Findings, and no text.
type Entry struct {
	Version  int       `json:"version"`
	Time     time.Time `json:"time"`
	Session  string    `json:"session,omitempty"`
	Tool     string    `json:"tool"`
	Verdict  string    `json:"verdict"`
	Dir      string    `json:"dir,omitempty"`
	Findings []Finding `json:"findings,omitempty"`
}

// Finding is one rule that fired.
type Finding struct {
	Rule    string `json:"rule"`
	Action  string `json:"action"`
	Reason  string `json:"reason"`
	Subject string `json:"subject,omitempty"`
}

// Append adds an entry. When the file is full it replaces the one before it.
func Append(store state.Store, entry Entry) error {
	isFull := func() bool {
		info, err := os.Stat(store.Path(current))
		return err == nil && (info.Size() > maxSize || !info.Mode().IsRegular())
	}
	if isFull() {
		err := store.Locked(current, func() error {
			if !isFull() {
				return nil
			}
			return os.Rename(store.Path(current), store.Path(previous))
		})
		if err != nil {
			return err
		}
	}
	file, err := store.Create(current, os.O_APPEND)
	if err != nil {
		return err
	}
	entry.Version, entry.Time = 1, entry.Time.UTC().Truncate(time.Millisecond)
	line := append(jsondoc.Encode(entry), '\n')
	if endsMidLine(file) {
		line = append([]byte{'\n'}, line...)
	}
	_, err = file.Write(line)
	return errors.Join(err, file.Close())
}

// endsMidLine reports whether a full disk cut the last line short, which would swallow the next.
func endsMidLine(file *os.File) bool {
	size, _ := file.Seek(0, io.SeekEnd)
	last := []byte{'\n'}
	_, _ = file.ReadAt(last, size-1) // An empty file leaves it as it is.
	return last[0] != '\n'
}

// Read returns the entries since a time, oldest first. It skips a line that a full disk cut short.
func Read(store state.Store, since time.Time) ([]Entry, error) {
	var entries []Entry
	for _, name := range []string{previous, current} {
		file, err := os.Open(store.Path(name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		lines := bufio.NewScanner(file)
		for lines.Buffer(nil, 2*maxSize); lines.Scan(); {
			// A torn line may have a whole one on its end.
			line := lines.Bytes()
			line = line[max(0, bytes.LastIndex(line, []byte(`{"version":`))):]
			var entry Entry
			if json.Unmarshal(line, &entry) == nil && !entry.Time.Before(since) {
				entries = append(entries, entry)
			}
		}
		if err := errors.Join(lines.Err(), file.Close()); err != nil {
			return nil, err
		}
	}
	return entries, nil
}
