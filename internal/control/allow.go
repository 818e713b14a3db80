package control

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/session"
)

// grant is one use of the allow command.
type grant struct {
	*User
	always, contribute, revoke bool
	entries                    forge.Entries
}

func defineAllow(flags *pflag.FlagSet) Action {
	var g grant
	flags.BoolVar(&g.always, "always", false, "store it in your settings file, for every session and agent")
	flags.BoolVar(&g.contribute, "contribute", false, "open pull requests, issues and discussions alone, and never a push")
	flags.BoolVar(&g.revoke, "revoke", false, "close it again")
	return func(u *User, operands []string) error {
		g.User = u
		targets := forge.SplitItem(strings.Join(operands, ", "))
		if len(operands) == 1 {
			targets = forge.SplitItem(operands[0])
		}
		if len(targets) == 0 {
			return Misuse("allow takes a repository, an owner, a URL or a remote")
		}
		if u.Confined != nil && !g.revoke {
			return u.Confined
		}
		for _, target := range targets {
			entries, err := u.entriesFor(target)
			if err != nil {
				return err
			}
			g.entries = append(g.entries, entries...)
		}
		if g.always {
			return g.forGood()
		}
		return g.forSession()
	}
}

// entriesFor reads a target. A remote of the current checkout wins over an owner of that name.
func (u *User) entriesFor(target string) (forge.Entries, error) {
	g := u.guard(session.Record{})
	var repos []forge.Repo
	isURL := strings.Contains(target, "://") || strings.Contains(target, "@") && strings.Contains(target, ":")
	if isURL {
		repos = append(repos, g.Locate(target).Repo.WithoutPage())
	}
	for _, remote := range g.Remotes(u.Dir) {
		if remote.Name != target {
			continue
		}
		repos = append(repos, remote.Repo)
		for _, at := range remote.PushRepos {
			repos = append(repos, at.Repo)
		}
	}
	var entries forge.Entries
	for _, repo := range repos {
		entry, err := forge.ParseEntry(forge.EntryFor(repo).String(), forge.GrantEntry)
		if err == nil && repo.Host != "" && repo.Owner != "" && !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
	}
	if len(entries) > 0 {
		return entries, nil
	}
	if len(repos) > 0 {
		return nil, fmt.Errorf("%q names no repository or owner on a host", target)
	}
	entry, err := forge.ParseEntry(target, forge.GrantEntry)
	if entry.Owner != "" {
		entry = forge.EntryFor(forge.Repo(entry))
	}
	return forge.Entries{entry}, errors.Join(append(forge.Entries{entry}.PrefixFaults(u.Config.Hosts), err)...)
}

func names(entries forge.Entries) []string {
	var texts []string
	for _, entry := range entries {
		texts = append(texts, entry.String())
	}
	return texts
}

func (g grant) forSession() error {
	if g.Session.ID == "" {
		return fmt.Errorf("%w; or add --always", errNoSession)
	}
	g.noteStanding()
	change := g.Session.Grant
	if g.revoke {
		change = g.Session.Revoke
	}
	record, err := change(names(g.entries), g.contribute)
	if err == nil {
		g.noteEffect(record)
	}
	return g.showSession(record, err)
}

func (g grant) forGood() error {
	key, what := config.Grants, "Allowed for good: "
	if g.contribute {
		key, what = config.Contribute, "Contributions allowed for good: "
	}
	changed, err := config.Edit(g.Env, func(file config.File) {
		if !g.revoke {
			file.Add(key, g.entries)
			return
		}
		file.Remove(key, g.entries)
		file.Remove(config.Contribute, g.entries)
	})
	if err != nil {
		return fmt.Errorf("%w; nothing was changed", err)
	}
	if g.revoke {
		what = map[bool]string{true: "No longer allowed: ", false: "There was no lasting grant for: "}[changed]
	}
	g.say(what, strings.Join(names(g.entries), ", "), "  (", g.Env.Abbreviate(config.UserFile(g.Env)), ")")

	record, isStored, _ := g.Session.Read()
	if g.revoke && isStored {
		record, err = g.Session.Revoke(names(g.entries), g.contribute)
	}
	g.Config = g.Config.Reload()
	g.noteEffect(record)
	return err
}

// noteEffect says what keeps the command from doing what the user expects of it.
func (g grant) noteEffect(record session.Record) {
	for _, entry := range g.entries {
		at := forge.Location{Repo: forge.Repo(entry)}
		at.Repo.Host = cmp.Or(at.Repo.Host, forge.GitHub)
		lock := g.Config.Lock
		switch {
		case g.revoke && !g.contribute && g.guard(record).Owns(g.Dir, at):
			g.notice(entry.String(), " is still yours, by another setting or grant; see: git-guardrails status")
		case g.revoke && g.Config.Contribute.Cover(at, g.Config.Hosts):
			g.notice(entry.String(), " is still open to contributions, by a lasting grant; see: git-guardrails status")
		case !g.revoke && lock != nil && !lock.Named().Cover(at, lock.Hosts):
			g.notice(g.Config.LockFile, " is locked and does not open ", entry.String(), ", so this grant has no effect")
		}
	}
	limit := g.Config.LimitAt(g.Dir)
	switch {
	case g.revoke:
		return
	case limit != nil && g.always:
		g.notice("no lasting grant holds under the limit on ", limit.Folder, "; one without --always does")
	case limit == nil && !g.Config.HasOwners():
		g.notice("no owners are set, and until then every write is refused; run: git-guardrails install --owners YOUR-LOGIN")
	}
	if record.ID != "" && !record.Ended && record.Position().Remote {
		g.notice("the remote switch is on, and still stops every push; to release it: git-guardrails switch remote off")
	}
}
