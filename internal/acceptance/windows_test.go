//go:build windows

package acceptance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

// windowsHome has the guard installed, two checkouts, and no HOME.
type windowsHome struct {
	*testkit.Home
	built, installed string
}

// TEST_PROGRAM names the built program where there is no Go to build it.
func newWindowsHome(t *testing.T) windowsHome {
	h := windowsHome{Home: testkit.NewHome(t), built: os.Getenv("TEST_PROGRAM")}
	h.Env, h.installed = h.Env.Without("HOME"), h.Path(`.local\bin\git-guardrails.exe`)
	h.Set("TEMP", t.TempDir())
	h.Set("LOCALAPPDATA", h.Path(`AppData\Local`))
	if h.built == "" {
		var err error
		if h.built, err = testkit.Build(t.TempDir(), "./cmd/git-guardrails"); err != nil {
			t.Fatal(err)
		}
	}
	for name, owner := range map[string]string{"app": "alice", "engine": "bigcorp"} {
		git := "work/" + name + "/.git/"
		h.Write(git+"HEAD", "ref: refs/heads/main\n")
		h.Write(git+"objects/.keep", "")
		h.Write(git+"refs/.keep", "")
		h.Write(git+"config", "[remote \"origin\"]\n\turl = https://github.com/"+owner+"/"+name+".git\n")
	}
	h.Must("", h.built, "install", "--owners", "alice")
	return h
}

// spellings returns the ways in which Git Bash and PowerShell may be given the home.
func (h windowsHome) spellings() map[string][]string {
	slashed := filepath.ToSlash(h.Dir)
	posix := "/" + strings.ToLower(slashed[:1]) + slashed[2:]
	return map[string][]string{
		"Bash":       {posix, strings.ToUpper(posix), slashed, "'" + strings.ToLower(h.Dir) + "'", "~", `"$HOME"`},
		"PowerShell": {slashed, h.Dir, strings.ToLower(h.Dir), strings.ToUpper(h.Dir), "~", "$HOME", "$env:userprofile"},
	}
}

func (h windowsHome) expect(tool, dir, command, mention string) {
	h.T.Helper()
	const call = `{"hook_event_name":"PreToolUse","session_id":"s1","tool_name":"TOOL","cwd":DIR,"tool_input":{"command":TEXT}}`
	fill := strings.NewReplacer("TOOL", tool, "DIR", string(jsondoc.Encode(h.Path(dir))),
		"TEXT", string(jsondoc.Encode(command)))
	got := h.Run("", fill.Replace(call), h.installed, "hook")
	if !strings.Contains(got.Stdout, mention) || mention == "" && got != (testkit.Result{}) {
		h.T.Errorf("%s: %s: got %+v, want %q", tool, command, got, mention)
	}
}

func TestEverySpellingIsOneFolder(t *testing.T) {
	h := newWindowsHome(t)
	for tool, spellings := range h.spellings() {
		for _, home := range spellings {
			h.expect(tool, "work/engine", "cd "+home+"/work/app && git push origin", "")
			h.expect(tool, "work/app", "git -C "+home+"/WORK/engine push origin", "bigcorp/engine")
			h.expect(tool, "work/app", "echo x > "+home+"/.Claude/settings.json", `"ask"`)
			h.expect(tool, "work/app", "rm "+home+"/.config/git-guardrails/config.json", `"ask"`)
		}
	}
	h.expect("Bash", "work/app", `git --git-dir=`+h.spellings()["Bash"][0]+`/work/engine/.git push origin`,
		"bigcorp/engine")
	h.expect("Bash", "work/app", `cd "$(dirname "$PWD")/engine"; git push origin`, "bigcorp/engine")
	h.expect("PowerShell", "work/app", `$env:gh_repo = 'bigcorp/engine'; GH issue close 1`, "bigcorp/engine")

	h.Must("", h.installed, "limit", strings.ToUpper(h.spellings()["Bash"][0]+"/work"), "acme")
	for tool, spellings := range h.spellings() {
		for _, home := range spellings {
			h.expect(tool, "", "git -C "+home+"/work/app push origin", "outside the limit")
		}
	}
}

func TestDoctorAfterInstall(t *testing.T) {
	h := newWindowsHome(t)
	h.Set("GEMINI_CLI_TRUST_WORKSPACE", "true")
	h.Must("", h.installed, "install", "--agent", "gemini,copilot,opencode")
	got := h.Run("work/app", "", h.installed, "doctor")
	if got.Status != 0 || !strings.Contains(got.Stdout, "All is well") {
		t.Errorf("got %+v", got)
	}
}

func TestUpgradeWhileTheOldProgramRuns(t *testing.T) {
	h := newWindowsHome(t)
	h.Set("CLAUDE_ENV_FILE", h.Path("env"))
	h.Run("work/app", `{"hook_event_name":"SessionStart","session_id":"s1","source":"startup"}`, h.installed, "hook")
	old := h.Command("", h.installed, "hook")
	input, err := old.StdinPipe()
	if err != nil || old.Start() != nil {
		t.Fatal("the old program did not start: ", err)
	}
	t.Cleanup(func() { _, _ = input.Close(), old.Wait() })

	// Bytes after its end make another build of the same program.
	newer := h.Read(`.local\bin\git-guardrails.exe`) + "newer"
	h.Must("", h.Write("download/git-guardrails.exe", newer), "install")
	_, line, _ := strings.Cut(h.Read("env"), "PATH=")
	folder, _, _ := strings.Cut(strings.ReplaceAll(line, "'", ""), `:"`)
	shim := filepath.Join(folder[1:2]+":"+folder[2:], "git.exe")
	for _, path := range []string{h.installed, shim} {
		if text, err := os.ReadFile(path); string(text) != newer {
			t.Errorf("%s is not the new program: %v", path, err)
		}
	}
	got := h.Run("work/engine", "", shim, "push", "origin")
	if got.Status != 2 || !strings.Contains(got.Stderr, "bigcorp/engine") {
		t.Errorf("the shim: %+v", got)
	}
}
