package forge

import "testing"

func TestHostIn(t *testing.T) {
	for text, want := range map[string]string{
		"https://GitHub.com/a/b":                    "github.com",
		"--url=git+ssh://git@gitlab.com:22/a/b":     "gitlab.com",
		"git@bitbucket.org:a/b":                     "bitbucket.org",
		"get('https://raw.githubusercontent.com/')": "raw.githubusercontent.com",
		"https://notgithub.com/a":                   "",
		"https://example.com/github.com/a":          "",
		"github.com/a/b":                            "",
	} {
		if got := HostIn(text); got != want {
			t.Errorf("HostIn(%q) = %q, want %q", text, got, want)
		}
	}
}
