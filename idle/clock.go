package idle

import (
	"path/filepath"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/state"
)

// Clock remembers when each working tree was last edited. Many processes may share one.
type Clock struct {
	// Dir is a folder for its files, which it keeps under "edits" and "said".
	Dir string
}

// Return notes an edit in a working tree. If none came for at least the given pause, it returns how long it was, to
// exactly one of the callers that end that pause. Otherwise it returns zero.
func (c Clock) Return(tree string, now time.Time, pause time.Duration) time.Duration {
	store, stamp := state.Store{Dir: c.Dir}, filepath.Join("edits", state.Key(tree))
	last := store.Time(stamp)
	if store.Touch(stamp, now) != nil && store.Claim(stamp) {
		_ = store.Touch(stamp, now) // If this fails, the file has the time at which it was made.
	}
	if last.IsZero() || now.Sub(last) < pause {
		return 0
	}
	if !store.Claim(filepath.Join("said", state.Key("idle", tree, last.UTC().String()))) {
		return 0
	}
	return now.Sub(last)
}
