package install

import (
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/options"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// noShimsFlag is the hook's argument that leaves the agent's PATH alone.
const noShimsFlag = "--no-shims"

// timeout is the agent's own limit on a hook, in seconds. It is above the hook's, which answers with a refusal.
const timeout = 30

func events() []string {
	return []string{agent.PreToolUse, agent.PostToolUse, agent.PostToolUseFailure, agent.SessionStart, agent.SessionEnd, agent.UserPromptExpansion}
}

type handler struct {
	Type      string   `json:"type"`
	Command   string   `json:"command"`
	Args      []string `json:"args,omitempty"`
	Timeout   int      `json:"timeout,omitempty"`
	OnFailure string   `json:"onFailure,omitempty"`
}

// Register makes the binary's hook command the one registration for each event.
func (s *Settings) Register(binary string, shims bool) {
	hooks := s.doc.Root().Ensure("hooks", "{}")
	for _, event := range events() {
		want := handler{Type: "command", Command: binary, Args: []string{"hook"}, Timeout: timeout}
		if event == agent.PreToolUse {
			want.OnFailure = "block"
		}
		if event == agent.SessionStart && !shims {
			want.Args = append(want.Args, noShimsFlag)
		}
		present := slices.DeleteFunc(s.Registrations(), func(r Registration) bool { return r.Event != event || r.Subcommand() != "hook" })
		if len(present) == 1 && present[0].Matcher == "" && !present[0].Filtered && present[0].Shell == "" &&
			present[0].Blocks == (want.OnFailure != "") && slices.Equal(present[0].Words, append([]string{binary}, want.Args...)) {
			continue
		}
		removeHandlers(hooks.Get(event), func(r Registration) bool { return r.Subcommand() == "hook" })
		hooks.Ensure(event, "[]").Append(jsondoc.Encode(map[string][]handler{"hooks": {want}}))
	}
}

// MissingEvents returns the events for which none of the registrations runs the hook command.
func MissingEvents(registrations []Registration) []string {
	return slices.DeleteFunc(events(), func(event string) bool {
		return slices.ContainsFunc(registrations, func(r Registration) bool { return r.Event == event && r.Subcommand() == "hook" })
	})
}

// HasShims reports whether the user has not opted out of the shims.
func HasShims(registrations []Registration) bool {
	return !slices.ContainsFunc(registrations, func(r Registration) bool { return r.Subcommand() == "hook" && slices.Contains(r.Words, noShimsFlag) })
}

// removeHandlers reports whether it removed any. A group that it empties goes too.
func removeHandlers(groups jsondoc.Node, unwanted func(Registration) bool) bool {
	removed := false
	groups.DeleteItems(func(group jsondoc.Node) bool {
		lost := group.Get("hooks").DeleteItems(func(node jsondoc.Node) bool { return unwanted(readRegistration(node)) })
		removed = removed || lost
		return lost && len(group.Get("hooks").Items()) == 0
	})
	return removed
}

// HasOtherStatusLine reports whether the user has a status line of their own.
func (s *Settings) HasOtherStatusLine() bool {
	line := s.doc.Root().Get("statusLine")
	r := readRegistration(line)
	return line.Kind() != 'n' && (r.Subcommand() != "statusline" || len(r.Words) > 2)
}

// SetStatusLine shows the switches below the agent's prompt.
func (s *Settings) SetStatusLine(binary string) {
	if command := word.Join([]string{binary, "statusline"}); s.doc.Root().Get("statusLine").Get("command").Text() != command {
		s.doc.Root().Set("statusLine", jsondoc.Encode(handler{Type: "command", Command: command}))
	}
}

// SetVariable stores a value in the env block.
func (s *Settings) SetVariable(name, value string) {
	if old, set := s.Variable(name); !set || old != value {
		s.doc.Root().Ensure("env", "{}").Set(name, jsondoc.Encode(value))
	}
}

// Variables returns the names of our variables in the env block.
func (s *Settings) Variables() []string {
	return slices.DeleteFunc(s.doc.Root().Get("env").Keys(), func(name string) bool { return !strings.HasPrefix(name, options.Prefix) })
}

// Unregister removes our hooks and status line, and the given variables.
func (s *Settings) Unregister(variables []string) {
	root := s.doc.Root()
	deleteFrom := func(block, key string) {
		if root.Get(block).Delete(key); len(root.Get(block).Keys()) == 0 {
			root.Delete(block)
		}
	}
	for _, event := range root.Get("hooks").Keys() {
		groups := root.Get("hooks").Get(event)
		if removeHandlers(groups, func(r Registration) bool { return r.Subcommand() != "" }) && len(groups.Items()) == 0 {
			deleteFrom("hooks", event)
		}
	}
	for _, name := range variables {
		if _, set := s.Variable(name); set {
			deleteFrom("env", name)
		}
	}
	if !s.HasOtherStatusLine() {
		root.Delete("statusLine")
	}
}

// GivesShims reports whether a session that starts in a folder gets the shims.
func GivesShims(env environ.Env, dir string) bool {
	var all []Registration
	for _, file := range Files(env, dir) {
		if settings, err := Open(file); err == nil {
			all = append(all, settings.Registrations()...)
		}
	}
	return HasShims(all) && !slices.Contains(MissingEvents(all), agent.SessionStart)
}
