//go:build unix

package acceptance

import (
	"encoding/json"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

const settingsFile = ".config/git-guardrails/config.json"

// Whatever grant a refusal offers, typing it lets that call pass, and revoking it brings the refusal back.
func TestOfferedGrantWorks(t *testing.T) {
	offered := regexp.MustCompile(`/guardrails allow (.+?), or runs`)
	for command, want := range map[string]string{
		"gh issue create -R golang/go -t a -b b":                  "--contribute golang/go",
		"gh repo delete golang/go":                                "golang/go",
		"gh repo create golang/new":                               "golang/new",
		"gh secret set A -o golang":                               "golang",
		"git push https://gitlab.com/a/b/c.git":                   "gitlab.com/a/b/c",
		"git push https://git.heroku.com/shop.git":                "git.heroku.com/shop",
		"git push dokku@deploy.example.com:shop":                  "deploy.example.com/shop",
		"git push ssh://aur@aur.archlinux.org/tool.git":           "aur.archlinux.org/tool",
		"git push https://dev.azure.com/big/Web%20Shop/_git/app":  "",
		"git push https://bitbucket.example.com/scm/BIG/tool.git": "bitbucket.example.com/big/tool",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			refusal := w.bash(app, command)
			w.expect(refusal, "deny", "--always", "allow "+want)
			match := offered.FindStringSubmatch(refusal.text)
			if match == nil {
				t.Fatal(refusal.text)
			}
			for _, flag := range []string{"", "--always "} {
				w.typed("s1", "allow "+flag+match[1])
				w.expect(w.bash(app, command), "allow")
				w.typed("s1", "allow --revoke "+flag+match[1])
				w.expect(w.bash(app, command), "deny")
			}
		})
	}
}

func TestContributionGrantOpensNothingElse(t *testing.T) {
	w := newWorld(t)
	w.expectSays(engine, "allow --always --contribute origin", 0, "bigcorp/engine")
	w.expect(w.bash(engine, "gh issue create -t a -b b"), "allow")
	w.expect(w.bash(engine, "git push -f"), "deny")
	w.expect(w.bash(engine, "gh repo delete bigcorp/engine"), "deny")
}

func TestTargetsAsUsersGiveThem(t *testing.T) {
	for _, target := range []string{
		"upstream", "BigCorp", "git@github.com:bigcorp/widget.git",
		"https://github.com/bigcorp/widget/pull/7/files", "a/b,bigcorp/widget",
	} {
		w := newWorld(t)
		w.expectSays("work/widget", "allow --always "+target, 0)
		w.expect(w.bash("work/widget", "git push upstream"), "allow")
	}
}

func TestChangeToTheFileHoldsAtOnceInTheShims(t *testing.T) {
	w := shimWorld(t)
	w.Write(settingsFile, "{\n  // Mine.\n  \"later\": 1\n}\n")
	w.expectSays(app, "allow --always bigcorp/engine", 0)
	w.expectRan(w.inSession(engine, "git push"), true, "")
	w.expectSays(app, "limit ~/work acme", 0)
	w.expectRan(w.inSession(engine, "git push"), false, "limit on ~/work")
	w.expectRan(w.inSession(app, "gh gist create a"), false, "limit on ~/work")
	w.expectRan(w.inSession("work/site", "git push"), true, "")
	if !strings.HasPrefix(w.Read(settingsFile), "{\n  // Mine.\n  \"later\": 1,") {
		t.Errorf("the file is now %s", w.Read(settingsFile))
	}
	if refusal := w.bash(app, "git push").text; strings.Contains(refusal, "with --always it lasts") {
		t.Errorf("under a limit a lasting grant would not work: %s", refusal)
	}
	w.expect(w.send(w.editEvent(settingsFile)), "ask")
	w.expect(w.bash(app, "git-guardrails limit --revoke ~/work"), "deny")
}

func TestStatus(t *testing.T) {
	w := newWorld(t)
	w.Write(settingsFile, `{"fork_parent": "none"}`)
	w.start("s1", "startup")
	w.typed("s1", "allow bigcorp/engine")
	w.expectSays(app, "status", 0, "the environment", "config.json", "the default",
		"remote off", "bigcorp/engine", "alice/app")
	w.expect(w.typed("s1", "status"), "allow", "fork_parent", "bigcorp/engine")
	w.expect(w.typed("s1", "help"), "allow", "--always", "--contribute", "limit")
	if said := w.expectSays(app, "status --json", 0, `"source"`); !json.Valid([]byte(said)) {
		t.Error(said)
	}
}

func TestInstallSuggestsAndStoresNothingUnconfirmed(t *testing.T) {
	w := newUser(t)
	w.Shell("work/site", "git update-ref -m 'update by push' --create-reflog refs/remotes/origin/pushed HEAD")
	w.Write(".claude.json", `{"projects": {"`+w.Path("work/site")+`": {}, "`+w.Path(engine)+`": {}}}`)
	if said := w.expectSays(app, "install", 0, "alice", "acme"); strings.Contains(said, "bigcorp") {
		t.Errorf("nobody has pushed to bigcorp: %s", said)
	}
	w.expect(w.bash(app, "git push"), "deny")
}

func TestTwoProfilesKeepTheirOwners(t *testing.T) {
	w := newUser(t)
	w.Must("", binary, "install", "--owners", "alice")
	w.Set("CLAUDE_CONFIG_DIR", w.Path("job"))
	w.Must("", binary, "install", "--owners", "acme")
	w.expectSays(app, "check -- git push", 2)
	w.Env = w.Env.Without("CLAUDE_CONFIG_DIR")
	w.expectSays(app, "check -- git push", 0)
}

// withSystemFiles returns a build of the program that looks for an administrator's files in the world's own folders.
func withSystemFiles(w world) string {
	const module = "github.com/git-guardrails/git-guardrails/internal/"
	flags := "-X '" + module + "config.systemFolder=" + w.Path("etc") + "' -X '" + module +
		"agent.managedFolder=" + w.Path("etc/claude-code") + "'"
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags", flags, "-o",
		w.Path("bin/git-guardrails"), "./cmd/git-guardrails")
	build.Dir = testkit.Root()
	if output, err := build.CombinedOutput(); err != nil {
		w.T.Fatal(err, string(output))
	}
	return w.Path("bin/git-guardrails")
}

// The page for teams gives a system file, and the line that makes Claude Code's managed settings.
func TestTeamsPage(t *testing.T) {
	w := newUser(t)
	program := withSystemFiles(w)
	w.Write("etc/git-guardrails/config.json", blocks(t, "docs/teams.md", "jsonc")[0])
	w.Shell("", strings.NewReplacer("sudo ", "", "/etc/", w.Path("etc")+"/").Replace(blocks(t, "docs/teams.md", "sh")[1]))
	got := w.Run("work/site", "", program, "doctor")
	if got.Status != 0 || !strings.Contains(got.Stdout, "managed-settings") {
		t.Errorf("doctor: %+v", got)
	}

	w.Set("GIT_GUARDRAILS_ALLOWED_OWNERS", "alice bigcorp")
	w.Must(app, program, "allow", "--always", "alice")
	hook := func(dir string) reply { return w.read(w.Run("", w.event(dir, "git push").String(), program, "hook")) }
	w.expect(hook("work/site"), "allow")
	refusal := hook(app)
	w.expect(refusal, "deny", "administrator")
	if strings.Contains(refusal.text, "/guardrails allow") {
		t.Errorf("no grant would work: %s", refusal.text)
	}

	var container struct{ PostCreateCommand string }
	if err := json.Unmarshal([]byte(blocks(t, "docs/teams.md", "json")[0]), &container); err != nil {
		t.Fatal(err)
	}
	fresh := newUser(t)
	_, install, _ := strings.Cut(container.PostCreateCommand, "&& ")
	fresh.Shell("", install)
	fresh.expectSays("work/site", "doctor", 0)
}
