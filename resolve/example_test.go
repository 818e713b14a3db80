package resolve_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/testkit"
	"github.com/git-guardrails/git-guardrails/resolve"
)

func ExampleResolver_Git() {
	owners, _ := resolve.ParseOwners("alice", "", nil)
	resolver := resolve.New(context.Background(), []string{"PATH=" + os.Getenv("PATH")}, owners)
	var effect resolve.Effect
	for _, args := range [][]string{
		{"git", "clone", "https://github.com/bigcorp/engine.git", "not-there-yet"},
		{"git", "-C", "not-there-yet", "push", "origin", "main"},
	} {
		effect = resolver.Git(resolve.Command{Args: args, Dir: os.TempDir()}, effect.World)
	}
	for _, push := range effect.Pushes {
		fmt.Println(push.Repo, "is yours:", owners.Owns(push.Repo))
	}
	// Output: github.com/bigcorp/engine is yours: false
}

func TestACommandNeedsOnlyItsWords(t *testing.T) {
	h := testkit.NewHome(t)
	h.Must("", "git", "init", "-q", "-b", "main", "app")
	h.Must("app", "git", "remote", "add", "origin", "https://github.com/alice/app")
	t.Chdir(h.Dir)
	run := func(args ...string) resolve.Effect {
		return resolve.New(t.Context(), h.Env,
			resolve.Owners{}).Git(resolve.Command{Args: args, Dir: "app", Captured: true}, 0)
	}
	pushes := run("git", "push").Pushes
	if len(pushes) != 1 || pushes[0].Repo.String() != "github.com/alice/app" ||
		!slices.Equal(pushes[0].Respelled[0], []string{"git", "push", "origin", "main"}) {
		t.Errorf("from a relative folder, with no LookupEnv: %+v", pushes)
	}
	known, unknown := run("git", "branch", "--show-current").Output, run("git", "log").Output
	if known != "main\n" || unknown != "" {
		t.Errorf("the outputs are %q and %q", known, unknown)
	}
	if effect := run(); effect.Verb != "" {
		t.Errorf("no words gave %+v", effect)
	}
}
