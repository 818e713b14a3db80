package resolve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Owners says which repositories are the user's.
type Owners struct {
	entries   []Repo // no Host: any of the user's hosts; no Owner: the whole host; no Name: the whole owner
	anyOwner  bool
	userHosts func() []string
}

// ParseOwners reads the lists of allowed owners and repositories, each separated by spaces or commas. An entry
// without a host holds on github.com and on the hosts that userHosts returns; userHosts may be nil. The error names
// the entries that mean nothing, and the Owners hold the rest.
func ParseOwners(owners, repos string, userHosts func() []string) (Owners, error) {
	o := Owners{userHosts: userHosts}
	var faults []string
	add := func(list string, parse func(parts []string) (Repo, bool), expected string) {
		for _, item := range word.Items(list) {
			if entry, valid := parse(entryParts(item)); valid {
				o.entries = append(o.entries, entry)
			} else {
				faults = append(faults, fmt.Sprintf("%q is not %s", item, expected))
			}
		}
	}
	add(owners, ownerEntry, "OWNER, HOST/OWNER or HOST/*")
	o.anyOwner = len(o.entries) > 0
	add(repos, repoEntry, "OWNER/REPO or HOST/OWNER/REPO")
	if len(faults) > 0 {
		return o, fmt.Errorf("%s", strings.Join(faults, "; "))
	}
	return o, nil
}

// entryParts splits an entry, which may have been pasted as a URL or a mention.
func entryParts(item string) []string {
	item = strings.TrimPrefix(strings.Trim(item, `"'`), "@")
	if at := parseAddress(item); at.host != "" && (strings.Contains(item, "://") || strings.Contains(item, "@")) {
		item = at.host + "/" + at.path
	}
	parts := strings.Split(strings.Trim(strings.ToLower(item), "/"), "/")
	for i, part := range parts {
		wildcard := part == "*" && i > 0 && i == len(parts)-1
		if !wildcard && (strings.Trim(part, ".") == "" || strings.ContainsAny(part, "*;|=@?[](){}<>$\\\"'")) {
			return nil
		}
	}
	return parts
}

func looksLikeHost(part string) bool { return strings.ContainsAny(part, ".:") || part == "localhost" }

func entryOn(host string, parts []string) Repo {
	return NewRepo(host, strings.TrimSuffix(strings.Join(parts, "/"), "*"))
}

func ownerEntry(parts []string) (Repo, bool) {
	switch {
	case len(parts) == 0:
		return Repo{}, false
	case len(parts) == 1:
		return entryOn("", parts), !looksLikeHost(parts[0])
	}
	// OWNER/REPO belongs in the other list. A host without a dot can be written with a final one.
	return entryOn(parts[0], parts[1:]), looksLikeHost(parts[0]) || parts[1] == "*" || len(parts) > 2
}

func repoEntry(parts []string) (Repo, bool) {
	switch {
	case len(parts) < 2:
		return Repo{}, false
	case len(parts) == 2 && !looksLikeHost(parts[0]):
		return entryOn("", parts), true
	}
	return entryOn(parts[0], parts[1:]), true
}

// Empty reports whether no owner is set. Nothing is the user's then, whatever the repositories.
func (o Owners) Empty() bool { return !o.anyOwner }

// Owns reports whether a repository, or an owner, is the user's.
func (o Owners) Owns(repo Repo) bool {
	return o.anyOwner && repo.Host != "" && slices.ContainsFunc(o.entries, func(entry Repo) bool {
		return (entry.Owner == "" || entry.Owner == repo.Owner) &&
			(entry.Name == "" || strings.HasPrefix(repo.Name+"/", entry.Name+"/")) &&
			(entry.Host == repo.Host || entry.Host == "" && o.isUserHost(repo.Host))
	})
}

func (o Owners) isUserHost(host string) bool {
	return host == github || o.userHosts != nil && slices.ContainsFunc(o.userHosts(), func(known string) bool { return foldHost(known) == host })
}

func (o Owners) knowsHost(host string) bool {
	return slices.ContainsFunc(o.entries, func(entry Repo) bool { return entry.Host == host }) || o.isUserHost(host)
}
