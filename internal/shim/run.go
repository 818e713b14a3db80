package shim

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Enclose returns the environment in which this process's successor has both layers. It starts a session for it, so
// that a terminal can reach it, unless it is inside one already.
func Enclose(ctx context.Context, env environ.Env, dir string, now time.Time) (environ.Env, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	shims := OnPath(env)
	if shims == "" || env.Get(session.RunVariable) == "" {
		run, err := beginRun(env, dir, shims != "")
		if err != nil {
			return nil, err
		}
		guard.Prune(ctx, run.Store, now, Folder)
		if shims == "" {
			shims, err = Make(run.Store, run.ID, nil, append(run.Variables, "PATH="+env.Get("PATH")))
		}
		if err != nil {
			return nil, err
		}
		env = withGitSettings(env.With(session.RunVariable, run.ID), GitHook(self))
	}
	env = env.With("PATH", shims+string(os.PathListSeparator)+env.Get("PATH"))
	return throughLogin(env, shims)
}

// beginRun keeps the variables of a session that it is inside, which its own could otherwise widen.
func beginRun(env environ.Env, dir string, hasShims bool) (session.Session, error) {
	run := session.Session{
		Store: state.Open(env), ID: session.RunPrefix + rand.Text()[:12], Variables: config.Variables(env),
	}
	outer := session.Enclosing(run.Store, append(agent.ShellOf(env).Sessions, env.Get(session.RunVariable)))
	if record, _ := session.ReadAll(run.Store, outer, session.Position{}); record.Variables != nil {
		run.Variables = record.Variables
	}
	// A terminal should go on finding the outer session.
	if len(outer) == 0 && !hasShims {
		run.Dir = dir
	}
	run.Start = config.Load(run.Variables).Start
	return run, errors.Join(run.BeginFor(os.Getpid()), run.LinkProcess(os.Getpid()))
}

// withGitSettings adds to those that git reads from the environment.
func withGitSettings(env environ.Env, settings [][2]string) environ.Env {
	count, _ := strconv.Atoi(env.Get("GIT_CONFIG_COUNT"))
	for _, setting := range settings {
		env = env.With(fmt.Sprint("GIT_CONFIG_KEY_", count), setting[0])
		env = env.With(fmt.Sprint("GIT_CONFIG_VALUE_", count), setting[1])
		count++
	}
	return env.With("GIT_CONFIG_COUNT", strconv.Itoa(count))
}

// throughLogin keeps the shims first in a login shell, whose profile may set a new PATH. Bash reads BASH_ENV after it.
func throughLogin(env environ.Env, shims string) (environ.Env, error) {
	earlier := env.Get("BASH_ENV")
	if filepath.Dir(earlier) == shims {
		return env, nil
	}
	script := "if shopt -q login_shell; then " + Export(shims) + "fi\n"
	if earlier != "" {
		script += fmt.Sprintf("if [ -r %[1]s ]; then . %[1]s; fi\n", word.Quote(earlier))
	}
	path := filepath.Join(shims, "login-"+state.Key(earlier)+".bash")
	return env.With("BASH_ENV", path), textfile.Write(path, []byte(script))
}

// IsUnderRun reports whether the run command started this process, or one above it.
func IsUnderRun(env environ.Env) bool {
	pin, _, _ := pinIn(OnPath(env)).Read()
	named := []string{pin.Session, env.Get(session.RunVariable)}
	return slices.ContainsFunc(session.Enclosing(state.Open(env), named), session.IsRun)
}
