package forge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Entry is one item of a list of what is the user's. With no Host it holds on each host that takes bare owners, with
// no Owner on a whole host, and with no Name on a whole owner.
type Entry Repo

// EntryKind says which list an item is read for, which settles what A/B means.
type EntryKind uint8

// The lists.
const (
	OwnerEntry EntryKind = iota
	RepoEntry
	GrantEntry // an owner or a repository
)

func (kind EntryKind) String() string {
	return [...]string{
		OwnerEntry: "OWNER, HOST/OWNER or HOST/*",
		RepoEntry:  "OWNER/REPO or HOST/OWNER/REPO",
		GrantEntry: "an owner, a repository or a URL",
	}[kind]
}

// ParseEntry reads an item, which may have been pasted as a URL or a mention.
func ParseEntry(item string, kind EntryKind) (Entry, error) {
	parts := entryParts(item)
	hasHost := len(parts) > 2 || len(parts) > 0 && looksLikeHost(parts[0])
	valid := len(parts) > 1
	switch {
	case len(parts) == 1:
		valid = kind != RepoEntry && !hasHost
	case len(parts) == 2 && !hasHost && kind == OwnerEntry:
		// OWNER/REPO belongs in the other list. A host without a dot can be written with a final one.
		hasHost, valid = true, parts[1] == "*"
	case len(parts) == 2 && !hasHost && kind == GrantEntry:
		valid = parts[1] != "*"
	}
	if !valid {
		return Entry{}, fmt.Errorf("%q is not %s", item, kind)
	}
	if parts[len(parts)-1] == "*" {
		parts = parts[:len(parts)-1]
	}
	if !hasHost {
		return Entry(NewRepo("", strings.Join(parts, "/"))), nil
	}
	at := Address{Host: parts[0], Path: Unescaped(strings.Join(parts[1:], "/"))}
	entry := Entry(serviceAt(bareHost(at.Host)).read(at))
	if entry.Owner == "" && len(parts) > 1 {
		return Entry{}, prefixOnly(item)
	}
	return entry, nil
}

func prefixOnly(item string) error {
	return fmt.Errorf("%q names only a prefix of that host's URLs, and opens nothing; add the owner after it", item)
}

func entryParts(item string) []string {
	item = strings.TrimPrefix(strings.Trim(item, `"'`), "@")
	if at := ParseAddress(item); at.Host != "" && (strings.Contains(item, "://") || strings.Contains(item, "@")) {
		item = at.Host + "/" + at.Path
	}
	parts := strings.Split(strings.Trim(strings.ToLower(item), "/"), "/")
	for i, part := range parts {
		isWildcard := part == "*" && i > 0 && i == len(parts)-1
		isName := strings.Trim(part, ".") != "" && !strings.ContainsAny(part, "*;|=@?[](){}<>$\\\"'")
		if !isWildcard && !isName {
			return nil
		}
	}
	return parts
}

func looksLikeHost(part string) bool { return strings.ContainsAny(part, ".:") || part == "localhost" }

// String returns text that ParseEntry reads back as a grant. It has no spaces or commas, which would split a list.
func (e Entry) String() string {
	path := strings.NewReplacer("%", "%25", " ", "%20", ",", "%2c", "(", "%28", ")", "%29").Replace(Repo(e).Path())
	switch {
	case e.Host == "":
		return path
	case e.Owner == "":
		path = "*"
	}
	if !looksLikeHost(e.Host) {
		return e.Host + "./" + path
	}
	return e.Host + "/" + path
}

// EntryFor returns the shortest entry that opens a repository, or an owner, on its host.
func EntryFor(repo Repo) Entry {
	if repo.Host == GitHub && !looksLikeHost(repo.Owner) && !strings.Contains(repo.Name, "/") {
		repo.Host = ""
	}
	return Entry(repo)
}

func (e Entry) coversPath(repo Repo) bool {
	return (e.Owner == "" || e.Owner == repo.Owner) && (e.Name == "" || strings.HasPrefix(repo.Name+"/", e.Name+"/"))
}

// Entries is a list of what is the user's.
type Entries []Entry

// ParseEntries reads items. The errors name those that mean nothing, and the list holds the rest.
func ParseEntries(items []string, kind EntryKind) (Entries, []error) {
	var entries Entries
	var faults []error
	for _, item := range items {
		entry, err := ParseEntry(item, kind)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		entries = append(entries, entry)
	}
	return entries, faults
}

// Cover reports whether an entry opens a location.
func (list Entries) Cover(at Location, hosts Hosts) bool {
	depth := func(repo Repo) int { return strings.Count(repo.String(), "/") }
	return at.Repo.Host != "" && slices.ContainsFunc(list, func(e Entry) bool {
		if e.coversPath(at.Repo) && (e.Host == at.Repo.Host || e.Host == "" && hosts.TakesBareOwners(at.Repo.Host)) {
			return true
		}
		// An entry may spell a prefix such as /scm/, if it goes on to an owner.
		return e.Host != "" && e.Host == at.Spelled.Host && e.coversPath(at.Spelled) &&
			depth(Repo(e)) > depth(at.Spelled)-depth(at.Repo)
	})
}

// NameHost reports whether an entry spells a host.
func (list Entries) NameHost(host string) bool {
	return slices.ContainsFunc(list, func(e Entry) bool { return e.Host == host })
}

// PrefixFaults names the entries that stop at a prefix which hosts outside the table have.
func (list Entries) PrefixFaults(hosts Hosts) []error {
	var faults []error
	for _, e := range list {
		path := "/" + Repo(e).Path()
		isPrefix := strings.HasSuffix(path, "/scm") || path == "/git" && word.Listed(loopback, e.Host)
		if e.Host != "" && isPrefix && !IsListed(e.Host) && !hosts.TakesBareOwners(e.Host) {
			faults = append(faults, prefixOnly(e.String()))
		}
	}
	return faults
}

// SplitItem splits an item of a stored list as a variable is split. A path on a host may hold spaces, and stays whole.
func SplitItem(item string) []string {
	words := word.Items(item)
	onHost := func(text string) bool {
		first, _, hasPath := strings.Cut(text, "/")
		return hasPath && looksLikeHost(first)
	}
	if len(words) > 1 && onHost(words[0]) && FoldHost(strings.Split(words[0], "/")[0]) == azure &&
		!strings.Contains(item, ",") && !slices.ContainsFunc(words[1:], onHost) {
		return []string{strings.Join(words, "%20")}
	}
	return words
}
