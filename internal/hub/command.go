package hub

import (
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// invocation is a command while it is being worked out.
type invocation struct {
	*Finder
	client *Client
	cmd    Command
	row    row
	parsed argv.Parsed
	effect Effect
}

func (f *Finder) begin(client *Client, cmd Command, world git.World) *invocation {
	return &invocation{Finder: f, client: client, cmd: cmd, effect: Effect{World: world, Output: word.Unknown}}
}

// Run works out one of a client's commands in the given World.
func (f *Finder) Run(client *Client, cmd Command, world git.World) Effect {
	g := f.begin(client, cmd, world)
	g.run(cmd.Args[1:])
	return g.effect
}

func (g *invocation) run(args []string) {
	found, path, rest := g.client.splitCommand(args)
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
	g.effect.Name, g.effect.Online = found.name, found.effect != offline
	switch {
	case found.name == "api":
		g.callAPI()
	case found.name == "extension exec":
		g.extension(rest)
	case found.effect == writes && !g.onlyReads():
		g.effect.Targets = g.targets(found.target)
	}
	g.client.effects(g)
}

// splitCommand finds the command's words. An option before them takes the next word, unless it has a value.
func (c *Client) splitCommand(args []string) (found row, path string, rest []string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" || found.name == "" && word.Listed("-h --help --version", arg) {
			return found, path, append(rest, args[i:]...)
		}
		if strings.HasPrefix(arg, "-") {
			takesNext := !strings.Contains(arg, "=") && (len(arg) == 2 || strings.HasPrefix(arg, "--")) && i+1 < len(args)
			takesNext = takesNext && !word.Listed("--debug --vvv", arg)
			rest = append(rest, arg)
			if takesNext {
				i++
				rest = append(rest, args[i])
			}
			continue
		}
		longer := strings.TrimSpace(path + " " + arg)
		next, isGroup := c.findCommand(longer)
		if next.name == "" && !isGroup && found.name != "" {
			return found, path, append(rest, args[i:]...)
		}
		found, path = next, longer
		if c.dropsEarlyFlags {
			rest = nil
		}
		if !isGroup {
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

const repoFlag = "-R/--repo"

// unlisted judges words that are no command in the table: an extension, a newer command, or something unknown.
func (g *invocation) unlisted(path string, args []string) {
	if _, isGroup := g.client.findCommand(path); path == "" || path == "help" || isGroup {
		return
	}
	group, _, _ := strings.Cut(path, " ")
	g.effect.Online = !word.Listed("auth config alias", group)
	if word.Known(path) {
		g.extension(args)
		return
	}
	if !g.effect.Online || word.Known(group) && !g.client.groupWrites(group) {
		return
	}
	g.row, g.parsed = row{valued: repoFlag}, argv.Spec{Valued: repoFlag, Equals: true}.Parse(args)
	why := "its " + g.client.name + " command is not known before it runs"
	g.effect.Targets = doubted(g.targets("url > -R > "+g.client.checkout), why)
}

func (c *Client) groupWrites(group string) bool {
	for line := range rows(c.commands) {
		if strings.HasPrefix(line, group+" ") && strings.Contains(line, "\twrite\t") {
			return true
		}
	}
	return false
}

// extension finds the repositories that an extension is told about. What it does to them cannot be known.
func (g *invocation) extension(args []string) {
	g.row, g.parsed = row{valued: repoFlag}, argv.Spec{Valued: repoFlag, Equals: true}.Parse(args)
	if g.isSet("-h", "--help") {
		return
	}
	named := slices.Concat(g.source("-R"), g.source("url"))
	for variable := range strings.FieldsSeq(RepoVariables) {
		if len(named) == 0 && strings.Contains(g.client.checkout, variable) && g.spelledOut(variable) {
			named = g.source(variable)
		}
	}
	g.effect.Targets = doubted(named, "what this "+g.client.name+" command does is not known")
}

func doubted(targets []Target, why string) []Target {
	for i := range targets {
		targets[i].Doubt, targets[i].Naming = why, ""
	}
	return targets
}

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
	if host := g.parsed.Value("--hostname"); host != "" {
		return host
	}
	return g.client.defaultHost(g)
}

func (g *invocation) parseRepo(text string) forge.Repo { return g.client.parseRepo(g, text) }
