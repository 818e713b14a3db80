// Package testkit gives tests a scratch home, the built program and the real tools. Only tests import it.
package testkit

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Root returns a path in the source tree.
func Root(names ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", ".."}, names...)...)
}

// Build compiles a main package into a folder, as a release would, and returns the program.
func Build(dir, pkg string) (string, error) {
	program := filepath.Join(dir, word.ProgramFile(filepath.Base(pkg)))
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", program, pkg)
	cmd.Dir, cmd.Env = Root(), append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", errors.Join(err, errors.New(string(output)))
	}
	return gitdir.Real(program), nil
}

// Path returns the PATH without shims, so that the tests behave alike under `git-guardrails run`.
func Path() string {
	return strings.Join(slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), probe.HoldsShims),
		string(os.PathListSeparator))
}

// Lacks skips a test for want of something, or fails it if TEST_REQUIRE_TOOLS is set.
func Lacks(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("TEST_REQUIRE_TOOLS") != "" {
		t.Fatal("this needs ", what)
	}
	t.Skip("this needs ", what)
}

// Tool returns a real program, which the test cannot do without.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := probe.Find(name, environ.Env{"PATH=" + Path()})
	if err != nil {
		Lacks(t, name)
	}
	return path
}

// Seeds returns the seeds of a property test: a few, or TEST_CASES of them, from TEST_SEED on.
func Seeds(usual int) []uint64 {
	first, _ := strconv.ParseUint(os.Getenv("TEST_SEED"), 10, 64)
	if count, err := strconv.Atoi(os.Getenv("TEST_CASES")); err == nil {
		usual = count
	}
	seeds := make([]uint64, usual)
	for i := range seeds {
		seeds[i] = first + uint64(i)
	}
	return seeds
}

// Home is a scratch home folder, with an environment that has nothing of the developer's but the PATH.
type Home struct {
	T   testing.TB
	Dir string
	Env environ.Env
}

// NewHome returns an empty Home. In it git can reach local paths and a stand-in for ssh, but no web server.
func NewHome(t testing.TB) *Home {
	dir := gitdir.Real(t.TempDir())
	return &Home{t, dir, environ.Env{
		"HOME=" + dir, "USERPROFILE=" + dir, "PATH=" + Path(), "SystemRoot=" + os.Getenv("SystemRoot"), "LC_ALL=C",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file:ssh", "GIT_SSH_COMMAND=false",
		"GIT_AUTHOR_NAME=alice", "GIT_AUTHOR_EMAIL=alice@example.com", "GIT_COMMITTER_NAME=alice",
		"GIT_COMMITTER_EMAIL=alice@example.com",
	}}
}

// Path returns a path in the Home.
func (h *Home) Path(name string) string { return filepath.Join(h.Dir, name) }

// Set changes a variable.
func (h *Home) Set(name, value string) { h.Env = h.Env.With(name, value) }

// Write makes a file in the Home, which can be run, and returns its path.
func (h *Home) Write(name, text string) string {
	h.T.Helper()
	err := errors.Join(os.MkdirAll(filepath.Dir(h.Path(name)), 0o755), os.WriteFile(h.Path(name), []byte(text), 0o755))
	if err != nil {
		h.T.Fatal(err)
	}
	return h.Path(name)
}

// Read returns a file in the Home, or "".
func (h *Home) Read(name string) string {
	text, _ := os.ReadFile(h.Path(name))
	return string(text)
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Command prepares a program to run in a folder of the Home.
func (h *Home) Command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	if path, err := probe.Find(args[0], h.Env); err == nil && !filepath.IsAbs(args[0]) {
		cmd.Path, cmd.Err = path, nil
	}
	cmd.Dir, cmd.Env = h.Path(dir), h.Env
	return cmd
}

// Run runs a program in a folder of the Home. It is safe to call from several goroutines.
func (h *Home) Run(dir, input string, args ...string) Result {
	var stdout, stderr bytes.Buffer
	cmd := h.Command(dir, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	err := cmd.Run()
	if cmd.ProcessState == nil {
		h.T.Errorf("%s: %v", args[0], err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Must runs a program that has to succeed, and returns what it prints.
func (h *Home) Must(dir string, args ...string) string {
	h.T.Helper()
	result := h.Run(dir, "", args...)
	if result.Status != 0 {
		h.T.Fatalf("%q: status %d: %s", args, result.Status, result.Stderr)
	}
	return result.Stdout
}

// Shell runs a bash script that has to succeed, and returns what it prints.
func (h *Home) Shell(dir, script string) string {
	h.T.Helper()
	return h.Must(dir, "bash", "-ec", script)
}
