package shim

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// TriedVariable tells a shim which programs have already been given its command.
//
// The next git on the PATH may be a wrapper, such as pyenv's, that looks for another git in turn and so comes back to
// the shim. The shim must then skip that wrapper. The variable holds the number of the command's words, their digest,
// and the programs tried. It only ever chooses the program: each command is judged, whatever the variable says.
const TriedVariable = "GUARDRAILS_SHIM_TRIED"

// findReal returns the program that a command would have started without the shims, and the value of TriedVariable for
// it. fallback is a PATH for a child whose own has no such program.
func findReal(args []string, dir string, env environ.Env, fallback string) (program, tried string) {
	const separator = string(os.PathListSeparator)
	skipped := triedFor(args, env)
	folders := slices.Concat(filepath.SplitList(env.Get("PATH")), filepath.SplitList(fallback))
	for _, folder := range folders {
		path, err := exec.LookPath(filepath.Join(word.Path(dir, folder), args[0]))
		if err == nil && !slices.Contains(skipped, gitdir.Real(path)) && !probe.IsShim(path) {
			digest := state.Key(args[0]) + state.Key(args[1:]...)
			fields := slices.Concat([]string{strconv.Itoa(len(args) - 1), digest}, skipped, []string{gitdir.Real(path)})
			return path, strings.Join(fields, separator)
		}
	}
	return "", ""
}

// triedFor returns the programs that have handed this command back. A wrapper may have put words around it.
func triedFor(args []string, env environ.Env) []string {
	fields := filepath.SplitList(env.Get(TriedVariable))
	if len(fields) < 3 {
		return nil
	}
	count, err := strconv.Atoi(fields[0])
	const maxAdded = 32
	for start := 1; err == nil && count >= 0 && start+count <= len(args) && start < maxAdded; start++ {
		isWhole := count > 0 || len(args) == 1
		if isWhole && state.Key(args[0])+state.Key(args[start:start+count]...) == fields[1] {
			return fields[2:]
		}
	}
	return nil
}
