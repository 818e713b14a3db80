package forge

import (
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// service is a row of the table of hosts.
type service struct {
	host    string // its main name; empty if the layout gives it
	aliases string // its other names; one may have a * for any text
	domains string // where a URL counts as reaching it, for the remote switch; subdomains too
	kinds   string // words that may precede the owner, and tell its repositories apart
	// flat says that a repository is OWNER/NAME, and that anything after those is a page of it.
	flat bool
	// layout turns a URL into a host and a path that starts with the owner. Without one, the path already does.
	layout func(host string, at Address, parts []string) (string, []string)
}

var services = []service{
	{
		host: GitHub, aliases: "www.github.com ssh.github.com",
		domains: "github.com githubusercontent.com ghe.com", flat: true,
	},
	{host: GitLab, aliases: "www.gitlab.com altssh.gitlab.com", domains: GitLab, layout: gitLabLayout},
	{host: "bitbucket.org", aliases: "www.bitbucket.org altssh.bitbucket.org", domains: "bitbucket.org", flat: true},
	{host: "codeberg.org", domains: "codeberg.org", flat: true},
	{host: "gitea.com", domains: "gitea.com", flat: true},
	{host: "gitee.com", domains: "gitee.com"},
	{host: "gitcode.com", domains: "gitcode.com"},
	{host: "git.launchpad.net", domains: "launchpad.net"},
	{host: "git.sr.ht", domains: "sr.ht", layout: sourceHutLayout},
	{host: azure, aliases: "ssh.dev.azure.com *.visualstudio.com", domains: azure, layout: azureLayout},
	{host: "huggingface.co", aliases: "hf.co www.huggingface.co", kinds: "datasets spaces"},
	{host: "git.heroku.com", aliases: "heroku.com"},
	{host: "aur.archlinux.org"},
	{host: "git.overleaf.com"},
	{aliases: "*.googlesource.com", domains: "googlesource.com", layout: googleSourceLayout},
	{aliases: "git-codecommit*.amazonaws.com", layout: codeCommitLayout},
}

const azure = "dev.azure.com"

// serviceAt returns a host's row, or the zero row.
func serviceAt(host string) service {
	for _, row := range services {
		if host != "" && (host == row.host || row.hasAlias(host)) {
			return row
		}
	}
	return service{}
}

// WithoutPage returns the repository that a browser's address belongs to, such as that of a pull request.
func (r Repo) WithoutPage() Repo {
	r.Name, _, _ = strings.Cut(r.Name, "/-/") // GitLab's pages start so, on any host.
	if serviceAt(r.Host).flat {
		r.Name, _, _ = strings.Cut(r.Name, "/")
	}
	return r
}

func (s service) listed() bool { return s.host != "" || s.aliases != "" }

func (s service) hasAlias(host string) bool {
	for alias := range strings.FieldsSeq(s.aliases) {
		start, end, isPattern := strings.Cut(alias, "*")
		if host == alias || isPattern && strings.HasPrefix(host, start) && strings.HasSuffix(host, end) {
			return true
		}
	}
	return false
}

// read returns the repository at one of the service's URLs.
func (s service) read(at Address) Repo {
	host, parts := FoldHost(at.Host), segments(at.Path)
	if s.layout != nil {
		host, parts = s.layout(host, at, parts)
	}
	if len(parts) > 0 && word.Listed(s.kinds, parts[0]) {
		if len(parts) == 1 {
			return Repo{Host: host}
		}
		parts[0], parts[1] = parts[1], parts[0]
	}
	return repoOf(host, parts)
}

func withoutPrefix(parts []string, prefix ...string) []string {
	if len(parts) >= len(prefix) && slices.Equal(parts[:len(prefix)], prefix) {
		return parts[len(prefix):]
	}
	return parts
}

// gitLabLayout gives a project's snippet to the project.
func gitLabLayout(host string, _ Address, parts []string) (string, []string) {
	if last := len(parts) - 1; last > 2 && parts[last-1] == "snippets" && IsNumber(parts[last]) {
		parts = parts[:last-1]
	}
	return host, parts
}

// IsNumber reports whether text is a number, which in a path is an id.
func IsNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// sourceHutLayout adds the tilde that every owner has, since an entry may leave it out.
func sourceHutLayout(host string, _ Address, parts []string) (string, []string) {
	if len(parts) > 0 && !strings.HasPrefix(parts[0], "~") {
		parts[0] = "~" + parts[0]
	}
	return host, parts
}

// azureLayout gives ORGANISATION/PROJECT/REPOSITORY for the two present and the three older forms.
func azureLayout(_ string, at Address, parts []string) (string, []string) {
	site, isOlder := strings.CutSuffix(bareHost(at.Host), ".visualstudio.com")
	switch {
	case isOlder && site != "vs-ssh":
		parts = append([]string{site}, withoutPrefix(parts, "defaultcollection")...)
	case slices.Contains(parts, "_ssh") && at.User != "":
		parts = append([]string{strings.ToLower(at.User)}, withoutPrefix(parts, "defaultcollection")...)
	case !slices.Contains(parts, "_git"):
		parts = withoutPrefix(parts, "v3")
	}
	mark := slices.IndexFunc(parts, func(part string) bool { return part == "_git" || part == "_ssh" })
	switch {
	case mark == 1 && len(parts) == 3:
		parts[1] = parts[2] // The project has the repository's name.
	case mark > 0:
		parts = slices.Delete(parts, mark, mark+1)
	}
	return azure, parts
}

func googleSourceLayout(host string, _ Address, parts []string) (string, []string) {
	return strings.Replace(host, "-review.googlesource.", ".googlesource.", 1), withoutPrefix(parts, "a")
}

// codeCommitLayout takes the repository for the owner, since the account is in the credentials and not in the URL.
func codeCommitLayout(host string, _ Address, parts []string) (string, []string) {
	return strings.Replace(host, "-fips.", ".", 1), withoutPrefix(withoutPrefix(parts, "v1"), "repos")
}

// HostIn returns the host of the first URL in text that belongs to a code-hosting service, or "".
func HostIn(text string) string {
	if !strings.Contains(text, ":") {
		return ""
	}
	endsURL := func(c rune) bool { return strings.ContainsRune(" \t\r\n'\"`(),<>=", c) }
	for candidate := range strings.FieldsFuncSeq(text, endsURL) {
		if at := strings.Index(candidate, "://"); at >= 0 {
			candidate = "https" + candidate[at:]
		} else if !strings.Contains(candidate, "git@") {
			continue
		}
		if host := bareHost(ParseAddress(candidate).Host); hostsCode(host) {
			return FoldHost(host)
		}
	}
	return ""
}

func hostsCode(host string) bool {
	for _, row := range services {
		for domain := range strings.FieldsSeq(row.domains) {
			if host == domain || strings.HasSuffix(host, "."+domain) {
				return true
			}
		}
	}
	isEnterprise := strings.HasPrefix(host, "github.") && !word.Listed("github.io github.blog", host)
	return isEnterprise || strings.HasPrefix(host, "gitlab.")
}
