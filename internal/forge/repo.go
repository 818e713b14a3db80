// Package forge knows code-hosting services: how each spells a repository in a URL, and whose a repository is.
package forge

import (
	"path"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// The hosts that tools use when they are told of no other.
const (
	GitHub = "github.com"
	GitLab = "gitlab.com"
)

// Self stands in a Repo for the signed-in user, where their name is not known.
const Self = "@me"

// Repo is a repository on a host, in lower case. With no Name it is the owner itself. On hosts that nest groups,
// Owner is the top group and Name is the rest.
type Repo struct{ Host, Owner, Name string }

// NewRepo returns a Repo in its usual spelling, for a path such as Alice/App.git that starts with the owner.
func NewRepo(host, repoPath string) Repo { return repoOf(FoldHost(host), segments(repoPath)) }

func repoOf(host string, parts []string) Repo {
	owner, name, _ := strings.Cut(strings.Join(parts, "/"), "/")
	return Repo{host, owner, name}
}

// segments splits a path, without what does not tell repositories apart. A wiki belongs to its repository.
func segments(repoPath string) []string {
	repoPath = strings.Trim(path.Clean("/"+strings.ToLower(repoPath)), "/")
	for _, suffix := range []string{".git", "/", ".wiki"} {
		repoPath = strings.TrimSuffix(repoPath, suffix)
	}
	if repoPath == "" {
		return nil
	}
	return strings.Split(repoPath, "/")
}

// Path returns owner/name, as the host's own URLs have it.
func (r Repo) Path() string {
	kind, name, _ := strings.Cut(r.Name, "/")
	if word.Listed(serviceAt(r.Host).kinds, kind) {
		return strings.TrimSuffix(kind+"/"+r.Owner+"/"+name, "/")
	}
	return strings.TrimSuffix(r.Owner+"/"+r.Name, "/")
}

// String returns host/owner/name.
func (r Repo) String() string { return strings.TrimSuffix(r.Host+"/"+r.Path(), "/") }

// Short returns the Repo as people say it, which on GitHub is without the host.
func (r Repo) Short() string {
	if r.Host == GitHub || r.Host == "" {
		return r.Path()
	}
	return r.String()
}

// Known reports whether no part of the Repo is unknown.
func (r Repo) Known() bool { return word.Known(r.Host + r.Owner + r.Name) }

// FoldHost drops the port, and gives a service's other names as its main one.
func FoldHost(host string) string {
	host = bareHost(host)
	if row := serviceAt(host); row.host != "" {
		return row.host
	}
	return host
}

func bareHost(host string) string {
	if host == "" {
		return ""
	}
	colon := strings.LastIndexByte(host, ':')
	if colon >= 0 && (strings.Count(host, ":") == 1 || strings.HasSuffix(host[:colon], "]")) {
		host = host[:colon]
	}
	host = strings.TrimSuffix(strings.ToLower(strings.Trim(host, "[]")), ".")
	if host == "" {
		return word.Unknown // No host would mean a local path.
	}
	return host
}
