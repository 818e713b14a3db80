package git

import (
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Git works out a git command, or a git-VERB one, in the given World.
func (r *Resolver) Git(cmd Command, world World) Effect {
	g := r.begin(cmd, world)
	g.effect.Output = word.Unknown
	args := cmd.Args[1:]
	if verb, dashed := strings.CutPrefix(strings.ToLower(word.Program(cmd.Args[0])), "git-"); dashed {
		args = append([]string{verb}, args...)
	}
	if words := g.expandAliases(g.readOptions(args)); len(words) > 0 {
		g.effect.Verb, g.effect.Args = words[0], words[1:]
		g.run(words[0], words[1:])
	}
	g.effect.Dir, g.effect.World = g.dir, r.worlds.intern(g.facts)
	return g.effect
}

func (g *invocation) run(verb string, args []string) {
	if len(args) > 0 && (args[0] == "--help" || args[0] == "-h" && len(args) == 1) {
		g.effect.Verb, g.effect.Args = "help", []string{verb}
		return
	}
	g.effect.Writes, g.effect.Online = reach(verb, args)
	g.effect.Online = g.effect.Online && !g.readsFolder(verb, args)
	for _, name := range namedFiles(verb, args) {
		g.effect.Files = append(g.effect.Files, word.Path(g.dir, name))
	}
	switch verb {
	case "push":
		g.push(args)
	case "send-pack", "http-push", "subtree", "lfs":
		g.otherPush(verb, args)
	case "submodule":
		g.submodule(args)
	case "init", "clone", "worktree":
		g.makesRepos = true
	case "commit":
		if g.makesRepos || g.gitDir != "" {
			g.effect.Checkout = g.place().Repo
		}
	case "rebase", "bisect", "for-each-repo":
		g.startsCommands(verb, args)
	}
	if !word.Known(verb) {
		g.unknownVerb(verb, args)
	} else if !isShipped(verb) {
		extension := Child{Args: append([]string{"git-" + verb}, args...), Dir: g.dir, Env: g.childEnv()}
		g.effect.Children = append(g.effect.Children, extension)
	}
	if g.cmd.Captured {
		g.printOutput(verb, args)
	}
	if edit := editFor(verb); edit != nil && !g.skipsEdit() {
		if at := g.place(); at.Dir != "" || word.Listed("clone init config", verb) {
			edit(g, args)
		}
	}
}

func editFor(verb string) func(*invocation, []string) {
	switch verb {
	case "remote":
		return (*invocation).editRemote
	case "config":
		return (*invocation).editConfig
	case "checkout":
		return (*invocation).checkout
	case "switch":
		return (*invocation).switchBranch
	case "branch":
		return (*invocation).editBranch
	case "rebase":
		return (*invocation).rebase
	case "stash":
		return (*invocation).stashBranch
	case "symbolic-ref":
		return (*invocation).symbolicRef
	case "bisect":
		return (*invocation).bisect
	case "fetch", "pull":
		return (*invocation).fetch
	case "commit", "merge", "cherry-pick", "revert", "am":
		return (*invocation).commit
	case "clone":
		return (*invocation).clone
	case "init":
		return (*invocation).initRepo
	case "worktree":
		return (*invocation).worktree
	case "submodule":
		return (*invocation).editSubmodule
	}
	return nil
}

// expandAliases returns the words that git ends up running. A shell alias becomes a child, and leaves no words.
func (g *invocation) expandAliases(words []string) []string {
	var seen []string
	for len(words) > 0 && word.Known(words[0]) && !isShipped(words[0]) && !slices.Contains(seen, words[0]) {
		settings, err := g.config()
		if err != nil {
			g.unknownPush("", "git "+words[0]+" may be an alias, and "+err.Error())
			break
		}
		alias, found := settings.last("alias."+strings.ToLower(words[0]), "alias."+words[0]+".command")
		if !found {
			break
		}
		if script, isShell := strings.CutPrefix(alias.value, "!"); isShell {
			g.effect.Children = append(g.effect.Children, shellChild(script, words[1:], g.topFolder(), g.childEnv()))
			return nil
		}
		seen = append(seen, words[0])
		words = g.readOptions(append(word.Split(alias.value), words[1:]...))
	}
	return words
}

// shellChild starts a script as git does, with any arguments after it.
func shellChild(script string, args []string, dir string, env []string) Child {
	if len(args) > 0 {
		script += ` "$@"`
	}
	return Child{Script: script, Args: append([]string{"sh"}, args...), Dir: dir, Env: env}
}

func (g *invocation) topFolder() string {
	if root := g.place().Root; root != "" {
		return root
	}
	return g.dir
}

// unknownVerb judges `git $x …` as a push where the other words, or the script's own text, suggest one.
func (g *invocation) unknownVerb(verb string, args []string) {
	if at := slices.Index(args, "push"); at >= 0 {
		g.doubt, g.found = "its options are not known before it runs", nil
		g.push(args[at+1:])
		return
	}
	if strings.Contains(verb, word.Blurred) {
		g.push(args)
		return
	}
	if remote := pushOptions.Parse(args).Operand(0); remote != "" && word.Known(remote) && g.place().doubt == "" {
		g.pushTo(choice{remote: remote, because: Named, doubt: "its git command is not known before it runs"})
	}
}

var rebaseOptions = argv.Spec{
	Valued: "-x/--exec --onto -s/--strategy -X/--strategy-option -C --whitespace --empty", Attached: "-S -r",
}

func (g *invocation) startsCommands(verb string, args []string) {
	start := func(child Child) { g.effect.Children = append(g.effect.Children, child) }
	switch {
	case verb == "rebase":
		for _, script := range rebaseOptions.Parse(args).Values("--exec") {
			start(shellChild(script, nil, g.topFolder(), g.childEnv()))
		}
	case verb == "bisect" && len(args) > 1 && args[0] == "run":
		start(Child{Args: args[1:], Dir: g.topFolder(), Env: g.childEnv()})
	case verb == "for-each-repo":
		operands := argv.Spec{Valued: "--config", InOrder: true}.Parse(args).Operands
		start(Child{Args: append([]string{"git"}, operands...), Dir: word.Unknown})
	}
}
