package session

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
		start, _ := ParsePosition(from)
		for i, text := range moves {
			move, err := ParseMove(strings.Fields(text))
			if want, _ := ParsePosition(results[i]); err != nil || start.After(move) != want {
				t.Errorf("from %s, %s gives %v (%v), want %v", from, text, start.After(move), err, want)
			}
			flip := (Move{Switch: move.Switch})
			if start.IsOn(move.Switch) == (move.To == "off") && start.After(flip) != start.After(move) {
				t.Errorf("from %s, flipping %s differs from %s", from, move.Switch, text)
			}
		}
	}
}
