// Package idle tells when an agent returns to a working tree after a pause, and what is uncommitted there.
package idle

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/probe"
)

// Tree returns the working tree that holds a file, which need not exist yet. It starts no subprocess.
func Tree(file string) (string, bool) {
	file, _ = filepath.Abs(file)
	repo, found := gitdir.Find(file)
	return repo.Root, found && repo.Root != ""
}

// Uncommitted counts the changed and untracked files of a working tree. It leaves the index and its lock alone, and
// runs none of the repository's programs. Since no filter runs, a filtered file that was only touched counts too.
func Uncommitted(ctx context.Context, env []string, tree string) (int, error) {
	tree, _ = filepath.Abs(tree)
	variables, args := probe.ConfigVariables(environ.Env(env).Lookup), []string{"-C", tree, "-c", "core.fsmonitor=false"}
	keys, _ := probe.Git(ctx, env, variables, "-C", tree, "config", "-z", "--name-only", "--get-regexp", `^filter\.`)
	for key := range strings.SplitSeq(keys, "\x00") {
		if strings.Contains(key, "=") {
			return 0, fmt.Errorf("the setting %q cannot be turned off", key)
		}
		if key != "" {
			args = append(args, "-c", key+"=")
		}
	}
	// Git would look into a submodule's files with that one's own filters.
	args = append(args, "status", "--porcelain", "--untracked-files=all", "--renames", "--ignore-submodules=dirty")
	status, err := probe.Git(ctx, env, variables, args...)
	// Git quotes a line break in a name, so each file has one line.
	return strings.Count(status, "\n"), err
}
