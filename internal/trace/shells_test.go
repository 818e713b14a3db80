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
	recorder = "#!/bin/sh\n(IFS=\"$(printf '\\037')\"; printf '%s\\037%s\\037%s\\036' \"$(pwd -P)\" \"${0##*/}\" " +
		"\"$*\") >>\"$RECORD\"\n"
	// flaky tosses a seeded coin. A short cycle would not do: a loop that calls it twice a turn could stay in step
	// forever.
	flaky = "#!/bin/sh\nread -r n <\"$BITS\"\necho $(((n * 1103515245 + 12345) % 2147483648)) >\"$BITS\"\nexit $((n / " +
		"65536 % 2))\n"
)

func newTracer(t testing.TB, env []string) *trace.Tracer {
	return trace.New(t.Context(), env, forge.Hosts{}, nil)
}

// realShell is a shell that the walk is compared with.
type realShell struct {
	dialect    shell.Dialect
	command    []string // what runs a script
	grammar    grammar
	onceMissed []string
	seeds      int
}

func TestWalkPredictsWhatBashRuns(t *testing.T) {
	if version := testkit.NewHome(t).Must("", testkit.Tool(t, "bash"), "-c", "echo $BASH_VERSINFO"); version < "5" {
		t.Skip("the grammar needs bash 5")
	}
	realShell{shell.Bash, []string{"bash", "-c"}, bashGrammar, onceMissed, 150}.compareAll(t)
}

func TestWalkPredictsWhatZshRuns(t *testing.T) {
	realShell{shell.Zsh, []string{testkit.Tool(t, "zsh"), "-fc"}, zshGrammar(), onceMissedInZsh, 150}.compareAll(t)
}

func TestWalkPredictsWhatPowerShellRuns(t *testing.T) {
	command := []string{testkit.Tool(t, "pwsh"), "-NoProfile", "-NonInteractive", "-Command"}
	realShell{shell.PowerShell, command, powerShellGrammar, onceMissedInPowerShell, 40}.compareAll(t)
}

// tally counts the commands that a shell ran.
type tally struct{ ran, exact, held atomic.Int64 }

// Every git or gh command that the real shell runs must have been predicted, with its folder, or held as unknown.
func (sh realShell) compareAll(t *testing.T) {
	var count tally
	t.Cleanup(func() {
		t.Logf("the shell ran %d commands: %d were predicted with no unknown part, and %d held as unreadable",
			count.ran.Load(), count.exact.Load(), count.held.Load())
	})
	for i, script := range sh.onceMissed {
		t.Run(fmt.Sprint("once missed ", i), func(t *testing.T) { sh.compare(t, script, 0, &count) })
	}
	for _, seed := range testkit.Seeds(sh.seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			sh.compare(t, sh.grammar.generate(random, "whole", 0, sh.dialect), random.Uint32(), &count)
		})
	}
}

func (sh realShell) compare(t *testing.T, script string, bits uint32, count *tally) {
	t.Parallel()
	h := shellHome(t, bits)
	predicted, err := newTracer(t, h.Env).Script(script, h.Path("b"), sh.dialect)
	if err != nil {
		t.Skip("held: ", err)
	}
	h.Write("record", "") // The guard has put its own questions to the stub.
	h.Run("b", "", append(slices.Clone(sh.command), script)...)
	for record := range strings.SplitSeq(strings.TrimSuffix(h.Read("record"), "\x1e"), "\x1e") {
		if record == "" {
			continue
		}
		count.ran.Add(1)
		switch {
		case slices.Contains(descriptions(predicted), record):
			count.exact.Add(1)
		case covers(predicted, record):
		case isHeld(t, h, predicted):
			count.held.Add(1)
		default:
			t.Fatalf("not predicted: %q\nscript:\n%s\npredicted: %q", record, script, descriptions(predicted))
		}
	}
}

var onceMissedInZsh = []string{
	`git push $unset:h "${=unset}"`,
	`git push "${unset[@]}" a`,
	`setopt ksharrays; x=a; git push "$x:r"`,
	`x=b; git push $x[1] $#x; echo ${x^^}`,
	`read -r x <<< ${(f)"$(print -l a b)"}; git push $x`,
	`set -- -a; while getopts ab x; do git push "${OPTARG-none}"; done; git push $x`,
	`read -A list <<< ''; git push "${list[@]}"`,
	`for x in $unset[1,2]; do cd ../a; done; git push`,
	`echo 'git push a\'\''b' >s.sh; . ./s.sh`,
	`cd ${PWD:h}/a; git push; echo ${x^^}`,
	"cd ../a && true &\nwait; git push",
	`list=($unset[1,2] a); git push $#list`,
	`echo a >note; (echo [ab] >note); git push $(cat note)`,
	`bash -c 'git push $#x; echo ${(f)x}'`,
	`foreach r (a b) git push $r; end`,
}

var onceMissedInPowerShell = []string{
	`Pop-Location && cd ..\a; git push`,
	`& { foreach ($x in 'a') { } }; git push "${x}:main"`,
	`switch ('a') { default { } }; git push $_`,
	`if ('a' -eq 'b') { } elseif ($?) { git push }`,
	`& { Set-Location missing } && git push`,
	`& { function f { cd .. } }; f; git push`,
	`$null | Set-Content note; git push (Get-Content note)`,
	`try { missing; cd .. } finally { }; git push`,
	`try { $unset[0]; cd .. } catch { }; git push`,
	`$list += 'ab'; git push @list`,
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

func shellHome(t *testing.T, bits uint32) *testkit.Home {
	h := testkit.NewHome(t)
	// Scripts go up from the home, so it lies deep inside the temporary folder.
	h.Dir = h.Path("1/2/3/4/5/6/7/8")
	h.Write("a/c/file", "")
	h.Write("b/file", "")
	h.Set("HOME", h.Dir)
	h.Set("POWERSHELL_TELEMETRY_OPTOUT", "1")
	h.Set("POWERSHELL_UPDATECHECK", "Off")
	h.Set("RECORD", h.Path("record"))
	h.Set("BITS", h.Write("bits", fmt.Sprintln(bits)))
	// The stubs are outside the home, where the walk would read them as the user's own scripts.
	stubs := testkit.NewHome(t)
	for name, text := range map[string]string{
		"git": recorder, "gh": recorder, "flaky": flaky, "mystery": "#!/bin/sh\necho a\n",
	} {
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
		pattern := regexp.MustCompile("[\x1f\n]?["+word.Unknown+word.Several+word.Blurred+"]").ReplaceAllString("\x1f"+
			args, ".*")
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
		random := rand.New(rand.NewPCG(seed, 1))
		f.Add(bashGrammar.generate(random, "script", 0, shell.Bash))
		f.Add(zshGrammar().generate(random, "script", 0, shell.Zsh))
		f.Add(powerShellGrammar.generate(random, "script", 0, shell.PowerShell))
	}
	f.Add("git -c a.b=c checkout -b x origin/y && git remote set-url --push o u; git config --unset a.b; gh api graphql " +
		"-f query='mutation{a}'; curl -d@- api.github.com/repos/a/b")
	f.Add("git clone u d; cd d; git worktree add ../w; git branch -m a; gh repo fork --remote; gh alias set a 'pr $1'; " +
		"gh a b; git submodule foreach x")
	dir := testkit.NewHome(f).Dir
	f.Fuzz(func(t *testing.T, script string) {
		for _, dialect := range []shell.Dialect{shell.Bash, shell.Zsh, shell.PowerShell} {
			found, _ := newTracer(t, []string{"HOME=" + dir}).Script(script, dir, dialect)
			if slices.ContainsFunc(found.Commands, func(cmd trace.Command) bool { return len(cmd.Args) == 0 }) {
				t.Errorf("a command with no words in %q", script)
			}
		}
		newTracer(t, nil).Mentions(script)
	})
}
