package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// place is the repository in which a command runs. Outside of one, Dir is empty.
type place struct {
	gitdir.Repo
	made    bool   // an earlier command made it, so it is not on disk
	doubt   string // why it cannot be known
	refused bool   // git stops at a -C that names no folder
}

func (g *invocation) place() *place {
	g.consult()
	if g.found == nil {
		found := g.discover()
		_, found.made = g.fact(factMade, found.Common)
		g.found = &found
	}
	return g.found
}

func (g *invocation) discover() place {
	switch {
	case g.doubt != "":
		return place{doubt: g.doubt}
	case g.gitDir != "":
		return g.openGitDir(word.Path(g.dir, g.gitDir))
	case !word.Known(g.dir):
		return place{doubt: "its folder is not known before it runs"}
	}
	start := gitdir.Real(g.dir)
	ceilings := filepath.SplitList(g.getenv("GIT_CEILING_DIRECTORIES"))
	missing := !isFolder(start)
	for dir := range gitdir.Upward(start) {
		if dir != start && slices.Contains(ceilings, dir) {
			break
		}
		if repo, edited := g.editedRepo(dir); edited && repo.Dir != "" {
			return place{Repo: repo}
		} else if edited {
			continue
		}
		if repo, found := gitdir.At(dir); found {
			return g.unlessMissing(place{Repo: repo}, missing)
		}
	}
	return g.unlessMissing(place{}, missing)
}

// unlessMissing doubts a repository that was found above a folder which is not on disk.
func (g *invocation) unlessMissing(found place, missing bool) place {
	if !missing {
		return found
	}
	switch exists, certain := g.folderExists(g.dir); {
	case !certain || strings.Contains(g.dir, word.Fresh):
		return place{doubt: "an earlier command may make the folder " + g.dir}
	case exists:
		return found
	case g.dir == g.cmd.Dir:
		return place{doubt: "the folder " + g.dir + " does not exist"}
	}
	return place{refused: true}
}

func (g *invocation) openGitDir(path string) place {
	if !word.Known(path) {
		return place{doubt: "its git folder is not known before it runs"}
	}
	path = gitdir.Real(path)
	repo, found := g.editedRepo(strings.TrimSuffix(path, string(filepath.Separator)+".git"))
	if !found {
		repo, found = gitdir.Open(path)
	}
	if _, certain := g.folderExists(path); !found && !certain {
		return place{doubt: "an earlier command may make the folder " + path}
	}
	if !found {
		return place{refused: true}
	}
	if common := g.getenv("GIT_COMMON_DIR"); common != "" {
		repo.Common = word.Path(g.dir, common)
	}
	repo.Root = word.Path(g.dir, g.workTree)
	return place{Repo: repo}
}

func (g *invocation) editedRepo(dir string) (gitdir.Repo, bool) {
	value, edited := g.fact(factRepo, dir)
	if parts := strings.Split(value, separator); len(parts) == 3 {
		return gitdir.Repo{Root: parts[0], Dir: parts[1], Common: parts[2]}, true
	}
	return gitdir.Repo{}, edited
}

// branch returns the branch that is checked out: "" if there is none, or an unknown word.
func (g *invocation) branch() (string, error) {
	at := g.place()
	if name, edited := g.fact(factHead, at.Dir); edited {
		return name, nil
	}
	return at.Branch(g.ctx, g.env)
}

// hasRef reports whether a ref is on disk.
func (g *invocation) hasRef(name string) bool {
	at := g.place()
	if at.made {
		return false
	}
	if info, err := os.Stat(filepath.Join(at.Common, name)); err == nil && info.Mode().IsRegular() {
		return true
	}
	refs, _ := g.ask(nil, "--git-dir="+at.Common, "for-each-ref", "--format=%(refname)",
		"refs/heads", "refs/remotes", "refs/tags")
	return strings.HasPrefix(refs, name+"\n") || strings.Contains(refs, "\n"+name+"\n")
}

func (g *invocation) hasBranch(name string) bool {
	if value, edited := g.fact(factBranch, g.place().Common, name); edited {
		return value != ""
	}
	return g.hasRef("refs/heads/" + name)
}

// returnsTo reads the branch that an interrupted command will go back to, from the first of its files that is there.
func (g *invocation) returnsTo(files ...string) string {
	const maxName = 4096
	for _, file := range files {
		if text, err := textfile.Read(filepath.Join(g.place().Dir, file), maxName); err == nil {
			return strings.TrimPrefix(strings.TrimSpace(string(text)), "refs/heads/")
		}
	}
	return word.Unknown
}

// Checkout returns the repository in which a command would run. Where there is none, or it is unknown, Dir is empty.
func (r *Resolver) Checkout(cmd Command, world World) gitdir.Repo {
	return r.begin(cmd, world).place().Repo
}
