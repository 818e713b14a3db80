// Package idle tells what is uncommitted in a working tree that an agent returns to.
package idle

import (
	"context"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/probe"
)

// Tree returns the working tree that holds a file, which need not exist yet. It starts no subprocess.
func Tree(file string) (string, bool) {
	repo, found := gitdir.Find(file)
	return repo.Root, found && repo.Root != ""
}

// Uncommitted counts the changed and untracked files of a working tree. It leaves the index and its lock alone.
func Uncommitted(ctx context.Context, env []string, tree string) (int, error) {
	status, err := probe.Git(ctx, env, probe.ConfigVariables(environ.Env(env).Lookup),
		"-C", tree, "-c", "core.fsmonitor=false", "status", "--porcelain", "--untracked-files=all", "--renames")
	// Git quotes a line break in a name, so each file has one line.
	return strings.Count(status, "\n"), err
}
