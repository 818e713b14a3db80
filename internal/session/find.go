package session

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/process"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

// Latest returns the id of the session that was last active in a folder, or failing that in a folder above it. One
// that has ended counts only if there is no other.
func Latest(store state.Store, dir string) string {
	type candidate struct {
		name string
		time time.Time
	}
	var candidates []candidate
	entries, _ := os.ReadDir(store.Path(recordFolder))
	for _, entry := range entries {
		if name := filepath.Join(recordFolder, entry.Name()); strings.HasSuffix(name, ".json") {
			candidates = append(candidates, candidate{name, store.Time(name)})
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return b.time.Compare(a.time) })
	folders := slices.Collect(gitdir.Upward(gitdir.Real(dir)))
	tops, best, bestRank := map[string]string{}, "", 2*len(folders)
	for _, c := range candidates {
		record, _, _ := state.Document[Record]{Store: store, Name: c.name}.Read()
		if record.Dir == "" || record.PID != 0 && process.HasEnded(record.PID) {
			continue
		}
		if tops[record.Dir] == "" {
			tops[record.Dir] = gitdir.Top(record.Dir)
		}
		rank := slices.Index(folders, tops[record.Dir])
		if rank >= 0 && record.Ended {
			rank += len(folders)
		}
		if rank >= 0 && rank < bestRank {
			best, bestRank = record.ID, rank
		}
	}
	return best
}

// linkFolder maps a subagent's session to its root, and a process to the session that it runs.
const linkFolder = "links"

func link(store state.Store, from string) state.Document[string] {
	return state.Document[string]{Store: store, Name: filepath.Join(linkFolder, state.Key(from)+".json")}
}

func setLink(store state.Store, from, to string) error {
	if known, _, _ := link(store, from).Read(); known == to {
		return nil
	}
	return link(store, from).Write(to)
}

// Root returns the session that a subagent's obeys. If its parent is given, that is remembered for the other layers,
// and for the subagent's own subagents.
func Root(store state.Store, id, parent string) string {
	if parent == "" {
		if root, _, _ := link(store, id).Read(); root != "" {
			return root
		}
		return id
	}
	root := Root(store, parent, "")
	_ = setLink(store, id, root) // Without it, the other layers know no session.
	return root
}

// LinkProcess notes that whatever a process starts belongs to the session.
func (s Session) LinkProcess(pid int) error {
	if identity := process.Of(pid); identity != "" && pid > 1 {
		return setLink(s.Store, "process "+string(identity), s.ID)
	}
	return nil
}

// Enclosing returns the sessions that this process is part of: its agent's first, and a run command's last. named are
// the ids that its variables give. Where no hook has seen any of those, the processes that started it tell.
func Enclosing(store state.Store, named []string) []string {
	var seen, unseen, linked, runs []string
	for _, id := range named {
		id = Root(store, id, "")
		switch {
		case id == "" || slices.Contains(seen, id) || slices.Contains(runs, id):
		case IsRun(id):
			runs = append(runs, id)
		case store.Time(Session{Store: store, ID: id}.document().Name).IsZero():
			unseen = append(unseen, id)
		default:
			seen = append(seen, id)
		}
	}
	for _, id := range above(store) {
		if !IsRun(id) {
			linked = append(linked, id)
		} else if !slices.Contains(runs, id) {
			runs = append(runs, id)
		}
	}
	for _, own := range [][]string{seen, linked, unseen} {
		if len(own) > 0 {
			return append(own, runs...)
		}
	}
	return runs
}

// ReadAll returns the record of the first of some sessions, within the others.
func ReadAll(store state.Store, ids []string, start Position) (Record, error) {
	whole, fault := Record{Start: start}, error(nil)
	for i, id := range ids {
		record, _, err := Session{Store: store, ID: id, Start: start}.Read()
		if i > 0 {
			record = whole.Within(record)
		}
		whole, fault = record, errors.Join(fault, err)
	}
	return whole, fault
}

// above returns the sessions of this process and of those that started it, nearest first.
func above(store state.Store) []string {
	var ids []string
	for identity := range process.Lineage() {
		if id, _, _ := link(store, "process "+string(identity)).Read(); id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

// RunPrefix starts the id of a session that the run command made, and RunVariable holds that id.
const (
	RunPrefix   = "run-"
	RunVariable = "GIT_GUARDRAILS_RUN"
)

// IsRun reports whether a session is one that the run command made.
func IsRun(id string) bool { return strings.HasPrefix(id, RunPrefix) }
