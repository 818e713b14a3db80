package forge

import (
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Software is what a host runs.
type Software uint8

// The software that a tool can be signed in to.
const (
	RunsGitHub Software = iota
	RunsGitLab
	RunsGitea
)

// Login is a host that one of the user's tools is signed in to.
type Login struct {
	Software Software
	Host     string
	User     string // may be empty
	Root     string // the path under which the host is served over HTTP
	SSHHost  string // another name for it
}

// Hosts is what the user's own set-up says about hosts. The zero value knows the table alone.
type Hosts struct {
	// Logins reads the tools' files, so it is called only where the table does not answer. It may be nil.
	Logins func() []Login
	// Proxy says that a loopback URL with the path /git/OWNER/REPO stands for github.com.
	Proxy bool
}

// Login returns the sign-in to a host, if there is one.
func (h Hosts) Login(host string) (Login, bool) {
	if h.Logins == nil {
		return Login{}, false
	}
	for _, login := range h.Logins() {
		if FoldHost(login.Host) == host {
			return login, true
		}
	}
	return Login{}, false
}

// TakesBareOwners reports whether an entry without a host holds on this one.
func (h Hosts) TakesBareOwners(host string) bool {
	if host == GitHub {
		return true
	}
	_, signedIn := h.Login(host)
	return signedIn
}

// Location is where a URL leads.
type Location struct {
	Repo Repo
	// Spelled is the URL read with no knowledge of its host, if that differs by a prefix such as /scm/.
	Spelled Repo
}

// ParseURL returns the repository at a URL in any form that git accepts, or the zero Repo for a local path.
func ParseURL(url string) Repo { return Hosts{}.Locate(ParseAddress(url), nil).Repo }

// Locate reads an address. isGerrit, which may be nil, is asked only about a path that starts with /a/.
func (h Hosts) Locate(at Address, isGerrit func() bool) Location {
	if at.Host == "" {
		return Location{}
	}
	if row := serviceAt(bareHost(at.Host)); row.listed() {
		return Location{Repo: row.read(at)}
	}
	host, parts := h.mainName(bareHost(at.Host)), segments(at.Path)
	spelled := repoOf(host, parts)
	login, signedIn := h.Login(host)
	scm := len(parts) - 3
	switch {
	case !at.Web:
	case signedIn:
		parts = withoutPrefix(parts, segments(login.Root)...)
	case h.Proxy && word.Listed(loopback, host) && len(parts) == 3 && parts[0] == "git":
		host, parts = GitHub, parts[1:]
	case scm >= 0 && parts[scm] == "scm": // Bitbucket Data Center
		parts = parts[scm+1:]
	case len(parts) > 1 && parts[0] == "a" && isGerrit != nil && isGerrit():
		parts = parts[1:]
	case len(parts) == 2 && parts[0] == "git" && isOverleafID(parts[1]):
		parts = parts[1:]
	}
	if repo := repoOf(host, parts); repo != spelled {
		return Location{repo, spelled}
	}
	return Location{Repo: spelled}
}

const loopback = "127.0.0.1 localhost ::1"

func isOverleafID(text string) bool {
	return len(text) == 24 && strings.Trim(text, "0123456789abcdef") == ""
}

func (h Hosts) mainName(host string) string {
	if h.Logins == nil {
		return host
	}
	logins := h.Logins()
	if at := slices.IndexFunc(logins, func(l Login) bool { return FoldHost(l.SSHHost) == host }); at >= 0 {
		return FoldHost(logins[at].Host)
	}
	return host
}

// IsListed reports whether the table has a row for a host, which is then no alias of the user's.
func IsListed(host string) bool { return serviceAt(host).listed() }

// GistHost returns the host to whose signed-in user a gist or a personal snippet belongs, or "" for a repository.
func (h Hosts) GistHost(repo Repo) string {
	if repo.Host == GitHub {
		return ""
	}
	runs := func(host string, software Software) bool {
		login, signedIn := h.Login(host)
		return signedIn && login.Software == software
	}
	main, isSubdomain := strings.CutPrefix(repo.Host, "gist.")
	switch {
	case isSubdomain && (main == GitHub || runs(main, RunsGitHub)):
		return main
	case repo.Owner == "gist" && runs(repo.Host, RunsGitHub):
		return repo.Host
	case repo.Owner == "snippets" && IsNumber(repo.Name) && (repo.Host == GitLab || runs(repo.Host, RunsGitLab)):
		return repo.Host
	}
	return ""
}
