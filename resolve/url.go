package resolve

import (
	"net/url"
	"path"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Repo is a repository on a host, in lower case. With no Name it is the owner itself. On hosts that nest groups,
// Owner is the top group and Name is the rest.
type Repo struct{ Host, Owner, Name string }

// NewRepo returns a Repo in its usual spelling, for a path such as Alice/App.git.
func NewRepo(host, repoPath string) Repo {
	repoPath = strings.Trim(path.Clean("/"+strings.ToLower(repoPath)), "/")
	repoPath = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(repoPath, ".git"), "/"), ".wiki")
	owner, name, _ := strings.Cut(repoPath, "/")
	return Repo{foldHost(host), owner, name}
}

// Path returns owner/name.
func (r Repo) Path() string { return strings.TrimSuffix(r.Owner+"/"+r.Name, "/") }

// String returns host/owner/name.
func (r Repo) String() string { return strings.TrimSuffix(r.Host+"/"+r.Path(), "/") }

const github = "github.com"

// foldHost drops the port, and gives a service's other names as its main one.
func foldHost(host string) string {
	if host == "" {
		return ""
	}
	if at := strings.LastIndexByte(host, ':'); at >= 0 && (strings.Count(host, ":") == 1 || host[at-min(at, 1)] == ']') {
		host = host[:at]
	}
	switch host = strings.TrimSuffix(strings.ToLower(strings.Trim(host, "[]")), "."); host {
	case "":
		return word.Unknown // No host would mean a local path.
	case "www.github.com", "ssh.github.com":
		return github
	case "www.gitlab.com", "altssh.gitlab.com":
		return "gitlab.com"
	case "www.bitbucket.org", "altssh.bitbucket.org":
		return "bitbucket.org"
	}
	return host
}

// address is a URL as git reads it. A local path has no host.
type address struct {
	host, path string
	ssh        bool
}

// parseAddress follows git, which takes more than net/url does and reads scp-like addresses in its own way.
func parseAddress(text string) address {
	if helper, rest, found := strings.Cut(text, "::"); found && isScheme(helper) {
		if helper == "ext" || helper == "fd" {
			return address{host: word.Unknown}
		}
		if inner := parseAddress(afterHelpers(rest)); inner.host != "" || strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, ".") {
			return inner
		}
		return address{host: helper, path: rest}
	}
	if scheme, rest, found := strings.Cut(text, "://"); found && isScheme(scheme) {
		return parseURL(strings.ToLower(scheme), rest)
	}
	colon, slash := strings.IndexByte(text, ':'), strings.IndexByte(text, '/')
	isDrive := colon == 1 && len(text) > 2 && (text[2] == '\\' || text[2] == '/')
	switch head, _, _ := strings.Cut(text, "/"); {
	case colon < 0 || slash >= 0 && slash < colon:
		if !word.Known(head) {
			return address{host: word.Unknown}
		}
		return address{path: text}
	case isDrive:
		return address{path: text}
	}
	if end := strings.Index(text, "]:"); end >= 0 && strings.Contains(text[:colon], "[") {
		colon = end + 1
	}
	return address{host: withoutUser(strings.Trim(text[:colon], "[]")), path: text[colon+1:], ssh: true}
}

func afterHelpers(text string) string {
	for {
		helper, rest, found := strings.Cut(text, "::")
		if !found || !isScheme(helper) {
			return text
		}
		text = rest
	}
}

func parseURL(scheme, rest string) address {
	if scheme == "file" {
		return address{path: rest}
	}
	if word.Listed("http https ftp ftps", scheme) {
		rest, _, _ = strings.Cut(rest, "#")
		rest, _, _ = strings.Cut(rest, "?")
	} else {
		rest = unescaped(rest)
	}
	authority, repoPath, _ := strings.Cut(rest, "/")
	host := withoutUser(authority)
	if host == "" {
		host = word.Unknown
	}
	return address{host: host, path: unescaped(repoPath), ssh: strings.Contains(scheme, "ssh")}
}

func unescaped(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

func withoutUser(authority string) string { return authority[strings.LastIndexByte(authority, '@')+1:] }

func isScheme(text string) bool {
	return text != "" && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789+-.") == ""
}

// ParseURL returns the repository at a URL in any form that git accepts, or the zero Repo for a local path.
func ParseURL(url string) Repo {
	if at := parseAddress(url); at.host != "" {
		return NewRepo(at.host, at.path)
	}
	return Repo{}
}
