package hub

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

var (
	curlOptions = argv.Spec{
		Valued: "-X/--request -d/--data --data-ascii --data-binary --data-raw --data-urlencode --json -F/--form " +
			"--form-string -T/--upload-file --url --url-query -H/--header -A/--user-agent -b/--cookie -c/--cookie-jar " +
			"-C/--continue-at -D/--dump-header -e/--referer -E/--cert -K/--config -m/--max-time -o/--output -P/--ftp-port " +
			"-Q/--quote -r/--range -t/--telnet-option -u/--user -U/--proxy-user -w/--write-out -x/--proxy -y/--speed-time " +
			"-Y/--speed-limit -z/--time-cond --connect-timeout --retry --retry-delay --retry-max-time --oauth2-bearer " +
			"--cacert --key --resolve --connect-to --output-dir --max-redirs --limit-rate --proto --netrc-file " +
			"--request-target --variable --expand-data --expand-data-binary --expand-data-raw --expand-json --expand-form " +
			"--expand-url --expand-header --expand-request --expand-upload-file",
		Plain: "--get --head --next",
	}
	wgetOptions = argv.Spec{
		Valued: "--method --post-data --post-file --body-data --body-file --header -O/--output-document -o/--output-file " +
			"-a/--append-output -e/--execute -i/--input-file -B/--base -t/--tries -T/--timeout -w/--wait " +
			"-P/--directory-prefix -U/--user-agent --user --password --referer -Q/--quota -l/--level -A/--accept " +
			"-R/--reject -D/--domains -I/--include-directories -X/--exclude-directories",
		Attached: "-n",
		Plain:    "--spider",
	}
)

// HTTP works out the requests that curl or wget sends to a host's API.
func (f *Finder) HTTP(cmd Command, world git.World) Effect {
	g := f.begin(Gh, cmd, world)
	if word.Program(cmd.Args[0]) == "wget" {
		g.wget(wgetOptions.Parse(cmd.Args[1:]))
		return g.effect
	}
	args, start := cmd.Args[1:], 0
	for _, option := range curlOptions.Parse(args).Options {
		if option.Name == "--next" || option.Name == "-:" {
			g.curl(curlOptions.Parse(args[start:option.Index]))
			start = option.Index
		}
	}
	g.curl(curlOptions.Parse(args[start:]))
	return g.effect
}

func (g *invocation) curl(parsed argv.Parsed) {
	for i, option := range parsed.Options {
		if name, expands := strings.CutPrefix(option.Name, "--expand-"); expands {
			parsed.Options[i].Name, parsed.Options[i].Value = "--"+name, withoutVariables(option.Value)
		}
	}
	r := request{method: "GET"}
	data, sendsData := parsed.Last(
		"--data", "--data-ascii", "--data-binary", "--data-raw", "--data-urlencode", "--json", "--form", "--form-string")
	switch {
	case parsed.Has("--upload-file"):
		r.method, r.body = "PUT", func() string { return g.readFile(parsed.Value("--upload-file")) }
	case sendsData && !parsed.Has("-G", "--get"):
		r.method, r.body = "POST", func() string {
			if file, fromFile := strings.CutPrefix(data.Value, "@"); fromFile && data.Name != "--data-raw" {
				return g.readFile(file)
			}
			return data.Value
		}
	}
	r.method = cmp.Or(parsed.Value("--request"), r.method)
	g.send(r, append(parsed.Values("--url"), parsed.Operands...))
}

func (g *invocation) wget(parsed argv.Parsed) {
	r := request{method: "GET", body: func() string {
		if file := parsed.Value("--post-file", "--body-file"); file != "" {
			return g.readFile(file)
		}
		return parsed.Value("--post-data", "--body-data")
	}}
	if parsed.Has("--post-data", "--post-file") {
		r.method = "POST"
	}
	r.method = cmp.Or(parsed.Value("--method"), r.method)
	g.send(r, parsed.Operands)
}

// withoutVariables makes each of curl's {{variables}} unknown.
func withoutVariables(text string) string {
	for {
		before, rest, opened := strings.Cut(text, "{{")
		_, after, closed := strings.Cut(rest, "}}")
		if !opened || !closed {
			return text
		}
		text = before + word.Unknown + after
	}
}

func (g *invocation) send(r request, urls []string) {
	for _, url := range urls {
		host, urlPath := splitURL(url)
		for _, api := range []*api{gitHubAPI, gitLabAPI, giteaAPI} {
			var isUnder bool
			r.host = host
			r.path, isUnder = api.under(urlPath)
			if isUnder && g.serves(api, r) {
				g.sendTo(api, r, url)
				break
			}
		}
	}
}

func (g *invocation) sendTo(api *api, r request, url string) {
	g.effect.Online = true
	if r.reads() {
		return
	}
	for _, target := range api.targets(r) {
		target.Named = !g.isInferred(url)
		g.effect.Targets = append(g.effect.Targets, target)
	}
}

// serves tells a host's API from those of the many other services that have an /api/v3 or an /api/graphql.
func (g *invocation) serves(api *api, r request) bool {
	if known := g.apiAt(r.host); known != nil {
		return known == api
	}
	labels := strings.FieldsFunc(r.host, func(c rune) bool { return c == '.' || c == '-' })
	hasLabel := func(names string) bool {
		return slices.ContainsFunc(labels, func(label string) bool { return word.Listed(names, label) })
	}
	switch api {
	case gitLabAPI:
		return hasLabel("gitlab")
	case giteaAPI:
		return hasLabel("gitea forgejo codeberg")
	}
	parts := r.segments(forge.Unescaped)
	return hasLabel("github ghe") || parts[0] == "repos" && parts[2] != "" && !word.Listed("localhost 127.0.0.1", r.host)
}

// apiAt returns the API of a host that a client knows, or nil.
func (g *invocation) apiAt(host string) *api {
	_, onGitHub := findLogin(ghLogins(g.Finder, g.cmd.LookupEnv), host)
	if onGitHub || host == forge.GitHub || ghKnowsHost(g, host) {
		return gitHubAPI
	}
	if glabKnowsHost(g, host) {
		return gitLabAPI
	}
	if _, onGitea := findLogin(teaLogins(g.Finder, g.cmd.LookupEnv), host); onGitea {
		return giteaAPI
	}
	return nil
}
