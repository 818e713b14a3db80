package hub

import (
	"cmp"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

//go:embed tea.tsv
var teaCommands string

// Tea is the program of Gitea and Forgejo.
var Tea = &Client{
	name: "tea", commands: teaCommands, api: giteaAPI, naming: "add --repo %s", checkout: "--repo > remotes",
	dropsEarlyFlags: true,
	logins:          teaLogins, defaultHost: teaDefaultHost, rank: teaRank, parseRepo: teaParseRepo, source: teaSource,
	effects: teaEffects,
}

type teaLogin struct {
	Name, URL, User string
	SSHHost         string `yaml:"ssh_host"`
	Default         bool
}

type teaConfig struct {
	Logins      []teaLogin
	Preferences struct {
		Flags struct{ Remote string } `yaml:"flag_defaults"`
	}
}

func readTeaConfig(env lookup) teaConfig {
	var file teaConfig
	for _, folder := range configFolders(env) {
		if text, err := textfile.Read(filepath.Join(folder, "tea", "config.yml"), maxConfig); err == nil {
			_ = yaml.Unmarshal(text, &file) // What is broken signs nobody in.
			break
		}
	}
	if url := get(env, "GITEA_INSTANCE_URL"); url != "" {
		file.Logins = append([]teaLogin{{URL: url, Default: true}}, file.Logins...)
	}
	return file
}

func (l teaLogin) host() string { return forge.FoldHost(forge.ParseAddress(l.URL).Host) }

func teaLogins(_ *Finder, env lookup) []forge.Login {
	var logins []forge.Login
	for _, l := range readTeaConfig(env).Logins {
		logins = append(logins, forge.Login{
			Software: forge.RunsGitea, Host: l.host(), User: l.User, Root: forge.ParseAddress(l.URL).Path, SSHHost: l.SSHHost,
		})
	}
	return logins
}

// teaDefaultHost is that of --login, else of the checkout, else of the default login.
func teaDefaultHost(g *invocation) string {
	logins := readTeaConfig(g.cmd.LookupEnv).Logins
	if name := g.parsed.Value("--login"); name != "" {
		logins = slices.DeleteFunc(logins, func(l teaLogin) bool { return !strings.EqualFold(l.Name, name) })
	} else if remotes, _ := g.remotes(g.cmd.Dir); len(remotes) > 0 {
		return remotes[0].Repo.Host
	}
	if len(logins) == 0 {
		return word.Unknown
	}
	return logins[max(0, slices.IndexFunc(logins, func(l teaLogin) bool { return l.Default }))].host()
}

// teaRank leaves one remote. If that is on no login's host, tea does not try the next.
func teaRank(g *invocation, remotes []git.Remote) []git.Remote {
	chosen := cmp.Or(g.parsed.Value("--remote"), readTeaConfig(g.cmd.LookupEnv).Preferences.Flags.Remote)
	if at := slices.IndexFunc(remotes, func(r git.Remote) bool { return r.FeedsMain }); at >= 0 && chosen == "" {
		chosen = remotes[at].Name
	}
	remotes = inOrder(remotes, strings.ToLower(chosen), "upstream", "origin")
	if word.Known(chosen) {
		remotes = remotes[:min(1, len(remotes))]
	} else {
		remotes = []git.Remote{{Name: chosen, Repo: forge.Repo{Host: word.Unknown}}}
	}
	return onHosts(remotes, func(host string) bool {
		_, signedIn := g.login(host)
		return signedIn
	})
}

func teaParseRepo(g *invocation, text string) forge.Repo {
	switch {
	case isURL(text):
		return forge.ParseURL(text)
	case !strings.Contains(text, "/") && word.Known(text):
		text = forge.Self + "/" + text
	}
	return forge.NewRepo(g.host(), text)
}

func teaSource(g *invocation, name string) ([]Target, bool) {
	value := g.parsed.Value(name)
	switch name {
	case "--repo":
		folder := word.Path(g.cmd.Dir, value)
		if info, err := os.Stat(folder); value != "" && err == nil && info.IsDir() {
			return g.fromRemotes(folder), true
		}
		return g.named(value, "--repo names it"), true
	case "--name":
		if value == "" {
			return nil, true
		}
		return g.named(cmp.Or(g.parsed.Value("--owner"), forge.Self)+"/"+value, "--owner and --name name it"), true
	case "owner argument":
		return only(g.parsed.Operand(0) != "", ownerTarget(g.host(), g.parsed.Operand(0), "the command names it")), true
	}
	return nil, false
}

func teaEffects(g *invocation) {
	switch g.row.name {
	case "clone":
		g.clone(g.url(g.parseRepo(g.parsed.Operand(0))), g.parsed.Operand(1))
	case "pulls checkout":
		g.checkOut()
	}
}
