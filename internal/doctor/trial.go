package doctor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/install"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/options"
	"github.com/git-guardrails/git-guardrails/internal/sandbox"
	"github.com/git-guardrails/git-guardrails/internal/shim"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/resolve"
)

// The foreign repository is on a host that cannot exist, and so is nobody's.
const (
	foreignHost = "doctor.invalid"
	foreignURL  = "https://" + foreignHost + "/someone-else/trial.git"
)

// ownedURL returns a repository of the first owner's.
func ownedURL(opts options.Options) string {
	for _, entry := range opts.Owners {
		entry = strings.Trim(strings.ReplaceAll(entry, "*", "owner"), `@/"'`)
		for _, url := range []string{entry + "/trial", "https://" + entry + "/trial", "https://github.com/" + entry + "/trial"} {
			if opts.Yours(nil).Owns(resolve.ParseURL(url)) {
				return url
			}
		}
	}
	return ""
}

// trial is the registered command, in a temporary repository and with a state of its own.
type trial struct {
	*examination
	box  *sandbox.Sandbox
	hook install.Registration
}

func (e *examination) tryRegistered(hook install.Registration) {
	owned := ownedURL(options.Read(e.env))
	box, err := sandbox.New(e.ctx, e.env, cmp.Or(owned, foreignURL), foreignURL)
	if err != nil {
		e.add("trial", Fault, "cannot make a temporary repository: "+err.Error(), "mend git, or set TMPDIR to a writable folder")
		return
	}
	defer box.Close()
	box.Env = e.env.WithoutPrefix("CLAUDE_CODE_").With("XDG_STATE_HOME", box.Home).With(options.Switches, "none").Without("GIT_DIR").Without("GIT_WORK_TREE")
	t := trial{e, box, hook}
	if answer := t.push("upstream"); !strings.Contains(answer.Reason, foreignHost) || answer.Decision != "deny" {
		e.add("trial", Fault, "the registered command did not refuse a foreign push. "+answer.Reason, reinstall)
	} else if answer = t.push("origin"); owned != "" && answer.Decision == "deny" {
		e.add("trial", Fault, "the registered command refused a push of your own: "+strings.SplitN(answer.Reason, "\n", 2)[0], "mend the other faults, or see why with: git-guardrails check -- git push")
	} else if owned != "" {
		e.add("trial", OK, "the registered command refuses a foreign push, and passes your own", "")
	}
	t.checkShims()
}

func (t trial) run(event agent.Event, env []string) []byte {
	ctx, cancel := context.WithTimeout(t.ctx, 30*time.Second)
	defer cancel()
	words := t.hook.Words
	if t.hook.Shell != "" {
		words = []string{"sh", "-c", t.hook.Shell}
	}
	event.Session, event.Dir = "doctor", t.box.Fork
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.WaitDelay = t.box.Fork, env, bytes.NewReader(jsondoc.Encode(event)), time.Second
	output, _ := cmd.Output() // A refusal is a failure too, and the answer tells them apart.
	return output
}

func (t trial) push(remote string) agent.Specific {
	var answer agent.Answer
	output := t.run(agent.ToolEvent("Bash", t.box.Fork, map[string]string{"command": "git push " + remote + " trial"}), t.box.Env)
	if len(output) > 0 && json.Unmarshal(output, &answer) != nil {
		return agent.Specific{Reason: "It printed: " + string(output)}
	}
	return answer.Specific
}

// checkShims starts a session as the agent would, and pushes with the git that the session would find.
func (t trial) checkShims() {
	if !install.GivesShims(t.env, t.dir) {
		t.add("shims", Note, "off, so a push from inside a program such as make is not seen", reinstall+" --no-shims=false")
		return
	}
	envFile := filepath.Join(t.box.Home, "env")
	t.run(agent.Event{Name: agent.SessionStart, Source: "startup"}, t.box.Env.With("CLAUDE_ENV_FILE", envFile))
	exported, _ := os.ReadFile(envFile)
	dir := shim.Dir(state.Open(t.box.Env), "doctor")
	if output, refused := t.box.PushThrough(t.ctx, dir, "trial"); !refused || !bytes.Contains(exported, []byte(shim.Export(dir))) {
		t.add("shims", Fault, "a new session's git did not refuse a foreign push. "+output, reinstall)
		return
	}
	t.add("shims", OK, "a new session gets them, and they refuse a foreign push", "")
}
