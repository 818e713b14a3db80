// Package branchwarn tells when a file is being edited on a protected branch.
package branchwarn

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/probe"
)

// Edit is an edit on a protected branch.
type Edit struct {
	Branch string
	Root   string // the working tree
	Repo   string // the git folder that all the repository's working trees share

	file string
	env  environ.Env
}

// Find reports whether a file, which need not exist yet, is in a working tree that has a protected branch checked
// out. A protected name may be a pattern such as release/*. Letter case is ignored. Only a reftable repository needs a
// subprocess.
func Find(ctx context.Context, env []string, file string, protected []string) (Edit, bool) {
	file, _ = filepath.Abs(file)
	repo, found := gitdir.Find(file)
	if !found || repo.Root == "" {
		return Edit{}, false
	}
	branch, err := repo.Branch(ctx, env)
	isProtected := slices.ContainsFunc(protected, func(pattern string) bool {
		matches, _ := path.Match(strings.ToLower(pattern), strings.ToLower(branch))
		return matches
	})
	edit := Edit{Branch: branch, Root: repo.Root, Repo: repo.Common, file: gitdir.Real(file), env: env}
	return edit, err == nil && branch != "" && isProtected
}

// Exempt asks git whether the file is ignored, or the repository has guardrails.allowMain.
func (e Edit) Exempt(ctx context.Context) bool {
	git := func(args ...string) (string, error) {
		return probe.Git(ctx, e.env, probe.ConfigVariables(e.env.Lookup),
			append([]string{"-C", e.Root, "-c", "core.fsmonitor=false"}, args...)...)
	}
	if allowed, _ := git("config", "--type=bool", "guardrails.allowMain"); strings.TrimSpace(allowed) == "true" {
		return true
	}
	_, err := git("check-ignore", "--quiet", "--", e.file)
	return err == nil
}
