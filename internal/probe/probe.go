// Package probe puts read-only questions to the real git and ssh.
package probe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/environ"
)

// ShimMarker is the file that sets a folder of shims apart from a folder of real programs.
const ShimMarker = "git-guardrails-shims.json"

const (
	maxOutput = 16 << 20
	// maxTime bounds one question. On macOS the first git after a restart takes seconds to start. A hook's deadline
	// allows for two that hang.
	maxTime = 5 * time.Second
)

// Find returns the first program of that name on the PATH that is not one of our shims.
func Find(name string, env environ.Env) (string, error) {
	for path := range onPath(name, env) {
		if !IsShim(path) {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not on the PATH", name)
}

// Look returns the first program of that name on the PATH, whatever it is, or "".
func Look(name string, env environ.Env) string {
	for path := range onPath(name, env) {
		return path
	}
	return ""
}

func onPath(name string, env environ.Env) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, dir := range filepath.SplitList(env.Get("PATH")) {
			// A relative entry would let the checkout choose the program.
			if !filepath.IsAbs(dir) {
				continue
			}
			if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && !yield(path) {
				return
			}
		}
	}
}

// HoldsShims reports whether a folder is one of shims.
func HoldsShims(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ShimMarker))
	return err == nil
}

// WithoutShims returns an environment whose PATH has no folder of shims.
func WithoutShims(env environ.Env) environ.Env {
	kept := slices.DeleteFunc(filepath.SplitList(env.Get("PATH")), HoldsShims)
	return env.With("PATH", strings.Join(kept, string(os.PathListSeparator)))
}

// IsShim reports whether a program is this one, standing in for another.
func IsShim(path string) bool {
	if HoldsShims(filepath.Dir(path)) {
		return true
	}
	// Another copy of this program may have been linked by hand.
	if target, err := filepath.EvalSymlinks(path); err == nil &&
		strings.HasPrefix(filepath.Base(target), "git-guardrails") {
		return true
	}
	self, _ := os.Executable()
	ours, err := os.Stat(self)
	theirs, otherErr := os.Stat(path)
	return err == nil && otherErr == nil && os.SameFile(ours, theirs)
}

// Git runs git with no GIT_ variable but those in keep, and with no way to lock the index or to reach the network.
func Git(ctx context.Context, env environ.Env, keep []string, args ...string) (string, error) {
	env = append(env.WithoutPrefix("GIT_"), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	for _, entry := range keep {
		name, value, _ := strings.Cut(entry, "=")
		env = env.With(name, value)
	}
	return Run(ctx, env, "git", append([]string{"--no-pager"}, args...)...)
}

// ConfigVariables returns the entries of env that choose git's configuration files.
func ConfigVariables(lookup func(string) (string, bool)) []string {
	var entries []string
	for _, name := range []string{
		"HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM",
	} {
		if value, set := lookup(name); set {
			entries = append(entries, name+"="+value)
		}
	}
	return entries
}

// Run returns what a program prints. An error holds the first line of its complaint.
func Run(ctx context.Context, env environ.Env, name string, args ...string) (string, error) {
	return RunWithin(ctx, maxTime, env, name, args...)
}

// RunWithin is Run for a program that may be slow, where no hook is waiting.
func RunWithin(ctx context.Context, limit time.Duration, env environ.Env, name string, args ...string) (string, error) {
	path, err := Find(name, env)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var stdout, stderr boundedBuffer
	run := func(program string, args ...string) error {
		cmd := exec.CommandContext(ctx, program, args...)
		// The working folder may have been deleted, which git does not survive.
		cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = filepath.Dir(path), &stdout, &stderr, 100*time.Millisecond
		cmd.Env = env
		// A wrapper may hand over to the next program of its name, which must not be a shim.
		if strings.Contains(env.Get("PATH"), "git-guardrails") {
			cmd.Env = WithoutShims(env)
		}
		return cmd.Run()
	}
	err = run(path, args...)
	if errors.Is(err, syscall.ENOEXEC) {
		err = run("/bin/sh", append([]string{path}, args...)...) // A shell would run a script with no #! line.
	}
	complaint, _, _ := strings.Cut(strings.TrimSpace(stderr.text.String()), "\n")
	switch {
	case err == nil:
		return stdout.text.String(), nil
	case ctx.Err() != nil:
		return "", fmt.Errorf("%s did not answer in time", name)
	case stdout.full:
		return "", fmt.Errorf("%s printed more than %d MiB", name, maxOutput>>20)
	case complaint != "":
		return "", fmt.Errorf("%s failed: %s", name, complaint)
	}
	return "", fmt.Errorf("%s failed: %w", name, err)
}

type boundedBuffer struct {
	text bytes.Buffer
	full bool
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	b.full = b.text.Len()+len(data) > maxOutput
	if b.full {
		return 0, errors.New("too much output")
	}
	return b.text.Write(data)
}
