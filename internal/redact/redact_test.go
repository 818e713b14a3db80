package redact

import (
	"strings"
	"testing"
)

func TestSecrets(t *testing.T) {
	// A real prefix is added at run time, so that scanners do not take these for leaks.
	token := "gh" + "p_" + strings.Repeat("a1", 18)
	for text, want := range map[string]string{
		"git push https://bob:hunter2@github.com/a/b": "git push https://[redacted]@github.com/a/b",
		"https://bob:a/b@c@host/path":                 "https://[redacted]@host/path",
		"echo " + token + " | gh auth login":          "echo [redacted] | gh auth login",
		`API_KEY="a b" DB_PASSWORD=c make`:            "API_KEY=[redacted] DB_PASSWORD=[redacted] make",
		`curl -H 'Authorization: token abc' -u me:pw`: "curl -H 'Authorization: token [redacted]' -u me:[redacted]",
		`{"secret": "abc"}`:                           `{"secret": [redacted]}`,
		"tool --token abc":                            "tool --token [redacted]",
		"x Zq8Xv2Lm9Kp4Rt7Wb3Nc6Yd1Hf5Gj0 y":          "x [redacted] y",
	} {
		if got := Secrets(text); got != want {
			t.Errorf("Secrets(%q) = %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{
		"git push -u origin 4b825dc642cb6eb9a060e54bf8d69288fbee4904:main",
		"ssh://git@github.com:22/a/b", "https://github.com:443/@me/x",
		"/tmp/TestInvalidPolicyCanBeReadAndMended1995663918/a", "gh secret set NAME", "git commit -m 'Fix the token parser'",
	} {
		if got := Secrets(text); got != text {
			t.Errorf("Secrets(%q) = %q", text, got)
		}
	}
}

func TestLine(t *testing.T) {
	if got, want := Line("é\x1b[2J\n\u202e\xff"), `é\x1b[2J\n\u202e`+"\uFFFD"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := []rune(Line(strings.Repeat("é", 100_000))); len(got) != 401 {
		t.Errorf("a long line is cut to %d characters", len(got))
	}
}
