// Package shim lets the program stand in for git and gh on a PATH, so that it sees what other programs start.
package shim

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/options"
	"github.com/git-guardrails/git-guardrails/internal/places"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Folder is where the state keeps each session's shims.
const Folder = "shims"

// pin is what a folder of shims judges by. It is fixed when the folder is made, so no script can widen it.
type pin struct {
	Session string      `json:"session"`
	Env     environ.Env `json:"env"`
}

func pinIn(dir string) state.Document[pin] {
	return state.Document[pin]{Store: state.Store{Dir: dir}, Name: probe.ShimMarker}
}

func pinned(env environ.Env) environ.Env {
	const others = "HOME USERPROFILE AppData XDG_STATE_HOME XDG_CONFIG_HOME GH_CONFIG_DIR GH_HOST GH_REPO"
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !strings.HasPrefix(name, options.Prefix) && !word.Listed(others, name)
	})
}

// Dir returns where a session's shims are.
func Dir(store state.Store, session string) string {
	return store.Path(filepath.Join(Folder, state.Key(session)))
}

// Make returns a folder of shims for a session. Only programs that are installed get one, so that none seems to be.
func Make(store state.Store, session string, env environ.Env) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	dir := Dir(store, session)
	return dir, store.Locked(filepath.Join(Folder, filepath.Base(dir)), func() error {
		err := pinIn(dir).Write(pin{session, pinned(env)})
		for _, program := range []string{"git", "gh"} {
			if _, missing := probe.Find(program, env); missing == nil {
				// A link is replaced in one step, since a command of this session may be starting.
				path := filepath.Join(dir, places.Program(program))
				err = errors.Join(err, os.RemoveAll(path+".new"), link(self, path+".new"), os.Rename(path+".new", path))
			}
		}
		return err
	})
}

// OnPath returns the first folder of shims on the PATH, or "".
func OnPath(env environ.Env) string {
	for _, dir := range filepath.SplitList(env.Get("PATH")) {
		if filepath.IsAbs(dir) && probe.HoldsShims(dir) {
			return dir
		}
	}
	return ""
}

// RunPrefix starts the id of a session that the run command made.
const RunPrefix = "run-"

// RunSession returns the session of the run command that started this process, or "".
func RunSession(store state.Store, env environ.Env) string {
	dir := OnPath(env)
	if dir == "" {
		return ""
	}
	if fixed, _, _ := pinIn(dir).Read(); strings.HasPrefix(fixed.Session, RunPrefix) && dir == Dir(store, fixed.Session) {
		return fixed.Session
	}
	return ""
}

// Export returns the shell line that puts a folder first on the PATH.
func Export(dir string) string {
	return "export PATH=" + word.Quote(shellPath(dir)) + `:"$PATH"` + "\n"
}

// shellPath writes a Windows path as Git Bash needs it in a PATH, where a drive's colon would split it.
func shellPath(dir string) string {
	if drive := filepath.VolumeName(dir); len(drive) == len("C:") {
		return "/" + strings.ToLower(drive[:1]) + filepath.ToSlash(dir[len(drive):])
	}
	return dir
}

// RemoveWhere removes the shims of some sessions. A session that is resumed later would find them on its PATH again.
func RemoveWhere(store state.Store, unwanted func(session string) bool) error {
	entries, _ := os.ReadDir(store.Path(Folder))
	var err error
	for _, entry := range entries {
		dir := store.Path(filepath.Join(Folder, entry.Name()))
		if fixed, found, _ := pinIn(dir).Read(); found && unwanted(fixed.Session) {
			err = errors.Join(err, os.RemoveAll(dir))
		}
	}
	return err
}
