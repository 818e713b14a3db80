package agent

import (
	"slices"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

// Kind is what an event is about.
type Kind uint8

// The kinds.
const (
	Ignored Kind = iota
	BeforeCall
	AfterCall
	Start
	End
	Typed // the user gave one of the guard's commands
)

// Source is how a session came to start.
type Source uint8

// The sources.
const (
	Fresh     Source = iota
	Resumed          // under its old id
	Forked           // from one of its Parents, or else from the latest session in its folder
	Cleared          // after a session that has handed over
	Succeeded        // after the latest session in its folder, which has not ended yet
	Compacted
)

// Event is a hook's input, whichever agent sent it.
type Event struct {
	Agent   *Agent
	Kind    Kind
	Session string
	Parent  string // for a subagent with a session of its own, the session that started it
	Dir     string
	Project string // the folder in which the session started, if the agent tells
	// Fault says why the payload cannot be read. The other fields are then the best guess.
	Fault error

	Call Call

	Source Source
	// Parents returns the sessions that a fork may have been made from. It may be nil.
	Parents func(now time.Time) []string
	// EnvFile is a script that the session's shell runs before each command.
	EnvFile string
	// HandsOver says that a new session takes the place of the one that ends.
	HandsOver bool

	Words []string // of a typed command
	// Prompt is the same for each hook that gets one typed command.
	Prompt string

	name string // the agent's own name for the event
}

// Call is a tool call.
type Call struct {
	Tool      string
	Dir       string
	Dialect   shell.Dialect
	Scripts   []string          // shell text
	Args      []string          // a command whose words are already expanded
	Code      []string          // text in another language
	Edits     []string          // the files that an edit tool writes
	Reads     []string          // the files that a read tool opens
	Arguments map[string]string // an MCP tool's; one that is no string is JSON
	// Rewrite returns what an edit of one file makes of its text, if that can be worked out. It may be nil.
	Rewrite func(old string) (string, bool)
	// JSON returns the call as a classifier reads it.
	JSON func() []byte

	ID         string // may be empty
	Subagent   string
	Unattended bool // nobody is there to be told anything
	NoAsking   bool // a question would hang, or be taken for a yes
}

// MadeUpID starts the ID of a call whose agent gave it none. Equal calls then have equal IDs.
const MadeUpID = "call:"

// Identified returns the call with an ID, by which the event after it can be matched with the one before.
func (c Call) Identified() Call {
	if c.ID == "" {
		c.ID = MadeUpID + state.Key(slices.Concat([]string{c.Tool, c.Dir}, c.Scripts, c.Args, c.Edits, c.Reads)...)
	}
	return c
}

// Decision is what an answer does to a call. There is no "allow", which would skip the user's own permission rules.
type Decision uint8

// The decisions.
const (
	Pass Decision = iota
	Ask
	Deny
)

// Answer is a hook's output, whichever agent gets it.
type Answer struct {
	Decision Decision
	Reason   string // for a question or a refusal
	Summary  string // a refusal in one line, for the user
	Advice   string // for the model and the user alike
	Notice   string // for the user alone

	Reply  string // to a typed command, which then never reaches the model
	Failed bool   // the typed command was not carried out
	// Local and Remote are the switches, after a typed command.
	Local, Remote bool

	Shims string // a folder for the front of the shell's PATH
}

// Output is an Answer as one agent reads it.
type Output struct {
	Stdout []byte
	Stderr string
	Blocks bool // the hook must exit with the status that blocks a call
}

// Encode words an answer for the agent that sent the event.
func (e Event) Encode(answer Answer) Output { return e.Agent.encode(e, answer) }
