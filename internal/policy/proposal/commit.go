package proposal

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/policy"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
)

// git runs the user's git in the repository. Unlike the guard's probes, it may write there.
func (q *Queue) git(env []string, input string, args ...string) (string, error) {
	program, err := probe.Find("git", q.env)
	if err != nil {
		return "", err
	}
	var complaint bytes.Buffer
	cmd := exec.CommandContext(q.ctx, program, args...)
	cmd.Env = append(q.env.Without("GIT_DIR").Without("GIT_WORK_TREE").Without("GIT_INDEX_FILE"), env...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = q.root, strings.NewReader(input), &complaint
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s failed: %s", args[0], cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return string(output), nil
}

// plan is a run of git commands that stops at the first failure.
type plan struct {
	*Queue
	err error
}

func (p *plan) run(env []string, input string, args ...string) (output string) {
	if p.err == nil {
		output, p.err = p.git(env, input, args...)
	}
	return output
}

func (p *plan) id(env []string, input string, args ...string) string {
	return strings.TrimSpace(p.run(env, input, args...))
}

// edited returns the index entry that an edit makes of a path's entry in an index, and the entry as it is.
func (p *plan) edited(index []string, path string, edit func([]byte) ([]byte, error)) (after, before string) {
	mode, text := "100644", ""
	before = p.run(index, "", "ls-files", "--stage", "-z", "--", ":(literal)"+path)
	if before != "" {
		fields := strings.Fields(before)
		mode, text = fields[0], p.run(nil, "", "cat-file", "blob", fields[1])
	}
	changed, err := edit([]byte(text))
	p.err = cmp.Or(p.err, err)
	blob := p.id(nil, string(changed), "hash-object", "-w", "--no-filters", "--stdin")
	return mode + " " + blob + "\t" + path + "\x00", cmp.Or(before, "0 "+blob+"\t"+path+"\x00")
}

func (p *plan) stage(index []string, entry string) {
	p.run(index, entry, "update-index", "-z", "--index-info")
}

// commit adds a commit to HEAD. The edit, if there is one, is made separately to the committed, the staged and the
// working copy of the policy, so that the user's own changes stay where they are.
func (q *Queue) commit(message string, edit func([]byte) ([]byte, error)) error {
	if err := q.refuseMidOperation(); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "git-guardrails")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	p, index := &plan{Queue: q}, []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}
	args := []string{"commit-tree"}
	head, _ := q.git(nil, "", "rev-parse", "--quiet", "--verify", "HEAD")
	head = strings.TrimSpace(head)
	if head != "" {
		args = append(args, "-p", head)
		p.run(index, "", "read-tree", head)
	}
	if signs, _ := q.git(nil, "", "config", "--type=bool", "commit.gpgSign"); strings.TrimSpace(signs) == "true" {
		args = append(args, "-S")
	}
	file := gitdir.Real(q.policyFile())
	path, _ := filepath.Rel(q.root, file)
	if edit != nil && !filepath.IsLocal(path) {
		return errors.New("the policy is a link to a file outside the repository, so a commit cannot change it")
	} else if edit != nil {
		committed, _ := p.edited(index, filepath.ToSlash(path), edit)
		p.stage(index, committed)
	}
	commit := p.id(nil, message, append(args, p.id(index, "", "write-tree"))...)
	advance := func() error {
		p.run(nil, "", "update-ref", "-m", "git-guardrails policy", "HEAD", commit, head)
		return p.err
	}
	if edit == nil || p.err != nil {
		return advance()
	}
	return p.withLocalCopies(file, filepath.ToSlash(path), edit, advance)
}

// withLocalCopies edits the staged and the working copy, and undoes both if the last step fails.
func (p *plan) withLocalCopies(file, path string, edit func([]byte) ([]byte, error), last func() error) error {
	old, err := textfile.Bytes(file, policy.MaxSize)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err != nil && !isNew {
		return err
	}
	working, err := edit(old)
	if err != nil {
		return err
	}
	staged, unstaged := p.edited(nil, path, edit)
	p.stage(nil, staged)
	if p.err != nil {
		return p.err
	}
	if err = textfile.Write(file, working); err == nil {
		if err = last(); err == nil {
			return nil
		}
		if !isNew {
			err = errors.Join(err, textfile.Write(file, old))
		}
	}
	if isNew {
		_, _ = os.Remove(file), os.Remove(filepath.Dir(file)) // Only an empty folder goes.
	}
	undo := plan{Queue: p.Queue}
	undo.stage(nil, unstaged)
	return errors.Join(err, undo.err)
}

func (q *Queue) refuseMidOperation() error {
	repo, _ := gitdir.At(q.root)
	for _, marker := range []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"} {
		if _, err := os.Lstat(filepath.Join(repo.Dir, marker)); err == nil {
			return errors.New("a merge, rebase or cherry-pick is under way; finish it first")
		}
	}
	return nil
}
