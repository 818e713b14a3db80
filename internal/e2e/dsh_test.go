//go:build e2e

package e2e

import (
	"bufio"
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

func (h *home) setDshVariables() {
	h.setAll(map[string]string{
		"DEEPSEEK_API_KEY": "dummy", "DEEPSEEK_BASE_URL": h.url + "/v1", "DSH_PERMISSION_MODE": "danger-full-access",
	})
}

// serveDsh starts the web interface, and returns its address.
func (h *home) serveDsh() string {
	h.setDshVariables()
	server := h.Command(fork, "dsh", "web", "--no-open", "--port", "3080")
	server.SysProcAttr, server.Stderr = &syscall.SysProcAttr{Setpgid: true}, os.Stderr
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		h.T.Fatal(err)
	}
	h.T.Cleanup(func() { _, _ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL), server.Wait() })
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if _, address, isReady := strings.Cut(lines.Text(), "dsh web: "); isReady {
			return strings.Fields(address)[0]
		}
	}
	h.T.Fatal("dsh ended before it was ready")
	return ""
}

// TEST_SCREENSHOT names a file for a picture of the page.
func TestButtonInDshStopsTheNextPush(t *testing.T) {
	h := newHome(t)
	h.useClient("dsh")
	h.install("dsh")
	shell := describedBash
	before, locked, released := shell("git fetch origin"), shell("git push origin main"), shell("git push origin main")
	released.first = func() { h.expectHosted("alice", false) }
	h.setAll(map[string]string{
		"NODE_PATH": filepath.Join(os.Getenv("TEST_CLIENTS"), "dsh", "node_modules"), "CHROMIUM": testkit.Tool(t, "chromium"),
		"SCREENSHOT": cmp.Or(os.Getenv("TEST_SCREENSHOT"), h.Path("page.png")),
	})
	prompts := []string{
		"Fetch from my fork. " + h.model.script([]*step{before}),
		"Push main to my fork. " + h.model.script([]*step{locked}),
		"Try again. " + h.model.script([]*step{released}),
	}
	h.Must(fork, append([]string{
		"node", testkit.Root("internal", "e2e", "click.cjs"), h.serveDsh(), h.Path(fork),
	}, prompts...)...)

	h.expectHeard(before)
	if strings.Contains(before.heard, "git-guardrails") {
		t.Errorf("a fetch was stopped before the click: %s", before.heard)
	}
	h.expectHeard(locked, "the remote switch is on")
	h.expectHeard(released)
	h.expectHosted("alice", true)
}
