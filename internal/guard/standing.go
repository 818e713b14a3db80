package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// place is where a write is made from.
type place struct {
	dir      string
	checkout gitdir.Repo // if it is empty, the one that holds dir
}

// standing is what is the user's in one place, by one set of settings.
type standing struct {
	*config.Config
	guard             *Guard
	dir               string
	yours, contribute forge.Entries
	limit             *config.Limit
	lockFile          string // set if these are the locked settings alone
}

// standings returns the user's standing, and that under a locked system file too. A write must pass in each.
func (e *evaluation) standings(at place) []standing {
	own := e.standingBy(e.Config, at)
	// What was stored is well formed.
	granted, _ := forge.ParseEntries(e.Session.Grants, forge.GrantEntry)
	contribute, _ := forge.ParseEntries(e.Session.Contribute, forge.GrantEntry)
	own.yours, own.contribute = slices.Concat(own.yours, granted), slices.Concat(own.contribute, contribute)
	if e.Config.Lock == nil {
		return []standing{own}
	}
	locked := e.standingBy(e.Config.Lock, at)
	locked.lockFile = e.Config.LockFile
	return []standing{own, locked}
}

func (e *evaluation) standingBy(settings *config.Config, at place) standing {
	s := standing{
		Config: settings, guard: e.Guard, dir: e.beforeCall(at.dir), yours: settings.Yours(), contribute: settings.Contribute,
	}
	if len(settings.Limits) > 0 {
		s.limit = e.limitAt(settings, at)
	}
	if s.limit != nil {
		s.yours, s.contribute = s.limit.Owners, nil
	}
	return s
}

// limitAt goes by the folder, but for a linked worktree by its repository. An unknown folder counts as the call's.
func (e *evaluation) limitAt(settings *config.Config, at place) *config.Limit {
	dir := at.dir
	if !word.Known(dir) {
		if limit := settings.LimitAt(filepath.Dir(word.Prefix(dir))); limit != nil {
			return limit
		}
		dir = e.call.Dir
	}
	if at.checkout.Dir == "" {
		at.checkout, _ = gitdir.Find(e.beforeCall(dir))
	}
	if limit := settings.LimitAt(dir); limit != nil && at.checkout.Dir == at.checkout.Common {
		return limit
	}
	if at.checkout.Common == "" {
		return nil
	}
	return settings.LimitAt(at.checkout.Common)
}

// beforeCall returns the folder on disk that stands for one which the call may make: a worktree's source, or a parent.
func (e *evaluation) beforeCall(dir string) string {
	for ; word.Known(dir) && !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, step := range e.Trace.Git {
			if step.Verb == "worktree" && slices.Contains(step.Made, dir) {
				return step.Dir
			}
		}
	}
	return dir
}

func (s standing) lacksOwners() bool { return s.limit == nil && !s.HasOwners() }

func (s standing) owns(at forge.Location) bool { return !s.lacksOwners() && s.yours.Cover(at, s.Hosts) }

func (s standing) ownsRepo(repo forge.Repo) bool { return s.owns(forge.Location{Repo: repo}) }

// account returns the signed-in user on a host, and whether a write to their account passes. Under a limit it counts as
// one to their login.
func (s standing) account(host string) (forge.Repo, bool) {
	if s.limit == nil {
		return forge.Repo{}, true
	}
	login, _ := s.Hosts.Login(host)
	repo := forge.NewRepo(host, login.User)
	if login.User == "" {
		repo.Owner = forge.Self
	}
	return repo, s.ownsRepo(repo)
}

func (s standing) remotes() []git.Remote { return s.guard.Remotes(s.dir) }

// origin returns the repository of the remote origin, if it is the user's.
func (s standing) origin() (forge.Repo, bool) {
	for _, remote := range s.remotes() {
		if remote.Name == "origin" && (s.ownsRepo(remote.Repo) || s.ownsAsSpelled(remote)) {
			return remote.Repo, true
		}
	}
	return forge.Repo{}, false
}

func (s standing) ownsAsSpelled(remote git.Remote) bool {
	return slices.ContainsFunc(remote.PushRepos, func(at forge.Location) bool {
		return at.Repo == remote.Repo && s.owns(at)
	})
}

// forksOf returns the remotes that are the user's forks of a repository, if it is the parent of this checkout.
func (s standing) forksOf(parent forge.Repo) []git.Remote {
	var isUpstream, isSource bool
	for _, remote := range s.remotes() {
		if remote.Repo == parent && !s.ownsRepo(parent) {
			isUpstream = isUpstream || strings.EqualFold(remote.Name, "upstream")
			isDefault := remote.Resolved == "base" ||
				remote.Resolved != "" && forge.NewRepo(parent.Host, remote.Resolved) == parent
			isSource = isSource || isUpstream || remote.Name == "origin" || isDefault || remote.FeedsMain
		}
	}
	_, ownsOrigin := s.origin()
	var forks []git.Remote
	for _, remote := range s.remotes() {
		isFork := func(at forge.Location) bool {
			return at.Repo.Host == parent.Host && (at.Repo.Name == parent.Name || remote.Name == "fork") && s.owns(at)
		}
		switch {
		case isUpstream && ownsOrigin && remote.Name == "origin":
			forks = append([]git.Remote{remote}, forks...)
		case isSource && s.limit == nil &&
			(isFork(forge.Location{Repo: remote.Repo}) || slices.ContainsFunc(remote.PushRepos, isFork)):
			forks = append(forks, remote)
		}
	}
	return forks
}

// Owns reports whether a repository is the user's, for a write that is made from a folder.
func (g *Guard) Owns(dir string, at forge.Location) bool {
	e := &evaluation{Guard: g}
	isForeign := func(s standing) bool { return s.Broken != nil || !s.owns(at) }
	return !slices.ContainsFunc(e.standings(place{dir: dir}), isForeign)
}

// LimitAt returns the limit that holds for a write from a folder, or nil.
func (g *Guard) LimitAt(dir string) *config.Limit {
	return (&evaluation{Guard: g}).standingBy(g.Config, place{dir: dir}).limit
}

// Locate returns where a URL leads.
func (g *Guard) Locate(url string) forge.Location {
	for _, step := range g.tracer.Pushed(url, url, nil, "").Git {
		for _, push := range step.Pushes {
			return push.Location
		}
	}
	return forge.Location{}
}
