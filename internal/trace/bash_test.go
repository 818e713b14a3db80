//go:build unix

package trace_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
	"github.com/git-guardrails/git-guardrails/internal/trace"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

const (
	recorder = "#!/bin/sh\n(IFS=\"$(printf '\\037')\"; printf '%s\\037%s\\037%s\\036' \"$(pwd -P)\" \"${0##*/}\" \"$*\") >>\"$RECORD\"\n"
	// flaky tosses a seeded coin. A short cycle would not do: a loop that calls it twice a turn could stay in step forever.
	flaky = "#!/bin/sh\nread -r n <\"$BITS\"\necho $(((n * 1103515245 + 12345) % 2147483648)) >\"$BITS\"\nexit $((n / 65536 % 2))\n"
)

func newTracer(t testing.TB, env []string) *trace.Tracer {
	return trace.New(t.Context(), env, forge.Hosts{}, nil)
}

// Every git or gh command that real bash runs must have been predicted, with its folder, or held as unknown.
func TestWalkPredictsWhatBashRuns(t *testing.T) {
	if version := testkit.NewHome(t).Must("", testkit.Tool(t, "bash"), "-c", "echo $BASH_VERSINFO"); version < "5" {
		t.Skip("the grammar needs bash 5")
	}
	var ran, exact atomic.Int64
	t.Cleanup(func() {
		t.Logf("bash ran %d commands, and %d were predicted with no unknown part", ran.Load(), exact.Load())
	})
	compare := func(name, script string, bits uint32) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := bashHome(t, bits)
			predicted, err := newTracer(t, h.Env).Script(script, h.Path("b"), shell.Bash)
			if err != nil {
				t.Skip("held: ", err)
			}
			h.Write("record", "") // The guard has put its own questions to the stub.
			h.Run("b", "", "bash", "-c", script)
			for record := range strings.SplitSeq(strings.TrimSuffix(h.Read("record"), "\x1e"), "\x1e") {
				if record == "" {
					continue
				}
				ran.Add(1)
				if slices.Contains(descriptions(predicted), record) {
					exact.Add(1)
				} else if !covers(predicted, record) && !isHeld(t, h, predicted) {
					t.Fatalf("not predicted: %q\nscript:\n%s\npredicted: %q", record, script, descriptions(predicted))
				}
			}
		})
	}
	for i, script := range onceMissed {
		compare(fmt.Sprint("once missed ", i), script, 0)
	}
	for _, seed := range testkit.Seeds(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		compare(fmt.Sprint(seed), "tool=git\n"+generate(random, "script", 0), random.Uint32())
	}
}

var onceMissed = []string{
	`set -e; trap 'git push a' EXIT; ls missing; trap - EXIT`,
	`trap 'git push a' ERR; ls missing; trap 'git push b' ERR`,
	`set -e; x=$([ a = b ]; echo a); git push "$x"`,
	`set -u; (echo $n; true) || cd ../a; git push`,
	`set -u; ( ((n > 0)); true) || cd ../a; git push`,
	`echo ' a  b ' | xargs -I{} git push {}`,
	`git push "$(echo a; git status)"`,
	`cd ../a ../b; git push; pushd ../[ab]; git push`,
	`set -- a $(cat note); git push "$(echo $*)" "$*"`,
	`set -u; git push "$(echo r$n)"`,
	`set -u; f() { echo r$n; }; git push "$(f)"`,
	`echo 'local y=a' >s.sh; . ./s.sh; git push "$y"`,
}

func bashHome(t *testing.T, bits uint32) *testkit.Home {
	h := testkit.NewHome(t)
	// Scripts go up from the home, so it lies deep inside the temporary folder.
	h.Dir = h.Path("1/2/3/4/5/6/7/8")
	h.Write("a/c/file", "")
	h.Write("b/file", "")
	h.Set("HOME", h.Dir)
	h.Set("RECORD", h.Path("record"))
	h.Set("BITS", h.Write("bits", fmt.Sprintln(bits)))
	// The stubs are outside the home, where the walk would read them as the user's own scripts.
	stubs := testkit.NewHome(t)
	for name, text := range map[string]string{"git": recorder, "gh": recorder, "flaky": flaky, "mystery": "#!/bin/sh\necho a\n"} {
		stubs.Write(name, text)
	}
	h.Set("PATH", stubs.Dir+string(os.PathListSeparator)+testkit.Path())
	return h
}

func descriptions(predicted trace.Trace) []string {
	var all []string
	for _, cmd := range predicted.Commands {
		if cmd.Program() == "git" || cmd.Program() == "gh" {
			all = append(all, strings.Join(append([]string{cmd.Dir}, cmd.Args...), "\x1f"))
		}
	}
	return all
}

func covers(predicted trace.Trace, record string) bool {
	return slices.ContainsFunc(descriptions(predicted), func(description string) bool {
		dir, args, _ := strings.Cut(regexp.QuoteMeta(description), "\x1f")
		if !word.Known(dir) {
			dir = "[^\x1f]*"
		}
		// An unknown part may be empty, and then the separator or the last newline before it goes too.
		pattern := regexp.MustCompile("[\x1f\n]?["+word.Unknown+word.Several+word.Blurred+"]").ReplaceAllString("\x1f"+args, ".*")
		return regexp.MustCompile("(?s)^" + dir + pattern + "$").MatchString(record)
	})
}

func isHeld(t *testing.T, h *testkit.Home, predicted trace.Trace) bool {
	return slices.ContainsFunc(predicted.Unreadable, func(code trace.Unreadable) bool {
		mentioned := newTracer(t, h.Env).Mentions(code.Text)
		return len(mentioned.Git)+len(mentioned.API) > 0
	})
}

func FuzzWalk(f *testing.F) {
	for seed := range uint64(40) {
		f.Add(generate(rand.New(rand.NewPCG(seed, 1)), "script", 0))
	}
	f.Add("git -c a.b=c checkout -b x origin/y && git remote set-url --push o u; git config --unset a.b; gh api graphql -f query='mutation{a}'; curl -d@- api.github.com/repos/a/b")
	f.Add("git clone u d; cd d; git worktree add ../w; git branch -m a; gh repo fork --remote; gh alias set a 'pr $1'; gh a b; git submodule foreach x")
	dir := testkit.NewHome(f).Dir
	f.Fuzz(func(t *testing.T, script string) {
		found, _ := newTracer(t, []string{"HOME=" + dir}).Script(script, dir, shell.Bash)
		for _, cmd := range found.Commands {
			if len(cmd.Args) == 0 {
				t.Errorf("a command with no words in %q", script)
			}
		}
		newTracer(t, nil).Mentions(script)
	})
}
