package session

import (
	"cmp"
	"errors"
	"path/filepath"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

// handOverFolder is where a cleared session leaves its switches for the one that follows.
const handOverFolder = "handover"

const handOverLife = time.Minute

// Folders are those in the state that this package fills.
func Folders() []string { return []string{recordFolder, handOverFolder, approvalFolder, linkFolder} }

// Begin starts a new session, at the start position. Some agents report the start only with the first prompt, so what
// the user has said to a session that no hook has seen yet stays.
func (s Session) Begin() error {
	earlier, _, _ := s.document().Read()
	_, err := s.update(func(r *Record) {
		if earlier.Dir != "" {
			r.Moved, r.Grants, r.Contribute, r.Asks = nil, nil, nil, nil
		}
	})
	return err
}

// BeginFor starts a new session that ends with a process.
func (s Session) BeginFor(pid int) error {
	_, err := s.update(func(r *Record) { r.PID = pid })
	return err
}

// End notes that the session has ended, so that a terminal prefers others. It may still be resumed.
func (s Session) End() error {
	if _, found, _ := s.Read(); !found {
		return nil
	}
	_, err := s.update(func(r *Record) { r.Ended, r.Asks = true, nil })
	return err
}

// Continue goes on from a session, which is this one for a resume and its parent for a fork. What the user
// released is locked again, and what they turned on stays on.
func (s Session) Continue(from ...string) error {
	var moved *Position
	for _, id := range from {
		earlier, _, unreadable := Session{Store: s.Store, ID: id}.Read()
		if earlier.Moved != nil || unreadable != nil {
			moved = new(cmp.Or(moved, &s.Start).Or(earlier.Position()))
		}
	}
	own, _, _ := s.document().Read()
	_, err := s.update(func(r *Record) {
		// As in Begin, the user may have spoken before any hook has seen the session.
		if own.Dir != "" || own.Changed.IsZero() {
			r.Moved, r.Grants, r.Contribute, r.Asks = moved, nil, nil, nil
		}
	})
	return err
}

type handOver struct {
	Moved      *Position `json:"moved,omitempty"`
	Grants     []string  `json:"grants,omitempty"`
	Contribute []string  `json:"contribute,omitempty"`
}

func (s Session) handOverIn(dir string) state.Document[handOver] {
	name := filepath.Join(handOverFolder, state.Key(gitdir.Top(dir))+".json")
	return state.Document[handOver]{Store: s.Store, Name: name}
}

// HandOver leaves the session's switches and grants for the one that replaces it. That one starts where this one did,
// wherever the agent has moved to since.
func (s Session) HandOver(project string) error {
	record, _, err := s.Read()
	if err != nil {
		record.Moved = new(Both())
	}
	return s.handOverIn(cmp.Or(project, record.Dir, s.Dir)).Write(handOver{record.Moved, record.Grants, record.Contribute})
}

// TakeOver starts a session with what was just handed over, and reports whether anything was.
func (s Session) TakeOver(project string, now time.Time) (bool, error) {
	stored := s.handOverIn(cmp.Or(project, s.Dir))
	left, found, err := stored.Read()
	if err != nil {
		left.Moved, found = new(Both()), true
	} else if now.Sub(s.Store.Time(stored.Name)) > handOverLife {
		found = false
	}
	_, wasSeen, _ := s.Read()
	_, err = s.update(func(r *Record) {
		// Where two hooks get the event, the second finds nothing, and must leave what the first has taken.
		if found {
			r.Moved, r.Grants, r.Contribute, r.Asks = left.Moved, left.Grants, left.Contribute, nil
		}
	})
	return found || wasSeen, errors.Join(err, stored.Remove())
}
