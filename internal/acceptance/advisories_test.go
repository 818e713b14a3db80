//go:build unix

package acceptance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/config"
)

func TestMainBranchWarning(t *testing.T) {
	for _, c := range []struct {
		name, setup, file string
		warns             bool
	}{
		{"on main", "", "work/site/README.md", true},
		{"on a feature branch", "", "work/app/README.md", false},
		{"in folders not yet made", "", "work/site/a/b/c.txt", true},
		{"through a link to a folder", "ln -s ../site/src app/link", "work/app/link/main.txt", true},
		{"through a link to a file", "ln -s ../app/README.md site/link", "work/site/link", false},
		{"in a worktree on main", "git -C app worktree add -q ../tree main", "work/tree/README.md", true},
		{"in a worktree on a branch", "git -C site worktree add -q -b fix ../tree", "work/tree/README.md", false},
		{"with reftable", "git init -q --ref-format=reftable table || git init -q table", "work/table/a", true},
		{"detached", "git -C site switch -q --detach", "work/site/README.md", false},
		{"ignored", "echo build/ >site/.gitignore", "work/site/build/out", false},
		{"outside a repository", "", "work/notes/a", false},
		{"with allowMain", "git -C site config guardrails.allowMain yes", "work/site/README.md", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.Shell("work", c.setup)
			got := w.send(w.editEvent(c.file))
			w.expect(got, "allow")
			if strings.Contains(got.Specific.Context, "feature branch") != c.warns || got.SystemMessage != got.Specific.Context {
				t.Errorf("got %+v, want a warning: %v", got.answer, c.warns)
			}
		})
	}
}

func TestWarningIsOncePerSessionAndRepository(t *testing.T) {
	w := newWorld(t)
	w.Set(config.ProtectedBranches.Variable(), "Main, feat*")
	w.Write("work/site/.gitignore", "out")
	for _, c := range []struct {
		session, file string
		warns         bool
	}{{"a", "site/out", false}, {"a", "site/x", true}, {"a", "site/src/y", false},
		{"a", "app/x", true}, {"b", "site/x", true}} {
		event := w.editEvent("work/" + c.file)
		event.Session = c.session
		if (w.send(event).text != "") != c.warns {
			t.Errorf("%+v is wrong", c)
		}
	}
}

func (w world) ageEdits(by time.Duration) {
	stamps, _ := filepath.Glob(w.Path(stateDir + "/edits/*"))
	for _, stamp := range stamps {
		if err := os.Chtimes(stamp, time.Time{}, time.Now().Add(-by)); err != nil {
			w.T.Fatal(err)
		}
	}
}

func TestIdleNudge(t *testing.T) {
	w := newWorld(t)
	silent := func(why string) {
		if got := w.send(w.editEvent(app + "/README.md")); got.text != "" {
			t.Errorf("%s: %s", why, got.text)
		}
	}
	silent("on the first edit")
	w.ageEdits(time.Hour)
	silent("on a clean tree")
	w.Shell(app, "touch src/main.txt; echo more >>README.md; mkdir new; touch new/a 'new/b\nc' .git/index.lock")
	index := w.Read(app + "/.git/index")
	w.ageEdits(4 * time.Minute)
	silent("within the idle time")
	w.ageEdits(3 * time.Hour)
	other := w.editEvent(app + "/src/main.txt")
	other.Session = "another"
	w.expect(w.send(other), "allow", "3 hours", "3 uncommitted files", "commit")
	silent("on the next edit")
	w.Set(config.IdleAfter.Variable(), " OFF ")
	w.ageEdits(time.Hour)
	silent("when it is off")
	if _, err := os.Stat(w.Path(app + "/.git/index.lock")); err != nil || w.Read(app+"/.git/index") != index {
		t.Errorf("the index or its lock was touched: %v", err)
	}
}

func TestOrdinaryCallsStartNoSubprocess(t *testing.T) {
	w := newWorld(t)
	w.Write("bin/git", "#!/bin/sh\necho \"$@\" >>~/started\n")
	for range 2 {
		w.send(w.editEvent(app + "/README.md"))
		w.bash(app, "ls && git status && git add . && git commit -m x && git checkout -b y && gh pr list")
	}
	if started := w.Read("started"); started != "" {
		t.Errorf("git was started: %s", started)
	}
}
