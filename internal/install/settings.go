// Package install puts the guard into an agent's settings, reads what is there, and takes it out again.
package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/places"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/trace"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Settings is one of the agent's settings files, which need not exist.
type Settings struct {
	Path string
	doc  *jsondoc.Document
	was  []byte
}

// Open reads a settings file. The error names the line of what is wrong with it.
func Open(path string) (*Settings, error) {
	const maxSize = 16 << 20
	if path == "" {
		return nil, errors.New("there is no settings file, because neither HOME nor CLAUDE_CONFIG_DIR is set")
	}
	data, err := textfile.Bytes(path, maxSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	doc, err := jsondoc.Parse(data)
	if err == nil {
		err = checkShape(doc, data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &Settings{path, doc, doc.Bytes()}, nil
}

func checkShape(doc *jsondoc.Document, data []byte) error {
	if !doc.IsStandard() {
		text, _ := textfile.Decode(data)
		fault, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage)))
		return fmt.Errorf("line %d: a comment or a trailing comma, which the agent does not accept", 1+bytes.Count(text[:fault.Offset], []byte("\n")))
	}
	root := doc.Root()
	for _, key := range []string{"hooks", "env"} {
		if kind := root.Get(key).Kind(); kind != '{' && kind != 'n' {
			return fmt.Errorf("line %d: %q must be an object", root.Get(key).Line(), key)
		}
	}
	for _, event := range events() {
		if groups := root.Get("hooks").Get(event); groups.Kind() != '[' && groups.Kind() != 'n' {
			return fmt.Errorf("line %d: %q must be a list", groups.Line(), event)
		}
	}
	return nil
}

// Changed reports whether there is anything to save.
func (s *Settings) Changed() bool { return !bytes.Equal(s.was, s.doc.Bytes()) }

// Text returns the file as it would be saved.
func (s *Settings) Text() []byte { return s.doc.Bytes() }

// Save writes the file if it has changed.
func (s *Settings) Save() error {
	if !s.Changed() {
		return nil
	}
	return textfile.Write(s.Path, s.Text())
}

// Variable returns a value from the env block, and whether it is there.
func (s *Settings) Variable(name string) (string, bool) {
	node := s.doc.Root().Get("env").Get(name)
	return node.Text(), node.Kind() != 'n'
}

// DisablesHooks returns the file's disableAllHooks, and whether it has one.
func (s *Settings) DisablesHooks() (disables, given bool) {
	kind := s.doc.Root().Get("disableAllHooks").Kind()
	return kind == 't', kind != 'n'
}

// Registration is one hook in a settings file.
type Registration struct {
	Event, Matcher string
	Words          []string // the program, then its arguments
	Shell          string   // the command line, if a shell runs it
	Filtered       bool     // it has an "if"
	Blocks         bool     // a failure of the hook blocks the call
}

func readRegistration(node jsondoc.Node) Registration {
	r := Registration{Words: []string{node.Get("command").Text()}, Filtered: node.Get("if").Text() != "", Blocks: node.Get("onFailure").Text() == "block"}
	for _, arg := range node.Get("args").Items() {
		r.Words = append(r.Words, arg.Text())
	}
	if node.Get("args").Kind() == 'n' {
		r.Shell, r.Words = r.Words[0], word.Split(r.Words[0])
	}
	return r
}

// Subcommand returns which of this program's commands the hook runs, or "" if it is another program's.
func (r Registration) Subcommand() string {
	if len(r.Words) < 2 || word.Program(r.Words[0]) != trace.Self {
		return ""
	}
	return r.Words[1]
}

// isCadence reports whether the hook is one of cadence-guardrails'.
func (r Registration) isCadence() bool {
	return r.Subcommand() == "" && slices.ContainsFunc(r.Words, func(arg string) bool {
		return word.Listed("guard-push-remote guard-gh-write warn-main-branch check-idle-return", strings.TrimSuffix(word.Program(arg), ".sh"))
	})
}

// Registrations returns all the file's hooks.
func (s *Settings) Registrations() []Registration {
	var all []Registration
	hooks := s.doc.Root().Get("hooks")
	for _, event := range hooks.Keys() {
		for _, group := range hooks.Get(event).Items() {
			for _, node := range group.Get("hooks").Items() {
				r := readRegistration(node)
				r.Event, r.Matcher = event, group.Get("matcher").Text()
				all = append(all, r)
			}
		}
	}
	return all
}

// HasCadence reports whether the file has cadence-guardrails' hooks, or enables its plugin.
func (s *Settings) HasCadence() bool {
	plugins := s.doc.Root().Get("enabledPlugins")
	return slices.ContainsFunc(s.Registrations(), Registration.isCadence) || slices.ContainsFunc(plugins.Keys(), func(name string) bool {
		return plugins.Get(name).Kind() == 't' && (strings.HasPrefix(name, "cadence-guardrails@") || strings.HasPrefix(name, "git-guardrails@"))
	})
}

// Files returns the settings files that apply in a folder, weakest first. With no folder, that is the user's.
func Files(env environ.Env, dir string) []string {
	files := []string{places.UserSettings(env)}
	if dir != "" {
		files = append(files, places.ProjectSettings(gitdir.Top(dir))...)
	}
	return slices.CompactFunc(files, func(a, b string) bool { return gitdir.Real(a) == gitdir.Real(b) })
}

// WithStored returns env with our variables from the settings files, for each that env does not set itself.
// The error names the files that could not be read.
func WithStored(env environ.Env, files []string) (environ.Env, error) {
	var faults []error
	for _, file := range slices.Backward(files) {
		settings, err := Open(file)
		if err != nil {
			if file != "" {
				faults = append(faults, err)
			}
			continue
		}
		for _, name := range settings.Variables() {
			if _, set := env.Lookup(name); !set {
				value, _ := settings.Variable(name)
				env = env.With(name, value)
			}
		}
	}
	return env, errors.Join(faults...)
}
