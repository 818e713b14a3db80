package hub

import (
	"cmp"
	_ "embed"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/repository"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

//go:embed gh.tsv
var ghCommands string

// Gh is GitHub's program.
var Gh = &Client{
	name: "gh", commands: ghCommands, api: gitHubAPI, naming: "add -R %s", checkout: "GH_REPO > default > remotes",
	logins: ghLogins, defaultHost: ghDefaultHost, rank: ghRank, remembered: ghRemembered, parseRepo: ghParseRepo,
	alias: ghAlias, source: ghSource, effects: ghEffects,
}

func ghFile(env lookup, name string) string {
	switch {
	case get(env, "GH_CONFIG_DIR") != "":
		return filepath.Join(get(env, "GH_CONFIG_DIR"), name)
	case get(env, "XDG_CONFIG_HOME") == "" && runtime.GOOS == "windows" && get(env, "AppData") != "":
		return filepath.Join(get(env, "AppData"), "GitHub CLI", name)
	}
	return filepath.Join(configFolders(env)[0], "gh", name)
}

func ghLogins(f *Finder, env lookup) []forge.Login {
	file := f.config(ghFile(env, "hosts.yml"))
	hosts, _ := file.Keys(nil)
	var logins []forge.Login
	for _, host := range hosts {
		logins = append(logins, forge.Login{Host: forge.FoldHost(host), User: valueAt(file, host, "user")})
	}
	return logins
}

// GhLogin returns gh's default host, with the user that it is signed in as there.
func GhLogin(env environ.Env) forge.Login {
	g := New(nil, env).begin(Gh, Command{Command: git.Command{LookupEnv: env.Lookup}}, 0)
	login, _ := g.login(forge.FoldHost(g.host()))
	login.Host = g.host()
	return login
}

func ghDefaultHost(g *invocation) string {
	if host := g.cmd.Getenv("GH_HOST"); host != "" {
		return host
	}
	if logins := ghLogins(g.Finder, g.cmd.LookupEnv); len(logins) == 1 {
		return logins[0].Host
	}
	return forge.GitHub
}

func ghKnowsHost(g *invocation, host string) bool {
	if chosen := g.cmd.Getenv("GH_HOST"); chosen != "" {
		return !word.Known(chosen) || host == forge.FoldHost(chosen)
	}
	_, signedIn := findLogin(ghLogins(g.Finder, g.cmd.LookupEnv), host)
	return host == forge.GitHub || signedIn
}

func ghRank(g *invocation, remotes []git.Remote) []git.Remote {
	for i, remote := range remotes {
		if remote.Repo.Host == "" && len(remote.PushRepos) > 0 {
			remotes[i].Repo = remote.PushRepos[0].Repo
		}
	}
	remotes = onHosts(remotes, func(host string) bool { return ghKnowsHost(g, host) })
	// Signed in to one host, gh looks at other hosts' remotes only if that one has none.
	if logins := ghLogins(g.Finder, g.cmd.LookupEnv); len(logins) == 1 {
		preferred := onHosts(remotes, func(host string) bool { return host == logins[0].Host })
		if slices.ContainsFunc(preferred, func(r git.Remote) bool { return word.Known(r.Repo.Host) }) {
			remotes = preferred
		}
	}
	return inOrder(remotes, "upstream", "github", "origin")
}

func ghRemembered(g *invocation, remote git.Remote) (forge.Repo, string) {
	setting := "remote." + remote.Name + ".gh-resolved"
	switch remote.Resolved {
	case "":
		return forge.Repo{}, ""
	case "base":
		return remote.Repo, setting
	}
	return forge.NewRepo(remote.Repo.Host, ghParseRepo(g, remote.Resolved).Path()), setting
}

// ghParseRepo reads a URL or [HOST/]OWNER/REPO. A bare name is the signed-in user's.
func ghParseRepo(g *invocation, text string) forge.Repo {
	if word.Known(text) && !strings.ContainsAny(text, ":@") {
		if named, err := repository.ParseWithHost(text, g.host()); err == nil {
			return forge.NewRepo(named.Host, named.Owner+"/"+named.Name)
		}
	}
	// What is left has unknown parts, or is a URL, which may go on to a pull request or an issue.
	repo := forge.ParseURL(text)
	parts := strings.Split(strings.Trim(text, "/"), "/")
	switch {
	case isURL(text):
		repo.Name, _, _ = strings.Cut(repo.Name, "/")
		return forge.NewRepo(repo.Host, repo.Path())
	case len(parts) == 1 && word.Known(text):
		return forge.NewRepo(g.host(), forge.Self+"/"+text)
	case len(parts) > 2:
		return forge.NewRepo(parts[0], parts[1]+"/"+parts[2])
	}
	return forge.NewRepo(g.host(), text)
}

func isURL(text string) bool {
	return (strings.Contains(text, "://") || strings.Contains(text, "@")) && forge.ParseAddress(text).Host != ""
}

func ghAlias(g *invocation, name string) string {
	expansion := valueAt(g.config(ghFile(g.cmd.LookupEnv, "config.yml")), "aliases", name)
	if expansion == "" && name == "co" {
		return "pr checkout"
	}
	return expansion
}

func ghSource(g *invocation, name string) ([]Target, bool) {
	switch name {
	case "link":
		return ghLink(g), true
	case "--branch-repo":
		return g.named(g.parsed.Value(name), name+" names it"), true
	case "--project-id":
		return only(g.parsed.Has(name), idTarget()), true
	case "linked issues":
		return ghLinkedIssues(g), true
	}
	return nil, false
}

// ghLink follows `gh project link`, whose repository or team may lack its owner.
func ghLink(g *invocation) []Target {
	owner := g.parsed.Value("--owner")
	if team, _, qualified := strings.Cut(g.parsed.Value("--team"), "/"); qualified {
		owner = team
	}
	if repo := g.parsed.Value("--repo"); strings.Contains(repo, "/") {
		return g.named(repo, "--repo names it")
	}
	if owner == "" && !g.parsed.Has("--repo", "--team") {
		return nil
	}
	return []Target{ownerTarget(g.host(), cmp.Or(owner, forge.Self), "the command names it")}
}

// ghLinkedIssues returns the issues, given by URL, whose relations an edit changes too.
func ghLinkedIssues(g *invocation) []Target {
	const flags = "--add-sub-issue --remove-sub-issue --add-blocking --remove-blocking --parent"
	var targets []Target
	for _, option := range g.parsed.Options {
		for issue := range strings.SplitSeq(option.Value, ",") {
			if word.Listed(flags, option.Name) && isURL(issue) {
				targets = append(targets, g.named(issue, option.Name+" names it")...)
			}
		}
	}
	return targets
}
