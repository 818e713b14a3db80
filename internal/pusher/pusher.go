// Package pusher is the table of programs that push on the user's behalf: which of their verbs do, and to which remote.
package pusher

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Program is a row of the table.
type Program struct {
	valued string // its options that take a value
	folder string // the option that names the folder to run in
	verbAt int    // how many operands precede the verb; -1 for a program with no verbs
	pushes []form
	// writes are the verbs that only change the repository, and fetches those that also read from a remote.
	writes, fetches string
	// handsOn says that git gets any verb which the program lacks. Then own lists the verbs that are in no other field.
	handsOn bool
	own     string
	// remote holds the sources of the remote, best first. See invocation.source.
	remote []string
}

// form picks out the uses of some verbs that push.
type form struct {
	verbs  string // empty for any
	unless string // not with one of these options
	// Only with one of these options, or with this setting true. In the setting, * is the operand before the verb.
	needs, setting string
}

// The programs.
var (
	Graphite = &Program{
		valued: "--cwd -m/--message --branch", folder: "--cwd",
		pushes: []form{{verbs: "submit s ss merge"}},
		writes: "create c modify m absorb ab checkout co up u down d top t bottom b restack r move fold pop rename rn " +
			"reorder revert split sp squash sq delete dl continue cont abort undo init track tr untrack utr",
		fetches: "sync get", handsOn: true,
		own: "log l ls ll info parent children trunk auth config aliases completion changelog dash demo docs feedback " +
			"guide mcp pr unlink freeze unfreeze upgrade",
		remote: []string{"graphite", "=origin"},
	}
	Town = &Program{
		valued: "-m/--message -t/--title -b/--body",
		pushes: []form{
			{verbs: "sync", unless: "--no-push"},
			{verbs: "propose ship delete rename compress combine merge detach swap set-parent skip continue undo"},
			{verbs: "hack append prepend", needs: "--propose --sync", setting: "git-town.share-new-branches"},
		},
		fetches: "sync hack append prepend",
		remote:  []string{"$GIT_TOWN_DEV_REMOTE", "git-town.dev-remote", "town", "=origin"},
	}
	Flow = &Program{
		valued: "-m/--message -f/--messagefile -u/--signingkey -T/--tagname", verbAt: 1,
		pushes: []form{
			{verbs: "publish"},
			{verbs: "finish", needs: "-p --push --pushproduction --pushdevelop --pushtag", setting: "gitflow.*.finish.push"},
			{verbs: "delete", needs: "-r --remote"},
		},
		writes: "start finish delete rebase checkout rename", fetches: "pull track",
		remote: []string{"gitflow.origin", "=origin"},
	}
	Review = &Program{
		valued: "-r/--remote -t/--topic --reviewers --notify --message", verbAt: -1,
		pushes: []form{{unless: "-l --list -d --download -x --cherrypick -X --cherrypickindicate -N --cherrypickonly " +
			"-m --compare -s --setup --version --license"}},
		remote: []string{"--remote", "gitreview.remote", "gitreview", "=gerrit"},
	}
	Stack = &Program{
		valued: "--remote", verbAt: 1,
		pushes: []form{{verbs: "submit push sync link"}},
		remote: []string{"--remote", "remote.pushDefault", "=origin"},
	}
	Hub = &Program{
		valued: "-C -c", handsOn: true, fetches: "sync",
		own: "api browse ci-status compare create delete fork gist issue pr pull-request release alias",
	}
)

type invocation struct {
	*Program
	git    *git.Resolver
	cmd    git.Command
	world  git.World
	parsed argv.Parsed
}

// Follow works out one of the program's commands in the given World.
func (p *Program) Follow(resolver *git.Resolver, cmd git.Command, world git.World) git.Plan {
	run := invocation{p, resolver, cmd, world, argv.Spec{Valued: p.valued}.Parse(cmd.Args[1:])}
	run.cmd.Dir = word.Path(cmd.Dir, run.parsed.Value(p.folder))
	verb := run.parsed.Operand(p.verbAt)
	plan := git.Plan{World: world, Online: word.Listed(p.fetches, verb)}
	plan.Writes = plan.Online || word.Listed(p.writes, verb)
	isListed := func(f form) bool { return word.Listed(f.verbs, verb) }
	switch {
	case run.parsed.Has("-h", "--help"):
		return git.Plan{World: world}
	case slices.ContainsFunc(p.pushes, func(f form) bool { return run.fits(f, verb) }):
		plan.Commands = []git.Command{run.cmd.Running("git", "push", "--no-recurse-submodules",
			"--", run.chosenRemote(), word.Unknown)}
	case p.handsOn && !plan.Writes && !word.Listed(p.own, verb) && !slices.ContainsFunc(p.pushes, isListed):
		plan.Commands = run.handOn()
	}
	return plan
}

func (run invocation) fits(f form, verb string) bool {
	if f.verbs != "" && !word.Listed(f.verbs, verb) || run.parsed.HasListed(f.unless) {
		return false
	}
	if f.needs == "" || run.parsed.HasListed(f.needs) {
		return true
	}
	return f.setting != "" && git.IsTrue(run.setting(strings.Replace(f.setting, "*", run.parsed.Operand(0), 1)))
}

// handOn returns the command as git gets it. A push may name several remotes, with commas.
func (run invocation) handOn() []git.Command {
	args := slices.Clone(run.cmd.Args)
	args[0] = "git"
	for _, option := range run.parsed.Options {
		if option.Name == run.folder && args[option.Index] == run.folder && option.HasValue {
			args[option.Index], args[option.Index+1] = "-C", "."
		}
	}
	if run.parsed.Operand(0) != "push" || run.parsed.Operand(1) == "" {
		return []git.Command{run.cmd.Running(args...)}
	}
	var commands []git.Command
	for remote := range strings.SplitSeq(run.parsed.Operand(1), ",") {
		args[1+run.parsed.Indexes[1]] = remote
		commands = append(commands, run.cmd.Running(slices.Clone(args)...))
	}
	return commands
}

func (run invocation) setting(key string) string { return run.git.Setting(run.cmd, run.world, key) }

func (run invocation) chosenRemote() string {
	for _, source := range run.remote {
		if remote := run.source(source); remote != "" {
			return remote
		}
	}
	return ""
}

// source returns what one source yields: an --option, a $VARIABLE, a git.setting, an =answer, or a program's own file.
func (run invocation) source(name string) string {
	switch {
	case name[0] == '-':
		return run.parsed.Value(name)
	case name[0] == '$':
		return run.cmd.Getenv(name[1:])
	case name[0] == '=':
		return name[1:]
	case strings.Contains(name, "."):
		return run.setting(name)
	}
	at := run.git.Checkout(run.cmd, run.world)
	switch {
	case at.Dir == "":
		return ""
	case name == "graphite":
		var file struct{ Remote string }
		_ = json.Unmarshal(contents(at.Common, ".graphite_repo_config"), &file) // Without it, the default holds.
		return file.Remote
	case name == "town":
		return townRemote(at.Root)
	}
	return run.reviewRemote(filepath.Join(at.Root, ".gitreview"))
}

func contents(folder, name string) []byte {
	const maxSize = 1 << 20
	text, _ := textfile.Read(filepath.Join(folder, name), maxSize)
	return text
}

func townRemote(root string) string {
	var file struct {
		Hosting struct {
			Remote string `toml:"dev-remote"`
		}
	}
	for _, name := range []string{".git-branches.toml", ".git-town.toml", "git-town.toml"} {
		_ = toml.Unmarshal(contents(root, name), &file) // git-town refuses to run with a broken file.
	}
	return file.Hosting.Remote
}

// reviewRemote returns the remote that .gitreview names, or the URL with which git-review would add it.
func (run invocation) reviewRemote(file string) string {
	value := func(key string) string { return run.git.FileSetting(file, "gerrit."+key) }
	name := cmp.Or(value("defaultremote"), "gerrit")
	if run.setting("remote."+name+".url") != "" || value("host") == "" {
		return name
	}
	return "ssh://" + value("host") + "/" + value("project")
}
