package git

import (
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// printOutput answers the questions that scripts put to git on their way to a push.
func (g *invocation) printOutput(verb string, args []string) {
	question := strings.NewReplacer(" --quiet", "", " -q", "").Replace(verb + " " + strings.Join(args, " "))
	var lines []string
	switch question {
	case "rev-parse --show-toplevel":
		lines = []string{g.place().Root}
	case "branch --show-current", "rev-parse --abbrev-ref HEAD", "symbolic-ref --short HEAD", "symbolic-ref HEAD --short":
		if g.place().Dir != "" {
			branch, _ := g.branch()
			lines = []string{branch}
		}
	default:
		lines = g.printedSettings(verb, args)
	}
	if text := strings.Join(lines, "\n"); text != "" {
		g.effect.Output = word.Inferred + text + "\n"
	}
}

func (g *invocation) printedSettings(verb string, args []string) []string {
	if verb != "remote" && verb != "config" {
		return nil
	}
	parsed := configOptions.Parse(args)
	action, operands := configAction(parsed)
	readsOne := verb == "config" && action == "get" && len(operands) == 1 &&
		(len(parsed.Options) == 0 || len(parsed.Options) == 1 && parsed.Has("--get"))
	if verb == "config" && (!readsOne || !bearsOnTargets(canonicalKey(operands[0]))) || g.place().Dir == "" {
		return nil
	}
	switch settings, _ := g.config(); {
	case readsOne:
		return []string{settings.value(canonicalKey(operands[0]))}
	case len(args) == 0:
		return settings.remotes
	case parsed.Operand(0) != "get-url" || parsed.Has("--all") || !settings.hasRemote(parsed.Operand(1)):
		return nil
	case parsed.Has("--push"):
		return []string{settings.pushRoutes(parsed.Operand(1))[0].url}
	default:
		return []string{settings.fetchURL(parsed.Operand(1))}
	}
}
