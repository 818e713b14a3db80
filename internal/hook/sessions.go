package hook

import (
	"errors"
	"os"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/shim"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/switches"
)

// runSession returns the session that another agent shares with its shims when the run command started it, so that a
// grant or an approval reaches both. Claude Code gets shims of its own at SessionStart.
func (h Hook) runSession(store state.Store) string {
	if h.Env.Get(agent.SessionVariable) != "" {
		return ""
	}
	return shim.RunSession(store, h.Env)
}

func (h Hook) sessionEvent(current session.Session, event agent.Event) agent.Answer {
	var err error
	switch {
	case event.Name == agent.SessionStart:
		err = h.start(current, event)
	case event.Name == agent.SessionEnd && event.Reason == "clear":
		err = current.HandOver()
	case event.Name == agent.UserPromptExpansion && event.IsOurCommand():
		return agent.Reply(typedCommand(current, strings.Fields(event.CommandArgs)))
	}
	if err != nil {
		return agent.Answer{SystemMessage: "git-guardrails: " + redact.Line(err.Error()) + "; run: git-guardrails doctor"}
	}
	return agent.Answer{}
}

func (h Hook) start(current session.Session, event agent.Event) error {
	var err error
	switch event.Source {
	case "compact":
		return nil
	case "resume":
		err = current.Continue(current.ID)
	case "fork":
		err = current.Continue(event.Parents(h.Now)...)
	case "clear":
		err = current.TakeOver(h.Now)
	default:
		err = current.Begin()
	}
	Prune(current.Store, h.Now)
	if file := h.Env.Get("CLAUDE_ENV_FILE"); h.Shims && file != "" {
		err = errors.Join(err, h.exportShims(current, file))
	}
	return err
}

func (h Hook) exportShims(current session.Session, envFile string) error {
	dir, err := shim.Make(current.Store, current.ID, h.Env)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(envFile, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n" + shim.Export(dir))
	return errors.Join(err, file.Close())
}

// Prune forgets what has not been used for longer than an agent keeps a session.
func Prune(store state.Store, now time.Time) {
	const kept = 90 * 24 * time.Hour
	for _, folder := range []string{session.Folder, session.HandOverFolder, shim.Folder, guard.SaidFolder, guard.EditsFolder, guard.FindingsFolder} {
		store.Prune(folder, now.Add(-kept))
	}
}

// typedCommand acts on the words after /guardrails, and returns the reply.
func typedCommand(current session.Session, words []string) string {
	var record session.Record
	var err error
	switch {
	case len(words) == 0:
		record, _, err = current.Read()
	case strings.EqualFold(words[0], "allow"):
		revoke := len(words) == 3 && words[1] == "--revoke"
		if err = errors.New("allow takes one OWNER/REPO"); len(words) == 2 || revoke {
			record, err = current.Grant(words[len(words)-1], !revoke)
		}
	default:
		var move switches.Move
		if move, err = switches.ParseMove(words); err == nil {
			record, err = current.Move(move)
		}
	}
	if err != nil {
		return "git-guardrails: " + redact.Line(err.Error()) + "\nUsage: /guardrails [local|remote] [on|off], or /guardrails allow [--revoke] OWNER/REPO"
	}
	return "git-guardrails: " + record.String()
}
