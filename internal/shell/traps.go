package shell

import (
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/table"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

func (w *walker) trap(s *state, args []string) {
	operands := argv.Spec{InOrder: true}.Parse(args).Operands
	for i := 1; i < len(operands); i++ {
		signal := operands[i]
		// The handler that is replaced may have run by now: on its signal, or because set -e ended the shell.
		if old, _ := s.traps.Get(signal); old != "" && (s.errexit || !word.Listed("EXIT 0", signal)) {
			aside := s.clone()
			aside.traps = table.Table[string]{}
			w.runText(aside, old, old)
		}
		s.traps = s.traps.With(signal, strings.TrimPrefix(operands[0], "-"))
	}
}

// runTraps ends a shell. Every handler is followed here, whichever signal it waits for.
func (w *walker) runTraps(states []*state) []*state {
	var after []*state
	for _, s := range states {
		ended, status, traps := []*state{s}, s.status, s.traps
		s.flow, s.traps = running, table.Table[string]{}
		for _, handler := range traps.All() {
			ended = w.each(ended, func(s *state) []*state { return w.runText(s, handler, handler) })
			for _, s := range ended {
				s.flow, s.status = running, status
			}
		}
		after = append(after, ended...)
	}
	return after
}
