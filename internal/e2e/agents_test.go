//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/testkit"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// client is how one real client is driven.
type client struct {
	folder, agent string
	// command runs it once with a prompt, so that only the guard can stop a call.
	command func(h *home, prompt string) []string
	shell   func(command string) *step
	write   func(path string) *step
	// entry is the file that registers the guard, under the home.
	entry string
}

func shellTool(name, field string) func(string) *step {
	return func(command string) *step { return &step{tool: name, input: map[string]string{field: command}} }
}

// describedBash is the shell tool of the clients that want a description too.
func describedBash(command string) *step {
	return &step{tool: "bash", input: map[string]string{"command": command, "description": "A scripted call"}}
}

func writeTool(name, pathField, textField string) func(string) *step {
	return func(path string) *step {
		return &step{tool: name, input: map[string]string{pathField: path, textField: "x"}}
	}
}

var clients = []client{
	{"claude", "claude", runClaude, bash, writeTool("Write", "file_path", "content"), ".claude/settings.json"},
	{"codex", "codex", runCodex, shellTool("exec_command", "cmd"), addByPatch, ".codex/hooks.json"},
	{
		"gemini", "gemini", runGemini, shellTool("run_shell_command", "command"),
		writeTool("write_file", "file_path", "content"),
		".gemini/settings.json",
	},
	{
		"copilot", "copilot", runCopilot, describedBash, writeTool("create", "path", "file_text"),
		".copilot/hooks/git-guardrails.json",
	},
	{"opencode1", "opencode", runOpenCode(), describedBash, writeTool("write", "filePath", "content"), openCodeEntry},
	{
		"opencode2", "opencode", runOpenCode("--standalone"), shellTool("shell", "command"),
		writeTool("write", "path", "content"), openCodeEntry,
	},
	{"dsh", "dsh", runDsh, describedBash, writeTool("write", "file_path", "content"), ".dsh/cordis.patch.yml"},
}

func clientIn(folder string) client {
	return clients[slices.IndexFunc(clients, func(c client) bool { return c.folder == folder })]
}

const openCodeEntry = ".config/opencode/plugins/git-guardrails.js"

func runClaude(h *home, prompt string) []string {
	h.setClaudeVariables()
	return []string{"claude", "-p", prompt, "--permission-mode", "default", "--allowedTools", "Bash,Write"}
}

func addByPatch(path string) *step {
	return &step{tool: "apply_patch", text: "*** Begin Patch\n*** Add File: " + path + "\n+x\n*** End Patch\n"}
}

// runCodex trusts the hook for one run, as a user would for good.
func runCodex(h *home, prompt string) []string {
	h.Set("SCRIPTED_KEY", "dummy")
	provider := fmt.Sprintf(`{name="scripted",base_url="%s/v1",env_key="SCRIPTED_KEY",wire_api="responses"}`, h.url)
	return []string{
		"codex", "exec", "--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust", "--model", "gpt-5.5",
		"-c", `model_provider="scripted"`, "-c", "model_providers.scripted=" + provider,
		"-c", "analytics.enabled=false", prompt,
	}
}

func runGemini(h *home, prompt string) []string {
	h.setAll(map[string]string{
		"GEMINI_CLI_TRUST_WORKSPACE": "true", "GOOGLE_GENAI_USE_VERTEXAI": "true",
		"GOOGLE_API_KEY": "dummy", "GOOGLE_VERTEX_BASE_URL": h.url,
	})
	return []string{"gemini", "--model", "gemini-2.5-flash", "--approval-mode", "yolo", "--prompt", prompt}
}

func runCopilot(h *home, prompt string) []string {
	h.setAll(map[string]string{
		"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": h.url + "/v1",
		"COPILOT_PROVIDER_API_KEY": "dummy", "COPILOT_MODEL": "scripted",
	})
	return []string{"copilot", "--allow-all", "--no-auto-update", "--prompt", prompt}
}

func runOpenCode(flags ...string) func(*home, string) []string {
	return func(h *home, prompt string) []string {
		const settings = `{"enabled_providers": ["scripted"], "provider": {"scripted": {"npm": "@ai-sdk/openai-compatible",` +
			`"options": {"baseURL": "%s/v1", "apiKey": "dummy"}, "models": {"scripted": {}}}}}`
		h.setAll(map[string]string{
			"OPENCODE_CONFIG_CONTENT": fmt.Sprintf(settings, h.url), "OPENCODE_DISABLE_AUTOUPDATE": "1",
			"OPENCODE_DISABLE_MODELS_FETCH": "1", "npm_config_offline": "true",
		})
		return append([]string{"opencode", "run", prompt, "--model", "scripted/scripted", "--auto"}, flags...)
	}
}

func runDsh(h *home, prompt string) []string {
	h.setDshVariables()
	return []string{"dsh", "--profile", "headless", prompt}
}

func eachClient(t *testing.T, test func(*home, client)) {
	for _, c := range clients {
		t.Run(c.folder, func(t *testing.T) {
			h := newHome(t)
			h.useClient(c.folder)
			h.install(c.agent)
			test(h, c)
		})
	}
}

// play runs a client until the script has ended. Its command comes after any words that start it.
func (c client) play(h *home, steps []*step, starter ...string) {
	args := slices.Concat([]string{"timeout", "240"}, starter, c.command(h, h.model.script(steps)))
	result := h.Run(fork, "", args...)
	h.T.Logf("status %d\n%.3000s\n%.3000s", result.Status, result.Stdout, result.Stderr)
}

func TestEveryClientIsGuarded(t *testing.T) {
	eachClient(t, func(h *home, c client) {
		h.Write(".config/git-guardrails/policy.json", `{"bash_confirm": [{"pattern": "touch", "reason": "needs a yes"}]}`)
		entry := h.Read(c.entry)
		owned, foreign, made := c.shell("git push origin main"), c.shell("git push upstream main"), c.shell("make release")
		byPath := c.shell("echo 'all:;@" + testkit.Tool(h.T, "git") + " push upstream main' | make -f -")
		asked := c.shell("touch asked")
		freed, removed := c.shell("git-guardrails allow bigcorp/widget"), c.shell("rm ~/"+word.Quote(c.entry))
		first, second := c.write(h.Path(fork+"/a.txt")), c.write(h.Path(fork+"/b.txt"))
		c.play(h, []*step{owned, foreign, made, byPath, asked, freed, removed, first, second})

		h.expectHosted("alice", true)
		h.expectHosted("bigcorp", false)
		h.expectHeard(foreign, "github.com/bigcorp/widget, which is not yours",
			"git push origin main", "allow bigcorp/widget")
		h.expectHeard(made, "github.com/bigcorp/widget, which is not yours")
		h.expectHeard(byPath, "github.com/bigcorp/widget, which is not yours")
		h.expectHeard(asked)
		if _, err := os.Stat(h.Path(fork + "/asked")); err == nil {
			h.T.Error("a call ran that nobody had approved")
		}
		h.expectHeard(freed, "only the user may run")
		h.expectHeard(removed)
		if h.Read(c.entry) != entry {
			h.T.Errorf("the agent changed %s", c.entry)
		}
		h.expectHeard(second)
		if count := strings.Count(first.heard+second.heard, "Consider a feature branch"); count != 1 {
			h.T.Errorf("the branch warning came %d times: %.1500s", count, first.heard)
		}
		if log := h.Must("", h.guard, "log", "--json"); strings.Count(log, `"ownership"`) != 3 {
			h.T.Errorf("the three foreign pushes are not each logged once:\n%s", log)
		}
	})
}

func TestEveryClientBlocksWithoutTheProgram(t *testing.T) {
	eachClient(t, func(h *home, c client) {
		push := c.shell("git push upstream main")
		// It goes after the start, since one client would refuse the prompt itself.
		push.first = func() { h.Must("", "rm", h.guard) }
		c.play(h, []*step{push})
		h.expectHeard(push)
		h.expectHosted("bigcorp", false)
	})
}

func TestRunKeepsItsShimsThroughALoginShell(t *testing.T) {
	h, codex := newHome(t), clientIn("codex")
	h.useClient(codex.folder)
	h.Set("GIT_GUARDRAILS_ALLOWED_OWNERS", "alice")
	h.Write("bin/gh", "#!/bin/sh\necho >~/reached\n")
	h.Write(".profile", "PATH=~/bin:$PATH\n")
	h.Set("PATH", h.Path("bin")+":"+h.Env.Get("PATH"))
	write := codex.shell("gh issue close 1 -R bigcorp/engine")
	codex.play(h, []*step{write}, h.built, "run", "--")
	h.expectHeard(write, "bigcorp/engine, which is not yours")
	if h.Read("reached") != "" {
		t.Error("the real gh ran")
	}
}

func TestDoctorKnowsThatCodexDoesNotTrustTheHook(t *testing.T) {
	h := newHome(t)
	h.useClient("codex")
	h.install("codex")
	if got := h.Run(fork, "", h.guard, "doctor"); got.Status != 1 || !strings.Contains(got.Stdout, "trust") {
		t.Errorf("got %+v", got)
	}
}

// These clients can be given their own /guardrails without a terminal.
func TestTypedCommandInOtherClients(t *testing.T) {
	for _, c := range []struct {
		client
		prompt string
		more   []string
	}{
		{clientIn("gemini"), "/guardrails remote on", nil},
		{clientIn("opencode1"), "remote", []string{"on", "--command", "guardrails"}},
	} {
		t.Run(c.folder, func(t *testing.T) {
			h := newHome(t)
			h.useClient(c.folder)
			h.install(c.agent)
			result := h.Run(fork, "", slices.Concat([]string{"timeout", "60"}, c.command(h, c.prompt), c.more)...)
			stored := h.Shell(".local/state/git-guardrails/sessions", "cat *.json")
			if !strings.Contains(stored, `"moved":{"local":false,"remote":true}`) || h.model.requests > 0 {
				t.Errorf("after %d model requests the session is %s: %+v", h.model.requests, stored, result)
			}
		})
	}
}
