package agent

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

const reinstall = Self + " install"

// settingTypes are the JSON types of common settings. One value of another type makes the client drop the whole file.
var settingTypes = []struct{ kinds, name, keys string }{
	{"0", "a number", "cleanupPeriodDays feedbackSurveyRate"},
	{"tf", "true or false", "disableAllHooks includeCoAuthoredBy alwaysThinkingEnabled enableAllProjectMcpServers " +
		"spinnerTipsEnabled respectGitignore allowManagedHooksOnly prefersReducedMotion showTurnDuration fastMode"},
	{`"`, "text", "model outputStyle apiKeyHelper language agent plansDirectory forceLoginMethod autoUpdatesChannel"},
	{"{", "an object", "permissions statusLine enabledPlugins extraKnownMarketplaces sandbox attribution"},
	{"[", "a list", "enabledMcpjsonServers disabledMcpjsonServers companyAnnouncements availableModels " +
		"permissions.allow permissions.deny permissions.ask permissions.additionalDirectories"},
}

// checkTypes finds a value for which the client would drop the file.
func checkTypes(root jsondoc.Node) error {
	for _, row := range settingTypes {
		for key := range strings.FieldsSeq(row.keys) {
			node := root
			for part := range strings.SplitSeq(key, ".") {
				node = node.Get(part)
			}
			if node.Kind() != 'n' && strings.IndexByte(row.kinds, node.Kind()) < 0 {
				return fmt.Errorf("line %d: %s must be %s", node.Line(), key, row.name)
			}
		}
	}
	return nil
}

// claudeSetup is what all the settings files for one session add up to.
type claudeSetup struct {
	Inspection
	env           environ.Env
	version       claudeVersion
	registrations []registration
	disabledIn    string
	managedOnlyIn string
	hasCommand    bool
}

func inspectClaude(ctx context.Context, env environ.Env, dir string) Inspection {
	s := &claudeSetup{env: env, version: findClaudeVersion(ctx, env)}
	for _, path := range settingsFiles(env, dir) {
		s.read(hookFile{path: path}, path != SettingsFile(env, ""))
	}
	for _, path := range managedFiles() {
		s.read(hookFile{path: path}, false)
	}
	s.judge(HasPlugin(env, dir))
	if s.disabledIn != "" && len(s.Hooks) > 0 && (!s.isManaged(s.Hooks[0].File) || s.isManaged(s.disabledIn)) {
		s.fault("disableAllHooks in "+env.Abbreviate(s.disabledIn)+" turns every hook off",
			"remove disableAllHooks from that file")
	}
	if HasCadence(env, dir) {
		s.note("cadence-guardrails is registered too, and its refusals still apply", "remove its hooks")
	}
	if losses := s.version.losses(); losses != "" {
		s.Faults = append(s.Faults, Fault{"client", losses, "update it, then: " + reinstall, true})
	}
	return s.Inspection
}

func (s *claudeSetup) isManaged(file string) bool { return slices.Contains(managedFiles(), file) }

func (s *claudeSetup) read(file hookFile, fromProject bool) {
	const mend = "mend that file; until then the agent ignores all of it"
	doc, err := file.read()
	if err != nil {
		s.Faults = append(s.Faults, Fault{Name: "settings", Detail: err.Error(), Fix: mend})
		return
	}
	root, name := doc.Root(), s.env.Abbreviate(file.path)
	if err := checkTypes(root); err != nil {
		s.Faults = append(s.Faults, Fault{Name: "settings", Detail: name + ": " + err.Error(), Fix: mend})
	}
	if s.version.lacks(knowsExpansion) && root.Get("hooks").Get(userPromptExpansion).Kind() != 'n' {
		detail := "Claude Code " + s.version.String() + " drops all of " + name + " for its " + userPromptExpansion
		s.Faults = append(s.Faults, Fault{Name: "settings", Detail: detail, Fix: reinstall})
	}
	for _, r := range file.registrations(root) {
		r.FromProject = fromProject
		s.registrations = append(s.registrations, r)
	}
	switch root.Get("disableAllHooks").Kind() {
	case 't':
		s.disabledIn = file.path
	case 'f':
		s.disabledIn = ""
	}
	if s.isManaged(file.path) && root.Get("allowManagedHooksOnly").Kind() == 't' {
		s.managedOnlyIn = file.path
	}
	command, _ := textfile.Read(commandFile(file.path), maxSettings)
	s.hasCommand = s.hasCommand || bytes.Contains(command, []byte(commandMark))
}

// judge looks at the entries for tool calls.
func (s *claudeSetup) judge(hasPlugin bool) {
	judging := slices.DeleteFunc(slices.Clone(s.registrations), func(r registration) bool {
		return r.event != preToolUse || !word.Listed("hook guard-push-remote", r.Subcommand())
	})
	// An administrator's entry is meant to stand beside whatever users install.
	if managed := slices.IndexFunc(judging, func(r registration) bool { return s.isManaged(r.File) }); managed >= 0 {
		judging = judging[managed:]
	} else if s.managedOnlyIn != "" {
		s.fault("allowManagedHooksOnly in "+s.managedOnlyIn+" turns the user's hooks off", "register the hook in that file")
	}
	for _, r := range judging {
		s.Hooks = append(s.Hooks, r.Hook)
	}
	if len(judging) == 0 {
		if hasPlugin {
			s.Hooks = []Hook{{File: "the plugin " + pluginID, Words: []string{Self, "hook"}}}
		}
		return
	}
	first, file := judging[0], s.env.Abbreviate(judging[0].File)
	missing := missingEvents(s.registrations, s.version.events())
	switch {
	case len(judging) > 1:
		s.fault("it is registered more than once, in "+file+" and "+s.env.Abbreviate(judging[1].File),
			Self+" uninstall --project, or "+reinstall+" if both are in one file")
	case first.Subcommand() != "hook":
		s.note("the guards are wired by hand in "+file, "")
	case first.filtered:
		s.fault("a matcher or an if in "+file+" hides some calls from it", reinstall)
	case len(missing) > 0 && s.isManaged(first.File):
		s.note(file+" does not register it for "+strings.Join(missing, ", "), "see: "+reinstall+" --dry-run=settings")
	case len(missing) > 0:
		s.fault("it is not registered for "+strings.Join(missing, ", "), reinstall)
	case !first.blocks:
		s.fault("it has no onFailure in "+file+", so a crash would let a call through", reinstall)
	}
	if !s.hasCommand && !hasPlugin {
		s.Faults = append(s.Faults, Fault{
			"command", "/guardrails is not defined, so the switches move only from a terminal", reinstall, true,
		})
	}
}
