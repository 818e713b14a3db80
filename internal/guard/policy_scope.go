package guard

import (
	"slices"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/policy"
	"github.com/git-guardrails/git-guardrails/internal/trace"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// application is a policy file, with the part of a call that it governs.
type application struct {
	file     string
	fromRepo bool
	call     policy.Call
}

// applications gives the whole call to the user's policy, and each part to the policy of the repository that it is in.
// What is in no repository counts as being in the session's.
func (h *hearing) applications() []*application {
	var all []*application
	open := func(file string, fromRepo bool) *application {
		if at := slices.IndexFunc(all, func(a *application) bool { return a.file == file }); at >= 0 {
			return all[at]
		} else if file == "" {
			return &application{}
		}
		all = append(all, &application{file, fromRepo, policy.Call{Texts: h.call.Scripts}})
		if h.call.Arguments != nil {
			all[len(all)-1].call.MCPTool = h.call.Tool
		}
		return all[len(all)-1]
	}
	user, byPlace := open(policy.First(policy.UserFiles(h.Env)), false), map[string]*application{}
	governing := func(place string) []*application {
		if byPlace[place] == nil {
			byPlace[place] = &application{}
			if root := h.repoOf(place).Root; root != "" {
				byPlace[place] = open(policy.First(policy.RepoFiles(root)), true)
			}
		}
		return slices.Compact([]*application{user, byPlace[place]})
	}
	for _, cmd := range h.policyCommands() {
		for _, a := range governing(cmd.dir) {
			a.call.Commands = append(a.call.Commands, cmd.Command)
		}
	}
	for _, change := range h.changes() {
		for _, a := range governing(change.Path) {
			if a.file != "" && !change.Metadata {
				a.call.Paths = append(a.call.Paths, spellings(change)...)
			}
		}
	}
	if len(byPlace) == 0 {
		governing(h.call.Dir)
	}
	return all
}

// PolicyCall returns all that a policy could see of a judged call.
func (v Verdict) PolicyCall(call Call) policy.Call {
	h := hearing{Verdict: v, call: call}
	whole := policy.Call{Texts: call.Scripts}
	for _, cmd := range h.policyCommands() {
		whole.Commands = append(whole.Commands, cmd.Command)
	}
	for _, change := range h.changes() {
		if !change.Metadata {
			whole.Paths = append(whole.Paths, change.Path)
		}
	}
	return whole
}

// repoOf returns the repository that holds a path, or else the session's.
func (h *hearing) repoOf(path string) gitdir.Repo {
	for _, place := range []string{word.Prefix(path), h.call.Dir} {
		if _, known := h.repos[place]; !known && place != "" {
			if h.repos == nil {
				h.repos = map[string]gitdir.Repo{}
			}
			h.repos[place], _ = gitdir.Find(place)
		}
		if h.repos[place].Dir != "" {
			return h.repos[place]
		}
	}
	return gitdir.Repo{}
}

type placedCommand struct {
	policy.Command
	dir string
}

// policyCommands returns each command as it is written, but git with its aliases expanded and its pushes resolved.
func (h *hearing) policyCommands() []placedCommand {
	var commands []placedCommand
	for _, step := range h.Trace.Git {
		targets := pushTargets(step)
		for _, args := range [][]string{step.Command.Args, append([]string{"git", step.Verb}, step.Args...)} {
			commands = append(commands, placedCommand{policy.Command{Args: args, Source: step.Command.Source, Targets: targets}, step.Dir})
		}
	}
	for _, cmd := range h.Trace.Commands {
		if !word.Listed("git cd pushd popd", cmd.Program()) {
			commands = append(commands, placedCommand{policy.Command{Args: cmd.Args, Source: cmd.Source}, cmd.Dir})
		}
	}
	return commands
}

func pushTargets(step trace.Git) []string {
	var targets []string
	for _, push := range step.Pushes {
		if push.Unknown != "" || len(push.Branches) == 0 {
			return nil
		}
		for _, branch := range push.Branches {
			targets = append(targets, "remote="+push.URL+" branch="+branch)
		}
	}
	return targets
}
