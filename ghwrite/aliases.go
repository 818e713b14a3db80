package ghwrite

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/git-guardrails/git-guardrails/internal/word"
	"github.com/git-guardrails/git-guardrails/resolve"
)

const aliasNote = "gh alias "

// expandAlias follows one of the user's aliases, and reports whether name is one.
func (g *invocation) expandAlias(name string, args []string) bool {
	expansion, edited := g.git.Recall(g.effect.World, aliasNote+name)
	if !edited {
		expansion, _ = g.config(g.cmd.LookupEnv, "config.yml").Get([]string{"aliases", name})
	}
	if expansion == "" && name == "co" {
		expansion = "pr checkout"
	}
	if expansion == "" {
		return false
	}
	if script, isShell := strings.CutPrefix(expansion, "!"); isShell {
		g.effect.Children = []resolve.Child{{Script: script, Args: append([]string{"--"}, args...)}}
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
	g.effect.Children = []resolve.Child{{Args: slices.Concat([]string{"gh"}, word.Split(expansion), extra)}}
	return true
}

func (g *invocation) editAliases() {
	remember := func(name, expansion string) {
		g.effect.World = g.git.Remember(g.effect.World, aliasNote+name, expansion)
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
