package setup

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
)

// loadPassed returns the settings of a hook to which its agent hands variables, which replace those that it inherits.
func loadPassed(env environ.Env, weakestFirst []agent.Stored) *config.Config {
	var passed []agent.Stored
	for _, stored := range slices.Backward(weakestFirst) {
		passed = append(passed, stored)
		for _, entry := range stored.Variables {
			name, _, _ := strings.Cut(entry, "=")
			env = env.Without(name)
		}
	}
	return config.Load(env, passed...)
}

func (e *examination) checkSettings() {
	if e.settings.Broken != nil {
		e.add("settings", Fault, e.settings.Broken.Error(), "mend that file; until then every write is refused")
	}
	for _, fault := range e.settings.Faults {
		e.add("settings", Fault, fault.Text, "correct it in "+fault.Source)
	}
	for _, key := range e.settings.Unknown {
		e.add("settings", Note, "the key "+key+" means nothing", "correct or remove it")
	}
	if e.settings.Lock != nil {
		e.add("settings", OK, e.settings.LockFile+" is locked, so nothing passes that it would stop", "")
	}
}

// checkOverrides looks here, and in the folders below in which a session may start too.
func (e *examination) checkOverrides() {
	e.checkOverridesIn(e.passed)
	repo, _ := gitdir.Find(e.dir)
	for _, pattern := range []string{"*", "*/*"} {
		found, _ := fs.Glob(os.DirFS(repo.Root), path.Dir(filepath.ToSlash(agent.SettingsFile(e.env, pattern))))
		for _, name := range found {
			if repo.Root != "" && !strings.HasPrefix(name, "node_modules/") {
				e.checkOverridesIn(agent.StoredFor(e.env, filepath.Join(repo.Root, filepath.Dir(name)), config.Prefix))
			}
		}
	}
}

// checkOverridesIn is stricter with a project's shared file, which comes with a clone, than with the user's own.
func (e *examination) checkOverridesIn(passed []agent.Stored) {
	for i, stored := range passed {
		if stored.Managed || len(stored.Variables) == 0 {
			continue
		}
		before, after := loadPassed(e.env, passed[:i]), loadPassed(e.env, passed[:i+1])
		for _, setting := range config.Table() {
			old, now := before.Value(setting.Key), after.Value(setting.Key)
			if slices.Equal(old.Items, now.Items) || old.Source == config.FromDefault && !stored.Shared {
				continue
			}
			status := Note
			if stored.Shared {
				status = Fault
			}
			detail := fmt.Sprintf("%s sets %s to %q, and so overrides %q from %s", now.Source, setting.Key.Variable(),
				strings.Join(now.Items, " "), strings.Join(old.Items, " "), old.Source)
			e.add("override", status, detail, "remove it there, unless you meant it")
		}
	}
}

func (e *examination) checkOwners() {
	if !e.settings.HasOwners() {
		e.add("owners", Fault, "none are set, so every push to a host is refused", reinstall+" --owners YOUR-LOGIN")
		return
	}
	names := map[config.Key]string{
		config.AllowedOwners: "owners", config.AllowedRepos: "repos", config.Grants: "grants", config.Contribute: "grants",
	}
	for _, value := range e.settings.Values {
		if names[value.Key] != "" && len(value.Items) > 0 {
			kind := map[config.Key]string{config.Contribute: " for contributions"}[value.Key]
			e.add(names[value.Key], OK, strings.Join(value.Items, ", ")+kind+", from "+value.Source, "")
		}
	}
	for _, limit := range e.settings.Limits {
		if exists(config.FolderPath(limit.Folder, e.env)) {
			e.add("limit", OK, limit.Folder+", from "+limit.Source, "")
		} else {
			e.add("limit", Note, limit.Folder+" does not exist, so its limit holds nowhere", "correct it in "+limit.Source)
		}
	}
	e.checkSpelling()
	e.add("switches", OK, "a session starts with "+e.settings.Start.String(), "")
}

// checkSpelling compares the owners with the user's logins, and with the owners of this checkout's remotes.
func (e *examination) checkSpelling() {
	var logins, seen []forge.Repo
	for _, login := range e.settings.Hosts.Logins() {
		if login.User != "" {
			logins = append(logins, forge.NewRepo(login.Host, login.User))
		}
	}
	for _, remote := range e.guard().Remotes(e.dir) {
		seen = append(seen, remote.Repo)
	}
	seen = append(seen, logins...)
	isYours := func(repo forge.Repo) bool {
		return e.settings.Named().Cover(forge.Location{Repo: repo}, e.settings.Hosts)
	}
	source := e.settings.Value(config.AllowedOwners).Source
	for _, entry := range e.settings.Owners {
		if slices.ContainsFunc(seen, func(repo forge.Repo) bool { return repo.Owner == entry.Owner }) {
			continue
		}
		for _, repo := range seen {
			if !isYours(repo) && isSlipFor(entry.Owner, repo.Owner) {
				detail := fmt.Sprintf("%q looks like a slip for %q, whose repositories are refused", entry.Owner, repo.Owner)
				e.add("owners", Fault, detail, "correct it in "+source)
			}
		}
	}
	if len(logins) == 0 || slices.ContainsFunc(logins, isYours) {
		return
	}
	// With a remote of theirs in sight, the owners are at least someone's.
	status := Fault
	if len(seen) == len(logins) || slices.ContainsFunc(seen, isYours) || e.settings.Lock != nil {
		status = Note
	}
	detail := "you are signed in as " + logins[0].Owner + ", who is not among them, so a push to your own fork is refused"
	e.add("owners", status, detail,
		"if that is not meant: git-guardrails allow --always "+forge.EntryFor(logins[0]).String())
}

// isSlipFor reports whether two names differ only in a letter or two that stand together.
func isSlipFor(typed, meant string) bool {
	if len(meant) < 4 || typed == meant {
		return false
	}
	for typed != "" && meant != "" && typed[0] == meant[0] {
		typed, meant = typed[1:], meant[1:]
	}
	for typed != "" && meant != "" && typed[len(typed)-1] == meant[len(meant)-1] {
		typed, meant = typed[:len(typed)-1], meant[:len(meant)-1]
	}
	isSwap := len(typed) == 2 && len(meant) == 2 && typed[0] == meant[1] && typed[1] == meant[0]
	return isSwap || len(typed) <= 1 && len(meant) <= 1
}
