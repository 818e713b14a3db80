package setup

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/shim"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

// The foreign repository is on a host that cannot exist, and so is nobody's.
const (
	foreignHost = "doctor.invalid"
	foreignURL  = "https://" + foreignHost + "/someone-else/trial.git"
)

// ownedURL returns a repository of the first owner's, or "".
func (e *examination) ownedURL() string {
	g := e.guard()
	for _, entry := range e.settings.Yours() {
		repo := forge.Repo{
			Host: cmp.Or(entry.Host, forge.GitHub), Owner: cmp.Or(entry.Owner, "owner"), Name: cmp.Or(entry.Name, "trial"),
		}
		if url := "https://" + repo.String(); g.Owns(os.TempDir(), g.Locate(url)) {
			return url
		}
	}
	return ""
}

// trial is a registered command, in a temporary repository and with a state of its own.
type trial struct {
	*examination
	hook    registered
	box     *sandbox
	command []string
}

func (e *examination) try(hook registered) {
	command := e.commandOf(hook)
	if command == nil {
		return
	}
	name, owned := label(hook.Agent, "trial"), e.ownedURL()
	box, err := newSandbox(e.env, cmp.Or(owned, foreignURL), foreignURL)
	if err != nil {
		const fix = "mend git, or set TMPDIR to a writable folder"
		e.add(name, Fault, "cannot make a temporary repository: "+err.Error(), fix)
		return
	}
	defer box.close()
	box.env = e.trialEnv(hook.Agent).With("XDG_STATE_HOME", box.home)
	t := trial{e, hook, box, command}

	if said := t.push("upstream"); !strings.Contains(said, refusalStart) {
		e.add(name, Fault, strings.TrimSpace("the registered command did not refuse a foreign push. "+said), reinstall)
	} else if _, why, isRefused := strings.Cut(t.push("origin"), refusalStart); owned != "" &&
		isRefused && e.settings.Start == (session.Position{}) {
		why, _, _ = strings.Cut(why, `\n`)
		const fix = "mend the other faults, or see why with: git-guardrails check -- git push"
		e.add(name, Fault, "the registered command refused a push of your own:"+why, fix)
	} else if owned != "" && !isRefused {
		e.add(name, OK, "the registered command refuses a foreign push, and passes your own", "")
	}
	if hook.IsDefault() {
		t.checkShims()
	}
}

// trialEnv returns the environment of an agent's hook, with the switches off. Of a project's variables it has only
// ours.
func (e *examination) trialEnv(a *agent.Agent) environ.Env {
	env := agent.WithoutMarks(e.env).Without("GIT_DIR").Without("GIT_WORK_TREE").Without(session.RunVariable)
	for _, stored := range e.passed {
		if a.IsDefault() {
			env = slices.Concat(env, stored.Variables)
		}
	}
	return env.With(config.Switches.Variable(), "none")
}

// commandOf checks the registered program, and returns how to start it, or nil. A clone may have brought a project's
// entry, so of that only this very program is ever run, and never its shell line.
func (e *examination) commandOf(hook registered) []string {
	program, name := hook.Words[0], label(hook.Agent, "binary")
	if hook.Line != "" && !hook.FromProject && strings.ContainsAny(program, "$~") {
		return []string{"sh", "-c", hook.Line} // Only the shell can tell where it is, and the trial will.
	}
	path, err := exec.LookPath(program)
	if filepath.Base(program) == program {
		path, err = cmp.Or(probe.Look(program, e.env), program), nil
	}
	switch isInstalled := path == guard.InstalledProgram(e.env); {
	case hook.FromProject && !isInstalled && !IsCurrent(path):
		detail := "the command in " + e.env.Abbreviate(hook.File) + " is not this program, and was not run"
		e.add(name, Fault, detail, "read it; then remove it, or replace it: "+reinstall+" --project")
		return nil
	case err != nil || !filepath.IsAbs(path):
		e.add(name, Fault, program+" is missing or cannot be run, so no call is judged", reinstall)
		return nil
	case !IsCurrent(path):
		e.add("binary", Fault, e.env.Abbreviate(path)+" is not the same build as this one",
			reinstall+", from the build that you want")
	default:
		e.add("binary", OK, e.env.Abbreviate(path)+" is current", "")
	}
	switch {
	case hook.FromProject:
		return []string{path, hook.Subcommand()}
	case hook.Line != "" && runtime.GOOS != "windows":
		return []string{"sh", "-c", hook.Line}
	default:
		return append([]string{path}, hook.Words[1:]...)
	}
}

func (t trial) run(payload []byte, env environ.Env) string {
	ctx, cancel := context.WithTimeout(t.ctx, 30*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, t.command[0], t.command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.WaitDelay = t.box.fork, env, bytes.NewReader(payload), time.Second
	output, _ := cmd.Output() // A refusal may be a failure too, and the answer tells them apart.
	return string(output)
}

func (t trial) push(remote string) string {
	return t.run(t.hook.Sample("doctor", t.box.fork, "git push "+remote+" trial"), t.box.env)
}

// checkShims starts a session as the agent would, and pushes with the git that the session would find.
func (t trial) checkShims() {
	if !givesShims(t.env, t.dir) {
		t.add("shims", Note, "off, so a push from inside a program such as make is not seen", reinstall+" --no-shims=false")
		return
	}
	envFile := filepath.Join(t.box.home, "env")
	t.run(agent.SampleStart("doctor", t.box.fork, envFile, t.box.env))
	exported, _ := os.ReadFile(envFile)
	dir := shim.Dir(state.Open(t.box.env), "doctor")
	output, refused := t.box.pushThrough(t.ctx, dir, "trial")
	if !refused || !bytes.Contains(exported, []byte(shim.Export(dir))) {
		t.add("shims", Fault, "a new session's git did not refuse a foreign push. "+output, reinstall)
		return
	}
	t.add("shims", OK, "a new session gets them, and they refuse a foreign push", "")
}
