// Package session remembers, for each agent session, the switches, the grants and the calls that were put to the user.
package session

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/switches"
	"github.com/git-guardrails/git-guardrails/resolve"
)

// Folder is where the records are kept in the state folder.
const Folder = "sessions"

// Record is what is stored about a session.
type Record struct {
	ID     string             `json:"id"`
	Dir    string             `json:"dir"`
	PID    int                `json:"pid,omitempty"` // for a session that lasts as long as one process
	Start  switches.Position  `json:"start"`
	Moved  *switches.Position `json:"moved,omitempty"` // where the user has put the switches
	Grants []string           `json:"grants,omitempty"`
	Asks   map[string]Ask     `json:"asks,omitempty"` // by agent; the main one has no name
}

// Ask is a call that was put to the user, and is not known to have ended.
type Ask struct {
	Call string `json:"call"`
	// Findings are the commit-tier findings that it was about, by repository.
	Findings map[string][]string `json:"findings,omitempty"`
}

// Position returns where the switches stand.
func (r Record) Position() switches.Position {
	if r.Moved != nil {
		return *r.Moved
	}
	return r.Start
}

func (r Record) String() string {
	if len(r.Grants) == 0 {
		return r.Position().String()
	}
	return r.Position().String() + "; allowed for this session: " + strings.Join(r.Grants, ", ")
}

// Session is one session's place in the state.
type Session struct {
	Store state.Store
	ID    string
	Dir   string            // where the agent works; empty for a caller outside the session
	Start switches.Position // from the caller's options
}

func (s Session) document() state.Document[Record] {
	return state.Document[Record]{Store: s.Store, Name: filepath.Join(Folder, state.Key(s.ID)+".json")}
}

// Read returns the record, and whether one is stored. With an error, the record has both switches on.
func (s Session) Read() (Record, bool, error) {
	if s.ID == "" {
		return Record{Start: s.Start}, false, nil
	}
	record, found, err := s.document().Read()
	if err != nil {
		return Record{ID: s.ID, Start: switches.Both()}, found, fmt.Errorf("the session's state cannot be read, so both switches count as on: %w", err)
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
			record.ID, record.Start = s.ID, s.Start
		}
		if record.Dir == "" && s.Dir != "" {
			record.Dir = gitdir.Real(s.Dir)
		}
		if damaged {
			record.Moved = new(switches.Both())
		}
		change(record)
		result = *record
	})
	return result, err
}

// Attend returns the record for an agent's call, which ends that agent's question about any other.
func (s Session) Attend(agent, call string, now time.Time) (Record, error) {
	stored, found, err := s.document().Read()
	if s.ID == "" || err != nil {
		record, _, err := s.Read()
		return record, err
	}
	// A failure to write changes no verdict: the record only lets a terminal find the session.
	isOver := func(asker string, ask Ask) bool { return asker == agent && (ask.Call != call || call == "") }
	if ask, asked := stored.Asks[agent]; !found || asked && isOver(agent, ask) || stored.Start != s.Start || stored.Dir == "" {
		_, _ = s.update(func(r *Record) { maps.DeleteFunc(r.Asks, isOver) })
	} else {
		_ = s.Store.Touch(s.document().Name, now)
	}
	stored.ID, stored.Start = s.ID, s.Start
	return stored, nil
}

// Move moves a switch.
func (s Session) Move(move switches.Move) (Record, error) {
	return s.update(func(r *Record) { r.Moved = new(r.Position().After(move)) })
}

// Grant opens a repository for the session, or closes it again.
func (s Session) Grant(name string, open bool) (Record, error) {
	repo, err := parseGrant(name)
	if err != nil {
		return Record{}, err
	}
	return s.update(func(r *Record) {
		if r.Grants = slices.DeleteFunc(r.Grants, func(granted string) bool { return granted == repo }); open {
			r.Grants = append(r.Grants, repo)
		}
	})
}

// parseGrant returns one repository as the list of allowed repositories would have it.
func parseGrant(name string) (string, error) {
	repo := resolve.ParseURL(name)
	if host, path, _ := strings.Cut(name, "/"); repo.Host == "" && strings.Contains(strings.Trim(path, "/"), "/") {
		repo = resolve.NewRepo(host, path)
	} else if repo.Host == "" {
		repo = resolve.NewRepo("", name)
	}
	entry := strings.TrimPrefix(strings.TrimPrefix(repo.String(), "github.com/"), "/")
	if _, err := resolve.ParseOwners("", entry, nil); err != nil || repo.Name == "" || strings.ContainsAny(entry, "*, ") || redact.Printable(entry) != entry {
		return "", fmt.Errorf("%q is not one repository, as OWNER/REPO or HOST/OWNER/REPO", redact.Secrets(name))
	}
	return entry, nil
}

// Asked records that an agent's call has been put to the user.
func (s Session) Asked(agent string, ask Ask) error {
	_, err := s.update(func(r *Record) {
		if r.Asks == nil {
			r.Asks = map[string]Ask{}
		}
		r.Asks[agent] = ask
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

// Latest returns the id of the session that was last active in a folder, or failing that in a folder above it.
func Latest(store state.Store, dir string) (string, bool) {
	entries, _ := os.ReadDir(store.Path(Folder))
	latest, times := map[string]string{}, map[string]time.Time{}
	for _, entry := range entries {
		name := filepath.Join(Folder, entry.Name())
		record, _, _ := state.Document[Record]{Store: store, Name: name}.Read()
		if at := gitdir.Top(record.Dir); record.Dir != "" && strings.HasSuffix(name, ".json") && !hasEnded(record.PID) && store.Time(name).After(times[at]) {
			latest[at], times[at] = record.ID, store.Time(name)
		}
	}
	for above := range gitdir.Upward(gitdir.Real(dir)) {
		if id, found := latest[above]; found {
			return id, true
		}
	}
	return "", false
}

func hasEnded(pid int) bool {
	if pid == 0 {
		return false
	}
	process, err := os.FindProcess(pid)
	return err != nil || errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
