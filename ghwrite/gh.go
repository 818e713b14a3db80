package ghwrite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/word"
	"github.com/git-guardrails/git-guardrails/resolve"
)

// invocation is a gh command while it is being worked out.
type invocation struct {
	*Finder
	cmd    Command
	row    row
	parsed argv.Parsed
	effect Effect
}

func (f *Finder) begin(cmd Command, world resolve.World) *invocation {
	return &invocation{Finder: f, cmd: cmd, effect: Effect{World: world, Output: word.Unknown}}
}

// Gh works out a gh command in the given World.
func (f *Finder) Gh(cmd Command, world resolve.World) Effect {
	g := f.begin(cmd, world)
	g.run(cmd.Args[1:])
	return g.effect
}

func (g *invocation) run(args []string) {
	found, path, rest := splitCommand(args)
	if found.name == "" {
		if !g.expandAlias(path, rest) {
			g.unlisted(path, rest)
		}
		return
	}
	g.row, g.parsed = found, argv.Spec{Valued: found.valued, Equals: true}.Parse(rest)
	if g.isSet("-h", "--help") {
		return
	}
	g.effect.Name, g.effect.Online = found.name, found.effect != "offline"
	switch {
	case found.name == "api":
		g.api()
	case found.name == "extension exec":
		g.extension(rest)
	case found.effect == "write" && !g.onlyReads():
		g.effect.Targets = g.targets(found.target)
	}
	g.changeWorld()
}

// splitCommand finds the command's words as gh does: an option before them takes the next word, unless it has a value.
func splitCommand(args []string) (found row, path string, rest []string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" || found.name == "" && word.Listed("-h --help --version", arg) {
			return found, path, append(rest, args[i:]...)
		}
		if strings.HasPrefix(arg, "-") {
			takesNext := !strings.Contains(arg, "=") && (len(arg) == 2 || strings.HasPrefix(arg, "--")) && i+1 < len(args)
			if rest = append(rest, arg); takesNext {
				i++
				rest = append(rest, args[i])
			}
			continue
		}
		longer := strings.TrimSpace(path + " " + arg)
		next, isGroup := findCommand(longer)
		if next.name == "" && !isGroup && found.name != "" {
			return found, path, append(rest, args[i:]...)
		}
		if found, path = next, longer; !isGroup {
			return found, path, append(rest, args[i+1:]...)
		}
	}
	return found, path, rest
}

// isSet reads a boolean flag.
func (g *invocation) isSet(names ...string) bool {
	option, given := g.parsed.Last(names...)
	return given && (!option.HasValue || !word.Listed("false f 0", strings.ToLower(option.Value)))
}

func (g *invocation) onlyReads() bool {
	switch g.row.name {
	case "issue develop":
		return g.isSet("-l", "--list")
	case "secret set":
		return g.isSet("--no-store")
	}
	return false
}

const anyTarget = "url > -R > GH_REPO > default > remotes"

// unlisted judges words that are no command in the table: an extension, a newer command, or something unknown.
func (g *invocation) unlisted(path string, args []string) {
	if _, isGroup := findCommand(path); path == "" || path == "help" || isGroup {
		return
	}
	group, _, _ := strings.Cut(path, " ")
	if g.effect.Online = !word.Listed("auth config alias", group); word.Known(path) {
		g.extension(args)
		return
	}
	if !g.effect.Online || word.Known(group) && !groupWrites(group) {
		return
	}
	g.row, g.parsed = row{valued: "-R/--repo"}, argv.Spec{Valued: "-R/--repo", Equals: true}.Parse(args)
	g.effect.Targets = doubted(g.targets(anyTarget), "its gh command is not known before it runs")
}

func groupWrites(group string) bool {
	for line := range rows(commandTable) {
		if strings.HasPrefix(line, group+" ") && strings.Contains(line, "\twrite\t") {
			return true
		}
	}
	return false
}

// extension finds the repositories that an extension is told about. What it does to them cannot be known.
func (g *invocation) extension(args []string) {
	g.row, g.parsed = row{valued: "-R/--repo"}, argv.Spec{Valued: "-R/--repo", Equals: true}.Parse(args)
	if g.isSet("-h", "--help") {
		return
	}
	named := slices.Concat(g.source("-R"), g.source("url"))
	if len(named) == 0 && g.spelledOut("GH_REPO") {
		named = g.source("GH_REPO")
	}
	g.effect.Targets = doubted(named, "what this gh command does is not known")
}

func doubted(targets []Target, why string) []Target {
	for i := range targets {
		targets[i].Doubt, targets[i].Naming = why, ""
	}
	return targets
}

func (g *invocation) getenv(name string) string { return get(g.cmd.LookupEnv, name) }

func (g *invocation) spelledOut(variable string) bool {
	return g.cmd.SpelledOut != nil && g.cmd.SpelledOut(variable)
}

func (g *invocation) readFile(name string) string {
	if g.cmd.ReadFile == nil {
		return word.Unknown
	}
	return g.cmd.ReadFile(name)
}

func (g *invocation) host() string {
	return cmp.Or(g.parsed.Value("--hostname"), g.defaultHost(g.cmd.LookupEnv))
}
