package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/policy/pyregex"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Call is what a policy sees of a tool call.
type Call struct {
	Texts    []string // the commands, as written
	Commands []Command
	Paths    []string // the files that it writes or removes, absolute and clean
	MCPTool  string
}

// Command is a simple command.
type Command struct {
	Args   []string
	Source string
	// Targets describe where it lands. With none, or an unknown one, a rule's target always matches.
	Targets []string
}

// Match is a rule that fires.
type Match struct {
	Rule    *Rule
	Subject string // the command, path or tool
	Fault   error  // the rule could not be matched, and so counts as matching
}

// Match returns every rule that fires on a call. For each path only the first rule counts.
func (p *Policy) Match(call Call) []Match {
	var matches []Match
	// test reports a match. After one time-out, the rest of the rules would only add to the wait.
	test := func(rule *Rule, subject string, matched bool, fault error) bool {
		if matched || fault != nil {
			matches = append(matches, Match{rule, subject, fault})
		}
		return matched || fault != nil
	}
	paths, restricted, allowed := slices.Clone(call.Paths), false, false
	for _, rule := range p.Rules {
		if len(matches) > 0 && matches[len(matches)-1].Fault != nil {
			return matches
		}
		search := func(text string) bool {
			matched, fault := rule.pattern.Match(text)
			return test(rule, text, matched, fault)
		}
		switch {
		case rule.List == PathConfirm:
			paths = slices.DeleteFunc(paths, func(path string) bool { return search(filepath.ToSlash(path)) })
		case rule.List == MCPAllow && call.MCPTool != "":
			matched, _ := rule.pattern.Match(call.MCPTool)
			restricted, allowed = true, allowed || matched
		case rule.List == MCPDeny && call.MCPTool != "":
			search(call.MCPTool)
		case rule.List == MCPAllow || rule.List == MCPDeny:
		case rule.pattern != nil:
			_ = slices.ContainsFunc(call.Texts, search)
		default:
			_ = slices.ContainsFunc(call.Commands, func(cmd Command) bool {
				matched, fault := rule.matchCommand(cmd)
				return test(rule, cmd.Source, matched, fault)
			})
		}
	}
	test(&Rule{List: MCPAllow, Reason: "the tool is not in " + MCPAllow, Tier: Immediate},
		call.MCPTool, restricted && !allowed, nil)
	return matches
}

func (r *Rule) matchCommand(cmd Command) (bool, error) {
	if !slices.Contains(r.programs, word.Program(cmd.Args[0])) {
		return false, nil
	}
	if matched, err := matchAny(r.verbs, afterOptions(cmd.Args[1:])); !matched || err != nil {
		return false, err
	}
	if r.target == nil || len(cmd.Targets) == 0 || !word.AllKnown(cmd.Targets) {
		return true, nil
	}
	return matchAny(r.target, cmd.Targets)
}

func matchAny(pattern *pyregex.Pattern, texts []string) (bool, error) {
	for _, text := range texts {
		if matched, err := pattern.Match(text); matched || err != nil {
			return matched, err
		}
	}
	return false, nil
}

// afterOptions returns the arguments from each place where the verb may be: any option may have taken a value.
func afterOptions(args []string) []string {
	var tails []string
	tail := strings.Join(args, " ")
	for i, arg := range args {
		tails = append(tails, tail)
		tail = tail[min(len(tail), len(arg)+1):]
		mayBeValue := i > 0 && strings.HasPrefix(args[i-1], "-") && !strings.Contains(args[i-1], "=")
		if !strings.HasPrefix(arg, "-") && !mayBeValue && !word.Opaque(arg) {
			break
		}
	}
	return tails
}
