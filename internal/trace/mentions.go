package trace

import (
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/ghwrite"
	"github.com/git-guardrails/git-guardrails/internal/word"
	"github.com/git-guardrails/git-guardrails/resolve"
)

// Mentions reads text that cannot be followed, in any language, for the commands that it spells out. Their folder,
// and so their targets, are unknown.
func (t *Tracer) Mentions(text string) Trace {
	const maxWords, maxMentions = 32, 2000
	var found Trace
	seen := map[string]bool{}
	for line := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune("\n;|&", c) }) {
		if !strings.Contains(line, "git") && !strings.Contains(line, "gh") || strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		words := strings.FieldsFunc(strings.ReplaceAll(line, `\n`, " "), func(c rune) bool { return strings.ContainsRune(" \t\r'\"`()[],", c) })
		for i, first := range words {
			program := word.Program(first[strings.LastIndexAny(first, "={")+1:])
			if !resolve.IsGit(program) && program != "gh" && program != Self {
				continue
			}
			if len(seen) == maxMentions {
				// The rest is not read, so any of it may be a push.
				found.Git = append(found.Git, Git{Command: Command{Source: "too many git commands to read"}, Effect: resolve.Effect{Verb: "push", Writes: true, Online: true}})
				return found
			}
			args := append([]string{program}, words[i+1:min(len(words), i+maxWords)]...)
			if source := strings.Join(args, " "); !seen[source] {
				seen[source] = true
				t.mention(&found, Command{Args: args, Dir: word.Unknown, Source: source})
			}
		}
	}
	return found
}

func (t *Tracer) mention(found *Trace, cmd Command) {
	request := resolve.Command{Args: cmd.Args, Dir: cmd.Dir, LookupEnv: t.env.Lookup}
	switch cmd.Args[0] {
	case Self:
		found.Commands = append(found.Commands, cmd)
	case "gh":
		if effect := t.hub.Gh(ghwrite.Command{Command: request}, 0); effect.Name != "" {
			found.GitHub = append(found.GitHub, GitHub{cmd, effect})
		}
	default:
		// A variable in the verb's place may hold options.
		request.Args = slices.DeleteFunc(slices.Clone(cmd.Args), func(arg string) bool { return strings.HasPrefix(arg, "$") })
		effect := t.git.Git(request, 0)
		if slices.Contains(cmd.Args, "push") && !resolve.IsGit("git-"+effect.Verb) {
			effect.Verb, effect.Online = "push", true
		}
		if found.Git = append(found.Git, Git{Command: cmd, Effect: effect}); effect.Verb == "guardrails" {
			cmd.Args = append([]string{Self}, effect.Args...)
			found.Commands = append(found.Commands, cmd)
		}
	}
}
