package git

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// invocation is a git command while it is being worked out.
type invocation struct {
	*Resolver
	cmd    Command
	facts  facts
	effect Effect

	dir, gitDir, workTree string
	parameters            []setting // from -c and --config-env
	doubt                 string    // why its own options hide the repository

	found  *place
	loaded *config
}

var gitOptions = argv.Spec{
	Valued:  "-C -c --git-dir --work-tree --namespace --config-env --super-prefix --attr-source --shallow-file",
	InOrder: true,
}

func (r *Resolver) begin(cmd Command, world World) *invocation {
	g := &invocation{Resolver: r, cmd: cmd, facts: r.worlds.facts(world), dir: cmd.Dir}
	g.gitDir, g.workTree = g.getenv("GIT_DIR"), g.getenv("GIT_WORK_TREE")
	return g
}

// in returns an invocation in another repository, with this one's settings and edits.
func (g *invocation) in(dir string) *invocation {
	return &invocation{Resolver: g.Resolver, cmd: g.cmd, facts: g.facts, dir: dir, parameters: g.parameters}
}

func (g *invocation) getenv(name string) string {
	value, _ := g.cmd.LookupEnv(name)
	return value
}

func (g *invocation) fact(parts ...string) (string, bool) { return g.facts.Get(key(parts...)) }

func (g *invocation) record(value string, parts ...string) {
	g.facts, g.loaded = g.facts.With(key(parts...), value), nil
}

// readOptions applies git's own options, and returns the verb and its arguments.
func (g *invocation) readOptions(args []string) []string {
	parsed := gitOptions.Parse(args)
	for _, option := range parsed.Options {
		switch option.Name {
		case "-C":
			g.changeFolder(option.Value)
		case "--git-dir":
			g.gitDir = option.Value
		case "--work-tree":
			g.workTree = option.Value
		case "--bare":
			if g.gitDir == "" {
				g.gitDir = g.dir
			}
		case "-c":
			g.parameters = append(g.parameters, parameter(option.Value, "-c"))
		case "--config-env":
			name, variable, _ := strings.Cut(option.Value, "=")
			g.parameters = append(g.parameters, parameter(name+"="+g.getenv(variable), "--config-env"))
		case "-h", "--help":
			return []string{"help"}
		case "-v", "--version", "--html-path", "--man-path", "--info-path", "--list-cmds":
			return []string{"version"}
		}
		g.found, g.loaded = nil, nil
	}
	return parsed.Operands
}

func (g *invocation) changeFolder(dir string) {
	// The kernel follows a link before it goes up; a shell's cd does not.
	if strings.Contains(dir, "..") && word.Known(g.dir) {
		g.dir = gitdir.Real(g.dir)
	}
	g.dir = word.Path(g.dir, dir)
}

func (g *invocation) folderExists(path string) (exists, certain bool) {
	if g.cmd.FolderExists != nil {
		return g.cmd.FolderExists(path)
	}
	return isFolder(path), true
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func parameter(text, origin string) setting {
	name, value, hasValue := strings.Cut(text, "=")
	if !hasValue {
		value = "true"
	}
	return setting{key: canonicalKey(name), value: value, scope: scopeCommand, origin: origin}
}

// commandSettings returns the settings that the environment and the options give, weakest first.
func (g *invocation) commandSettings() []setting {
	const maxCount = 1000
	var settings []setting
	count, _ := strconv.Atoi(g.getenv("GIT_CONFIG_COUNT"))
	for i := range min(count, maxCount) {
		n := strconv.Itoa(i)
		settings = append(settings, setting{
			canonicalKey(g.getenv("GIT_CONFIG_KEY_" + n)), g.getenv("GIT_CONFIG_VALUE_" + n),
			scopeCommand, "GIT_CONFIG_KEY_" + n,
		})
	}
	for _, text := range word.Split(g.getenv("GIT_CONFIG_PARAMETERS")) {
		settings = append(settings, parameter(text, "GIT_CONFIG_PARAMETERS"))
	}
	return append(settings, g.parameters...)
}

// childEnv is how git hands its options down to the programs that it starts.
func (g *invocation) childEnv() []string {
	var env []string
	if len(g.parameters) > 0 {
		parameters := []string{g.getenv("GIT_CONFIG_PARAMETERS")}
		for _, s := range g.parameters {
			parameters = append(parameters, word.Quote(s.key+"="+s.value))
		}
		env = append(env, "GIT_CONFIG_PARAMETERS="+strings.Join(parameters, " "))
	}
	if g.gitDir != "" {
		env = append(env, "GIT_DIR="+word.Path(g.dir, g.gitDir))
	}
	return slices.Clip(env)
}
