// Package replay puts the tool calls of recorded sessions through a guard.
package replay

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Parts are the rules that a replay can apply: no classifier runs, and no advisory has its history.
const Parts = guard.Ownership | guard.Switches | guard.Policy

// Judged is a recorded call, with today's verdict.
type Judged struct {
	guard.Verdict
	agent.Recorded
	// Unplaced says that the verdict leaves out a write: its folder is gone, so nothing can be said about its target.
	Unplaced bool
}

// Transcripts returns the given files, and the transcripts under the given folders.
func Transcripts(paths []string) ([]string, error) {
	var files []string
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil {
			return nil, err
		} else if !info.IsDir() {
			files = append(files, root)
			continue
		}
		err := filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && filepath.Ext(path) == ".jsonl" {
				files = append(files, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Run judges each call once, though a resumed or forked session repeats its parent's. It records nothing.
func Run(g *guard.Guard, files []string, progress func(done, total int64), visit func(Judged)) error {
	meter := &meter{progress: progress}
	for _, name := range files {
		if info, err := os.Stat(name); err == nil {
			meter.total += info.Size()
		}
	}
	seen := map[string]bool{}
	for _, name := range files {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		err = agent.EachCall(name, io.TeeReader(file, meter), g.Env, func(recorded agent.Recorded) {
			call := recorded.Call
			id := state.Key(slices.Concat([]string{call.ID}, call.Scripts, call.Edits)...)
			if !seen[id] {
				seen[id] = call.ID != ""
				visit(judge(g, recorded))
			}
		})
		if err := errors.Join(err, file.Close()); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// judge leaves out whatever depends on the remotes of a folder that is gone: today they cannot be known.
func judge(g *guard.Guard, recorded agent.Recorded) Judged {
	isGone := func(dir string) bool {
		_, err := os.Stat(dir)
		return err != nil
	}
	verdict := g.Rehearse(recorded.Call)
	found := len(verdict.Findings)
	verdict.Findings = slices.DeleteFunc(verdict.Findings, func(f guard.Finding) bool {
		return f.Dir != "" && (isGone(recorded.Call.Dir) && !word.Known(f.Dir) || word.Known(f.Dir) && isGone(f.Dir))
	})
	return Judged{verdict, recorded, len(verdict.Findings) < found}
}

type meter struct {
	done, total int64
	progress    func(done, total int64)
}

func (m *meter) Write(data []byte) (int, error) {
	m.done += int64(len(data))
	m.progress(m.done, max(m.done, m.total))
	return len(data), nil
}

// Span is the stretch of time that calls cover.
type Span struct{ first, last time.Time }

// Add widens the span to a time, unless that is unknown.
func (s *Span) Add(at time.Time) {
	if !at.IsZero() && (s.first.IsZero() || at.Before(s.first)) {
		s.first = at
	}
	if at.After(s.last) {
		s.last = at
	}
}

// PerWeek returns a count as a weekly rate. Less than a week counts as one.
func (s Span) PerWeek(count int) float64 {
	const hoursPerWeek = 7 * 24
	return math.Round(100*float64(count)/max(1, s.last.Sub(s.first).Hours()/hoursPerWeek)) / 100
}
