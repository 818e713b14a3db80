// Package setup puts the guard into each agent and takes it out again, checks a user's set-up, and shows the guard at
// work. All of it is loops over the table of agents.
package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// change is what is to become of one file. A text of nil is a file that is not there.
type change struct {
	path          string
	before, after []byte
}

func (c change) differs() bool {
	return !bytes.Equal(c.before, c.after) || (c.before == nil) != (c.after == nil)
}

// draft works out a change, and writes nothing.
func draft(path string, edit func([]byte) ([]byte, error)) (change, error) {
	const maxSize = 16 << 20
	if path == "" {
		return change{}, errors.New("HOME is not set, so there is no settings file")
	}
	before, err := textfile.Bytes(path, maxSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return change{}, fmt.Errorf("cannot read %s: %w", path, err)
	}
	after, err := edit(before)
	if err != nil {
		return change{}, fmt.Errorf("%s: %w", path, err)
	}
	return change{path, before, after}, nil
}

// save carries the change out. Folders below top that it empties go too.
func (c change) save(top string) error {
	switch {
	case !c.differs():
		return nil
	case c.after != nil:
		return textfile.Write(c.path, c.after)
	}
	if info, err := os.Lstat(c.path); err == nil && info.Mode()&fs.ModeSymlink != 0 && filepath.Ext(c.path) == ".json" {
		return textfile.Write(c.path, []byte("{}\n")) // The link is the user's.
	}
	err := os.Remove(c.path)
	for dir := filepath.Dir(c.path); len(dir) > len(top) && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return err
}

// agentPlan is all that changes for one agent. If one of its files is broken, none of them does.
type agentPlan struct {
	*agent.Agent
	changes []change
	notes   []string
}

// main returns the file that turns the guard on, which is written last and taken back first.
func (p agentPlan) main() string { return p.changes[len(p.changes)-1].path }

func (p agentPlan) differs() bool { return slices.ContainsFunc(p.changes, change.differs) }

// isPresent reports whether the user seems to have an agent.
func isPresent(a *agent.Agent, env environ.Env) bool {
	_, missing := os.Stat(a.Folder(env))
	return missing == nil || probe.Look(a.Program, env) != ""
}

// ParseAgents reads a list of agents' names.
func ParseAgents(list []string) ([]*agent.Agent, error) {
	var agents []*agent.Agent
	for _, name := range word.Items(strings.Join(list, " ")) {
		a, err := agent.Named(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(agents, func(other *agent.Agent) bool { return other.Name == a.Name }) {
			agents = append(agents, a)
		}
	}
	if len(list) > 0 && len(agents) == 0 {
		return nil, errors.New("--agent takes some of " + agent.Names())
	}
	return agents, nil
}
