package guard

import (
	"path/filepath"
	"slices"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/policy"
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
func (e *evaluation) applications() []*application {
	var all []*application
	open := func(file string, fromRepo bool) *application {
		if at := slices.IndexFunc(all, func(a *application) bool { return a.file == file }); at >= 0 {
			return all[at]
		} else if file == "" {
			return &application{}
		}
		all = append(all, &application{file, fromRepo, policy.Call{Texts: e.call.Scripts}})
		if e.call.Arguments != nil {
			all[len(all)-1].call.MCPTool = e.call.Tool
		}
		return all[len(all)-1]
	}
	user, byPlace := open(policy.First(policy.UserFiles(e.Env)), false), map[string]*application{}
	governing := func(place string) []*application {
		if byPlace[place] == nil {
			byPlace[place] = &application{}
			if root := e.repoOf(place).Root; root != "" {
				byPlace[place] = open(policy.First(policy.RepoFiles(root)), true)
			}
		}
		return slices.Compact([]*application{user, byPlace[place]})
	}
	for _, cmd := range e.policyCommands() {
		for _, a := range governing(cmd.dir) {
			if a.file != "" {
				a.call.Commands = append(a.call.Commands, cmd.resolved())
			}
		}
	}
	links := gitdir.Links{}
	for _, change := range e.changes() {
		// The files of one folder share their repository, unless one is a link or a repository itself.
		holder := links.Real(change.Path)
		if !change.Removed || !exists(filepath.Join(holder, ".git")) {
			holder = filepath.Dir(holder)
		}
		for _, a := range governing(holder) {
			if a.file != "" && !change.Metadata {
				a.call.Paths = append(a.call.Paths, spellings(change, links)...)
			}
		}
	}
	if len(byPlace) == 0 {
		governing(e.call.Dir)
	}
	return all
}

// PolicyCall returns all that a policy could see of a judged call.
func (v Verdict) PolicyCall(call agent.Call) policy.Call {
	e := evaluation{Verdict: v, call: call}
	whole := policy.Call{Texts: call.Scripts}
	for _, cmd := range e.policyCommands() {
		whole.Commands = append(whole.Commands, cmd.resolved())
	}
	for _, change := range e.changes() {
		if !change.Metadata {
			whole.Paths = append(whole.Paths, change.Path)
		}
	}
	return whole
}

// repoOf returns the repository that holds a path, or else the session's.
func (e *evaluation) repoOf(path string) gitdir.Repo {
	for _, place := range []string{word.Prefix(path), e.call.Dir} {
		if _, known := e.repos[place]; !known && place != "" {

			e.repos[place], _ = gitdir.Find(place)
		}
		if e.repos[place].Dir != "" {
			return e.repos[place]
		}
	}
	return gitdir.Repo{}
}

type placedCommand struct {
	policy.Command
	dir    string
	pushes []git.Push
}

// resolved adds the command's targets, which are worked out only where there is a policy to see them.
func (c placedCommand) resolved() policy.Command {
	c.Targets = pushTargets(c.pushes)
	return c.Command
}

// policyCommands returns each command as it is written, but git with its aliases expanded and its pushes resolved.
func (e *evaluation) policyCommands() []placedCommand {
	var commands []placedCommand
	for _, step := range e.Trace.Git {
		if step.Verb == "" && !git.IsGit(step.Command.Program()) {
			continue
		}
		for _, args := range [][]string{step.Command.Args, append([]string{"git", step.Verb}, step.Args...)} {
			commands = append(commands, placedCommand{
				policy.Command{Args: args, Source: step.Command.Source}, step.Dir, step.Pushes,
			})
		}
	}
	for _, cmd := range e.Trace.Commands {
		if !word.Listed("git cd pushd popd", cmd.Program()) {
			commands = append(commands, placedCommand{policy.Command{Args: cmd.Args, Source: cmd.Source}, cmd.Dir, nil})
		}
	}
	return commands
}

func pushTargets(pushes []git.Push) []string {
	var targets []string
	for _, push := range pushes {
		if !push.Happens() {
			continue
		}
		if push.Unknown != "" || len(push.Branches) == 0 {
			return nil
		}
		for _, branch := range push.Branches {
			targets = append(targets, "remote="+push.URL+" branch="+branch)
		}
	}
	return targets
}
