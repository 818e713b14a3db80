package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/shim"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
)

func runGit(ctx context.Context, env environ.Env, args ...string) (string, error) {
	output, err := probe.Git(ctx, env, probe.ConfigVariables(env.Lookup), args...)
	return strings.TrimSpace(output), err
}

// globalConfig returns the file that `git config --global` writes.
func globalConfig(env environ.Env) string {
	if file := env.Get("GIT_CONFIG_GLOBAL"); file != "" {
		return file
	}
	file := filepath.Join(cmp.Or(env.Get("HOME"), env.Home()), ".gitconfig")
	other := filepath.Join(env.Folder("XDG_CONFIG_HOME", ".config"), "git", "config")
	if !exists(file) && exists(other) {
		return other
	}
	return file
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// setGitHook adds our pre-push hook to the user's git configuration, or removes it. A failure is only a notice, since
// the other layers work without it.
func (r Request) setGitHook(program string, isWanted bool) {
	file := globalConfig(r.Env)
	var edits [][]string
	for _, setting := range shim.GitHook(program) {
		old, _ := runGit(r.Ctx, r.Env, "config", "--file", file, "--get-all", setting[0])
		if isWanted && old != setting[1] {
			edits = append(edits, []string{"--replace-all", setting[0], setting[1]})
		} else if !isWanted && old != "" {
			edits = [][]string{{"--remove-section", guard.GitHookSection}}
		}
	}
	if len(edits) == 0 {
		return
	}
	name, err := r.Env.Abbreviate(file), r.editGitConfig(file, edits)
	switch {
	case err != nil && isWanted:
		r.Say("The hook inside git was not added to ", name, ": ", err.Error(), ". To add it yourself, set:")
		for _, setting := range shim.GitHook(program) {
			r.Say("  ", setting[0], " = ", setting[1])
		}
	case err != nil:
		r.Say(guard.GitHookSection, " was not removed from ", name, ": ", err.Error(), ". Remove it yourself.")
	case !isWanted:
		r.Say("Removed ", guard.GitHookSection, " from ", name, ".")
	case runsConfiguredHooks(r.Ctx, r.Env):
		r.Say("Added ", guard.GitHookSection, " to ", name, ". It checks pushes in an agent's shell, and nowhere else.")
	default:
		r.Say("Added ", guard.GitHookSection, " to ", name, ". Your git ignores it until it is 2.54 or later.")
	}
}

func (r Request) editGitConfig(file string, edits [][]string) error {
	// Git would replace a read-only file, since it writes a new one beside it.
	if info, err := os.Stat(file); err == nil && (info.Mode()&0o200 == 0 || !info.Mode().IsRegular()) {
		return errors.New("it is read-only")
	}
	for _, edit := range edits {
		if _, err := runGit(r.Ctx, r.Env, append([]string{"config", "--file", file}, edit...)...); err != nil {
			return err
		}
	}
	if info, err := os.Lstat(file); err == nil && info.Size() == 0 && filepath.Base(file) == ".gitconfig" {
		return os.Remove(file) // An empty one would take git's writes from the other place.
	}
	return nil
}

// runsConfiguredHooks reports whether git is 2.54 or later.
func runsConfiguredHooks(ctx context.Context, env environ.Env) bool {
	version := make([]int, 2)
	text, _ := runGit(ctx, env, "version")
	_, err := fmt.Sscanf(text, "git version %d.%d", &version[0], &version[1])
	return err == nil && slices.Compare(version, []int{2, 54}) >= 0
}

// excludeFromCommits has git ignore a project's files, since one of them holds a path on this machine.
func (i *installation) excludeFromCommits() {
	repo, isCheckout := gitdir.Find(i.Dir)
	for _, c := range i.plans[0].changes {
		name, _ := filepath.Rel(i.top(), c.path)
		_, notIgnored := runGit(i.Ctx, i.Env, "-C", i.top(), "check-ignore", "-q", name)
		if !isCheckout || notIgnored == nil {
			continue
		}
		if tracked, _ := runGit(i.Ctx, i.Env, "-C", i.top(), "ls-files", "--", name); tracked != "" {
			if c.path == agent.SettingsFile(i.Env, i.top()) {
				i.Say("Git tracks ", name, ", which now holds a path on this machine. Do not commit that change.")
			}
			continue
		}
		if err := appendLine(filepath.Join(repo.Common, "info", "exclude"), "/"+filepath.ToSlash(name)); err != nil {
			i.Say("Do not commit ", name, ". It could not be excluded: ", err.Error())
		} else {
			i.Say("Added ", name, " to .git/info/exclude, so that it is not committed.")
		}
	}
}

func appendLine(path, line string) error {
	text, err := textfile.Bytes(path, 1<<20)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(text) > 0 && text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	return textfile.Write(path, append(text, line+"\n"...))
}
