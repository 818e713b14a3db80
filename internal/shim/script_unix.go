//go:build unix

package shim

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// A shim is a script, which asks the guard and then starts the real program itself. A Go program in its place would
// hand on other signal settings than it got, and would die of a GOMEMLIMIT that was meant for something else.
const (
	askGuard = `[ -x %[1]s ] && eval "$(GOMEMLIMIT=off %[1]s shim %[2]s "$@" || echo "exit $?")"` + "\n"
	handOver = `PATH=$(set -f; IFS=:; for f in $PATH; do [ -e "$f/%s" ] || printf %%s: "$f"; done; printf %%s %s)
exec %s "$@"
`
)

// A test suite may run git thousands of times. These verbs push nothing, and no alias can replace them, so the guard is
// not asked, as long as the next git on the PATH is one that is known not to hand back.
const shortCut = `case ${1-} in add|branch|cat-file|commit|config|describe|diff|log|ls-files|rev-list|rev-parse|show|status)
	guardrails_rest=$PATH:
	while [ -n "$guardrails_rest" ]; do
		guardrails_next=${guardrails_rest%%%%:*} guardrails_rest=${guardrails_rest#*:}
		[ -x "${guardrails_next:-.}/git" ] && [ ! -e "$guardrails_next/%[1]s" ] && break
	done
	[ "${guardrails_next-}/git" = %[2]s ] && exec %[2]s "$@"
esac
`

// isGitItself tells git from a version manager's script, and from a link to a version manager.
func isGitItself(program string) bool {
	start, _ := textfile.Bytes(program, 512)
	return filepath.Base(gitdir.Real(program)) == "git" && bytes.Contains(start, []byte{0}) &&
		!strings.Contains(program, "shims")
}

func (pin Pin) makeShim(name, path string) error {
	// Bash hands on variables with any name, and with -p reads no start-up file.
	script := "#!/bin/bash -p\n"
	if _, err := os.Stat("/bin/bash"); err != nil {
		script = "#!/bin/sh\n"
	}
	folder := "/usr/bin"
	program, err := probe.Find(name, environ.Env{"PATH=" + pin.Path})
	if err == nil {
		folder = filepath.Dir(program)
	}
	if err == nil && isGitItself(program) {
		script += fmt.Sprintf(shortCut, probe.ShimMarker, word.Quote(program))
	}
	if !pin.Off {
		script += fmt.Sprintf(askGuard, word.Quote(pin.Program), word.Quote(filepath.Join(filepath.Dir(path), name)))
	}
	script += fmt.Sprintf(handOver, probe.ShimMarker, word.Quote(folder), name)
	return os.WriteFile(path, []byte(script), 0o700)
}
