package session

import (
	"cmp"
	"errors"
	"path/filepath"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/switches"
)

// HandOverFolder is where a cleared session leaves its switches for the one that follows.
const HandOverFolder = "handover"

const handOverLife = time.Minute

// Begin starts a new session, at the start position.
func (s Session) Begin() error {
	_, err := s.update(func(r *Record) { r.Moved, r.Grants, r.Asks = nil, nil, nil })
	return err
}

// BeginFor starts a new session that ends with a process.
func (s Session) BeginFor(pid int) error {
	_, err := s.update(func(r *Record) { r.PID = pid })
	return err
}

// Continue goes on from a session, which is this one for a resume and its parent for a fork. What the user
// released is locked again, and what they turned on stays on.
func (s Session) Continue(from ...string) error {
	var moved *switches.Position
	for _, id := range from {
		if earlier, _, unreadable := (Session{Store: s.Store, ID: id}).Read(); earlier.Moved != nil || unreadable != nil {
			moved = new(cmp.Or(moved, &s.Start).Or(earlier.Position()))
		}
	}
	_, err := s.update(func(r *Record) { r.Moved, r.Grants, r.Asks = moved, nil, nil })
	return err
}

type handOver struct {
	Moved  *switches.Position `json:"moved,omitempty"`
	Grants []string           `json:"grants,omitempty"`
}

func (s Session) handOver() state.Document[handOver] {
	return state.Document[handOver]{Store: s.Store, Name: filepath.Join(HandOverFolder, state.Key(gitdir.Top(s.Dir))+".json")}
}

// HandOver leaves the session's switches and grants for the one that replaces it in the same folder.
func (s Session) HandOver() error {
	record, _, err := s.Read()
	if err != nil {
		record.Moved = new(switches.Both())
	}
	return s.handOver().Write(handOver{record.Moved, record.Grants})
}

// TakeOver starts a session with what was just handed over, if anything was.
func (s Session) TakeOver(now time.Time) error {
	left, _, err := s.handOver().Read()
	if err != nil {
		left.Moved = new(switches.Both())
	} else if now.Sub(s.Store.Time(s.handOver().Name)) > handOverLife {
		left = handOver{}
	}
	_, err = s.update(func(r *Record) { r.Moved, r.Grants, r.Asks = left.Moved, left.Grants, nil })
	return errors.Join(err, s.handOver().Remove())
}
