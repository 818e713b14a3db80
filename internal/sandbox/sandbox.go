// Package sandbox builds a throwaway home with a fork in it, in which the guard can be tried without a network.
package sandbox

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/options"
	"github.com/git-guardrails/git-guardrails/internal/places"
	"github.com/git-guardrails/git-guardrails/internal/probe"
)

// Sandbox is a temporary home. Its fork is on main, which tracks the upstream remote.
type Sandbox struct {
	Home, Fork string
	Env        environ.Env // has none of the user's settings for git, gh, the agent or the guard
}

// New builds a Sandbox whose fork has the two remotes. The caller must Close it.
func New(ctx context.Context, env environ.Env, origin, upstream string) (*Sandbox, error) {
	home, err := os.MkdirTemp("", "git-guardrails")
	if err != nil {
		return nil, err
	}
	home = gitdir.Real(home)
	for _, prefix := range []string{options.Prefix, "GIT_", "GH_", "GITHUB_", "XDG_", "CLAUDE"} {
		env = env.WithoutPrefix(prefix)
	}
	s := &Sandbox{home, filepath.Join(home, "widget"), env.With("HOME", home).With("USERPROFILE", home).With("GIT_CONFIG_NOSYSTEM", "1")}
	err = os.Mkdir(s.Fork, 0o700)
	for _, args := range [][]string{
		{"init", "--quiet"},
		{"symbolic-ref", "HEAD", "refs/heads/main"},
		{"remote", "add", "origin", origin},
		{"remote", "add", "upstream", upstream},
		{"config", "branch.main.remote", "upstream"},
		{"config", "branch.main.merge", "refs/heads/main"},
	} {
		if err == nil {
			_, err = probe.Git(ctx, s.Env, probe.ConfigVariables(s.Env.Lookup), append([]string{"-C", s.Fork}, args...)...)
		}
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close removes the Sandbox.
func (s *Sandbox) Close() error { return os.RemoveAll(s.Home) }

// PushThrough pushes a branch to upstream with the git in a folder of shims, and reports whether that refused. Should it
// let the push through, git still may not use the network.
func (s *Sandbox) PushThrough(ctx context.Context, shims, branch string) (output string, refused bool) {
	cmd := exec.CommandContext(ctx, filepath.Join(shims, places.Program("git")), "push", "upstream", branch)
	cmd.Dir, cmd.Env = s.Fork, s.Env.With("GIT_ALLOW_PROTOCOL", "none")
	printed, _ := cmd.CombinedOutput()
	return string(printed), bytes.HasPrefix(printed, []byte("git-guardrails: blocked"))
}
