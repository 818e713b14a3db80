package ghwrite

import (
	"cmp"
	"path/filepath"
	"runtime"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/resolve"
)

const github = "github.com"

type (
	configFile = config.Config
	lookup     = func(name string) (string, bool)
)

func get(env lookup, name string) string {
	value, _ := env(name)
	return value
}

func configFolder(env lookup) string {
	switch {
	case get(env, "GH_CONFIG_DIR") != "":
		return get(env, "GH_CONFIG_DIR")
	case get(env, "XDG_CONFIG_HOME") != "":
		return filepath.Join(get(env, "XDG_CONFIG_HOME"), "gh")
	case runtime.GOOS == "windows" && get(env, "AppData") != "":
		return filepath.Join(get(env, "AppData"), "GitHub CLI")
	}
	return filepath.Join(get(env, "HOME"), ".config", "gh")
}

// config reads one of gh's files. gh does nothing with a broken one, so that is as good as empty.
func (f *Finder) config(env lookup, name string) *configFile {
	const maxSize = 1 << 20
	path := filepath.Join(configFolder(env), name)
	if f.configs[path] == nil {
		if f.configs == nil {
			f.configs = map[string]*configFile{}
		}
		text, _ := textfile.Read(path, maxSize)
		f.configs[path] = config.ReadFromString(string(text))
	}
	return f.configs[path]
}

func (f *Finder) signedInHosts(env lookup) []string {
	names, _ := f.config(env, "hosts.yml").Keys(nil)
	for i, name := range names {
		names[i] = resolve.NewRepo(name, "").Host
	}
	return names
}

func (f *Finder) defaultHost(env lookup) string {
	if host := get(env, "GH_HOST"); host != "" {
		return host
	}
	if hosts := f.signedInHosts(env); len(hosts) == 1 {
		return hosts[0]
	}
	return github
}

func (f *Finder) login(env lookup, host string) string {
	user, _ := f.config(env, "hosts.yml").Get([]string{host, "user"})
	return user
}

// UserHosts returns GH_HOST and the hosts that gh is signed in to.
func UserHosts(env []string) []string {
	own := environ.Env(env).Lookup
	return append(new(Finder).signedInHosts(own), cmp.Or(get(own, "GH_HOST"), github))
}

// Login returns the user that gh is signed in as on its default host, or "".
func Login(env []string) string {
	f, own := new(Finder), environ.Env(env).Lookup
	return f.login(own, f.defaultHost(own))
}
