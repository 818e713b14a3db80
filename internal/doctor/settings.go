package doctor

import (
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/install"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

const reinstall = "git-guardrails install"

func (e *examination) readSettings() {
	disabledIn := ""
	for _, file := range install.Files(e.env, e.dir) {
		settings, err := install.Open(file)
		if err != nil {
			e.add("settings", Fault, err.Error(), "mend that file; until then the agent ignores all of it")
			continue
		}
		for _, name := range settings.Variables() {
			value, _ := settings.Variable(name)
			if old := e.env.Get(name); e.setIn(name) != nil && old != value {
				e.add("override", overrideStatus(settings), e.env.Abbreviate(file)+" sets "+name+" to "+strconv.Quote(value)+", and so overrides "+
					strconv.Quote(old)+" from "+e.source(name), "remove it there, unless you meant it")
			}
			e.env = e.env.With(name, value)
		}
		if disables, given := settings.DisablesHooks(); given {
			disabledIn = map[bool]string{true: file}[disables]
		}
		e.settings = append(e.settings, settings)
	}
	if disabledIn != "" {
		e.add("hook", Fault, "disableAllHooks in "+e.env.Abbreviate(disabledIn)+" turns every hook off", "remove disableAllHooks from that file")
	}
}

// overrideStatus is stricter with a project's shared file, which comes with a clone, than with the user's private one.
func overrideStatus(settings *install.Settings) string {
	if strings.HasSuffix(settings.Path, ".local.json") {
		return Note
	}
	return Fault
}

func (e *examination) setIn(variable string) *install.Settings {
	for _, settings := range slices.Backward(e.settings) {
		if _, set := settings.Variable(variable); set {
			return settings
		}
	}
	return nil
}

func (e *examination) source(variable string) string {
	if settings := e.setIn(variable); settings != nil {
		return e.env.Abbreviate(settings.Path)
	}
	return "the environment"
}

func (e *examination) registrations() []install.Registration {
	var all []install.Registration
	for _, settings := range e.settings {
		all = append(all, settings.Registrations()...)
	}
	return all
}

// checkRegistration returns the hook that judges pushes, if there is one.
func (e *examination) checkRegistration() (install.Registration, bool) {
	var hooks []install.Registration
	var files []string
	for _, settings := range e.settings {
		for _, r := range settings.Registrations() {
			if r.Event == agent.PreToolUse && word.Listed("hook guard-push-remote", r.Subcommand()) {
				hooks, files = append(hooks, r), append(files, e.env.Abbreviate(settings.Path))
			}
		}
		if settings.HasCadence() {
			e.add("hook", Note, e.env.Abbreviate(settings.Path)+" also has cadence-guardrails, whose refusals still apply", "remove its hooks")
		}
	}
	missing := install.MissingEvents(e.registrations())
	switch {
	case len(hooks) == 0:
		e.add("hook", Fault, "it is not registered", reinstall+" --owners YOUR-LOGIN")
		return install.Registration{}, false
	case len(hooks) > 1:
		e.add("hook", Fault, "it is registered more than once, in "+strings.Join(files, " and "), "git-guardrails uninstall --project, or "+reinstall+" if both are in one file")
	case hooks[0].Subcommand() != "hook":
		e.add("hook", Note, "the guards are wired by hand in "+files[0], "")
	case hooks[0].Filtered || !word.Listed("* .*", hooks[0].Matcher) && hooks[0].Matcher != "":
		e.add("hook", Fault, "a matcher or an if in "+files[0]+" hides some calls from it", reinstall)
	case len(missing) > 0:
		e.add("hook", Fault, "it is not registered for "+strings.Join(missing, ", "), reinstall)
	case !hooks[0].Blocks:
		e.add("hook", Fault, "it has no onFailure in "+files[0]+", so a crash would let a call through", reinstall)
	default:
		e.add("hook", OK, "registered once, in "+files[0], "")
	}
	if !slices.ContainsFunc(e.settings, func(s *install.Settings) bool { _, ours := s.CommandState(); return ours }) {
		e.add("command", Note, "/guardrails is not defined, so the switches move only from a terminal", reinstall)
	}
	return hooks[0], true
}

// checkBinary reports whether the registered program can be started.
func (e *examination) checkBinary(hook install.Registration) bool {
	if hook.Shell != "" && strings.ContainsAny(hook.Words[0], "$~") {
		return true // Only the shell can tell, and the trial will.
	}
	path, err := exec.LookPath(hook.Words[0])
	switch {
	case err != nil:
		e.add("binary", Fault, hook.Words[0]+" is missing or cannot be run, so every call is blocked", reinstall)
		return false
	case !install.IsCurrent(path):
		e.add("binary", Fault, e.env.Abbreviate(path)+" is not the same build as this one", reinstall+", from the build that you want")
	default:
		e.add("binary", OK, e.env.Abbreviate(path)+" is current", "")
	}
	return true
}
