// Package config holds the table of settings, and the one way in which they are loaded and saved.
package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Prefix starts the name of each variable.
const Prefix = "GIT_GUARDRAILS_"

// Key is a setting's name in a file.
type Key string

// The settings.
const (
	AllowedOwners     Key = "allowed_owners"
	AllowedRepos      Key = "allowed_repos"
	ForkParent        Key = "fork_parent"
	IDWrites          Key = "id_writes"
	PRBranches        Key = "pr_branches"
	Switches          Key = "switches"
	ProtectedBranches Key = "protected_branches"
	IdleAfter         Key = "idle_after"
	Grants            Key = "grants"
	Contribute        Key = "contribute"
	Folders           Key = "folders"
	locked            Key = "locked"
)

// Variable returns the name of the setting's variable.
func (k Key) Variable() string { return Prefix + strings.ToUpper(string(k)) }

// Choice is the value of a setting that has a few.
type Choice string

// The choices.
const (
	Contributions Choice = "contribute"
	All           Choice = "all"
	None          Choice = "none"
	Ask           Choice = "ask"
	Checkout      Choice = "checkout"
	Pass          Choice = "pass"
	Deny          Choice = "deny"
)

// Config is the settings in force. A value that means nothing is a Fault, and counts as the strictest one.
type Config struct {
	Owners, Repos, Grants, Contribute forge.Entries
	Limits                            []Limit
	ForkParent, IDWrites, PRBranches  Choice
	Start                             session.Position
	Protected                         []string
	IdleAfter                         time.Duration // zero for off
	Hosts                             forge.Hosts

	// Values says what each setting is, and where it comes from.
	Values []Value
	Faults []Fault
	// Unknown names the keys that mean nothing.
	Unknown []string
	// Broken is set if a file cannot be read. It may have held a limit.
	Broken error
	// Lock is the system file alone, if that is locked. Nothing passes that it would stop.
	Lock *Config
	// LockFile is the path of that file.
	LockFile string

	// Reload reads the same sources again.
	Reload func() *Config
}

// Value is one setting as one source gives it.
type Value struct {
	Key    Key      `json:"name"`
	Items  []string `json:"value"`
	Source string   `json:"source"`
}

// Fault is a value that means nothing.
type Fault struct{ Text, Source string }

// Setting is a row of the table of settings.
type Setting struct {
	Key     Key
	Default string
	Help    string
	// Merged says that it has no variable, and that the lists of all the files count together.
	Merged bool
	// apply stores a value, and returns what is wrong with it.
	apply func(c *Config, items []string) []error
}

// Table returns the settings. Each is applied after those above it.
func Table() []Setting {
	return []Setting{
		{Key: AllowedOwners, Help: "Users and organisations whose repositories are yours.",
			apply: entries(forge.OwnerEntry, func(c *Config) *forge.Entries { return &c.Owners })},
		{Key: AllowedRepos, Help: "Single repositories that count as yours.",
			apply: entries(forge.RepoEntry, func(c *Config) *forge.Entries { return &c.Repos })},
		{Key: Grants, Merged: true, Help: "Owners and repositories opened by allow --always.",
			apply: entries(forge.GrantEntry, func(c *Config) *forge.Entries { return &c.Grants })},
		{Key: Contribute, Merged: true, Help: "Those opened for pull requests, issues and discussions alone.",
			apply: entries(forge.GrantEntry, func(c *Config) *forge.Entries { return &c.Contribute })},
		{Key: ForkParent, Default: string(Contributions),
			Help:  "What may be written to a fork's parent: contribute, all or none.",
			apply: choice("contribute all none", None, func(c *Config) *Choice { return &c.ForkParent })},
		{Key: IDWrites, Default: string(Ask),
			Help:  "Writes that name only an id: ask, or checkout to pass them in a checkout of yours.",
			apply: choice("ask checkout", Ask, func(c *Config) *Choice { return &c.IDWrites })},
		{Key: PRBranches, Default: string(Ask), Help: "A push to the branch of someone's pull request: ask, pass or deny.",
			apply: choice("ask pass deny", Deny, func(c *Config) *Choice { return &c.PRBranches })},
		{Key: Switches, Help: "Which switches start on: none, local, remote or both.", apply: applySwitches},
		{Key: ProtectedBranches, Default: "main master", Help: "Branches on which an edit draws a warning.",
			apply: func(c *Config, items []string) []error {
				c.Protected = items
				return nil
			}},
		{Key: IdleAfter, Default: "5m", Help: "Idle time before the nudge to commit, such as 5m, or off.", apply: applyIdle},
	}
}

func entries(kind forge.EntryKind, field func(*Config) *forge.Entries) func(*Config, []string) []error {
	return func(c *Config, items []string) []error {
		parsed, faults := forge.ParseEntries(items, kind)
		*field(c) = append(*field(c), parsed...)
		return append(faults, parsed.PrefixFaults(c.Hosts)...)
	}
}

func tidy(items []string) string {
	return strings.Trim(strings.ToLower(strings.Join(items, " ")), `"'`)
}

func choice(choices string, strictest Choice, field func(*Config) *Choice) func(*Config, []string) []error {
	return func(c *Config, items []string) []error {
		value := tidy(items)
		if word.Listed(choices, value) {
			*field(c) = Choice(value)
			return nil
		}
		*field(c) = strictest
		return []error{fmt.Errorf("%q is not one of %s, so it counts as %s", value,
			strings.ReplaceAll(choices, " ", ", "), strictest)}
	}
}

// applySwitches starts both on until owners are set, unless a broken file may be hiding those.
func applySwitches(c *Config, items []string) []error {
	if len(items) == 0 {
		isUnset := !c.HasOwners() && c.Broken == nil
		c.Start = session.Position{Local: isUnset, Remote: isUnset}
		return nil
	}
	var err error
	c.Start, err = session.ParsePosition(tidy(items))
	if err != nil {
		return []error{err}
	}
	return nil
}

func applyIdle(c *Config, items []string) []error {
	c.IdleAfter = 5 * time.Minute
	value := tidy(items)
	after, err := time.ParseDuration(strings.ReplaceAll(value, " ", ""))
	_, notNumber := strconv.ParseFloat(value, 64)
	switch {
	case value == "off" || value == "0" || value == "false":
		c.IdleAfter = 0
	case notNumber == nil:
		return []error{fmt.Errorf("%q has no unit, as in %[2]ss or %[2]sm, so it counts as 5m", value, value)}
	case err != nil || after < 0:
		return []error{fmt.Errorf("%q is neither off nor a duration such as 90s or 10m, so it counts as 5m", value)}
	default:
		c.IdleAfter = after
	}
	return nil
}

// HasOwners reports whether any owner is set. Nothing is the user's without one, whatever the repositories.
func (c *Config) HasOwners() bool {
	return len(c.Owners) > 0 || slices.ContainsFunc(c.Grants, func(e forge.Entry) bool { return e.Name == "" })
}

// Yours returns the entries that hold outside any limit.
func (c *Config) Yours() forge.Entries { return slices.Concat(c.Owners, c.Repos, c.Grants) }

// Named returns every entry, wherever it holds.
func (c *Config) Named() forge.Entries {
	named := slices.Concat(c.Yours(), c.Contribute)
	for _, limit := range c.Limits {
		named = append(named, limit.Owners...)
	}
	return named
}

// Value returns the strongest value of a setting.
func (c *Config) Value(key Key) Value {
	for _, value := range c.Values {
		if value.Key == key {
			return value
		}
	}
	return Value{Key: key}
}
