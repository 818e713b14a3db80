package switches

import (
	"strings"
	"testing"
)

func TestAllSixteenMoves(t *testing.T) {
	moves := []string{"local on", "local off", "remote on", "remote off"}
	for from, results := range map[string][4]string{
		"none":   {"both", "none", "remote", "none"},
		"remote": {"both", "remote", "remote", "none"},
		"local":  {"both", "none", "both", "none"},
		"both":   {"both", "remote", "both", "none"},
	} {
		start, _ := Parse(from)
		for i, text := range moves {
			move, err := ParseMove(strings.Fields(text))
			if want, _ := Parse(results[i]); err != nil || start.After(move) != want {
				t.Errorf("from %s, %s gives %v (%v), want %v", from, text, start.After(move), err, want)
			}
			if flip := (Move{Switch: move.Switch}); start.IsOn(move.Switch) == (move.To == "off") && start.After(flip) != start.After(move) {
				t.Errorf("from %s, flipping %s differs from %s", from, move.Switch, text)
			}
		}
	}
}

func TestForgeIn(t *testing.T) {
	for text, want := range map[string]string{
		"https://GitHub.com/a/b":                    "github.com",
		"--url=git+ssh://git@gitlab.com:22/a/b":     "gitlab.com",
		"git@bitbucket.org:a/b":                     "bitbucket.org",
		"get('https://raw.githubusercontent.com/')": "raw.githubusercontent.com",
		"https://notgithub.com/a":                   "",
		"https://example.com/github.com/a":          "",
		"github.com/a/b":                            "",
	} {
		if got := ForgeIn(text); got != want {
			t.Errorf("ForgeIn(%q) = %q, want %q", text, got, want)
		}
	}
}
