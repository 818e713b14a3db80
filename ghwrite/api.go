package ghwrite

import (
	"cmp"
	"encoding/json"
	"net/url"
	"path"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
	"github.com/git-guardrails/git-guardrails/resolve"
)

// request is a call to GitHub's API, by whatever program.
type request struct {
	method, host string
	path         string            // under the API's root
	fields       map[string]string // the parameters, where the body is made of them
	body         func() string     // else the body, which is read only if it matters
}

func (g *invocation) api() {
	r := request{method: "GET", host: g.host(), path: g.parsed.Operand(0), fields: map[string]string{}}
	if r.path == "" {
		return
	}
	for _, option := range g.parsed.Options {
		name, value, _ := strings.Cut(option.Value, "=")
		switch file, fromFile := strings.CutPrefix(value, "@"); {
		case option.Name == "--input":
			r.method, r.body = "POST", func() string { return g.readFile(option.Value) }
		case option.Name == "--field" && fromFile && word.Listed("query organization owner new_owner", name):
			r.method, r.fields[name] = "POST", g.readFile(file)
		case option.Name == "--field" || option.Name == "--raw-field":
			r.method, r.fields[name] = "POST", value
		}
	}
	r.method = cmp.Or(g.parsed.Value("--method"), r.method)
	if strings.Contains(word.Prefix(r.path), "://") {
		r.host, r.path, _ = splitAPIURL(r.path)
	}
	if g.effect.Online = !r.reads() || strings.Trim(r.path, "/") != "user"; r.reads() {
		return
	}
	filled := strings.NewReplacer("{owner}", "\x00owner", ":owner", "\x00owner", "{repo}", "\x00repo", ":repo", "\x00repo").Replace(r.path)
	if filled == r.path {
		g.effect.Targets = r.targets()
		for i := range g.effect.Targets {
			g.effect.Targets[i].Named = !g.isInferred(g.parsed.Operand(0))
		}
		return
	}
	// Placeholders take the repository's owner and name, but never its host.
	for _, base := range g.targets("GH_REPO > default > remotes") {
		if base.Scope == Unknown {
			g.effect.Targets = append(g.effect.Targets, base)
			continue
		}
		r.path = strings.NewReplacer("\x00owner", cmp.Or(base.Repo.Owner, Self), "\x00repo", base.Repo.Name).Replace(filled)
		for _, target := range r.targets() {
			if target.Scope == Repository || target.Scope == Owner {
				target.Named, target.Because, target.Naming = base.Named, base.Because, "write %s in place of {owner}/{repo}"
			}
			g.effect.Targets = append(g.effect.Targets, target)
		}
	}
}

// splitAPIURL returns the GitHub host that a URL belongs to and the path under its API, and whether it looks like one.
func splitAPIURL(text string) (host, apiPath string, isAPI bool) {
	if _, rest, hasScheme := strings.Cut(text, "://"); hasScheme {
		text = rest
	}
	authority, apiPath, _ := strings.Cut(text, "/")
	host = resolve.ParseURL("https://" + authority + "/").Host
	for _, prefix := range []string{"api.", "uploads."} {
		if base, found := strings.CutPrefix(host, prefix); found && (base == github || strings.HasSuffix(base, ".ghe.com")) {
			return base, apiPath, true
		}
	}
	for _, prefix := range []string{"api/v3/", "api/uploads/", "api/"} {
		if rest, found := strings.CutPrefix(apiPath, prefix); found {
			return host, rest, prefix != "api/" || strings.HasPrefix(rest, "graphql")
		}
	}
	return host, apiPath, false
}

func (r request) reads() bool { return word.Listed("GET HEAD OPTIONS", strings.ToUpper(r.method)) }

func (r request) segments() []string {
	text, _, _ := strings.Cut(r.path, "?")
	text, _, _ = strings.Cut(text, "#")
	if decoded, err := url.PathUnescape(text); err == nil {
		text = decoded
	}
	return append(strings.Split(strings.ToLower(path.Clean("/" + text))[1:], "/"), "", "", "", "", "", "")
}

// field returns a parameter of the request, "" if it has none, or an unknown word.
func (r request) field(name string) string {
	if r.body == nil {
		return r.fields[name]
	}
	var fields map[string]json.RawMessage
	var value string
	body := r.body()
	if json.Unmarshal([]byte(strings.NewReplacer("\n", " ", "\t", " ").Replace(body)), &fields) != nil && body != "" {
		return word.Unknown
	}
	if raw, present := fields[name]; present && json.Unmarshal(raw, &value) != nil {
		return word.Unknown
	}
	return value
}

const pathNamesIt = "the API path names it"

func (r request) targets() []Target {
	parts := r.segments()
	switch first := parts[0]; {
	case r.reads() || first == "markdown":
		return nil
	case first == "graphql":
		return graphQLTargets(r.field("query"))
	case !word.Known(first):
		return []Target{{Because: "its API path is not known before it runs"}}
	case first == "repos" && parts[3] == "transfer":
		return []Target{r.repoTarget(parts[1]+"/"+parts[2], parts[3:]), ownerTarget(r.host, cmp.Or(r.field("new_owner"), Self), "the new_owner field names it")}
	case first == "repos":
		return []Target{r.repoTarget(parts[1]+"/"+parts[2], parts[3:])}
	case word.Listed("orgs users enterprises", first):
		return []Target{ownerTarget(r.host, parts[1], pathNamesIt)}
	case word.Listed("user gists notifications", first):
		return []Target{{Scope: Account}}
	}
	return []Target{idTarget()}
}

func (r request) repoTarget(name string, rest []string) Target {
	target := repoTarget(resolve.NewRepo(r.host, name), pathNamesIt)
	switch {
	case rest[0] == "forks":
		return ownerTarget(r.host, cmp.Or(r.field("organization"), Self), "the organization field names it")
	case rest[0] == "generate":
		return ownerTarget(r.host, cmp.Or(r.field("owner"), Self), "the owner field names it")
	case word.Listed("subscription notifications", rest[0]):
		return Target{Scope: Account}
	case rest[0] == "" || rest[0] == "transfer" || !word.Known(rest[0]):
		target.Kind = Administer
	case word.Listed("pulls issues discussions", rest[0]) && word.Known(rest[2]) && !strings.HasPrefix(rest[2], "merge") && rest[2] != "lock":
		target.Kind = Contribute
	}
	return target
}
