package shim

import (
	"bufio"
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// GitHook returns the settings, as keys and values, that make git 2.54 or later call a program before each push. Git
// runs the command in a shell, beside a repository's own hooks. It passes if the program is gone.
func GitHook(program string) [][2]string {
	quoted := word.Quote(filepath.ToSlash(program))
	return [][2]string{
		{guard.GitHookSection + ".command", "test -x " + quoted + " || exit 0; GOMEMLIMIT=off exec " + quoted + " pre-push"},
		{guard.GitHookSection + ".event", "pre-push"},
	}
}

// JudgePush returns the refusal of a push that git is about to make, or "". It acts only in an agent's shell or under
// the run command. updates are the lines that git gives a pre-push hook.
func JudgePush(ctx context.Context, remote, url, dir string, env environ.Env, updates io.Reader) string {
	if agent.ShellOf(env).Agent == nil && env.Get(session.RunVariable) == "" {
		return ""
	}
	var refspecs []string
	for lines := bufio.NewScanner(updates); lines.Scan(); {
		fields := strings.Fields(lines.Text())
		if len(fields) < 4 {
			continue
		}
		commit, ref := fields[len(fields)-3], fields[len(fields)-2]
		if strings.Trim(commit, "0") == "" {
			commit = "" // The ref is deleted.
		}
		refspecs = append(refspecs, commit+":"+ref)
	}
	if len(refspecs) == 0 {
		return ""
	}
	pin, _, fault := pinIn(OnPath(env)).Read()
	l := newLayer(ctx, pin, fault, env)
	return l.refusal(agent.Call{Tool: "pre-push", Dir: dir}, l.JudgePush(dir, remote, url, refspecs))
}
