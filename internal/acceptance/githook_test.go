//go:build unix

package acceptance

import (
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

// gitHookWorld has the guard installed, and a stand-in for ssh that serves github.com from folders.
func gitHookWorld(t *testing.T) (w world, push func(remote, branch string) testkit.Result) {
	w = newUser(t)
	git := testkit.Tool(t, "git")
	if w.Run("", "", git, "hook", "list", "pre-push").Status == 129 {
		testkit.Lacks(t, "git 2.54 or later")
	}
	w.Set("GIT_SSH_VARIANT", "simple")
	w.Set("GIT_SSH_COMMAND", w.Write("ssh", "#!/bin/sh\nfor last; do :; done\ncd ~/hosted && exec sh -c \"$last\"\n"))
	w.Shell("", `for owner in alice bigcorp; do git init -q --bare hosted/$owner/widget.git; done
		git config --global url.git@github.com:.insteadOf https://github.com/`)
	w.Write("work/widget/.git/hooks/pre-push", "#!/bin/sh\necho own hook >&2\n")
	w.Must("", binary, "install", "--owners", "alice")
	return w, func(remote, branch string) testkit.Result {
		return w.Run("work/widget", "", git, "push", remote, "HEAD:refs/heads/"+branch)
	}
}

func (w world) expectPushed(got testkit.Result, want bool) {
	w.T.Helper()
	if (got.Status == 0) != want || want != strings.Contains(got.Stderr, "new branch") ||
		!want && !strings.Contains(got.Stderr, "git-guardrails:") {
		w.T.Errorf("want it pushed: %v, got %+v", want, got)
	}
}

func TestGitHookActsInAnAgentsShellAlone(t *testing.T) {
	w, push := gitHookWorld(t)
	w.expectPushed(push("upstream", "by-the-user"), true)

	w.Set("CODEX_SESSION_ID", "s1")
	w.expectPushed(push("upstream", "a"), false)
	if own := push("origin", "a"); own.Status != 0 || !strings.Contains(own.Stderr, "own hook") {
		t.Errorf("the repository's own hook: %+v", own)
	}
	w.Must(app, binary, "allow", "bigcorp/widget")
	w.expectPushed(push("upstream", "b"), true)
	w.Must(app, binary, "switch", "remote", "on")
	w.expectPushed(push("origin", "c"), false)

	w.Must("", "rm", ".local/bin/git-guardrails")
	w.expectPushed(push("upstream", "d"), true)
}

func TestGitHookPassesWhatTheHookPassed(t *testing.T) {
	w, push := gitHookWorld(t)
	w.Must(app, binary, "allow", "bigcorp/widget", "--session", "s1")
	w.Set("GEMINI_CLI", "1") // It names no session.
	w.expectPushed(push("upstream", "a"), false)
	w.expect(w.bash("work/widget", "git push upstream HEAD:a"), "allow")
	w.expectPushed(push("upstream", "a"), true)
}

func TestRunBringsTheGitHookItself(t *testing.T) {
	w, _ := gitHookWorld(t)
	w.Must("", binary, "install", "--no-shims")
	if strings.Contains(w.Read(".gitconfig"), "guardrails") {
		t.Errorf("--no-shims left %s", w.Read(".gitconfig"))
	}
	w.expectPushed(w.Run("work/widget", "", binary, "run", testkit.Tool(t, "git"), "push",
		"upstream", "HEAD:refs/heads/a"), false)
}

func TestInstallGoesOnPastAReadOnlyGitFile(t *testing.T) {
	w := newUser(t)
	w.Shell("", "chmod a-w .gitconfig")
	before := w.Read(".gitconfig")
	w.expectSays("", "install --owners alice", 0, "read-only")
	if w.Read(".gitconfig") != before {
		t.Error("it was changed")
	}
}
