package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-guardrails/git-guardrails/internal/shell/pwsh"
)

// pwshCommand follows a statement. In a try, one whose expression may fail may also throw before it has any effect.
func (w *walker) pwshCommand(cmd syntax.Command, s *state) []*state {
	if !w.trying {
		return w.pwshStatement(cmd, s)
	}
	before, outer := s.clone().withStatus(Either), w.mayThrow
	w.mayThrow = false
	states := w.pwshStatement(cmd, s)
	if w.mayThrow {
		before.flow = throwing
		states = append(states, before)
	}
	w.mayThrow = outer
	return states
}

func (w *walker) try(node *pwsh.Try, s *state) []*state {
	// A catch block is judged even if nothing is known to throw.
	thrown := []*state{s.clone()}
	thrown[0].unlikely = true
	wasTrying := w.trying
	w.trying = true
	states := w.stmts(node.Body, []*state{s})
	w.trying = wasTrying
	for _, s := range states {
		if s.flow == throwing {
			thrown = append(thrown, s)
		}
		// With no catch, an error that is no throw ends only this statement.
		if s.flow == throwing && s.status != failure && len(node.Catches) == 0 {
			states = append(states, s.resumed())
		}
	}
	if len(node.Catches) > 0 {
		states = slices.DeleteFunc(states, func(s *state) bool { return s.flow == throwing })
	}
	for _, catch := range node.Catches {
		var caught []*state
		for _, s := range thrown {
			caught = append(caught, s.resumed())
		}
		states = append(states, w.stmts(catch, caught)...)
	}
	return w.each(likeliest(states), func(s *state) []*state { return w.finally(node.Finally, s) })
}

// resumed returns a copy of a state that goes on after its error.
func (s *state) resumed() *state {
	copied := s.clone()
	copied.flow = running
	return copied
}

// finally runs statements whichever way a state is leaving, and then lets it leave.
func (w *walker) finally(stmts []*syntax.Stmt, s *state) []*state {
	leaving, loops := s.flow, s.loops
	s.flow, s.loops = running, 0
	states := w.stmts(stmts, s.ending(Either))
	for _, s := range states {
		if s.flow == running {
			s.flow, s.loops = leaving, loops
		}
	}
	return states
}
