package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-guardrails/git-guardrails/internal/shell/pwsh"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

func (w *walker) test(condition []*syntax.Stmt, states []*state) (passed, failed, left []*state) {
	wasCondition := w.condition
	w.condition = true
	states = w.stmts(condition, states)
	w.condition = wasCondition
	return split(states)
}

func (w *walker) ifClause(clause *syntax.IfClause, s *state) []*state {
	var after []*state
	undecided := []*state{s}
	for ; clause != nil; clause = clause.Else {
		if len(clause.Cond) == 0 {
			return append(after, w.stmts(clause.Then, undecided)...)
		}
		passed, failed, left := w.test(clause.Cond, undecided)
		after, undecided = w.merged(slices.Concat(after, left, w.stmts(clause.Then, passed))), failed
	}
	for _, s := range undecided {
		after = append(after, s.withStatus(success))
	}
	return after
}

func (w *walker) caseClause(clause *syntax.CaseClause, s *state) []*state {
	subject := w.literal(s, clause.Word)
	var after, falling []*state
	undecided := []*state{s}
	for _, item := range clause.Items {
		for _, s := range undecided {
			s.status = failure
			for _, pattern := range item.Patterns {
				s.status = or(s.status, w.matches(subject, w.pattern(s, pattern)))
			}
		}
		passed, failed, _ := split(undecided)
		ended := w.stmts(item.Stmts, append(passed, falling...))
		undecided, falling = failed, nil
		for _, s := range ended {
			switch {
			case s.flow != running || item.Op == syntax.Break:
				after = append(after, s)
			case item.Op == syntax.Fallthrough:
				falling = append(falling, s)
			default:
				undecided = append(undecided, s)
			}
		}
		after = w.merged(after)
	}
	for _, s := range undecided {
		after = append(after, s.withStatus(success))
	}
	return append(after, falling...)
}

// round runs a loop's body once, and sorts the results into those that go round again and those that leave.
func (w *walker) round(body []*syntax.Stmt, states []*state) (again, left []*state) {
	w.loopDepth++
	defer func() { w.loopDepth-- }()
	for _, s := range w.stmts(body, states) {
		leaves := s.flow != running
		if s.flow == breaking || s.flow == continuing {
			s.loops--
			if s.loops == 0 {
				leaves, s.flow = s.flow == breaking, running
			}
		}
		if leaves {
			left = append(left, s)
		} else {
			again = append(again, s)
		}
	}
	return again, left
}

// repeat runs rounds until none brings a new state. Once the loop's course is no longer certain it gets two more exact
// rounds; after that, whatever keeps changing is blurred.
func (w *walker) repeat(
	states []*state, enter func([]*state) (inside, outside []*state), body func([]*state) (again, left []*state),
) []*state {
	var seen, after []*state
	doubtfulRounds := 0
	for rounds := 0; ; rounds++ {
		if doubtfulRounds > 2 || rounds > maxRounds || rounds > 2 && w.steps > unrollSteps {
			for _, s := range states {
				if i := lastIndex(seen, s.sameControl); i >= 0 {
					w.absorb(s, seen[i])
				}
			}
		}
		states = slices.DeleteFunc(w.merged(states), func(s *state) bool {
			return slices.ContainsFunc(seen, func(old *state) bool { return old.covers(s) })
		})
		if len(states) == 0 {
			return after
		}
		for _, s := range states {
			seen = append(seen, s.clone())
		}
		inside, outside := enter(states)
		again, left := body(inside)
		if len(outside) > 0 {
			doubtfulRounds++
		}
		states, after = likeliest(again), w.merged(slices.Concat(after, outside, left))
	}
}

func lastIndex(states []*state, match func(*state) bool) int {
	for i, s := range slices.Backward(states) {
		if match(s) {
			return i
		}
	}
	return -1
}

func (w *walker) whileClause(clause *syntax.WhileClause, s *state) []*state {
	enter := func(states []*state) (inside, outside []*state) {
		inside, outside, left := w.test(clause.Cond, states)
		if clause.Until {
			inside, outside = outside, inside
		}
		for _, s := range outside {
			s.status = Either
		}
		for _, s := range left {
			if s.flow == breaking || s.flow == continuing {
				s.flow, s.loops = running, 0
			}
		}
		return inside, append(outside, left...)
	}
	return w.repeat([]*state{s}, enter, func(states []*state) (again, left []*state) { return w.round(clause.Do, states) })
}

func (w *walker) forClause(clause *syntax.ForClause, s *state) []*state {
	loop, overWords := clause.Loop.(*syntax.WordIter)
	if !overWords {
		return w.countingLoop(clause, s)
	}
	items := s.params
	if loop.InPos.IsValid() {
		items = w.fields(s, loop.Items...)
	}
	for i, item := range items {
		if w.dialect == Zsh && loop.InPos.IsValid() && word.Opaque(item) {
			items[i] += word.Several // It may be an array, or empty.
		}
	}
	if clause.Select {
		items = []string{word.Several}
	}
	return w.loopOver(s, loop.Name.Value, items, clause.Do)
}

// loopOver runs a body once for each item.
func (w *walker) loopOver(s *state, name string, items []string, body []*syntax.Stmt) []*state {
	if w.dialect != PowerShell {
		return w.unroll(s, name, items, body)
	}
	outer := w.variable(s, name)
	w.localize(s, name)
	states := w.unroll(s, name, items, body)
	for _, s := range states {
		if name == pwsh.Key("_") {
			s.vars = s.vars.With(name, outer)
		}
	}
	return states
}

func (w *walker) unroll(s *state, name string, items []string, body []*syntax.Stmt) []*state {
	var after []*state
	states := s.ending(success)
	for i, item := range items {
		if w.steps > unrollSteps && len(items)-i > 2 {
			w.forget(items[i:]...)
			return append(after, w.loopOverUnknown(body, name, word.Blurred, states)...)
		}
		if isSeveral(item) {
			states = w.loopOverUnknown(body, name, single(item), states)
			continue
		}
		for _, s := range states {
			if s.flow == running {
				w.assign(s, name, item)
			}
		}
		again, left := w.round(body, states)
		states, after = again, w.merged(append(after, left...))
	}
	return append(after, states...)
}

func (w *walker) loopOverUnknown(body []*syntax.Stmt, name, item string, states []*state) []*state {
	enter := func(states []*state) (inside, outside []*state) {
		for _, s := range states {
			outside = append(outside, s.clone())
			if s.flow == running {
				w.assign(s, name, item)
				inside = append(inside, s)
			}
		}
		return inside, outside
	}
	return w.repeat(states, enter, func(states []*state) (again, left []*state) { return w.round(body, states) })
}

func (w *walker) countingLoop(clause *syntax.ForClause, s *state) []*state {
	loop, _ := clause.Loop.(*syntax.CStyleLoop)
	w.arithmetic(s, loop.Init)
	enter := func(states []*state) (inside, outside []*state) {
		for _, s := range states {
			s.status = LikelySuccess
			if loop.Cond != nil {
				s.status = w.arithmeticStatus(s, loop.Cond)
			}
		}
		inside, outside, _ = split(states)
		for _, s := range outside {
			s.status = Either
		}
		return inside, outside
	}
	return w.repeat([]*state{s}, enter, func(states []*state) (again, left []*state) {
		again, left = w.round(clause.Do, states)
		for _, s := range again {
			w.arithmetic(s, loop.Post)
		}
		return again, left
	})
}
