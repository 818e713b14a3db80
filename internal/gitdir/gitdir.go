// Package gitdir finds the repository that holds a path and reads its HEAD, without starting git.
package gitdir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
)

const (
	maxPointerFile = 16 << 10
	maxPath        = 4096
)

// Repo is where a repository keeps its files.
type Repo struct {
	Root   string // the working tree; empty for a bare repository
	Dir    string // holds HEAD
	Common string // holds the config and the refs, which linked worktrees share
}

// Find returns the repository that holds path, which need not exist yet.
func Find(path string) (Repo, bool) {
	for dir := range Upward(Real(path)) {
		if repo, found := At(dir); found {
			return repo, true
		}
	}
	return Repo{}, false
}

// Upward yields a path and each folder above it.
func Upward(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(path) && filepath.Dir(path) != path {
			path = filepath.Dir(path)
		}
	}
}

// Real follows the symbolic links in as much of a path as exists, a link to a missing file included.
func Real(path string) string {
	const maxLinks = 40
	for links := 0; links < maxLinks && len(path) <= maxPath; links++ {
		dangling := false
		for dir := range Upward(path) {
			if resolved, err := filepath.EvalSymlinks(dir); err == nil {
				return filepath.Join(resolved, path[len(dir):])
			}
			if target, err := os.Readlink(dir); err == nil {
				path, dangling = filepath.Join(against(filepath.Dir(dir), target), path[len(dir):]), true
				break
			}
		}
		if !dangling {
			break
		}
	}
	return path
}

// Links follows links as Real does, for many paths that share their folders. It looks at each folder once.
type Links map[string]followed

type followed struct {
	path      string
	isMissing bool
}

// Real returns the path behind its links.
func (l Links) Real(path string) string { return l.follow(path).path }

func (l Links) follow(path string) followed {
	found, seen := l[path]
	if seen {
		return found
	}
	found.path = path
	if filepath.Dir(path) != path && len(path) <= maxPath {
		found = l.follow(filepath.Dir(path))
		found.path = filepath.Join(found.path, filepath.Base(path))
		if !found.isMissing {
			_, err := os.Readlink(found.path)
			found.isMissing = errors.Is(err, fs.ErrNotExist)
			if err == nil {
				found.path = Real(found.path)
			}
		}
	}
	l[path] = found
	return found
}

// At returns the repository whose working tree or git folder is exactly dir.
func At(dir string) (Repo, bool) {
	if repo, found := Open(filepath.Join(dir, ".git")); found {
		repo.Root = dir
		return repo, true
	}
	if _, err := os.Lstat(filepath.Join(dir, "HEAD")); err != nil {
		return Repo{}, false
	}
	return Open(dir)
}

// Open reads a git folder, or a .git file that points to one.
func Open(path string) (Repo, bool) {
	info, err := os.Stat(path)
	if err != nil {
		return Repo{}, false
	}
	if !info.IsDir() {
		target, found := strings.CutPrefix(firstLine(path), "gitdir: ")
		if !found {
			return Repo{}, false
		}
		path = Real(against(filepath.Dir(path), target))
	}
	repo := Repo{Dir: path, Common: path}
	if common := firstLine(filepath.Join(path, "commondir")); common != "" {
		repo.Common = against(path, common)
	}
	_, err = os.Stat(filepath.Join(repo.Common, "objects"))
	return repo, err == nil
}

func firstLine(path string) string {
	data, _ := textfile.Bytes(path, maxPointerFile)
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSpace(line)
}

func against(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Branch returns the branch that is checked out, or "" for a detached HEAD. Only reftable needs a subprocess.
func (r Repo) Branch(ctx context.Context, env environ.Env) (string, error) {
	const reftablePlaceholder = "refs/heads/.invalid"
	file := filepath.Join(r.Dir, "HEAD")
	head := readHead(file)
	switch target := head.Target(); {
	case head.Type() == plumbing.HashReference && !head.Hash().IsZero():
		return "", nil
	case target == reftablePlaceholder:
		name, err := probe.Git(ctx, env, nil, "--git-dir="+r.Dir, "branch", "--show-current")
		return strings.TrimSpace(name), err
	case target.IsBranch():
		return strings.TrimPrefix(target.String(), "refs/heads/"), nil
	case strings.HasPrefix(target.String(), "refs/"):
		return "", nil
	}
	return "", fmt.Errorf("%s is corrupt", file)
}

// readHead reads HEAD, which with core.preferSymlinkRefs is a symbolic link to the branch.
func readHead(file string) *plumbing.Reference {
	if link, err := os.Readlink(file); err == nil && strings.HasPrefix(link, "refs/") {
		return plumbing.NewSymbolicReference(plumbing.HEAD, plumbing.ReferenceName(link))
	}
	line := firstLine(file)
	if target, isSymbolic := strings.CutPrefix(line, "ref:"); isSymbolic {
		return plumbing.NewSymbolicReference(plumbing.HEAD, plumbing.ReferenceName(strings.TrimSpace(target)))
	}
	// Of a SHA-256 name, the start is enough to tell that HEAD is detached.
	if start := line[:min(len(line), len(plumbing.ZeroHash.String()))]; plumbing.IsHash(start) {
		return plumbing.NewHashReference(plumbing.HEAD, plumbing.NewHash(start))
	}
	return plumbing.NewHashReference(plumbing.HEAD, plumbing.ZeroHash)
}

// Top returns the top of the working tree that holds a folder, or else the folder itself.
func Top(dir string) string {
	if repo, found := Find(dir); found && repo.Root != "" {
		return repo.Root
	}
	return Real(dir)
}
