package resolve

import (
	"errors"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Repo is a repository on a host, in lower case. With no Name it is the owner itself. On hosts that nest groups,
// Owner is the top group and Name is the rest.
type Repo struct{ Host, Owner, Name string }

// NewRepo returns a Repo in its usual spelling, for a path such as Alice/App.git.
func NewRepo(host, repoPath string) Repo { return Repo(forge.NewRepo(host, repoPath)) }

// ParseURL returns the repository at a URL in any form that git accepts, or the zero Repo for a local path.
func ParseURL(url string) Repo { return Repo(forge.ParseURL(url)) }

// Path returns owner/name.
func (r Repo) Path() string { return forge.Repo(r).Path() }

// String returns host/owner/name.
func (r Repo) String() string { return forge.Repo(r).String() }

// Owners says which repositories are the user's.
type Owners struct {
	entries  forge.Entries
	hosts    forge.Hosts
	anyOwner bool
}

// ParseOwners reads the lists of allowed owners and repositories, each separated by spaces or commas. An entry
// without a host holds on github.com and on the hosts that userHosts returns; userHosts may be nil. The error names
// the entries that mean nothing, and the Owners hold the rest.
func ParseOwners(owners, repos string, userHosts func() []string) (Owners, error) {
	ownerEntries, ownerFaults := forge.ParseEntries(word.Items(owners), forge.OwnerEntry)
	repoEntries, repoFaults := forge.ParseEntries(word.Items(repos), forge.RepoEntry)
	o := Owners{entries: append(ownerEntries, repoEntries...), anyOwner: len(ownerEntries) > 0}
	if userHosts != nil {
		o.hosts.Logins = func() (logins []forge.Login) {
			for _, host := range userHosts() {
				logins = append(logins, forge.Login{Host: host})
			}
			return logins
		}
	}
	if err := errors.Join(append(ownerFaults, repoFaults...)...); err != nil {
		return o, errors.New(strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	return o, nil
}

// Empty reports whether no owner is set. Nothing is the user's then, whatever the repositories.
func (o Owners) Empty() bool { return !o.anyOwner }

// Owns reports whether a repository, or an owner, is the user's.
func (o Owners) Owns(repo Repo) bool {
	return o.anyOwner && o.entries.Cover(forge.Location{Repo: forge.Repo(repo)}, o.hosts)
}
