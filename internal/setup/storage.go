package setup

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// storage says where an install keeps its settings.
//
// They go to the user's settings file, which serves every agent. A project, or a profile of the default agent's, keeps
// them as variables in that agent's settings, so that each can have owners of its own. An install of format 1 kept them
// there in every case, and those are moved.
type storage struct {
	// settings is the default agent's file, in which the variables set are stored and those moved are removed.
	settings string
	set      environ.Env
	moved    []string
	// usersOwn are the variables that the file had before any install.
	usersOwn []string
	inFile   map[config.Key][]string
	notes    []string
}

// storedKeys are the settings that install has flags for.
var storedKeys = []config.Key{config.AllowedOwners, config.AllowedRepos, config.Switches}

const receiptFolder = "installs"

// receipt holds the variables that a settings file had before the guard was installed in it. They are the user's.
func (r Request) receipt() state.Document[[]string] {
	name := filepath.Join(receiptFolder, state.Key(agent.SettingsFile(r.Env, r.top()))+".json")
	return state.Document[[]string]{Store: state.Open(r.Env), Name: name}
}

// isOurs reports whether an install has stored a setting's variable, and nothing else reads it.
func (r Request) isOurs(key config.Key) bool {
	usersOwn, _, _ := r.receipt().Read()
	isInstalled := len(agent.HooksIn(agent.SettingsFile(r.Env, r.top()))) > 0
	return isInstalled && !slices.Contains(usersOwn, key.Variable())
}

func (i *installation) planStorage() (storage, error) {
	s := storage{settings: agent.SettingsFile(i.Env, i.top()), inFile: map[config.Key][]string{}}
	variables := agent.StoredIn(s.settings, config.Prefix).Variables
	hasDefault := slices.ContainsFunc(i.Agents, (*agent.Agent).IsDefault)
	keepsVariables := i.Project || agent.HasProfile(i.Env) && hasDefault
	hasCadence := agent.HasCadence(i.Env, i.top())
	if hasDefault && len(agent.HooksIn(s.settings)) == 0 {
		for _, entry := range variables {
			name, _, _ := strings.Cut(entry, "=")
			s.usersOwn = append(s.usersOwn, name)
		}
	}
	current := config.Load(i.Env.WithoutPrefix(config.Prefix))
	for _, key := range storedKeys {
		given, isGiven := i.Settings.Lookup(key.Variable())
		old, hasVariable := variables.Lookup(key.Variable())
		inFile := current.Value(key)
		isInFile := inFile.Source == i.Env.Abbreviate(config.UserFile(i.Env))
		moves := hasVariable && hasDefault && !keepsVariables && !hasCadence && i.isOurs(key)
		// A profile's variables do not reach the other agents, which would then have no owners at all.
		servesOthers := !i.Project && len(i.Agents) > 1 && !isInFile
		switch {
		case isGiven && (!keepsVariables || servesOthers):
			s.inFile[key] = word.Items(given)
		case moves && !isInFile:
			s.inFile[key] = word.Items(old)
		case moves && !slices.Equal(inFile.Items, word.Items(old)):
			s.notes = append(s.notes, key.Variable()+"="+word.Quote(old)+" was removed from "+
				i.Env.Abbreviate(s.settings)+", since "+inFile.Source+" has that setting.")
		}
		if moves {
			s.moved = append(s.moved, key.Variable())
		} else if isGiven && (keepsVariables || hasVariable || hasCadence && hasDefault && key != config.Switches) {
			s.set = s.set.With(key.Variable(), given)
		}
		here, isSet := i.Env.Lookup(key.Variable())
		if isGiven && isSet && !slices.Equal(word.Items(here), word.Items(given)) {
			s.notes = append(s.notes, key.Variable()+" is set in this terminal, and wins in an agent that inherits it.")
		}
	}
	if len(s.inFile) == 0 {
		return s, nil
	}
	_, _, err := config.Draft(i.Env, s.edit)
	return s, err
}

func (s storage) edit(file config.File) {
	for _, key := range storedKeys {
		if items, isSet := s.inFile[key]; isSet {
			file.Set(key, items)
		}
	}
}

// saveStorage reports whether the settings file has changed.
func (i *installation) saveStorage() (bool, error) {
	s := i.storage
	if len(s.usersOwn) > 0 {
		if err := i.receipt().Write(s.usersOwn); err != nil {
			return false, err
		}
	}
	// A variable that stays would hide the new value, even if its agent was not named.
	if len(s.set) > 0 && !slices.ContainsFunc(i.Agents, (*agent.Agent).IsDefault) {
		c, err := draft(s.settings, func(text []byte) ([]byte, error) { return agent.StoreVariables(text, s.set, nil) })
		if err == nil {
			err = c.save("")
		}
		if err != nil {
			return false, err
		}
	}
	if len(s.inFile) == 0 {
		return false, nil
	}
	return config.Edit(i.Env, s.edit)
}
