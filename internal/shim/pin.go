// Package shim holds the two layers below an agent's hook: stand-ins for git and the hosts' clients on a PATH, and a
// pre-push hook inside git. Both see what other programs start, with every word known.
package shim

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/trace"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Folder is where the state keeps each session's shims.
const Folder = "shims"

// Pin is what a folder of shims judges by. It is fixed when the folder is made, so no script can widen it. The settings
// files are still read for each command.
type Pin struct {
	// Session is empty for a folder that an agent's sessions share.
	Session string      `json:"session"`
	Env     environ.Env `json:"env"`
	Agent   string      `json:"agent,omitempty"`
	// Path is the PATH without shims, for a child that has none.
	Path    string   `json:"path,omitempty"`
	Program string   `json:"program,omitempty"`
	Tools   []string `json:"tools,omitempty"`
	// Off says that the guard was removed. The shims stay, since running shells remember where git is.
	Off bool `json:"off,omitempty"`
}

func pinIn(dir string) state.Document[Pin] {
	return state.Document[Pin]{Store: state.Store{Dir: dir}, Name: probe.ShimMarker}
}

// IsShimName reports whether the program was started under a name that it stands in for.
func IsShimName(name string) bool { return slices.Contains(shimNames(), word.Program(name)) }

func shimNames() []string {
	var names []string
	for _, tool := range trace.Tools() {
		if tool.Shim {
			names = append(names, tool.Name)
		}
	}
	return names
}

// Dir returns where a session's shims are.
func Dir(store state.Store, session string) string {
	return store.Path(filepath.Join(Folder, state.Key(session)))
}

// Make returns a folder of shims for a session, or with no id for all of an agent's that have the same variables. Only
// programs that are installed get a shim, so that none seems to be.
func Make(store state.Store, session string, from *agent.Agent, env environ.Env) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	pin := Pin{Session: session, Env: config.Variables(env), Path: probe.WithoutShims(env).Get("PATH"), Program: self}
	if from != nil {
		pin.Agent = from.Name
	}
	pin.Tools = slices.DeleteFunc(shimNames(), func(name string) bool {
		_, missing := probe.Find(name, env)
		return missing != nil
	})
	name := filepath.Join(Folder, state.Key(session))
	if session == "" {
		name = filepath.Join(Folder, state.Key(slices.Concat([]string{pin.Agent, pin.Path, self}, pin.Env, pin.Tools)...))
		if old, found, _ := pinIn(store.Path(name)).Read(); found && !old.Off {
			return store.Path(name), store.Touch(name, time.Now())
		}
	}
	return store.Path(name), store.Locked(name, func() error { return pin.write(store.Path(name)) })
}

func (pin Pin) write(dir string) error {
	if err := pinIn(dir).Write(pin); err != nil {
		return err
	}
	var err error
	for _, name := range shimNames() {
		path := filepath.Join(dir, word.ProgramFile(name))
		if _, missing := os.Lstat(path); missing == nil || slices.Contains(pin.Tools, name) {
			// It is replaced in one step, since a command of this session may be starting.
			err = errors.Join(err, os.RemoveAll(path+".new"), pin.makeShim(name, path+".new"))
			err = errors.Join(err, textfile.Replace(path+".new", path))
		}
	}
	return err
}

// Renew points all shims at a program, and turns off those that are no longer wanted.
func Renew(store state.Store, program string, isWanted func(Pin) bool) error {
	entries, _ := os.ReadDir(store.Path(Folder))
	var faults error
	for _, entry := range entries {
		name := filepath.Join(Folder, entry.Name())
		pin, found, err := pinIn(store.Path(name)).Read()
		if !found || err != nil || pin.Off {
			continue
		}
		used := store.Time(name)
		pin.Program, pin.Off = program, !isWanted(pin)
		faults = errors.Join(faults, store.Locked(name, func() error { return pin.write(store.Path(name)) }))
		_ = store.Touch(name, used) // It is pruned later than it might be, at worst.
	}
	return faults
}

// OnPath returns the first folder of shims on the PATH that is not turned off, or "".
func OnPath(env environ.Env) string {
	for _, dir := range filepath.SplitList(env.Get("PATH")) {
		if !filepath.IsAbs(dir) || !probe.HoldsShims(dir) {
			continue
		}
		if pin, _, _ := pinIn(dir).Read(); !pin.Off {
			return dir
		}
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
