package main

import (
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/guard"
)

// A command that the guard's table lacks would be the user's alone, and nobody would have decided that.
func TestSelfProtectionKnowsEveryCommand(t *testing.T) {
	for _, g := range groups() {
		for _, row := range g.commands {
			if _, isListed := guard.AccessTo(strings.Fields(row.name)...); !isListed {
				t.Errorf("%s is not in the guard's table", row.name)
			}
		}
	}
}
