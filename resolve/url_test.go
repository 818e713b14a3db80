package resolve_test

import (
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/word"
	"github.com/git-guardrails/git-guardrails/resolve"
)

var urls = map[string]string{
	"https://GitHub.com/Alice/App.git/":               "github.com/alice/app",
	"git@github.com:alice/app.wiki.git":               "github.com/alice/app",
	"ssh://git@ssh.github.com:443/alice/app":          "github.com/alice/app",
	"https://github.com@evil.example/alice/app":       "evil.example/alice/app",
	"https://evil.example#@github.com/alice/app":      "evil.example",
	"https://github.com/alice/../bigcorp/app":         "github.com/bigcorp/app",
	"https://github.com/alice%2F..%2Fbigcorp/app?a=b": "github.com/bigcorp/app",
	"hg::https://gitlab.com/group/sub/app":            "gitlab.com/group/sub/app",
	"ssh://[::1]:22/a/b":                              "::1/a/b",
	"ssh://:22/a/b":                                   word.Unknown + "/a/b",
	"git@.:a/b":                                       word.Unknown + "/a/b",
	"0://.%2F0":                                       word.Unknown + "/0",
	"../a:b":                                          "",
	"file:///srv/app.git":                             "",
	`C:\repos\app`:                                    "",
}

func TestParseURL(t *testing.T) {
	for url, want := range urls {
		if got := resolve.ParseURL(url).String(); got != want {
			t.Errorf("ParseURL(%q) = %q, want %q", url, got, want)
		}
	}
}

func FuzzParseURL(f *testing.F) {
	for url := range urls {
		f.Add(url)
	}
	f.Fuzz(func(t *testing.T, url string) {
		repo := resolve.ParseURL(url)
		if strings.Contains(repo.Owner, "/") || repo.Owner == ".." || strings.Contains(repo.Host, "@") ||
			repo.Path() != strings.ToLower(repo.Path()) {
			t.Errorf("ParseURL(%q) = %#v", url, repo)
		}
		if repo.Host == "" && repo != (resolve.Repo{}) {
			t.Errorf("%q has no host, yet is %#v", url, repo)
		}
		_, _ = resolve.ParseOwners(url, url, nil)
	})
}
