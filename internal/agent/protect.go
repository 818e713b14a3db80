package agent

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// UserFiles returns the agent's files and folders, outside any project, that can turn the guard off. A last element
// may be a pattern.
func (a *Agent) UserFiles(env environ.Env) []string {
	var files []string
	for name := range strings.FieldsSeq(a.userFiles) {
		if file := under(a.Folder(env), name); file != "" {
			files = append(files, file)
		}
	}
	return files
}

// ProjectFiles returns the patterns, with forward slashes, of files that can turn the guard off in any folder.
func (a *Agent) ProjectFiles() []string { return strings.Fields(a.projectFiles) }

// MatchesEnd reports whether a path ends in a pattern. Many disks ignore letter case, and a name with an unknown
// part matches whatever starts like it.
func MatchesEnd(pattern, file string) bool {
	for pattern != "." {
		name, wanted := strings.ToLower(filepath.Base(file)), path.Base(pattern)
		matches, _ := path.Match(wanted, name)
		// With nothing known of a name, only a folder that holds little else makes it a match.
		start := word.Prefix(name)
		mayMatch := start != name && strings.HasPrefix(wanted, start) &&
			(start != "" || strings.HasPrefix(pattern, ".git") && wanted != pattern)
		if !matches && !mayMatch {
			return false
		}
		pattern, file = path.Dir(pattern), filepath.Dir(file)
	}
	return true
}

// IsForgedBy reports whether a command hands the agent one of the guard's commands as though the user had typed it.
// input is whatever may be piped to the command.
func (a *Agent) IsForgedBy(args []string, input string) bool {
	isClient := func(arg string) bool {
		name, _, _ := strings.Cut(strings.ToLower(word.Program(arg)), "@")
		return word.Listed(a.Program+" "+a.packages, strings.TrimSuffix(name, ".cmd"))
	}
	// The client may follow a launcher such as npx.
	at := slices.IndexFunc(args[:min(len(args), 4)], isClient)
	if at < 0 {
		return false
	}
	text := " " + strings.Join(args[at+1:], " ") + " " + input
	text = strings.NewReplacer("=", " ", "'", " ", `"`, " ", "\n", " ").Replace(text)
	return slices.ContainsFunc(a.phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// ChannelIn returns the name by which a text reaches the agent's running client, or "".
func (a *Agent) ChannelIn(text string) string {
	for _, channel := range a.channels {
		lacks := func(part string) bool { return !strings.Contains(text, part) }
		if parts := strings.Fields(channel); !slices.ContainsFunc(parts, lacks) {
			return parts[0]
		}
	}
	return ""
}
