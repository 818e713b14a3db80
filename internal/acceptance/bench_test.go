//go:build unix

package acceptance

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/policy"
	"github.com/git-guardrails/git-guardrails/internal/shim"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

// process is one whole run of a program, with its standard input in a file.
type process struct {
	world
	dir, input string
	args       []string
	status     int
}

func (w world) process(dir, input string, status int, args ...string) process {
	return process{w, dir, w.Write("inputs/"+state.Key(input), input), args, status}
}

func (p process) time() time.Duration {
	input, err := os.Open(p.input)
	if err != nil {
		p.T.Fatal(err)
	}
	defer input.Close()
	cmd := p.Command(p.dir, p.args...)
	cmd.Stdin = input
	start := time.Now()
	err = cmd.Run()
	elapsed := time.Since(start)
	if cmd.ProcessState.ExitCode() != p.status {
		p.T.Fatalf("%q: %v, want status %d", p.args, err, p.status)
	}
	return elapsed
}

func (p process) peak(meter string) float64 {
	megabytes, err := strconv.ParseFloat(p.Must(p.dir,
		append([]string{"sh", "-c", `exec "$@" <"$0"`, p.input, meter}, p.args...)...), 64)
	if err != nil {
		p.T.Fatal(err)
	}
	return megabytes
}

func build(b *testing.B, pkg string) string {
	program, err := testkit.Build(b.TempDir(), pkg)
	if err != nil {
		b.Fatal(err)
	}
	return program
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

// compare runs a process and the yardstick in turns, and reports the ratio of their median times.
func compare(b *testing.B, subject, yardstick process, meter string) {
	var ours, theirs []time.Duration
	for subject.time(); b.Loop(); {
		ours, theirs = append(ours, subject.time()), append(theirs, yardstick.time())
	}
	b.ReportMetric(median(ours), "ns/op")
	b.ReportMetric(median(ours)/median(theirs), "x-empty")
	b.ReportMetric(subject.peak(meter), "peak-MB")
}

// BenchmarkHook times whole processes. BENCH_PEER holds the command line of another guard's hook, to time beside ours.
func BenchmarkHook(b *testing.B) {
	const fork = "work/widget"
	empty, meter := build(b, "./testdata/empty"), build(b, "./testdata/peak")
	for _, variant := range []string{"installed", "starter-policy", "peer"} {
		w, hook := newWorld(b), []string{binary, "hook"}
		w.Env = w.Env.WithoutPrefix(config.Prefix)
		w.Must("", binary, "install", "--owners", "alice,acme", "--repos", "partner/shared")
		w.start("s1", "startup")
		switch variant {
		case "starter-policy":
			w.Write(userPolicy, string(policy.Starter))
		case "peer":
			hook = strings.Fields(os.Getenv("BENCH_PEER"))
		}
		for _, call := range []struct {
			name   string
			event  payload
			status int
		}{
			{"ls", w.event(fork, "ls -la"), 0},
			{"commit", w.event(fork, `git add -A && git commit -m "Fix the parser"`), 0},
			{"edit", w.editEvent(fork + "/README.md"), 0},
			{"push", w.event(fork, "git push"), 0},
			{"refused-push", w.event(fork, "git push upstream main"), 2},
			{"gh-write", w.event(fork, "gh pr create -R bigcorp/widget --fill"), 0},
		} {
			if len(hook) == 0 || variant == "peer" && call.status != 0 {
				continue
			}
			text := call.event.String()
			b.Run(variant+"/"+call.name, func(b *testing.B) {
				compare(b, w.process(fork, text, call.status, hook...), w.process(fork, text, 0, empty), meter)
			})
		}
	}
}

// BenchmarkShim stands the empty program in for git, so the shim adds the reported ratio less one.
func BenchmarkShim(b *testing.B) {
	w, empty, meter := newWorld(b), build(b, "./testdata/empty"), build(b, "./testdata/peak")
	w.Shell("", "mkdir bin; cp '"+empty+"' bin/git; cp '"+empty+"' bin/gh")
	w.Set("CLAUDE_ENV_FILE", w.Path("env"))
	w.start("s1", "startup")
	for _, command := range []string{"git status", "git commit -m x", "git fetch", "gh pr list"} {
		args := strings.Fields(command)
		args[0] = filepath.Join(shim.Dir(state.Open(w.Env), "s1"), args[0])
		b.Run(command, func(b *testing.B) { compare(b, w.process(app, "", 0, args...), w.process(app, "", 0, empty), meter) })
	}
}

func timeAlone(b *testing.B, p process, meter string) {
	for b.Loop() {
		p.time()
	}
	b.ReportMetric(p.peak(meter), "peak-MB")
}

func BenchmarkLimits(b *testing.B) {
	w, meter := newWorld(b), build(b, "./testdata/peak")
	run := func(name string, event payload, verdict string) {
		b.Run(name, func(b *testing.B) {
			timeAlone(b, w.process(engine, event.String(), map[string]int{"deny": 2}[verdict], binary, "hook"), meter)
		})
	}
	for _, c := range largeCalls() {
		run(c.name, w.event(engine, c.command), c.verdict)
	}
	for size, verdict := range map[int]string{10: "allow", 300: "deny"} {
		run(fmt.Sprint(size, " MB write"),
			toolEvent("Write", w.Dir, map[string]string{"file_path": "a", "content": strings.Repeat("a", size*1e6)}), verdict)
	}
}

// BenchmarkGrowth reports what ten times the input costs.
func BenchmarkGrowth(b *testing.B) {
	w := newWorld(b)
	for name, script := range map[string]func(n int) string{
		"powershell": func(n int) string {
			return numbered(n, "$a%[1]d = @{ n = \"$HOME/%[1]d\" }; if ($a%[1]d.n) { Write-Host (1 + 2) }\n") + "git push"
		},
		"branches": func(n int) string {
			w.Write(fmt.Sprint("branches", n), numbered(n, "[branch \"b%d\"]\n\tremote = origin\n\tmerge = refs/heads/main\n"))
			return fmt.Sprint("git -c include.path=~/branches", n, " push")
		},
		"remotes": func(n int) string {
			w.Write(fmt.Sprint("remotes", n), numbered(n/10, "[remote \"r%[1]d\"]\n\turl = https://github.com/alice/r%[1]d\n"))
			return fmt.Sprint("git -c include.path=~/remotes", n, " push")
		},
		"chain": func(n int) string { return numbered(n, "git add file%d && ") + "git push" },
		"heredoc": func(n int) string {
			return "cat >a <<E\n" + strings.Repeat("some text for a file\n", 100*n) + "E\ngit push"
		},
		"pushes": func(n int) string { return numbered(n/10, "git push origin b%d; ") },
	} {
		b.Run(name, func(b *testing.B) {
			var times [2][]time.Duration
			for b.Loop() {
				for i, n := range []int{300, 3000} {
					event := w.event(app, script(n))
					if name == "powershell" {
						event.Tool = "PowerShell"
					}
					times[i] = append(times[i], w.process(app, event.String(), 0, binary, "hook").time())
				}
			}
			b.ReportMetric(median(times[1])/median(times[0]), "x-tenth")
		})
	}
}

// BenchmarkReplay replays 100 MB in which each call has a 2 kB result, and one call in fifty is a push.
func BenchmarkReplay(b *testing.B) {
	w, meter := newWorld(b), build(b, "./testdata/peak")
	w.Set(config.Switches.Variable(), "none")
	w.Write(userPolicy, string(policy.Starter))
	commands := []string{
		"ls -la src", "go test ./... 2>&1 | tail -20", "git add -A && git commit -m 'Fix the parser'",
		"grep -rn TODO . | head", "git status",
	}
	var transcript strings.Builder
	for i := 0; transcript.Len() < 100e6; i++ {
		command := commands[i%len(commands)]
		if i%50 == 0 {
			command = "git push origin HEAD"
		}
		fmt.Fprintf(&transcript,
			`{"type":"assistant","timestamp":"2026-01-05T10:00:00Z","cwd":%q,"sessionId":"s","message":{"content":[{"type":"tool_use","id":"t%d","name":"Bash","input":{"command":%q}}]}}`+"\n", w.Path(app), i, command)
		fmt.Fprintf(&transcript,
			`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t%d","content":%q}]}}`+"\n",
			i, strings.Repeat("some output\n", 160))
	}
	timeAlone(b, w.process(app, "", 0, binary, "replay", w.Write("session.jsonl", transcript.String())), meter)
}
