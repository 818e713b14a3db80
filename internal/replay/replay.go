// Package replay puts the tool calls of recorded sessions through a guard.
package replay

import (
	"context"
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
)

// Parts are the rules that a replay can apply: no classifier runs, and no advisory has its history.
const Parts = guard.Pushes | guard.GitHub | guard.Switches | guard.Policy

// Judged is a recorded call, with today's verdict.
type Judged struct {
	guard.Verdict
	Call    guard.Call
	Session string
	Time    time.Time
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
func Run(ctx context.Context, g *guard.Guard, files []string, progress func(done, total int64), visit func(Judged)) error {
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
		err = agent.EachCall(io.TeeReader(file, meter), func(event agent.Event, at time.Time) {
			call, err := event.Call(g.Env)
			id := state.Key(event.CallID, at.UTC().String(), string(event.Input[:min(len(event.Input), 200)]))
			if err != nil || seen[id] {
				return
			}
			seen[id] = event.CallID != ""
			verdict := g.Judge(ctx, call)
			found := len(verdict.Findings)
			if _, gone := os.Stat(call.Dir); gone != nil {
				verdict.Findings = slices.DeleteFunc(verdict.Findings, func(f guard.Finding) bool { return f.Rule == guard.RuleUnknownTarget })
			}
			visit(Judged{verdict, call, event.Session, at, len(verdict.Findings) < found})
		})
		if _ = file.Close(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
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
