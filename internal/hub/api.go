package hub

import (
	"cmp"
	"encoding/json"
	"net/url"
	"path"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// api is a host's HTTP interface.
type api struct {
	root string // where it is served on the host
	// fieldsPost says that its client's api command turns to POST when it is given a field.
	fieldsPost bool
	// fill replaces the placeholders of a path by a repository's parts.
	fill func(path string, repo forge.Repo) string
	// targets returns what a request that is no plain read writes to.
	targets func(request) []Target
}

// request is a call to an API, by whatever program.
type request struct {
	method, host string
	path         string            // under the API's root
	fields       map[string]string // the parameters, where the body is made of them
	body         func() string     // else the body, which is read only if it matters
}

// fieldsThatMatter can say where a request writes, so a file that holds one is read.
const fieldsThatMatter = "query organization owner new_owner namespace namespace_path"

// callAPI follows a client's api command.
func (g *invocation) callAPI() {
	endpoint, api := g.parsed.Operand(0), g.client.api
	if endpoint == "" {
		return
	}
	r := request{method: "GET", path: endpoint, fields: map[string]string{}}
	for _, option := range g.parsed.Options {
		name, value, _ := strings.Cut(option.Value, "=")
		file, fromFile := strings.CutPrefix(value, "@")
		switch {
		case option.Name == "--input":
			r.body = func() string { return g.readFile(option.Value) }
		case option.Name == "--field" && fromFile && word.Listed(fieldsThatMatter, name):
			r.fields[name] = g.readFile(file)
		case word.Listed("--field --Field --raw-field --form", option.Name):
			r.fields[name] = value
		}
	}
	if api.fieldsPost && (r.body != nil || len(r.fields) > 0) {
		r.method = "POST"
	}
	r.method = cmp.Or(g.parsed.Value("--method"), r.method)
	if strings.Contains(word.Prefix(endpoint), "://") {
		r.host, r.path = splitURL(endpoint)
	}
	r.path, _ = api.under(r.path)
	g.effect.Online = !r.reads() || strings.Trim(r.path, "/") != "user"
	if r.reads() {
		return
	}
	if r.host == "" {
		r.host = g.host()
	}
	if api.fill(r.path, forge.Repo{}) != r.path {
		g.effect.Targets = g.filledTargets(r)
		return
	}
	g.effect.Targets = api.targets(r)
	for i := range g.effect.Targets {
		g.effect.Targets[i].Named = !g.isInferred(endpoint)
	}
}

// filledTargets follows a request with placeholders. They take the repository's owner and name, but never its host.
func (g *invocation) filledTargets(r request) []Target {
	var targets []Target
	for _, base := range g.targets(g.client.checkout) {
		if base.Scope == Unknown {
			targets = append(targets, base)
			continue
		}
		filled := r
		base.Repo.Owner = cmp.Or(base.Repo.Owner, forge.Self)
		filled.path = g.client.api.fill(r.path, base.Repo)
		for _, target := range g.client.api.targets(filled) {
			if target.Scope == Repository || target.Scope == Owner {
				target.Named, target.Because = base.Named, base.Because
				target.Naming = cmp.Or(base.Naming, "write %s in place of {owner}/{repo}")
			}
			targets = append(targets, target)
		}
	}
	return targets
}

// fillWords replaces each :name in a path that is a whole word, and each {name}.
func fillWords(path string, values map[string]string) string {
	var filled strings.Builder
	for {
		at := strings.IndexAny(path, ":{")
		if at < 0 {
			return filled.String() + path
		}
		rest := strings.TrimLeft(path[at+1:], "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
		value, isPlaceholder := values[path[at+1:len(path)-len(rest)]]
		if path[at] == '{' {
			isPlaceholder = isPlaceholder && strings.HasPrefix(rest, "}")
			rest = strings.TrimPrefix(rest, "}")
		}
		if !isPlaceholder {
			value = path[at : len(path)-len(rest)]
		}
		filled.WriteString(path[:at] + value)
		path = rest
	}
}

// splitURL returns the host that a URL belongs to, and its path. GitHub's API hosts stand for the host behind them.
func splitURL(text string) (host, urlPath string) {
	if _, rest, hasScheme := strings.Cut(text, "://"); hasScheme {
		text = rest
	}
	authority, urlPath, _ := strings.Cut(text, "/")
	host = forge.FoldHost(forge.ParseAddress("https://" + authority + "/").Host)
	for _, prefix := range []string{"api.", "uploads."} {
		base, found := strings.CutPrefix(host, prefix)
		if found && (base == forge.GitHub || strings.HasSuffix(base, ".ghe.com")) {
			return base, gitHubAPI.root + urlPath
		}
	}
	return host, urlPath
}

// under returns the part of a path below the API's root, and whether the path has that root.
func (a *api) under(urlPath string) (string, bool) {
	start, _, _ := strings.Cut("/"+urlPath, "?")
	for _, root := range []string{a.root, "api/uploads/", "api/"} {
		// A host may be served under a path of its own, of one segment.
		at := strings.Index(start, "/"+root)
		if at < 0 || strings.Count(start[:at], "/") > 1 || word.Listed("/repos /projects /groups /orgs", start[:at]) {
			continue
		}
		if rest := urlPath[at+len(root):]; root != "api/" || strings.HasPrefix(rest, "graphql") {
			return rest, true
		}
	}
	return urlPath, false
}

func (r request) reads() bool { return word.Listed("GET HEAD OPTIONS", strings.ToUpper(r.method)) }

// segments splits the path, and pads it so that any of the first few can be looked at.
func (r request) segments(decode func(string) string) []string {
	text, _, _ := strings.Cut(r.path, "?")
	text, _, _ = strings.Cut(text, "#")
	return append(strings.Split(strings.ToLower(path.Clean("/" + decode(text)))[1:], "/"), "", "", "", "", "", "")
}

// field returns a parameter of the request, "" if it has none, or an unknown word.
func (r request) field(name string) string {
	_, query, _ := strings.Cut(r.path, "?")
	inQuery, _ := url.ParseQuery(query)
	if r.body == nil {
		return cmp.Or(r.fields[name], inQuery.Get(name))
	}
	var fields map[string]json.RawMessage
	body := r.body()
	if json.Unmarshal([]byte(strings.NewReplacer("\n", " ", "\t", " ").Replace(body)), &fields) != nil && body != "" {
		return word.Unknown
	}
	value := inQuery.Get(name)
	if raw, present := fields[name]; present && json.Unmarshal(raw, &value) != nil {
		return word.Unknown
	}
	return value
}

const pathNamesIt = "the API path names it"

func unknownPath() []Target { return []Target{{Because: "its API path is not known before it runs"}} }

// ownerIn returns the owner that a field names, which by default is the signed-in user.
func (r request) ownerIn(field string) Target {
	return ownerTarget(r.host, cmp.Or(r.field(field), forge.Self), "the "+field+" field names it")
}
