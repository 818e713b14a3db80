package hub

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

func (g *invocation) aliasNote(name string) string { return g.client.name + " alias " + name }

// expandAlias follows one of the user's aliases, and reports whether name is one.
func (g *invocation) expandAlias(name string, args []string) bool {
	expansion, edited := g.git.Recall(g.effect.World, g.aliasNote(name))
	if !edited && g.client.alias != nil {
		expansion = g.client.alias(g, name)
	}
	if expansion == "" {
		return false
	}
	if script, isShell := strings.CutPrefix(expansion, "!"); isShell {
		g.effect.Children = []git.Child{{Script: script, Args: append([]string{"--"}, args...)}}
		return true
	}
	var extra []string
	for i, arg := range args {
		if strings.Contains(expansion, "$") {
			expansion = strings.ReplaceAll(expansion, "$"+strconv.Itoa(i+1), arg)
		} else {
			extra = append(extra, arg)
		}
	}
	// An alias may name another, so the walk that bounds recursion gets the result.
	g.effect.Children = []git.Child{{Args: slices.Concat([]string{g.client.name}, word.Split(expansion), extra)}}
	return true
}

func (g *invocation) editAliases() {
	remember := func(name, expansion string) {
		g.effect.World = g.git.Remember(g.effect.World, g.aliasNote(name), expansion)
	}
	switch name, expansion := g.parsed.Operand(0), g.parsed.Operand(1); g.row.name {
	case "alias set":
		if expansion == "-" {
			expansion = g.readFile("-")
		}
		if g.isSet("-s", "--shell") && !strings.HasPrefix(expansion, "!") {
			expansion = "!" + expansion
		}
		remember(name, expansion)
	case "alias delete":
		remember(name, "")
	case "alias import":
		if name == "" {
			name = "-"
		}
		imported := config.ReadFromString(g.readFile(name))
		names, _ := imported.Keys(nil)
		for _, name := range names {
			expansion, _ := imported.Get([]string{name})
			remember(name, expansion)
		}
	}
}
