// Package session remembers, for each agent session, the switches, the grants and the calls that were put to the user.
package session

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

const recordFolder = "sessions"

// Record is what is stored about a session.
type Record struct {
	ID         string         `json:"id"`
	Dir        string         `json:"dir"`
	PID        int            `json:"pid,omitempty"` // for a session that lasts as long as one process
	Start      Position       `json:"start"`
	Moved      *Position      `json:"moved,omitempty"` // where the user has put the switches
	Grants     []string       `json:"grants,omitempty"`
	Contribute []string       `json:"contribute,omitempty"`
	Asks       map[string]Ask `json:"asks,omitempty"` // by subagent; the main agent has no name

	// Variables are the settings that its hook gets from the environment. It is nil until a hook has run.
	Variables environ.Env `json:"variables"`
	// Changed is when the user last moved a switch or changed a grant, and Prompt is the typed command that did.
	Changed time.Time `json:"changed,omitzero"`
	Prompt  string    `json:"prompt,omitempty"`
	Ended   bool      `json:"ended,omitempty"`
}

// Position returns where the switches stand.
func (r Record) Position() Position {
	if r.Moved != nil {
		return *r.Moved
	}
	return r.Start
}

func (r Record) String() string {
	text := r.Position().String()
	if len(r.Grants) > 0 {
		text += "; allowed for this session: " + strings.Join(r.Grants, ", ")
	}
	if len(r.Contribute) > 0 {
		text += "; contributions allowed to: " + strings.Join(r.Contribute, ", ")
	}
	return text
}

// Within returns the record of a session that runs inside another: what the user did to the outer one holds too.
func (r Record) Within(outer Record) Record {
	if outer.Moved != nil && r.Moved == nil {
		r.Moved = outer.Moved
	} else if outer.Moved != nil {
		r.Moved = new(r.Moved.Or(*outer.Moved))
	}
	r.Grants, r.Contribute = slices.Concat(r.Grants, outer.Grants), slices.Concat(r.Contribute, outer.Contribute)
	if outer.Changed.After(r.Changed) {
		r.Changed = outer.Changed
	}
	return r
}

// Session is one session's place in the state.
type Session struct {
	Store state.Store
	ID    string
	Start Position // from the caller's settings
	// Dir and Variables are set by the session's own hook, and empty for a caller outside it.
	Dir       string
	Variables environ.Env
	// Prompt, if set, names the typed command that is being carried out. One that reaches two hooks acts once.
	Prompt string
}

func (s Session) document() state.Document[Record] {
	return state.Document[Record]{Store: s.Store, Name: filepath.Join(recordFolder, state.Key(s.ID)+".json")}
}

// Read returns the record, and whether one is stored. With an error, the record has both switches on.
func (s Session) Read() (Record, bool, error) {
	if s.ID == "" {
		return Record{Start: s.Start}, false, nil
	}
	record, found, err := s.document().Read()
	if err != nil {
		err = fmt.Errorf("the session's state cannot be read, so both switches count as on: %w", err)
		return Record{ID: s.ID, Start: Both()}, found, err
	}
	if !found || s.Dir != "" {
		record.ID, record.Start = s.ID, s.Start
	}
	return record, found, nil
}

func (s Session) update(change func(*Record)) (Record, error) {
	if s.ID == "" {
		return Record{}, errors.New("the session has no id")
	}
	var result Record
	err := s.document().Update(func(record *Record, damaged bool) {
		if record.ID == "" || s.Dir != "" {
			record.ID, record.Start, record.Ended = s.ID, s.Start, false
		}
		if record.Dir == "" && s.Dir != "" {
			record.Dir = gitdir.Real(s.Dir)
		}
		if s.Variables != nil {
			record.Variables = s.Variables
		}
		if damaged {
			record.Moved = new(Both())
		}
		change(record)
		result = *record
	})
	return result, err
}

// Attend returns the record for a call, which ends the same subagent's question about any other.
func (s Session) Attend(subagent, call string, now time.Time) (Record, error) {
	stored, found, err := s.document().Read()
	if s.ID == "" || err != nil {
		record, _, err := s.Read()
		return record, err
	}
	ask, asked := stored.Asks[subagent]
	isOver := asked && (ask.Call != call || call == "")
	isCurrent := found && stored.Start == s.Start && stored.Dir != "" && !stored.Ended &&
		slices.Equal(stored.Variables, s.Variables) && (stored.Variables != nil || s.Variables == nil)
	// A failure to write changes no verdict: the record only lets a terminal and the other layers find the session.
	if isOver || !isCurrent {
		_, _ = s.update(func(r *Record) {
			if isOver {
				delete(r.Asks, subagent)
			}
		})
	} else {
		_ = s.Store.Touch(s.document().Name, now)
	}
	stored.ID, stored.Start = s.ID, s.Start
	return stored, nil
}

// command carries out something that the user has said.
func (s Session) command(change func(*Record)) (Record, error) {
	return s.update(func(r *Record) {
		if s.Prompt == "" || r.Prompt != s.Prompt {
			change(r)
			r.Changed, r.Prompt = time.Now(), s.Prompt
		}
	})
}

// Move moves a switch.
func (s Session) Move(move Move) (Record, error) {
	return s.command(func(r *Record) { r.Moved = new(r.Position().After(move)) })
}

// Grant opens some entries for the session, wholly or for contributions.
func (s Session) Grant(entries []string, contribute bool) (Record, error) {
	return s.command(func(r *Record) {
		list := &r.Grants
		if contribute {
			list = &r.Contribute
		}
		*list = append(without(*list, entries), entries...)
	})
}

// Revoke closes some entries again. With contribute set, it leaves whole grants alone.
func (s Session) Revoke(entries []string, contribute bool) (Record, error) {
	return s.command(func(r *Record) {
		r.Contribute = without(r.Contribute, entries)
		if !contribute {
			r.Grants = without(r.Grants, entries)
		}
	})
}

func without(list, unwanted []string) []string {
	return slices.DeleteFunc(list, func(entry string) bool { return slices.Contains(unwanted, entry) })
}
