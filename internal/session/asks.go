package session

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// askLife bounds a question whose end no event reports, as when the user says no to a subagent that then stops.
const askLife = 30 * time.Minute

// Ask is a call that was put to the user, and is not known to have ended.
type Ask struct {
	Call string    `json:"call"`
	Time time.Time `json:"time,omitzero"`
	// Writes are what it was about. If the call runs, the user has approved these and nothing else.
	Writes []Write `json:"writes,omitempty"`
	// Findings are the commit-tier findings that it was about, by repository.
	Findings map[string][]string `json:"findings,omitempty"`
}

// Write describes a write by its parts. Each is a digest, since it may hold a secret, or else one of these marks.
type Write []string

const (
	anyPart = "?"
	anyRest = "*"
)

// WriteOf describes a write whose parts may not all be known yet.
func WriteOf(parts ...string) Write {
	var write Write
	for _, part := range parts {
		switch {
		case strings.Contains(part, word.Several):
			return append(write, anyRest)
		case word.Display(part) != part:
			write = append(write, anyPart)
		default:
			write = append(write, state.Key(part)[:12])
		}
	}
	return write
}

func (w Write) covers(other Write) bool {
	for i, part := range w {
		if part == anyRest {
			return true
		}
		if i >= len(other) || part != anyPart && part != other[i] {
			return false
		}
	}
	return len(w) == len(other)
}

// Approves reports whether an open question is about a write.
func (r Record) Approves(write Write, now time.Time) bool {
	for _, ask := range r.Asks {
		covers := func(asked Write) bool { return asked.covers(write) }
		if write != nil && now.Sub(ask.Time) < askLife && slices.ContainsFunc(ask.Writes, covers) {
			return true
		}
	}
	return false
}

// Asked records that a call has been put to the user.
func (s Session) Asked(subagent string, ask Ask) error {
	_, err := s.update(func(r *Record) {
		if r.Asks == nil {
			r.Asks = map[string]Ask{}
		}
		r.Asks[subagent] = ask
	})
	return err
}

// Ran ends the question about a call, and returns it if there was one.
func (s Session) Ran(call string) (Ask, error) {
	record, _, err := s.Read()
	for _, ask := range record.Asks {
		if ask.Call == call {
			_, err = s.update(func(r *Record) { maps.DeleteFunc(r.Asks, func(_ string, a Ask) bool { return a.Call == call }) })
			return ask, err
		}
	}
	return Ask{}, err
}

const approvalFolder = "approvals"

// approval is a call that was refused because its agent cannot ask, and that the user may approve by its code.
type approval struct {
	What     string `json:"what"`
	Approved bool   `json:"approved,omitempty"`
	UsedBy   string `json:"used_by,omitempty"`
}

func approvalFor(store state.Store, code string) state.Document[approval] {
	return state.Document[approval]{Store: store, Name: filepath.Join(approvalFolder, state.Key(code)+".json")}
}

// Approval returns the code for one call of the session, and whether the user has approved it. An approval is used up
// by the call with the given id, which may reach two hooks.
func (s Session) Approval(fingerprint, what, call string, now time.Time) (code string, approved bool) {
	code = state.Key(s.ID, fingerprint)[:8]
	stored := approvalFor(s.Store, code)
	isFresh := now.Sub(s.Store.Time(stored.Name)) < askLife
	err := stored.Update(func(a *approval, _ bool) {
		approved = isFresh && (a.Approved || call != "" && a.UsedBy == call)
		*a = approval{What: what}
		if approved {
			a.UsedBy = call
		}
	})
	return code, approved && err == nil
}

// Approve lets the call with a code run once, and returns what it is.
func Approve(store state.Store, code string, now time.Time) (string, error) {
	stored := approvalFor(store, strings.ToLower(code))
	waiting, found, err := stored.Read()
	if !found || now.Sub(store.Time(stored.Name)) > askLife {
		return "", errors.Join(err, fmt.Errorf("no call is waiting under the code %q; have the agent try again", code))
	}
	return waiting.What, stored.Write(approval{What: waiting.What, Approved: true})
}
