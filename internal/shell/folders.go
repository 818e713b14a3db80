package shell

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// changeFolder follows cd, pushd and popd.
func (w *walker) changeFolder(s *state, builtin string, args []string) []*state {
	parsed := argv.Spec{InOrder: true}.Parse(args)
	target, stack := parsed.Operand(0), s.dirStack
	switch {
	case builtin != "cd" && (len(parsed.Options) > 0 || strings.HasPrefix(target, "+")):
		target, stack = word.Unknown, []string{word.Blurred}
	case builtin == "popd" || builtin == "pushd" && len(parsed.Operands) == 0:
		if len(stack) == 0 && w.dialect == PowerShell {
			return s.ending(LikelySuccess)
		}
		if len(stack) == 0 {
			return s.ending(LikelyFailure)
		}
		target = stack[len(stack)-1]
		if target != word.Blurred {
			stack = stack[:len(stack)-1]
		}
	case len(parsed.Operands) == 0:
		target = w.scalar(s, "HOME")
	case target == "-":
		target = s.oldDir
		if target == "" {
			target = word.Unknown
		}
	}
	if builtin == "pushd" {
		stack = append(slices.Clip(stack), s.dir)
	}
	path := w.searchCDPATH(s, single(target))
	if parsed.Has("-P") {
		path = physical(s.dir, single(target))
	}
	exists, certain := s.folderExists(path)
	if !exists && word.Known(path) && strings.Contains(target, "..") {
		// Where the logical path leads nowhere, bash tries the physical one.
		if resolved := physical(s.dir, target); resolved != path {
			exists, _ = s.folderExists(resolved)
			if exists {
				path = resolved
			}
		}
	}
	stayed := s.clone().withStatus(failure)
	s.dir, s.oldDir, s.dirStack = path, s.dir, stack
	switch {
	case len(parsed.Operands) > 1:
		// Bash 5 refuses a second folder, while sh and the bash of macOS go to the first.
	case exists || builtin == "popd" || parsed.Operand(0) == "-" && target != word.Unknown:
		stayed.unlikely = true
	case certain:
		s.unlikely = true
	}
	return []*state{s.withStatus(success), stayed}
}

func (w *walker) searchCDPATH(s *state, target string) string {
	if search := w.variable(s, "CDPATH").text; search != "" && !strings.HasPrefix(target, ".") {
		for _, base := range filepath.SplitList(search) {
			path := word.Path(word.Path(s.dir, base), target)
			if exists, _ := s.folderExists(path); exists {
				return path
			}
		}
	}
	return word.Path(s.dir, target)
}

// physical resolves name as the kernel does, following each symbolic link before the ".." after it.
func physical(dir, name string) string {
	joined := name
	if runtime.GOOS == "windows" {
		joined = word.Path(dir, name) // There .. is resolved first.
	} else if !filepath.IsAbs(name) {
		joined = dir + string(filepath.Separator) + name
	}
	if resolved, err := filepath.EvalSymlinks(joined); err == nil {
		return resolved
	}
	return word.Path(dir, name)
}
