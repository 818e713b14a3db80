package setup

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// suggestion is owners and repositories that are likely to be the user's, and what shows it.
type suggestion struct {
	owners, repos []string
	source        string
}

// offerOwners stores a suggestion only if the user confirms it, or types other owners in its place.
func (i *installation) offerOwners() {
	_, isGiven := i.Settings.Lookup(config.AllowedOwners.Variable())
	if isGiven || i.Confirm == nil || i.stored().HasOwners() {
		return
	}
	s := i.suggest()
	if len(s.owners) == 0 {
		return
	}
	reply, answered := i.Confirm("Treat the repositories of " + strings.Join(s.owners, ", ") + " as yours (from " +
		s.source + ")? [Y/n, or type those to keep] ")
	kept := word.Items(strings.ToLower(reply))
	switch {
	case !answered:
		return
	case len(kept) == 0 || word.Listed("y yes", strings.Join(kept, " ")):
	case slices.ContainsFunc(kept, func(owner string) bool { return !slices.Contains(s.owners, owner) }):
		return
	default:
		s.owners = kept
	}
	i.Settings = i.Settings.With(config.AllowedOwners.Variable(), strings.Join(s.owners, " "))
	if len(s.repos) > 0 && i.Settings.Get(config.AllowedRepos.Variable()) == "" {
		i.Settings = i.Settings.With(config.AllowedRepos.Variable(), strings.Join(s.repos, " "))
	}
}

// flags returns the arguments of the install that would store the suggestion.
func (s suggestion) flags(project bool) string {
	flags := "--owners " + word.Quote(cmp.Or(strings.Join(s.owners, ","), "YOUR-LOGIN,YOUR-ORG"))
	if len(s.repos) > 0 {
		flags += " --repos " + word.Quote(strings.Join(s.repos, ","))
	}
	if project {
		flags += " --project"
	}
	if len(s.owners) > 0 {
		flags += "    # from " + s.source
	}
	return flags
}

// suggest prefers what the user has named elsewhere to what their logins and their pushes show.
func (r Request) suggest() suggestion {
	for _, prefix := range []string{config.Prefix, "CADENCE_"} {
		env := slices.Concat(r.Env, agent.StoredIn(agent.SettingsFile(r.Env, ""), prefix).Variables)
		if owners := word.Items(env.Get(prefix + "ALLOWED_OWNERS")); len(owners) > 0 {
			return suggestion{owners, word.Items(env.Get(prefix + "ALLOWED_REPOS")), prefix + "ALLOWED_OWNERS"}
		}
	}
	var s suggestion
	var sources []string
	settings := r.stored()
	add := func(source string, owner forge.Repo) {
		entry := forge.EntryFor(forge.Repo{Host: owner.Host, Owner: owner.Owner}).String()
		_, err := forge.ParseEntry(entry, forge.OwnerEntry)
		if err != nil || owner.Owner == "" || owner.Owner == forge.Self || slices.Contains(s.owners, entry) {
			return
		}
		s.owners, sources = append(s.owners, entry), append(sources, source)
	}
	for _, login := range settings.Hosts.Logins() {
		source := "your logins"
		if login.Host == forge.GitHub {
			source = "gh's login"
		}
		add(source, forge.NewRepo(login.Host, login.User))
	}
	for _, repo := range r.pushedTo(settings) {
		if repo.Host != "" && settings.Hosts.GistHost(repo) == "" {
			add("your past pushes", repo)
		}
	}
	s.source = strings.Join(slices.Compact(sources), " and ")
	return s
}

// pushedTo returns the repositories that the user has pushed to, from here and from their agents' projects, as far as
// there is time to look.
func (r Request) pushedTo(settings *config.Config) []forge.Repo {
	ctx, cancel := context.WithTimeout(r.Ctx, 1200*time.Millisecond)
	defer cancel()
	g := guard.New(ctx, guard.Options{Env: r.Env, Config: settings})
	var repos []forge.Repo
	seen := map[string]bool{}
	look := func(dirs []string) {
		for _, dir := range dirs {
			if ctx.Err() != nil || !filepath.IsAbs(dir) || !exists(dir) {
				continue
			}
			repo, isCheckout := gitdir.Find(dir)
			if !isCheckout || seen[repo.Common] {
				continue
			}
			seen[repo.Common] = true
			repos = append(repos, r.pushedFrom(ctx, g, dir, repo)...)
		}
	}
	look([]string{r.Dir})
	for _, a := range agent.Listed() {
		look(a.Projects(r.Env))
	}
	return repos
}

func (r Request) pushedFrom(ctx context.Context, g *guard.Guard, dir string, repo gitdir.Repo) []forge.Repo {
	refs := r.pushedRefs(ctx, repo)
	if len(refs) == 0 {
		return nil
	}
	var repos []forge.Repo
	for _, remote := range g.Remotes(dir) {
		isIts := func(ref string) bool { return strings.HasPrefix(ref, "refs/remotes/"+remote.Name+"/") }
		for _, at := range remote.PushRepos {
			if slices.ContainsFunc(refs, isIts) {
				repos = append(repos, at.Repo)
			}
		}
	}
	return repos
}

// pushedRefs returns the tracking refs whose log has a push in it.
func (r Request) pushedRefs(ctx context.Context, repo gitdir.Repo) []string {
	const byPush = "update by push"
	if exists(filepath.Join(repo.Common, "reftable")) {
		refs, _ := runGit(ctx, r.Env, "--git-dir", repo.Common, "log", "-g", "--no-show-signature", "--format=%gD",
			"--grep-reflog="+byPush, "--glob=refs/remotes")
		return strings.Fields(refs)
	}
	var refs []string
	logs := filepath.Join(repo.Common, "logs")
	// What cannot be read in time suggests nothing.
	_ = filepath.WalkDir(filepath.Join(logs, "refs", "remotes"), func(path string, _ fs.DirEntry, _ error) error {
		if text, _ := textfile.Bytes(path, 1<<20); bytes.Contains(text, []byte("\t"+byPush)) {
			refs = append(refs, filepath.ToSlash(path[len(logs)+1:]))
		}
		return ctx.Err()
	})
	return refs
}
