package config

import (
	"cmp"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/hub"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// The sources that are no file.
const (
	FromEnvironment = "the environment"
	FromDefault     = "the default"
)

// layer is the settings that one source gives.
type layer struct {
	source  string
	values  map[Key][]string
	folders []folder
	unknown []string
	locked  bool
	broken  error
	// isVariables says that its settings are known by their variables' names.
	isVariables bool
}

// systemFolder holds the system file. A test's build may set it; no variable does, so that no user can move a lock.
var systemFolder string

// SystemFile returns the file that an administrator keeps.
func SystemFile(env environ.Env) string {
	folder := cmp.Or(systemFolder, "/etc")
	if runtime.GOOS == "windows" {
		folder = cmp.Or(systemFolder, env.Get("ProgramData"), `C:\ProgramData`)
	}
	return filepath.Join(folder, agent.Self, "config.json")
}

// UserFile returns the user's file, or "" without a home.
func UserFile(env environ.Env) string {
	if folder := env.Folder("XDG_CONFIG_HOME", ".config"); folder != "" {
		return filepath.Join(folder, agent.Self, "config.json")
	}
	return ""
}

// Variables returns the entries of an environment that bear on the settings. It is never nil.
func Variables(env environ.Env) environ.Env {
	const places = "HOME USERPROFILE AppData LOCALAPPDATA XDG_STATE_HOME XDG_CONFIG_HOME "
	return slices.DeleteFunc(append(environ.Env{}, env...), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		if runtime.GOOS == "windows" && strings.EqualFold(name, "AppData") {
			return false
		}
		isSetting := strings.HasPrefix(name, Prefix) && name != session.RunVariable
		return !isSetting && !word.Listed(places+hub.Variables+" "+agent.Variables, name)
	})
}

// Load returns the settings. For each, the first of these wins: its variable, the user's file, what an earlier install
// stored in the default agent's settings, the system file, the default. A locked system file wins over all.
//
// passed are variables that an agent would hand to its hook, strongest first. They rank below the environment's own.
func Load(env environ.Env, passed ...agent.Stored) *Config {
	c := load(env, passed)
	c.Reload = func() *Config { return Load(env, passed...) }
	return c
}

func load(env environ.Env, passed []agent.Stored) *Config {
	layers := []layer{variablesLayer(FromEnvironment, env)}
	for _, stored := range passed {
		layers = append(layers, variablesLayer(env.Abbreviate(stored.File), stored.Variables))
	}
	earlier := agent.StoredIn(agent.SettingsFile(env, ""), Prefix)
	system := readFile(SystemFile(env), env)
	layers = append(layers, readFile(UserFile(env), env), variablesLayer(env.Abbreviate(earlier.File), earlier.Variables))
	hosts := forge.Hosts{
		Logins: sync.OnceValue(func() []forge.Login { return hub.Logins(env) }),
		Proxy:  agent.ProxiesGitHub(env),
	}
	if !system.locked {
		return combine(append(layers, system), hosts, env)
	}
	c := combine(append([]layer{system}, layers...), hosts, env)
	// The user's own variables must not add a host on which the lock's bare owners hold.
	hosts.Logins = sync.OnceValue(func() []forge.Login {
		return hub.Logins(env.Without("GH_HOST").Without("GITEA_INSTANCE_URL"))
	})
	c.Lock, c.LockFile = combine([]layer{system}, hosts, env), system.source
	c.Start = c.Start.Or(c.Lock.Start)
	return c
}

// LoadIn returns the settings that the default agent's hook would get in a folder, for a command in a terminal.
func LoadIn(env environ.Env, dir string) *Config {
	passed := agent.StoredFor(env, dir, Prefix)
	if !agent.HasProfile(env) {
		passed = slices.DeleteFunc(passed, func(s agent.Stored) bool { return s.File == agent.SettingsFile(env, "") })
	}
	slices.Reverse(passed)
	return Load(env, passed...)
}

// Check returns what is wrong with the values that some variables give.
func Check(variables environ.Env) []Fault {
	return combine([]layer{variablesLayer(FromEnvironment, variables)}, forge.Hosts{}, nil).Faults
}

func variablesLayer(source string, env environ.Env) layer {
	l := layer{source: source, values: map[Key][]string{}, isVariables: true}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		if key, isOurs := strings.CutPrefix(name, Prefix); isOurs {
			l.values[Key(strings.ToLower(key))] = word.Items(value)
		}
	}
	return l
}

// combine applies the table to some layers, strongest first.
func combine(layers []layer, hosts forge.Hosts, env environ.Env) *Config {
	c := &Config{Hosts: hosts}
	for _, l := range layers {
		c.Broken, c.Unknown = errors.Join(c.Broken, l.broken), append(c.Unknown, l.unknown...)
		c.addLimits(l, env)
	}
	for _, setting := range Table() {
		isSet := false
		for _, l := range layers {
			items, gives := l.values[setting.Key]
			// An empty list of owners or repositories hides the weaker ones. Any other empty value is none.
			gives = gives && (len(items) > 0 || setting.Key == AllowedOwners || setting.Key == AllowedRepos)
			if gives && (setting.Merged && !l.isVariables || !setting.Merged && !isSet) {
				c.set(setting, items, l)
				isSet = true
			}
		}
		if !isSet {
			c.set(setting, strings.Fields(setting.Default), layer{source: FromDefault})
		}
	}
	return c
}

func (c *Config) set(setting Setting, items []string, from layer) {
	c.Values = append(c.Values, Value{setting.Key, append([]string{}, items...), from.source})
	name := string(setting.Key) + " in " + from.source
	if from.isVariables {
		name = setting.Key.Variable()
	}
	for _, fault := range setting.apply(c, items) {
		c.Faults = append(c.Faults, Fault{name + ": " + fault.Error(), from.source})
	}
}
