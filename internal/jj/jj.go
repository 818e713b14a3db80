// Package jj is the model of Jujutsu: which git remote it pushes to. From there on git's own rules apply.
package jj

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// The commands, by what they do. No alias can replace one.
const (
	reading = "b bookmark config diff evolog evolution-log file gerrit git help interdiff log obslog op operation " +
		"root show st status tag util version workspace"
	writing = "abandon absorb arrange bisect ci commit desc describe diffedit duplicate edit fix metaedit new next " +
		"parallelize prev rebase redo resolve restore revert sign simplify-parents sparse split squash undo unsign"
)

var options = argv.Spec{
	Valued: "-R/--repository --config --config-file --at-op --at-operation --color --remote -b/--bookmark --branch " +
		"-r/--revision --revisions -c/--change --named -o/--option --remote-branch --depth --git-repo --fetch-tags " +
		"-m/--message --push --push-url --fetch",
	Equals: true,
}

// invocation is a jj command while it is being worked out.
type invocation struct {
	git    *git.Resolver
	cmd    git.Command
	parsed argv.Parsed
	plan   git.Plan
	place  workspace
}

// Follow works out a jj command in the given World.
func Follow(resolver *git.Resolver, cmd git.Command, world git.World) git.Plan {
	j := &invocation{git: resolver, cmd: cmd, plan: git.Plan{World: world}}
	j.read(cmd.Args[1:])
	if j.parsed.Has("-h", "--help") {
		return j.plan
	}
	verb, action := j.parsed.Operand(0), j.parsed.Operand(1)
	switch {
	case verb == "git":
		j.throughGit(action, j.parsed.Operands[min(2, len(j.parsed.Operands)):])
	case verb == "gerrit" && action == "upload":
		j.push("gerrit.default-remote", "gerrit")
	case verb == "config":
		j.editSetting(action)
	case verb == "util" && action == "exec":
		j.plan.Children = []git.Child{{Args: j.parsed.Operands[2:]}}
	case word.Listed("b bookmark tag op operation file", verb):
		j.plan.Writes = !word.Listed("l list log show diff annotate search", action)
	default:
		j.plan.Writes = word.Listed(writing, verb) || !word.Known(verb)
	}
	return j.plan
}

// read parses the arguments, with aliases expanded.
func (j *invocation) read(args []string) {
	var seen []string
	for {
		j.parsed = options.Parse(args)
		j.place = findWorkspace(word.Path(j.cmd.Dir, j.parsed.Value("--repository")))
		verb := j.parsed.Operand(0)
		if verb == "" || word.Listed(reading, verb) || word.Listed(writing, verb) || slices.Contains(seen, verb) {
			return
		}
		alias := j.setting("aliases." + verb)
		if alias == nil {
			return
		}
		at := j.parsed.Indexes[0]
		args, seen = slices.Concat(args[:at], alias, args[at+1:]), append(seen, verb)
	}
}

func (j *invocation) throughGit(action string, operands []string) {
	switch {
	case action == "push" || !word.Known(action):
		j.push("git.push", "")
	case action == "fetch":
		j.plan.Writes, j.plan.Online = true, true
	case action == "import" || action == "export":
		j.plan.Writes = true
	case action == "init" && !j.parsed.Has("--git-repo"):
		j.run(j.cmd, append([]string{"init"}, operands...)...)
	case action == "clone":
		j.run(j.cmd, append([]string{
			"clone", "--origin", cmp.Or(j.parsed.Value("--remote"), "origin"), "--",
		}, operands...)...)
	case action == "remote" && len(operands) > 1:
		j.editRemote(operands)
	}
}

func (j *invocation) editRemote(operands []string) {
	name := operands[1]
	if url := j.parsed.Value("--fetch"); url != "" {
		operands = append(slices.Clip(operands), url)
	}
	if operands[0] != "set-url" || len(operands) > 2 {
		j.run(j.inStore(), append([]string{"remote"}, operands...)...)
	}
	if url := j.parsed.Value("--push", "--push-url"); url != "" {
		j.run(j.inStore(), "remote", "set-url", "--push", name, url)
	}
}

func (j *invocation) run(in git.Command, args ...string) {
	j.plan.Commands = append(j.plan.Commands, in.Running(append([]string{"git"}, args...)...))
}

// inStore returns a command in the git repository behind the workspace. Where none is on disk, an earlier command may
// make it, and then git's own search finds the same place.
func (j *invocation) inStore() git.Command {
	cmd := j.cmd
	cmd.Dir = j.place.root
	if j.place.gitDir == "" {
		return cmd
	}
	return cmd.WithEnv("GIT_DIR", j.place.gitDir)
}

// push picks the remote as jj does. Git's settings for branches, and remote.pushDefault, play no part.
func (j *invocation) push(setting, lastResort string) {
	remotes, _ := j.git.Remotes(j.inStore(), j.plan.World)
	has := func(name string) bool {
		return slices.ContainsFunc(remotes, func(r git.Remote) bool { return r.Name == name })
	}
	remote := j.parsed.Value("--remote")
	if remote == "" {
		remote = strings.Join(j.setting(setting), "")
	}
	switch {
	case remote != "":
	case len(remotes) == 1:
		remote = remotes[0].Name
	case !has("origin") && has(lastResort):
		remote = lastResort
	default:
		remote = "origin"
	}
	j.run(j.inStore(), "push", "--no-recurse-submodules", "--", remote, word.Unknown)
}
