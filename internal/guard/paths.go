package guard

import (
	"io/fs"
	"path/filepath"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/shell"
)

// spellings returns the paths that a change is known by: its own, the one behind its links, and for a folder that is
// removed, those of the files in it.
func spellings(change shell.FileChange, links gitdir.Links) []string {
	const maxEntries = 500
	paths := []string{change.Path}
	if resolved := links.Real(change.Path); resolved != change.Path {
		paths = append(paths, resolved)
	}
	if change.Removed {
		// What cannot be listed is matched by the folder's own name.
		_ = filepath.WalkDir(change.Path, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || len(paths) > maxEntries {
				return fs.SkipAll
			}
			if entry.IsDir() {
				paths = append(paths, path+string(filepath.Separator))
			} else if path != change.Path {
				paths = append(paths, path)
			}
			return nil
		})
	}
	return paths
}
