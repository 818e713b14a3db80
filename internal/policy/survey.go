package policy

import (
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

// Summary describes a policy file to its user.
type Summary struct {
	Path      string   `json:"path"`
	Rules     int      `json:"rules"`
	Fault     string   `json:"fault,omitempty"`
	Warnings  []string `json:"warnings,omitempty"`
	Untrusted bool     `json:"untrusted_classifier,omitempty"`
}

// Survey describes the policies that apply in a folder: the user's, then the repository's.
func Survey(env environ.Env, dir string) []Summary {
	user := First(UserFiles(env))
	files := []string{user}
	if repo, _ := gitdir.Find(dir); repo.Root != "" && First(RepoFiles(repo.Root)) != user {
		files = append(files, First(RepoFiles(repo.Root)))
	}
	summaries := []Summary{}
	for _, file := range files {
		if file == "" {
			continue
		}
		if p, err := Load(file); err != nil {
			summaries = append(summaries, Summary{Path: file, Fault: err.Error()})
		} else {
			summaries = append(summaries, Summary{
				file, len(p.Rules), "", p.Warnings, file != user && p.Classifier != nil && !p.Trusted(state.Open(env)),
			})
		}
	}
	return summaries
}
