package git

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

func (s setting) isInclude() bool {
	return strings.HasPrefix(s.key, "include") && strings.HasSuffix(s.key, ".path")
}

// withIncludes redoes the includes that git could not judge on disk: those that an option or an earlier command
// adds, and those whose condition an earlier command has changed.
func (g *invocation) withIncludes(settings []setting) ([]setting, error) {
	if !slices.ContainsFunc(settings, setting.isInclude) {
		return settings, nil
	}
	var result []setting
	dropped := map[string]bool{}
	for _, s := range settings {
		if dropped[s.origin] {
			continue
		}
		result = append(result, s)
		if !s.isInclude() {
			continue
		}
		_, condition, _ := s.parts()
		if filepath.IsAbs(s.origin) && !g.mayHaveChanged(condition) {
			delete(dropped, g.includedPath(s))
			continue
		}
		path := g.includedPath(s)
		if !word.Known(path) {
			return nil, errors.New("it includes a configuration file that is not known before it runs")
		}
		dropped[path] = true
		if _, err := os.Stat(path); err != nil || !g.holds(condition, s.origin, settings) {
			continue
		}
		included, err := g.list("", "--includes", "--file", path)
		if err != nil {
			return nil, err
		}
		for _, inner := range included {
			inner.scope = s.scope
			result = append(result, inner)
		}
	}
	return result, nil
}

func (g *invocation) mayHaveChanged(condition string) bool {
	at := g.place()
	_, switched := g.fact(factHead, at.Dir)
	switch kind, _, _ := strings.Cut(condition, ":"); kind {
	case "onbranch":
		return switched
	case "hasconfig":
		return g.facts.Digest() != (facts{}).Digest()
	case "gitdir", "gitdir/i":
		return at.made
	}
	return false
}

func (g *invocation) includedPath(s setting) string {
	holder := s.origin
	if !filepath.IsAbs(holder) {
		holder = g.file(s.scope)
		if s.scope >= scopeLocal {
			holder = filepath.Join(g.place().Common, "config")
		}
	}
	return word.Path(filepath.Dir(holder), g.expandHome(s.value))
}

func (g *invocation) expandHome(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		return g.getenv("HOME") + "/" + rest
	}
	return path
}

// holds judges the condition of an includeIf.
func (g *invocation) holds(condition, holder string, settings []setting) bool {
	kind, glob, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	switch kind {
	case "":
		return true
	case "onbranch":
		branch, _ := g.branch()
		return !word.Known(branch) || matches(glob, branch, 0)
	case "hasconfig":
		return slices.ContainsFunc(settings, func(s setting) bool {
			section, _, name := s.parts()
			return section == "remote" && name == "url" && matches(strings.TrimPrefix(glob, "remote.*.url:"), s.value, 0)
		})
	case "gitdir", "gitdir/i":
		switch {
		case strings.HasPrefix(glob, "~/"):
			glob = gitdir.Real(g.getenv("HOME")) + glob[1:]
		case strings.HasPrefix(glob, "./"):
			glob = filepath.Dir(holder) + glob[1:]
		case !filepath.IsAbs(glob):
			glob = "/**/" + glob
		}
		var mode pattern.Mode
		if kind == "gitdir/i" {
			mode = pattern.NoGlobCase
		}
		return matches(filepath.ToSlash(glob), filepath.ToSlash(g.place().Dir), mode)
	}
	return false
}

func matches(glob, text string, mode pattern.Mode) bool {
	expr, err := pattern.Regexp(glob, mode|pattern.Filenames|pattern.EntireString|pattern.GlobLeadingDot)
	if err != nil {
		return false
	}
	matched, _ := regexp.MatchString(expr, text)
	return matched
}

func (g *invocation) includedFiles(settings []setting) map[string]bool {
	files := map[string]bool{}
	for _, s := range settings {
		if s.isInclude() {
			files[g.includedPath(s)] = true
		}
	}
	return files
}

// blurDoubtfulOrder makes unknown a choice of remote that both an edit and an included file make. Which one wins
// depends on where in the file git puts the edit.
func (g *invocation) blurDoubtfulOrder(settings config) {
	edits := slices.DeleteFunc(slices.Clone(settings.list), func(s setting) bool { return s.origin != earlierCommand })
	includedAnew := g.includedFiles(edits)
	for i, s := range settings.list {
		_, _, name := s.parts()
		if !settings.included[s.origin] || !word.Listed("pushdefault pushremote remote", name) {
			continue
		}
		for _, j := range settings.byKey[s.key] {
			other := settings.list[j]
			if other.scope == s.scope && other.value != s.value && (other.origin == earlierCommand || includedAnew[s.origin]) {
				settings.list[i].value, settings.list[j].value = word.Blurred, word.Blurred
			}
		}
	}
}
