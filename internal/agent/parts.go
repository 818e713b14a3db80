package agent

import (
	"bytes"
	"errors"
	"runtime"
	"slices"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Self is the name of our entries and files.
const Self = "git-guardrails"

// NoShimsFlag is the hook's argument that leaves the agent's PATH alone.
const NoShimsFlag = "--no-shims"

// timeout is an agent's own limit on a hook, in seconds. It is above the hook's, which answers with a refusal.
const timeout = 30

// Install is how the guard is to be registered.
type Install struct {
	Env     environ.Env
	Binary  string
	Shims   bool
	Project string // the top of a working tree, or "" for the user's own settings
	// Managed says that the entries are for an administrator's file, and so must not replace anything of a user's.
	Managed bool
}

// hookWords returns the command that an agent is to run.
func (i Install) hookWords(agent string) []string {
	return []string{i.Binary, "hook", "--agent", agent}
}

// hookLine is hookWords for an agent that hands it to its shell.
func (i Install) hookLine(agent string) string {
	if runtime.GOOS == "windows" {
		return shell.PowerShell.Join(i.hookWords(agent))
	}
	return word.Join(i.hookWords(agent))
}

// Part is one file through which the guard is registered. For a file that is missing, the text is nil.
type Part struct {
	Path        string
	Add, Remove func(text []byte) ([]byte, error)
}

// ErrUsersOwn comes from a Part whose place is taken by a file of the user's, which is then left alone.
var ErrUsersOwn = errors.New("is yours, and was left alone")

// ownFile is a Part that is ours alone. It is known by this program's name in it. An empty file is nobody's.
func ownFile(path, content string) Part {
	isUsers := func(text []byte) bool {
		return len(bytes.TrimSpace(text)) > 0 && !bytes.Contains(text, []byte(ownMark(content)))
	}
	return Part{
		Path: path,
		Add: func(text []byte) ([]byte, error) {
			if isUsers(text) {
				return text, ErrUsersOwn
			}
			return []byte(content), nil
		},
		Remove: func(text []byte) ([]byte, error) {
			if isUsers(text) {
				return text, nil
			}
			return nil, nil
		},
	}
}

const commandMark = "The git-guardrails hook answers this command"

// commandText is what a model reads of /guardrails, if the hook is not there to take it.
const commandText = commandMark + ` before it reaches you. Since you are reading this, the hook did not run and nothing
was changed. Tell the user so, and suggest that they run git-guardrails doctor in a terminal.
`

const commandSummary = "Show or move the git-guardrails switches, or allow a repository"

// ownMark is stricter for a command, since one that the user wrote may well mention the program.
func ownMark(content string) string {
	if bytes.Contains([]byte(content), []byte(commandMark)) {
		return commandMark
	}
	return Self
}

// Inspection is how the guard is registered with an agent.
type Inspection struct {
	// Hooks are our entries for its tool calls.
	Hooks  []Hook
	Faults []Fault
}

// Hook is one of our entries.
type Hook struct {
	File  string
	Words []string // the program, then its arguments
	Line  string   // the command line, if a shell runs it
	// FromProject says that a clone may have brought it.
	FromProject bool
}

// RefusesShims reports whether the entry holds the user's choice against shims.
func (h Hook) RefusesShims() bool { return slices.Contains(h.Words, NoShimsFlag) }

// Fault is a way in which the guard is off, or less than it should be.
type Fault struct {
	Name        string // of the check
	Detail, Fix string
	Minor       bool
}

func (i *Inspection) fault(detail, fix string) {
	i.Faults = append(i.Faults, Fault{Name: "hook", Detail: detail, Fix: fix})
}

func (i *Inspection) note(detail, fix string) {
	i.Faults = append(i.Faults, Fault{Name: "hook", Detail: detail, Fix: fix, Minor: true})
}

const maxSettings = 16 << 20

// jsonIn returns the top of a JSON file. One that is missing or broken has no keys.
func jsonIn(path string) jsondoc.Node {
	data, _ := textfile.Bytes(path, maxSettings)
	doc, err := jsondoc.Parse(data)
	if err != nil {
		return jsondoc.Node{}
	}
	return doc.Root()
}

func keysIn(path, key string) []string { return jsonIn(path).Get(key).Keys() }
