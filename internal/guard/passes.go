package guard

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

const (
	passFolder = "passed"
	// passLife allows for the tests or the build that a command may run before it pushes.
	passLife = 30 * time.Minute
)

// pass is a push that an agent's hook has let through. The layers below it may know no session, or get other variables
// than the hook did, and must still not stop that push.
type pass struct {
	Session string `json:"session"`
	// Asked is set if the push was put to the user. It then passes only while that question is open.
	Asked session.Write `json:"asked,omitempty"`
	// Branches are set if only these are open.
	Branches []string `json:"branches,omitempty"`
}

func (g *Guard) passFor(push git.Push) state.Document[pass] {
	name := filepath.Join(passFolder, state.Key(gitdir.Real(push.Checkout.Common), push.URL)+".json")
	return state.Document[pass]{Store: g.Store, Name: name}
}

func (g *Guard) notePasses(v Verdict) {
	noted := map[string]bool{}
	for _, push := range v.pushes {
		stored, entry := g.passFor(push.Push), pass{Session: g.Session.ID, Asked: push.asked}
		if push.PullRequest {
			entry.Branches = push.Branches
		}
		if noted[stored.Name] || push.Unknown != "" {
			continue
		}
		noted[stored.Name] = true
		// Without the note, the other layers judge the push by themselves.
		old, _, _ := stored.Read()
		isSame := old.Session == entry.Session && slices.Equal(old.Asked, entry.Asked) &&
			slices.Equal(old.Branches, entry.Branches)
		if !isSame || g.Store.Touch(stored.Name, time.Now()) != nil {
			_ = stored.Write(entry)
		}
	}
}

// wasPassed reports whether the hook has just let a push through, and the user has changed nothing since.
func (g *Guard) wasPassed(push git.Push) bool {
	stored, now := g.passFor(push), time.Now()
	entry, found, _ := stored.Read()
	noted := g.Store.Time(stored.Name)
	isOwn := g.Session.ID == "" || g.Session.ID == entry.Session || session.IsRun(g.Session.ID)
	if !found || !isOwn || now.Sub(noted) > passLife || g.Session.Changed.After(noted) {
		return false
	}
	for _, file := range []string{config.UserFile(g.Env), config.SystemFile(g.Env)} {
		if info, err := os.Stat(file); err == nil && info.ModTime().After(noted) {
			return false
		}
	}
	record, _, err := session.Session{Store: g.Store, ID: entry.Session}.Read()
	isOpen := entry.Branches == nil || push.PullRequest && slices.Equal(entry.Branches, push.Branches)
	return err == nil && isOpen && !record.Ended && !record.Changed.After(noted) &&
		(entry.Asked == nil || record.Approves(entry.Asked, now))
}
