// Package options reads the GIT_GUARDRAILS_ variables.
package options

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/git-guardrails/git-guardrails/ghwrite"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/switches"
	"github.com/git-guardrails/git-guardrails/internal/word"
	"github.com/git-guardrails/git-guardrails/resolve"
)

// The variables.
const (
	Prefix            = "GIT_GUARDRAILS_"
	AllowedOwners     = Prefix + "ALLOWED_OWNERS"
	AllowedRepos      = Prefix + "ALLOWED_REPOS"
	ForkParent        = Prefix + "FORK_PARENT"
	IDWrites          = Prefix + "ID_WRITES"
	Switches          = Prefix + "SWITCHES"
	ProtectedBranches = Prefix + "PROTECTED_BRANCHES"
	IdleAfter         = Prefix + "IDLE_AFTER"
)

// Options are the user's settings. A value that means nothing is a Fault, and counts as the strictest one.
type Options struct {
	Owners, Repos []string
	ForkParent    string // contribute, all or none
	IDWrites      string // ask or checkout
	Start         switches.Position
	Protected     []string
	IdleAfter     time.Duration // zero for off
	Faults        []string

	userHosts func() []string
}

// Read returns the options that an environment sets.
func Read(env environ.Env) Options {
	o := Options{
		Owners: word.Items(env.Get(AllowedOwners)), Repos: word.Items(env.Get(AllowedRepos)),
		Protected: word.Items(env.Get(ProtectedBranches)),
		userHosts: sync.OnceValue(func() []string { return ghwrite.UserHosts(env) }),
	}
	if len(o.Protected) == 0 {
		o.Protected = []string{"main", "master"}
	}
	owners, err := resolve.ParseOwners(env.Get(AllowedOwners), "", nil)
	o.note(AllowedOwners, err)
	_, err = resolve.ParseOwners("", env.Get(AllowedRepos), nil)
	o.note(AllowedRepos, err)
	o.ForkParent = o.choose(env, ForkParent, "contribute all none", "none")
	o.IDWrites = o.choose(env, IDWrites, "ask checkout", "ask")
	if o.Start = (switches.Position{Local: owners.Empty(), Remote: owners.Empty()}); tidy(env.Get(Switches)) != "" {
		o.Start, err = switches.Parse(tidy(env.Get(Switches)))
		o.note(Switches, err)
	}
	o.IdleAfter, err = parseIdle(tidy(env.Get(IdleAfter)))
	o.note(IdleAfter, err)
	return o
}

// Yours returns the repositories that the options and the session's grants open.
func (o Options) Yours(grants []string) resolve.Owners {
	// Read has reported the entries that mean nothing.
	owners, _ := resolve.ParseOwners(strings.Join(o.Owners, " "), strings.Join(o.Repos, " ")+" "+strings.Join(grants, " "), o.userHosts)
	return owners
}

func tidy(value string) string {
	return strings.Trim(strings.ToLower(strings.TrimSpace(strings.TrimPrefix(value, "\uFEFF"))), `"'`)
}

func (o *Options) note(variable string, err error) {
	if err != nil {
		o.Faults = append(o.Faults, variable+": "+err.Error())
	}
}

// choose returns a variable's value among choices, of which the first is the default.
func (o *Options) choose(env environ.Env, variable, choices, strictest string) string {
	value := cmp.Or(tidy(env.Get(variable)), strings.Fields(choices)[0])
	if !word.Listed(choices, value) {
		o.note(variable, fmt.Errorf("%q is not one of %s, so it counts as %s", value, strings.ReplaceAll(choices, " ", ", "), strictest))
		return strictest
	}
	return value
}

func parseIdle(value string) (time.Duration, error) {
	const usual = 5 * time.Minute
	switch value {
	case "":
		return usual, nil
	case "off", "0":
		return 0, nil
	}
	if _, err := strconv.ParseFloat(value, 64); err == nil {
		return usual, fmt.Errorf("%q has no unit, as in %[2]ss or %[2]sm, so it counts as 5m", value, value)
	}
	after, err := time.ParseDuration(strings.ReplaceAll(value, " ", ""))
	if err != nil || after < 0 {
		return usual, fmt.Errorf("%q is neither off nor a duration such as 90s or 10m, so it counts as 5m", value)
	}
	return after, nil
}
