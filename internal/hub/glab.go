package hub

import (
	"cmp"
	_ "embed"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

//go:embed glab.tsv
var glabCommands string

// Glab is GitLab's program.
var Glab = &Client{
	name: "glab", commands: glabCommands, api: gitLabAPI, naming: "add -R %s", checkout: glabCheckout,
	logins: glabLogins, defaultHost: glabDefaultHost, rank: glabRank, remembered: glabRemembered,
	parseRepo: glabParseRepo, alias: glabAlias, source: glabSource, effects: glabEffects,
}

const glabCheckout = "-R > GITLAB_REPO > default > remotes"

func glabFile(env lookup, name string) string {
	if folder := get(env, "GLAB_CONFIG_DIR"); folder != "" {
		return filepath.Join(folder, name)
	}
	for _, folder := range append([]string{filepath.Join(home(env), ".config")}, configFolders(env)...) {
		if _, err := os.Stat(filepath.Join(folder, "glab-cli", "config.yml")); err == nil {
			return filepath.Join(folder, "glab-cli", name)
		}
	}
	return ""
}

// glabLogins leaves out a host with no token, since a fresh configuration already lists gitlab.com.
func glabLogins(f *Finder, env lookup) []forge.Login {
	file := f.config(glabFile(env, "config.yml"))
	hosts, _ := file.Keys([]string{"hosts"})
	var logins []forge.Login
	for _, host := range hosts {
		value := func(key string) string { return valueAt(file, "hosts", host, key) }
		if value("token") != "" && value("token") != "null" || value("use_keyring") == "true" {
			logins = append(logins, forge.Login{
				Software: forge.RunsGitLab, Host: host, User: value("user"), Root: value("subfolder"), SSHHost: value("ssh_host"),
			})
		}
	}
	return logins
}

func glabChosenHost(g *invocation) string {
	chosen := cmp.Or(g.cmd.Getenv("GITLAB_HOST"), g.cmd.Getenv("GITLAB_URI"), g.cmd.Getenv("GL_HOST"))
	if strings.Contains(chosen, "://") {
		return forge.ParseURL(chosen).Host
	}
	return forge.FoldHost(chosen)
}

func glabKnowsHost(g *invocation, host string) bool {
	hosts, _ := g.config(glabFile(g.cmd.LookupEnv, "config.yml")).Keys([]string{"hosts"})
	return host == forge.GitLab || slices.ContainsFunc(hosts, func(known string) bool {
		return forge.FoldHost(known) == host
	})
}

// glabDefaultHost is the checkout's, before any setting.
func glabDefaultHost(g *invocation) string {
	if remotes, _ := g.remotes(g.cmd.Dir); len(remotes) > 0 {
		return remotes[0].Repo.Host
	}
	return cmp.Or(glabChosenHost(g), valueAt(g.config(glabFile(g.cmd.LookupEnv, "config.yml")), "host"), forge.GitLab)
}

func glabRank(g *invocation, remotes []git.Remote) []git.Remote {
	chosen := glabChosenHost(g)
	return inOrder(onHosts(remotes, func(host string) bool {
		return host == chosen || !word.Known(chosen) || chosen == "" && glabKnowsHost(g, host)
	}), "upstream", "gitlab", "origin")
}

func glabRemembered(g *invocation, remote git.Remote) (forge.Repo, string) {
	for _, key := range []string{"glab-resolved-base", "glab-resolved"} {
		setting := "remote." + remote.Name + "." + key
		value := g.git.Setting(g.cmd.Command, g.effect.World, setting)
		switch {
		case value == "base":
			return remote.Repo, setting
		case value != "" && !strings.HasPrefix(value, "head"):
			return forge.NewRepo(remote.Repo.Host, strings.TrimPrefix(value, "base:")), setting
		}
	}
	return forge.Repo{}, ""
}

// glabParseRepo reads a URL, or a path of any depth. Its first part is a host only if glab knows it as one.
func glabParseRepo(g *invocation, text string) forge.Repo {
	text, _, _ = strings.Cut(text, "/-/")
	first, rest, _ := strings.Cut(text, "/")
	switch {
	case isURL(text):
		logins := glabLogins(g.Finder, g.cmd.LookupEnv)
		repo := forge.Hosts{Logins: func() []forge.Login { return logins }}.Locate(forge.ParseAddress(text), nil).Repo
		// Older addresses have no /-/ before the merge request.
		repo.Name, _, _ = strings.Cut(repo.Name, "/merge_requests/")
		repo.Name, _, _ = strings.Cut(repo.Name, "/issues/")
		return repo
	case strings.Contains(rest, "/") && glabKnowsHost(g, forge.FoldHost(first)):
		return forge.NewRepo(first, rest)
	case rest != "" || !word.Known(text):
		return forge.NewRepo(g.host(), text)
	}
	namespace := forge.Self
	if remotes, _ := g.remotes(g.cmd.Dir); len(remotes) > 0 && g.row.name != "repo clone" {
		namespace = path.Dir(remotes[0].Repo.Path())
	}
	return forge.NewRepo(g.host(), namespace+"/"+text)
}

func glabAlias(g *invocation, name string) string {
	builtIn := map[string]string{"co": "mr checkout"}
	return cmp.Or(valueAt(g.config(glabFile(g.cmd.LookupEnv, "aliases.yml")), name), builtIn[name])
}

func glabSource(g *invocation, name string) ([]Target, bool) {
	switch name {
	case "--personal":
		return only(g.isSet("-p", name), accountTarget(g.host())), true
	case "--project", "--group", "--target-namespace":
		return gitLabTargets(g.host(), g.parsed.Value(name), name+" names it"), true
	case "GITLAB_GROUP":
		return gitLabTargets(g.host(), g.cmd.Getenv(name), name+" names it"), true
	case "namespace":
		argument := g.parsed.Operand(0)
		if !strings.Contains(argument, "/") && word.Known(argument) {
			return nil, true
		}
		return g.named(argument, "the command names it"), true
	case "head":
		return glabHead(g), true
	case "origin":
		return glabPushesTo(g, "origin"), true
	}
	return nil, false
}

// gitLabTargets reads a project or a group, which GitLab takes by its path or by a number.
func gitLabTargets(host, name, because string) []Target {
	switch {
	case name == "":
		return nil
	case forge.IsNumber(name):
		return []Target{idTarget()}
	}
	return []Target{repoTarget(forge.NewRepo(host, forge.Unescaped(name)), because)}
}

// glabHead returns where `mr create` pushes the branch, if it does.
func glabHead(g *invocation) []Target {
	if !g.isSet("--push") && !g.isSet("-f", "--fill") {
		return nil
	}
	if head := cmp.Or(g.parsed.Value("--head"), g.cmd.Getenv("GITLAB_HEAD_REPO")); head != "" {
		return pushes(g.named(head, "glab pushes the branch to the head project"))
	}
	remotes, _ := g.remotes(g.cmd.Dir)
	for _, remote := range remotes {
		if g.git.Setting(g.cmd.Command, g.effect.World, "remote."+remote.Name+".glab-resolved-head") != "" {
			return glabPushesTo(g, remote.Name)
		}
	}
	return glabPushesTo(g, "origin")
}

func glabPushesTo(g *invocation, name string) []Target {
	remotes, _ := g.remotes(g.cmd.Dir)
	var targets []Target
	for _, remote := range remotes {
		for _, at := range remote.PushRepos {
			if remote.Name == name && at.Repo.Host != "" {
				targets = append(targets, repoTarget(at.Repo, "glab pushes the branch to "+name))
			}
		}
	}
	return pushes(targets)
}

func pushes(targets []Target) []Target {
	for i := range targets {
		targets[i].Kind = Push
	}
	return targets
}

func glabEffects(g *invocation) {
	switch g.row.name {
	case "alias set", "alias delete":
		g.editAliases()
	case "repo clone":
		// Only GitLab knows whether it is a fork, whose parent becomes a remote.
		dir := g.clone(g.url(g.parseRepo(g.parsed.Operand(0))), g.parsed.Operand(1))
		g.runGit("-C", dir, "remote", "add", "upstream", word.Unknown)
	case "repo fork":
		g.fork()
	case "mr checkout":
		g.checkOut()
	}
}
