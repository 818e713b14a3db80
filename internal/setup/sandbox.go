package setup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// sandbox is a temporary home in which the guard can be tried without a network. Its fork is on main, which tracks the
// upstream remote.
type sandbox struct {
	home, fork string
	env        environ.Env // has none of the user's settings for git, gh, an agent or the guard
}

// newSandbox builds a sandbox whose fork has the two remotes. The caller must close it.
func newSandbox(env environ.Env, origin, upstream string) (*sandbox, error) {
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
	const settings = "[remote \"origin\"]\n\turl = %q\n[remote \"upstream\"]\n\turl = %q\n" +
		"[branch \"main\"]\n\tremote = upstream\n\tmerge = refs/heads/main\n"
	gitDir := filepath.Join(s.fork, ".git")
	err = errors.Join(
		os.MkdirAll(filepath.Join(gitDir, "objects"), 0o700),
		os.MkdirAll(filepath.Join(gitDir, "refs"), 0o700),
		textfile.Write(filepath.Join(gitDir, "HEAD"), []byte("ref: refs/heads/main\n")),
		textfile.Write(filepath.Join(gitDir, "config"), fmt.Appendf(nil, settings, origin, upstream)),
	)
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
