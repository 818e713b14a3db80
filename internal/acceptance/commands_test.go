//go:build unix

package acceptance

import (
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

// TestCommands plays the sessions in testdata/sessions. Each has the world as its home, with no owners set, and can
// check an exact exit status with `status N PROGRAM…`.
func TestCommands(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: testkit.Root("testdata", "sessions"),
		Setup: func(env *testscript.Env) error {
			for _, entry := range newWorld(t).Env.WithoutPrefix(config.Prefix) {
				name, value, _ := strings.Cut(entry, "=")
				env.Setenv(name, value)
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				got := 0
				if exit, failed := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); failed {
					got = exit.ExitCode()
				}
				if strconv.Itoa(got) != args[0] {
					ts.Fatalf("status %d, want %s", got, args[0])
				}
			},
		},
	})
}
