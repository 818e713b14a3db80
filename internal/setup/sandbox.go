package setup

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// sandbox is a temporary home in which the guard can be tried without a network. Its fork is on main, which tracks the
// upstream remote.
type sandbox struct {
	home, fork string
	env        environ.Env // has none of the user's settings for git, gh, an agent or the guard
}

// newSandbox builds a sandbox whose fork has the two remotes. The caller must close it.
func newSandbox(ctx context.Context, env environ.Env, origin, upstream string) (*sandbox, error) {
	home, err := os.MkdirTemp("", "git-guardrails")
	if err != nil {
		return nil, err
	}
	home, env = gitdir.Real(home), agent.WithoutProfile(agent.WithoutMarks(probe.WithoutShims(env)))
	for _, prefix := range []string{"GIT_", "GH_", "GITHUB_", "XDG_"} {
		env = env.WithoutPrefix(prefix)
	}
	env = env.With("HOME", home).With("USERPROFILE", home).With("GIT_CONFIG_NOSYSTEM", "1")
	s := &sandbox{home, filepath.Join(home, "widget"), env}
	err = os.Mkdir(s.fork, 0o700)
	for _, args := range [][]string{
		{"init", "--quiet"},
		{"symbolic-ref", "HEAD", "refs/heads/main"},
		{"remote", "add", "origin", origin},
		{"remote", "add", "upstream", upstream},
		{"config", "branch.main.remote", "upstream"},
		{"config", "branch.main.merge", "refs/heads/main"},
	} {
		if err == nil {
			_, err = runGit(ctx, s.env, append([]string{"-C", s.fork}, args...)...)
		}
	}
	if err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

func (s *sandbox) close() error { return os.RemoveAll(s.home) }

// refusalStart opens every refusal, in any agent's format.
const refusalStart = "git-guardrails: blocked"

// pushThrough pushes a branch to upstream with the git in a folder of shims, and reports whether that refused. Should
// it let the push through, git still may not use the network.
func (s *sandbox) pushThrough(ctx context.Context, shims, branch string) (output string, refused bool) {
	cmd := exec.CommandContext(ctx, filepath.Join(shims, word.ProgramFile("git")), "push", "upstream", branch)
	cmd.Dir, cmd.Env = s.fork, s.env.With("GIT_ALLOW_PROTOCOL", "none")
	printed, _ := cmd.CombinedOutput()
	return string(printed), bytes.HasPrefix(printed, []byte(refusalStart))
}
