//go:build unix

package resolve_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/testkit"
	"github.com/git-guardrails/git-guardrails/internal/word"
	"github.com/git-guardrails/git-guardrails/resolve"
)

// standIn takes ssh's place. It notes where each push goes, and serves them all from one empty repository.
const standIn = `#!/bin/sh
for last; do :; done
case "$last" in git-receive-pack*) echo "${last#* }" >>"$HOME/pushes" ;; *) exit 1 ;; esac
exec git receive-pack "$HOME/sink"
`

const fixture = `git init -q --bare --template= sink && git -C sink config receive.advertisePushOptions true && git init -q --template= -b main repo && cd repo
git commit -q --allow-empty -m first && git branch topic && git tag v1
git remote add origin git@github.com:alice/origin.git && git remote add up ssh://git@github.com/bigcorp/up
for ref in origin/main up/main up/fix; do git update-ref refs/remotes/$ref HEAD; done
git config --global push.default current
printf '[remote]\n\tpushDefault = up\n' >~/included`

const unknown = "unknown"

var dependsOnFileOrder = regexp.MustCompile(`include|branch -[mMc]`)

var symbols = map[string][]string{
	"R": {"origin", "origin", "up", "up", "third"},
	"B": {"main", "topic", "fix", "new"},
	"U": {
		"git@github.com:alice/one.git", "ssh://git@github.com/bigcorp/two", "hub:acme/three",
		"git@github.com:bigcorp/four", "hub:bigcorp/five.git",
	},
	"P": {"hub:", "git@github.com:alice/", "git@github.com:", "ssh://git@github.com/bigcorp/", "hub:acme/"},
	"S": {"", "", "--global", "--local"},
	"EDIT": {
		"remote add R U", "remote remove R", "remote rename R R", "remote set-url R U",
		"remote set-url --push R U", "remote set-url --add R U", "remote set-url --add --push R U",
		"config S remote.pushDefault R", "config S branch.B.pushRemote R", "config branch.B.remote R",
		"config branch.B.remote U", "config --unset branch.B.remote",
		"config S --unset remote.pushDefault", "config S url.git@github.com:moved/.insteadOf P",
		"config S url.ssh://git@github.com/pushed/.pushInsteadOf P",
		"config S url.git@github.com:.insteadOf hub:", "config --add remote.R.pushurl U",
		"config --unset-all remote.R.pushurl", "config --remove-section branch.B",
		"config S include.path ~/included", "config S includeIf.onbranch:B.path ~/included",
		"config alias.p 'push R'", "config S branch.autoSetupMerge false",
		"checkout B", "switch B", "checkout -b B", "checkout -b B R/B", "checkout -B B R/main",
		"switch -c B --no-track R/main", "checkout -t R/B", "checkout -", "checkout v1",
		"switch --detach", "branch B R/main", "branch -u R/main", "branch --unset-upstream",
		"branch -m B", "branch -M B", "branch -D B", "branch -c B B", "push -u R HEAD",
	},
	"PUSH": {
		"push", "push", "push", "push R", "push R main", "push U main", "push --repo R",
		"push --repo=U R", "push -o x --tags", "push --force --all", "-c remote.pushDefault=R push", "p",
	},
}

func expand(random *rand.Rand, text string) string {
	return regexp.MustCompile(`-?\b[A-Z]+\b`).ReplaceAllStringFunc(text, func(symbol string) string {
		if choices := symbols[symbol]; choices != nil {
			return expand(random, choices[random.IntN(len(choices))])
		}
		return symbol
	})
}

// Some edits are made on disk, and the rest are only told to the Resolver. Its destinations must be real git's.
func TestDestinationsEqualRealGit(t *testing.T) {
	template := testkit.NewHome(t)
	template.Shell("", fixture)
	var compared, held atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d pushes compared; %d held, where the order within a file decides", compared.Load(), held.Load())
	})
	for _, seed := range testkit.Seeds(150) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h, random := testkit.NewHome(t), rand.New(rand.NewPCG(seed, 0))
			h.Must("", "cp", "-R", template.Dir+"/.", ".")
			h.Set("GIT_SSH_COMMAND", h.Write("ssh", standIn))
			h.Set("GIT_SSH_VARIANT", "simple")
			commands := make([]string, 1+random.IntN(8))
			for i := range commands {
				commands[i] = "git " + expand(random, "EDIT")
			}
			commands = append(commands, "git "+expand(random, "PUSH"))
			onDisk := random.IntN(len(commands))
			run := func(commands []string) (last testkit.Result) {
				for _, command := range commands {
					h.Write("pushes", "")
					last = h.Run("repo", "", word.Split(command)...)
				}
				return last
			}
			run(commands[:onDisk])
			predicted := predict(t, h, commands[onDisk:])
			result := run(commands[onDisk:])
			var reached []string
			for path := range strings.FieldsSeq(strings.ReplaceAll(h.Read("pushes"), "'", "")) {
				reached = append(reached, resolve.NewRepo("", path).Path())
			}
			// Git may refuse a push whose destination is clear, for want of a branch to send.
			if slices.Contains(predicted, unknown) && dependsOnFileOrder.MatchString(strings.Join(commands, " ")) {
				held.Add(1)
			} else if len(reached) > 0 || result.Status == 0 {
				compared.Add(1)
				slices.Sort(reached)
				if !slices.Equal(slices.Compact(reached), predicted) {
					t.Errorf("git pushed to %q, predicted %q\non disk: %s\nthen: %s", reached,
						predicted, strings.Join(commands[:onDisk], "; "), strings.Join(commands[onDisk:], "; "))
				}
			}
		})
	}
}

func predict(t *testing.T, h *testkit.Home, commands []string) []string {
	owners, _ := resolve.ParseOwners("alice hub./*", "", nil)
	r := resolve.New(t.Context(), h.Env, owners)
	var effect resolve.Effect
	for _, command := range commands {
		effect = r.Git(resolve.Command{Args: word.Split(command), Dir: h.Path("repo"), LookupEnv: h.Env.Lookup}, effect.World)
	}
	var paths []string
	for _, push := range effect.Pushes {
		if push.Unknown != "" {
			paths = append(paths, unknown)
		} else if push.Repo.Host != "" {
			paths = append(paths, push.Repo.Path())
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
