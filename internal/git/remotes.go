package git

import (
	"cmp"
	"errors"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Remote is one remote of a repository.
type Remote struct {
	Name string
	Repo forge.Repo // where it fetches from; zero for a local path
	// PushRepos are where it pushes to.
	PushRepos []forge.Location
	// Resolved is what `gh repo set-default` stored for it: "base", OWNER/REPO or nothing.
	Resolved string
	// FeedsMain says that the main branch tracks it.
	FeedsMain bool
}

// Remotes returns the remotes that git would list in the command's folder and environment. Outside a repository
// there are none. The error says why they cannot be known.
func (r *Resolver) Remotes(cmd Command, world World) ([]Remote, error) {
	g := r.begin(cmd, world)
	at := g.place()
	if at.doubt != "" {
		return nil, errors.New(at.doubt)
	}
	if at.Dir == "" {
		return nil, nil
	}
	settings, err := g.config()
	if err != nil {
		return nil, err
	}
	main := cmp.Or(
		settings.value("branch.main.remote"), settings.value("branch.master.remote"), settings.value("branch.trunk.remote"))
	var remotes []Remote
	for _, name := range settings.remotes {
		url := settings.fetchURL(name)
		if url == "" {
			continue
		}
		remote := Remote{Name: name, Repo: g.locate(url).Repo, FeedsMain: name == main}
		remote.Resolved = settings.value("remote." + name + ".gh-resolved")
		for _, via := range settings.pushRoutes(name) {
			remote.PushRepos = append(remote.PushRepos, g.locate(via.url))
		}
		remotes = append(remotes, remote)
	}
	return remotes, nil
}

func (c config) hasRemote(name string) bool {
	_, found := c.last("remote."+name+".url", "remote."+name+".pushurl")
	return found
}

// urls returns the values of a URL key. An empty value drops those before it.
func (c config) urls(key string) []setting {
	var urls []setting
	for _, s := range c.all(key) {
		urls = append(urls, s)
		if s.value == "" {
			urls = nil
		}
	}
	return urls
}

func (c config) fetchURL(remote string) string {
	urls := c.urls("remote." + remote + ".url")
	if len(urls) == 0 {
		return ""
	}
	return c.rewrite(urls[0], "insteadof").url
}

// route is a URL, with the settings that gave it.
type route struct {
	url          string
	source, rule setting
}

// rewrite applies the longest insteadOf or pushInsteadOf that fits.
func (c config) rewrite(source setting, kind string) route {
	best := route{url: source.value, source: source}
	for _, s := range c.rewrites {
		_, base, name := s.parts()
		if name != kind {
			continue
		}
		if !word.Known(s.value) {
			return route{url: word.Unknown, source: source, rule: s}
		}
		rest, fits := strings.CutPrefix(source.value, s.value)
		if fits && (best.rule.key == "" || len(s.value) > len(best.rule.value)) {
			best.url, best.rule = base+rest, s
		}
	}
	return best
}

// pushRoutes returns every URL that a push to a remote, or to a URL in its place, is sent to.
func (c config) pushRoutes(remote string) []route {
	var routes, aliased []route
	for _, s := range c.urls("remote." + remote + ".pushurl") {
		routes = append(routes, c.rewrite(s, "insteadof"))
	}
	if len(routes) > 0 {
		return routes
	}
	urls := c.urls("remote." + remote + ".url")
	if len(urls) == 0 {
		urls = []setting{{value: remote}}
	}
	for _, s := range urls {
		if alias := c.rewrite(s, "pushinsteadof"); alias.rule.key != "" {
			aliased = append(aliased, alias)
		}
		routes = append(routes, c.rewrite(s, "insteadof"))
	}
	if len(aliased) > 0 {
		return aliased
	}
	return routes
}
