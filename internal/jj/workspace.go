package jj

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// workspace is where a jj command acts. Outside of one, it has only a root, which is the command's folder.
type workspace struct {
	root   string
	repo   string // the folder .jj/repo, which further workspaces share
	gitDir string
}

func findWorkspace(dir string) workspace {
	if !word.Known(dir) {
		return workspace{root: dir}
	}
	for root := range gitdir.Upward(gitdir.Real(dir)) {
		own := filepath.Join(root, ".jj")
		if info, err := os.Stat(own); err != nil || !info.IsDir() {
			continue
		}
		repo := filepath.Join(own, "repo")
		if first := pointer(repo); first != "" {
			repo = word.Path(own, first)
		}
		store := filepath.Join(repo, "store")
		return workspace{root, repo, word.Path(store, pointer(filepath.Join(store, "git_target")))}
	}
	return workspace{root: dir}
}

// pointer reads a file that holds a path or an id.
func pointer(file string) string {
	const maxSize = 4096
	text, _ := textfile.Read(file, maxSize)
	return strings.TrimSpace(string(text))
}
