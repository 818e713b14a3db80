package trace

import (
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/hub"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Mentions reads text that cannot be followed, in any language, for the commands that it spells out. Their folder,
// and so their targets, are unknown.
func (t *Tracer) Mentions(text string) Trace {
	const maxWords, maxMentions = 32, 2000
	m, names, seen := &model{Tracer: t}, t.distinctNames(), map[string]bool{}
	endsCommand := func(c rune) bool { return strings.ContainsRune("\n;|&", c) }
	endsWord := func(c rune) bool { return strings.ContainsRune(" \t\r'\"`()[],", c) }
	for line := range strings.FieldsFuncSeq(text, endsCommand) {
		namesTool := slices.ContainsFunc(names, func(name string) bool { return strings.Contains(line, name) })
		if !namesTool || strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		words := strings.FieldsFunc(strings.ReplaceAll(line, `\n`, " "), endsWord)
		for i, first := range words {
			program := word.Program(first[strings.LastIndexAny(first, "={")+1:])
			if !git.IsGit(program) && !slices.Contains(names, program) {
				continue
			}
			if len(seen) == maxMentions {
				// The rest is not read, so any of it may be a push.
				rest := Command{Args: []string{"git"}, Source: "too many git commands to read"}
				m.trace.Git = append(m.trace.Git, Git{rest, git.Effect{Verb: "push", Writes: true, Online: true}})
				return m.trace
			}
			args := append([]string{program}, words[i+1:min(len(words), i+maxWords)]...)
			if source := strings.Join(args, " "); !seen[source] {
				seen[source] = true
				m.mention(Command{Args: args, Dir: word.Unknown, Source: source, Modelled: true})
			}
		}
	}
	return m.trace
}

func (m *model) mention(cmd Command) {
	tool, isTool := m.findTool(cmd.Args)
	if !isTool {
		return
	}
	if tool.Name == Self {
		m.trace.Commands = append(m.trace.Commands, cmd)
		return
	}
	request := git.Command{Args: cmd.Args, Dir: cmd.Dir, LookupEnv: m.env.Lookup}
	if tool.Name != "git" {
		m.run(tool, cmd, hub.Command{Command: request}, 0, true)
		return
	}
	// A variable in the verb's place may hold options.
	request.Args = slices.DeleteFunc(slices.Clone(cmd.Args), func(arg string) bool { return strings.HasPrefix(arg, "$") })
	effect := m.git.Git(request, 0)
	if slices.Contains(cmd.Args, "push") && !git.IsGit("git-"+effect.Verb) {
		effect.Verb, effect.Online = "push", true
	}
	m.trace.Git = append(m.trace.Git, Git{cmd, effect})
	for _, child := range effect.Children {
		if child.Script == "" && strings.HasPrefix(child.Args[0], "git-") {
			cmd.Args = child.Args
			m.mention(cmd)
		}
	}
}
