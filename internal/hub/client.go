package hub

import (
	"path/filepath"
	"runtime"
	"slices"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
)

// Client is a host's command-line program: a table of its commands, and the few things that a table cannot say.
type Client struct {
	name     string
	commands string // in the format of gh.tsv
	api      *api
	naming   string // how a command names a repository, with %s for it
	checkout string // the target rule of a command that names none
	// dropsEarlyFlags says that a flag before the command's last word has no effect.
	dropsEarlyFlags bool

	logins      func(*Finder, lookup) []forge.Login
	defaultHost func(*invocation) string
	// rank returns the remotes that the program considers, best first.
	rank func(*invocation, []git.Remote) []git.Remote
	// remembered returns the repository that the user once chose for this checkout, and the setting that holds it.
	remembered func(*invocation, git.Remote) (forge.Repo, string)
	parseRepo  func(*invocation, string) forge.Repo
	alias      func(g *invocation, name string) string
	// source evaluates the sources that only this program's table has, and reports whether name is one.
	source func(g *invocation, name string) ([]Target, bool)
	// effects follows what a command does on this machine.
	effects func(*invocation)
}

// Logins returns the hosts that the user's tools are signed in to.
func Logins(env environ.Env) []forge.Login {
	f := New(nil, env)
	logins := slices.Concat(Gh.logins(f, env.Lookup), Glab.logins(f, env.Lookup), Tea.logins(f, env.Lookup))
	if host := env.Get("GH_HOST"); host != "" {
		logins = append(logins, forge.Login{Host: host})
	}
	return logins
}

// Variables are those that choose the tools' configuration and their targets.
const Variables = "GH_CONFIG_DIR GH_HOST GH_REPO GLAB_CONFIG_DIR GITLAB_REPO GITEA_INSTANCE_URL"

// RepoVariables name a repository, and count as naming it only where a script has set them.
const RepoVariables = "GH_REPO GITLAB_REPO"

type (
	configFile = config.Config
	lookup     = func(name string) (string, bool)
)

func get(env lookup, name string) string {
	value, _ := env(name)
	return value
}

func home(env lookup) string {
	if profile := get(env, "USERPROFILE"); runtime.GOOS == "windows" && profile != "" {
		return profile
	}
	return get(env, "HOME")
}

// configFolders returns where programs keep their settings on this system, best first.
func configFolders(env lookup) []string {
	folders := []string{filepath.Join(home(env), ".config")}
	if chosen := get(env, "XDG_CONFIG_HOME"); chosen != "" {
		return append([]string{chosen}, folders...)
	}
	switch runtime.GOOS {
	case "darwin":
		folders = append(folders, filepath.Join(home(env), "Library", "Application Support"))
	case "windows":
		folders = append(folders, get(env, "LOCALAPPDATA"))
	}
	return folders
}

const maxConfig = 1 << 20

// config reads a YAML file. The tools do nothing with a broken one, so that is as good as empty.
func (f *Finder) config(path string) *configFile {
	if f.configs[path] == nil {
		text, _ := textfile.Read(path, maxConfig)
		f.configs[path] = config.ReadFromString(string(text))
	}
	return f.configs[path]
}

func valueAt(file *configFile, keys ...string) string {
	value, _ := file.Get(keys)
	return value
}

// login returns the client's sign-in to a host, if it has one.
func (g *invocation) login(host string) (forge.Login, bool) {
	return findLogin(g.client.logins(g.Finder, g.cmd.LookupEnv), host)
}

func findLogin(logins []forge.Login, host string) (forge.Login, bool) {
	at := slices.IndexFunc(logins, func(login forge.Login) bool { return forge.FoldHost(login.Host) == host })
	if at < 0 {
		return forge.Login{}, false
	}
	return logins[at], true
}
