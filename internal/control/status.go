package control

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/session"
)

type status struct {
	Settings []config.Value   `json:"settings"`
	Limits   []limitStatus    `json:"limits"`
	Locked   string           `json:"locked,omitempty"`
	Faults   []string         `json:"faults"`
	Switches session.Position `json:"switches"`
	Session  *sessionStatus   `json:"session"`
	Checkout *checkoutStatus  `json:"checkout"`
}

type limitStatus struct {
	Folder string   `json:"folder"`
	Owners []string `json:"owners"`
	Source string   `json:"source"`
}

type sessionStatus struct {
	ID         string   `json:"id"`
	Ended      bool     `json:"ended"`
	Grants     []string `json:"grants"`
	Contribute []string `json:"contribute"`
}

type checkoutStatus struct {
	Folder string `json:"folder"`
	// Yours says that a plain git push from here goes to the user's own repositories.
	Yours   bool           `json:"yours"`
	Limit   string         `json:"limit,omitempty"`
	Remotes []remoteStatus `json:"remotes"`
}

type remoteStatus struct {
	Name   string `json:"name"`
	Target string `json:"target"`
	Yours  bool   `json:"yours"`
}

func defineStatus(flags *pflag.FlagSet) Action {
	asJSON := flags.Bool("json", false, "print it as JSON")
	return func(u *User, operands []string) error {
		if len(operands) > 0 {
			return UsageError{fmt.Errorf("status does not take %q", operands[0])}
		}
		s := u.status()
		if !*asJSON {
			u.showStatus(s)
			return nil
		}
		text, err := json.MarshalIndent(s, "", "  ")
		u.Lines = strings.Split(string(text), "\n")
		return err
	}
}

func (u *User) status() status {
	record, _, fault := u.Session.Read()
	// A live session's hook may have variables that this terminal lacks.
	if u.InTerminal && record.Variables != nil && !record.Ended {
		u.Config = config.Load(u.Env, agent.Stored{File: "the session's environment", Variables: record.Variables})
	}
	s := status{Settings: u.Config.Values, Limits: []limitStatus{}, Locked: u.Config.LockFile, Faults: []string{}}
	for _, limit := range u.Config.Limits {
		s.Limits = append(s.Limits, limitStatus{limit.Folder, append([]string{}, names(limit.Owners)...), limit.Source})
	}
	if u.Config.Broken != nil {
		s.Faults = append(s.Faults, strings.ReplaceAll(u.Config.Broken.Error(), "\n", "; ")+"; every write is refused")
	}
	if fault != nil {
		s.Faults = append(s.Faults, fault.Error())
	}
	for _, f := range u.Config.Faults {
		s.Faults = append(s.Faults, f.Text)
	}
	for _, key := range u.Config.Unknown {
		s.Faults = append(s.Faults, "the key "+key+" means nothing")
	}
	if record.Ended {
		record.Grants, record.Contribute = nil, nil
	}
	s.Switches = record.Position()
	if record.ID != "" {
		s.Session = &sessionStatus{
			record.ID, record.Ended, append([]string{}, record.Grants...), append([]string{}, record.Contribute...),
		}
	}
	if _, isCheckout := gitdir.Find(u.Dir); isCheckout {
		s.Checkout = u.checkoutStatus(record)
	}
	return s
}

func (u *User) checkoutStatus(record session.Record) *checkoutStatus {
	g := u.guard(record)
	c := &checkoutStatus{Folder: gitdir.Top(u.Dir), Remotes: []remoteStatus{}}
	if limit := g.LimitAt(u.Dir); limit != nil {
		c.Limit = limit.Folder
	}
	for _, remote := range g.Remotes(u.Dir) {
		for _, at := range remote.PushRepos {
			isYours := at.Repo.Host == "" || g.Owns(u.Dir, at)
			c.Remotes = append(c.Remotes, remoteStatus{
				remote.Name, cmp.Or(redact.Line(at.Repo.String()), "a local path"), isYours,
			})
		}
	}
	var targets []forge.Location
	for _, step := range g.Judge(agent.Call{Dir: u.Dir, Args: []string{"git", "push"}}).Trace.Git {
		for _, push := range step.Pushes {
			targets = append(targets, push.Location)
		}
	}
	isForeign := func(at forge.Location) bool { return at.Repo.Host != "" && !g.Owns(u.Dir, at) }
	c.Yours = len(targets) > 0 && !slices.ContainsFunc(targets, isForeign)
	return c
}

func (u *User) showStatus(s status) {
	row := func(label, text string) { u.say(fmt.Sprintf("  %-19s %s", label, text)) }
	u.say("Settings")
	for _, value := range s.Settings {
		if value.Key == config.Switches && len(value.Items) == 0 {
			value.Items = []string{u.Config.Start.String()}
		}
		row(string(value.Key), listed(value.Items)+"  ("+value.Source+")")
	}
	for _, limit := range s.Limits {
		row("limit", "under "+limit.Folder+" only "+listed(limit.Owners)+"  ("+limit.Source+")")
	}
	if s.Locked != "" {
		row("locked", "nothing passes that "+s.Locked+" would stop")
	}
	for _, fault := range s.Faults {
		row("fault", fault)
	}

	switch {
	case s.Session == nil:
		u.say("Session: none has run in this folder")
	case s.Session.Ended:
		u.say("Session ", s.Session.ID, ", which has ended")
	default:
		u.say("Session ", s.Session.ID)
	}
	row("switches", s.Switches.String())
	if s.Session != nil {
		row("grants", listed(s.Session.Grants))
		row("contribute", listed(s.Session.Contribute))
	}

	if s.Checkout == nil {
		return
	}
	whose := map[bool]string{true: "yours", false: "not yours"}
	if len(s.Checkout.Remotes) == 0 {
		u.say("Checkout ", u.Env.Abbreviate(s.Checkout.Folder), " has no remotes")
	} else {
		u.say("Checkout ", u.Env.Abbreviate(s.Checkout.Folder), ": where git push goes is ", whose[s.Checkout.Yours])
	}
	for _, remote := range s.Checkout.Remotes {
		row(remote.Name, remote.Target+", "+whose[remote.Yours])
	}
	if s.Checkout.Limit != "" {
		row("limit", "it is under the limit on "+s.Checkout.Limit)
	}
}
