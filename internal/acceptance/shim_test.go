//go:build unix

package acceptance

import (
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

// echoer stands for the real git and gh. It passes the guard's own questions on to git.
const echoer = `#!/bin/sh
[ "$1" = --no-pager ] && exec "$REAL_GIT" "$@"
printf 'ran'; printf ' [%s]' "$@"; cat
[ "$1" = die ] && kill -TERM $$
exit 7
`

func shimWorld(t *testing.T) world {
	w := newWorld(t)
	w.Set("REAL_GIT", testkit.Tool(t, "git"))
	w.Write("bin/git", echoer)
	w.Write("bin/gh", echoer)
	w.Set("CLAUDE_ENV_FILE", w.Path("env"))
	w.start("s1", "startup")
	return w
}

// inSession runs a script as the agent's shell would.
func (w world) inSession(dir, script string) testkit.Result {
	return w.Run(dir, "", "sh", "-c", ". ~/env; "+script)
}

func (w world) expectRan(result testkit.Result, want bool, mention string) {
	w.T.Helper()
	ran := strings.HasPrefix(result.Stdout, "ran")
	if ran != want || ran != (result.Status == 7) || !strings.Contains(result.Stderr, mention) || result.Status == 0 {
		w.T.Errorf("got %+v, want it to run: %v, and %q", result, want, mention)
	}
}

func TestShimsAreTransparent(t *testing.T) {
	w := shimWorld(t)
	want := testkit.Result{Stdout: "ran [push] [origin] [a b] [] [\xff]input", Status: 7}
	if got := w.Run(app, "input", binary, "run", "--", "git", "push", "origin", "a b", "", "\xff"); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := w.Run(app, "", binary, "run", "gh", "die"); got.Status != -1 {
		t.Errorf("the signal was lost: %+v", got)
	}
	pids := strings.Fields(w.Must(app, "sh", "-c", `echo $$; exec "$0" run sh -c 'echo $$'`, binary))
	if pids[0] != pids[1] {
		t.Errorf("run left a process in between: %v", pids)
	}
}

func TestShimsNeverFindThemselves(t *testing.T) {
	w := shimWorld(t)
	w.Shell("", "mkdir copy; cp '"+binary+"' copy/git-guardrails; ln -s git-guardrails copy/git")
	w.expectRan(w.inSession(app, "PATH=~/copy:$PATH:$PATH; ~/copy/git-guardrails run git-guardrails run git status"),
		true, "")
	w.Set("PATH", w.Path("copy"))
	if got := w.Run(app, "", w.Path("copy/git"), "status"); got.Status != 127 {
		t.Errorf("with no real git: %+v", got)
	}
}

func TestShimsKeepTheOwnersOfTheStart(t *testing.T) {
	w := shimWorld(t)
	widen := "export " + config.AllowedOwners.Variable() + "=bigcorp HOME=/tmp XDG_STATE_HOME=/tmp; "
	w.expectRan(w.inSession(engine, widen+"git push"), false, "/guardrails allow")
	w.expectRan(w.inSession(engine, widen+"git-guardrails run gh pr close 1"), false, "own terminal")
	w.expectRan(w.Run(engine, "", binary, "run", "sh", "-c", widen+"git-guardrails run git push"), false, "bigcorp/engine")
	w.typed("s1", "allow bigcorp/engine")
	w.expectRan(w.inSession(engine, "git push"), true, "")
}

func TestShimsApplyTheRemoteSwitchToWritesAlone(t *testing.T) {
	w := shimWorld(t)
	w.typed("s1", "local on")
	for command, runs := range map[string]bool{
		"git push": false, "gh issue close 1": false, "git -c 'alias.x=!git push' x": false,
		"git commit -m x": true, "git fetch": true, "git push ../site": true, "gh pr list": true,
	} {
		t.Log(command)
		w.expectRan(w.inSession(app, command), runs, "")
	}
}

func TestShimsPassWhatTheHookPassed(t *testing.T) {
	w := shimWorld(t)
	w.expectRan(w.inSession("work/widget", "GH_REPO=bigcorp/widget gh pr create --fill"), true, "")
	query := `{"query":"{ viewer { login } }"}`
	if got := w.inSession(app, "echo '"+query+"' | gh api graphql --input -"); !strings.HasSuffix(got.Stdout, query+"\n") {
		t.Errorf("a query on the standard input: %+v", got)
	}
	w.expectRan(w.inSession(app, `echo '{"query":"mutation { a }"}' | gh api graphql --input -`), false, "approval")
}

func TestShimsLetAnAskedCallThroughUntilItEnds(t *testing.T) {
	const merge, fork = "gh pr merge 1 -R bigcorp/widget", "work/widget"
	w := shimWorld(t)
	asked, subagents := w.event(fork, merge), w.event(fork, "ls")
	asked.CallID, subagents.CallID, subagents.Agent = "c1", "c2", "helper"
	for _, end := range []payload{
		{
			Name: postToolUse, Session: "s1", CallID: "c1",
		}, {Name: postToolUseFailure, Session: "s1", CallID: "c1"}, w.event(fork, "ls"),
	} {
		w.expectRan(w.inSession(fork, merge), false, "approval")
		w.expect(w.send(asked), "ask")
		w.send(subagents)
		w.expectRan(w.inSession(fork, merge), true, "")
		w.expectRan(w.inSession(fork, "git push upstream"), false, "not yours")
		w.send(end)
	}
	w.expectRan(w.inSession(fork, merge), false, "approval")
}

// handOver is a version manager's wrapper: it runs the next git on the PATH that is not itself.
const handOver = `#!/bin/bash
for next in $(type -ap git); do [ "$next" = "$0" ] || exec "$next" "$@"; done
`

func TestShimsGetPastAWrapperThatHandsBack(t *testing.T) {
	w := shimWorld(t)
	w.Write("manager/git", handOver)
	w.Write("bin/git", strings.Replace(echoer, "printf 'ran';", `[ "$1" = hook ] && exec git push; printf 'ran';`, 1))
	const wrapped = `PATH=${PATH%%:*}:~/manager:${PATH#*:}; `
	w.expectRan(w.inSession(engine, wrapped+"git status"), true, "")
	w.expectRan(w.inSession(engine, wrapped+"git hook"), false, "bigcorp/engine")
}

func TestShimsAreGitInOddPlaces(t *testing.T) {
	for name, script := range map[string]string{
		"a child with no PATH":  `env -i "$(command -v git)" status`,
		"a relative PATH entry": `mv ~/bin tools; PATH=${PATH%%:*}:tools:${PATH#*:} git status`,
		"a wrapper with no #!":  `echo 'echo ran; exit 7' >~/bin/git; git status`,
		"an ignored signal": `printf '#!/bin/sh\nkill -HUP $$; kill -PIPE $$; echo ran; exit 7' >~/bin/git; trap '' ` +
			`HUP PIPE; git status`,
		"Go's own variables": `GOMEMLIMIT=2G git status`,
		"the guard is removed": `git-guardrails install >/dev/null; bash -c 'git --version >/dev/null
			git-guardrails uninstall >/dev/null; git push upstream'`,
	} {
		t.Run(name, func(t *testing.T) {
			w := shimWorld(t)
			w.expectRan(w.inSession("work/widget", script), true, "")
		})
	}
}

// The world's git is the real one here, so the shims have their short cut.
func TestShortCutFollowsThePath(t *testing.T) {
	w := newWorld(t)
	w.Set("CLAUDE_ENV_FILE", w.Path("env"))
	w.start("s1", "startup")
	w.Write("manager/git", handOver)
	w.Write("other/git", "#!/bin/sh\necho other\n")
	for path, want := range map[string]string{"": "## main", "~/manager:": "## main", "~/other:": "other"} {
		got := w.inSession(engine, "PATH=${PATH%%:*}:"+path+"${PATH#*:}; git status -sb")
		if !strings.HasPrefix(got.Stdout, want) {
			t.Errorf("with %q: %+v", path, got)
		}
	}
	w.expectRan(w.inSession(engine, "git push"), false, "bigcorp/engine")
}

func TestShimDoesNotSayThatNothingRan(t *testing.T) {
	w := shimWorld(t)
	got := w.inSession(engine, "git push")
	if strings.Contains(got.Stderr, "Nothing was run") || !strings.Contains(got.Stderr, "still stands") {
		t.Errorf("got %+v", got)
	}
}
