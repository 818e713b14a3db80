package install

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"github.com/git-guardrails/git-guardrails/internal/options"
	"github.com/git-guardrails/git-guardrails/internal/places"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
)

const maxBinary = 256 << 20

func ownBinary() ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return textfile.Bytes(self, maxBinary)
}

// IsCurrent reports whether a file is the same program as the one that is running.
func IsCurrent(binary string) bool {
	own, err := ownBinary()
	other, otherErr := textfile.Bytes(binary, maxBinary)
	return err == nil && otherErr == nil && bytes.Equal(own, other)
}

// CopyBinary puts the running program at a path, in one step: a hook may be starting from there.
func CopyBinary(to string) error {
	if IsCurrent(to) {
		return os.Chmod(to, 0o755)
	}
	own, err := ownBinary()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(to), 0o755)
	}
	if err == nil {
		err = atomic.WriteFile(to, bytes.NewReader(own))
	}
	if err != nil {
		return err
	}
	return os.Chmod(to, 0o755)
}

const commandMark = "The git-guardrails hook answers this command"

// The model cannot invoke a command that is marked so, which is what makes it the user's alone.
const slashCommand = `---
description: Show or move the git-guardrails switches, or allow one repository for this session
argument-hint: "[local|remote] [on|off] | allow OWNER/REPO"
disable-model-invocation: true
---
` + commandMark + ` before it reaches you. Since you are reading this, the hook did not run and nothing
was changed. Tell the user so, and suggest that they run git-guardrails doctor in a terminal.
`

// CommandFile returns the file that defines /guardrails beside these settings.
func (s *Settings) CommandFile() string { return places.SlashCommand(filepath.Dir(s.Path)) }

// CommandState tells whether /guardrails is defined beside these settings, and whether by us.
func (s *Settings) CommandState() (present, ours bool) {
	text, err := textfile.Read(s.CommandFile(), 1<<20)
	return !errors.Is(err, fs.ErrNotExist), bytes.Contains(text, []byte(commandMark))
}

// AddCommand defines /guardrails, unless the user has a command of that name.
func (s *Settings) AddCommand() error {
	text, _ := textfile.Read(s.CommandFile(), len(slashCommand))
	if present, ours := s.CommandState(); present && !ours || string(text) == slashCommand {
		return nil
	}
	return textfile.Write(s.CommandFile(), []byte(slashCommand))
}

// RemoveCommand undoes AddCommand.
func (s *Settings) RemoveCommand() error {
	if _, ours := s.CommandState(); !ours {
		return nil
	}
	err := os.Remove(s.CommandFile())
	_ = os.Remove(filepath.Dir(s.CommandFile())) // Only an empty folder goes.
	return err
}

// Receipt holds the variables that a settings file had before the guard was installed in it. They are the user's.
func (s *Settings) Receipt(store state.Store) state.Document[[]string] {
	return state.Document[[]string]{Store: store, Name: filepath.Join("installs", state.Key(s.Path)+".json")}
}

// InstalledVariables returns the variables that install may have added. Hooks of cadence-guardrails read them too.
func (s *Settings) InstalledVariables(store state.Store) []string {
	kept, _, _ := s.Receipt(store).Read()
	if s.HasCadence() {
		kept = append(kept, options.AllowedOwners, options.AllowedRepos)
	}
	return slices.DeleteFunc([]string{options.AllowedOwners, options.AllowedRepos, options.Switches}, func(name string) bool { return slices.Contains(kept, name) })
}
