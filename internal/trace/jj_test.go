//go:build unix

package trace_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

var jjGrammar = grammar{
	"start":  {"jj git init --colocate repo; cd repo", "jj git init --no-colocate repo; cd repo"},
	"setups": {"<setup>", "<setup>; <setups>", "<setup>; <setups>", "<setup>; <setups>"},
	"setup": {
		"jj git remote add <remote> <url>", "jj git remote add <remote> <url>", "jj git remote set-url <remote> <url>",
		"jj git remote rename <remote> <remote>", "jj git remote remove <remote>", "jj config set <layer> git.push <remote>",
		"jj config set <layer> git.push <remote>", "git config --global remote.pushDefault <remote>",
		"git config --global url.git@github.com:pushed/.pushInsteadOf git@github.com:bigcorp/",
		"jj git remote set-url <remote> --push <url>",
		`jj config set --user aliases.ship '["git", "push", "--remote", "<remote>"]'`,
	},
	"file": {
		"true", "jj workspace add ../second; cd ../second", "mkdir -p deep/down; cd deep/down",
		`printf '[git]\npush = "<remote>"\n' >~/.jjconfig.toml`,
		`mkdir -p ~/.config/jj/conf.d; printf -- '--when.repositories = ["~/<folder>"]\ngit.push = "<remote>"\n' ` +
			`>~/.config/jj/conf.d/a.toml`,
	},
	"push": {
		"jj git push -c @", "jj git push -c @", "jj git push -c @ --remote <remote>",
		"jj --config git.push=<remote> git push -c @",
		"jj ship -c @", "cd; jj git push -c @ -R repo",
	},
	"later":  {"<push>", "<push>", "<setup>; <push>", "<setup>; <setup>; <push>"},
	"folder": {"repo", "other"},
	"layer":  {"--user", "--repo", "--workspace"},
	"remote": {"origin", "origin", "fork", "up"},
	"url":    {"git@github.com:alice/one.git", "git@github.com:bigcorp/two", "ssh://git@github.com/acme/three"},
}

// Some commands are run beforehand, and the rest are only walked. The push must be predicted where the real jj sends
// it.
func TestTargetsEqualRealJj(t *testing.T) {
	testkit.Tool(t, "jj")
	var compared atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d pushes compared", compared.Load())
		if compared.Load() == 0 {
			t.Error("jj never pushed")
		}
	})
	for _, seed := range testkit.Seeds(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h, random := testkit.NewHome(t), rand.New(rand.NewPCG(seed, 0))
			write := func(symbol string) string { return jjGrammar.generate(random, symbol, 0, shell.Bash) }
			h.Set("JJ_USER", "alice")
			h.Set("JJ_EMAIL", "alice@example.com")
			h.Set("GIT_SSH_VARIANT", "simple")
			h.Set("GIT_SSH_COMMAND", h.Write("ssh", "#!/bin/sh\nfor last; do :; done\necho \"${last#* }\" >>~/pushes\nexit 1\n"))
			before := strings.Join([]string{
				write("start"), "jj git remote add " + write("remote") + " " + write("url"), write("setups"), write("file"),
			}, "; ")
			dir := strings.TrimSpace(h.Must("", "bash", "-c", "{ "+before+"; jj describe -m work; } >&2; pwd"))
			later := write("later")

			found, err := newTracer(t, h.Env).Script(later, dir, shell.Bash)
			h.Run("", "", "bash", "-c", `cd "$0"; `+later, dir)
			reached := strings.Trim(h.Read("pushes"), "'\n")
			if reached == "" {
				return
			}
			compared.Add(1)
			var predicted []string
			for _, step := range found.Git {
				for _, push := range step.Pushes {
					predicted = append(predicted, push.Repo.Path())
				}
			}
			want := forge.NewRepo("", reached).Path()
			if err != nil || !slices.Equal(slices.Compact(predicted), []string{want}) {
				t.Errorf("jj pushed to %s, predicted %q (%v)\non disk: %s\nthen: %s", want, predicted, err, before, later)
			}
		})
	}
}
