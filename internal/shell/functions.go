package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-guardrails/git-guardrails/internal/table"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// function is a shell function or an alias. The zero value is one that has been unset.
type function struct {
	body     *syntax.Stmt
	source   *source
	script   string
	alias    string
	exported bool
	// optional and other describe a name that merged states define differently.
	optional bool
	other    *function
}

func (fn function) defined() bool { return fn.body != nil || fn.alias != "" }

// or returns a function that stands for both.
func (fn function) or(other function) function {
	if !fn.defined() {
		fn, other = other, fn
	}
	fn.optional = fn.optional || other.optional || !other.defined()
	for next := &other; next != nil && next.defined(); next = next.other {
		if !fn.includes(*next) {
			added := *next
			added.other = fn.other
			fn.other = &added
		}
	}
	return fn
}

func (fn function) includes(other function) bool {
	return fn.body == other.body && fn.alias == other.alias || fn.other != nil && fn.other.includes(other)
}

// mayHaveFunctions lets each name stand for its function in another table too.
func (s *state) mayHaveFunctions(others table.Table[function]) {
	for _, name := range s.functions.Differences(others) {
		mine, _ := s.functions.Get(name)
		theirs, _ := others.Get(name)
		s.functions = s.functions.With(name, mine.or(theirs))
	}
}

// activation is a function that is running, with the state that it was called in. A sourced file has no body.
type activation struct {
	name   string // which zsh gives as $0
	body   *syntax.Stmt
	entry  *state
	caller *activation
}

// inFunction is false for a sourced file, unless a function sources it.
func (a *activation) inFunction() bool { return a != nil && (a.body != nil || a.caller.inFunction()) }

func (w *walker) define(decl *syntax.FuncDecl, s *state) []*state {
	for _, name := range append([]*syntax.Lit{decl.Name}, decl.Names...) {
		if name != nil {
			s.functions = s.functions.With(name.Value, function{body: decl.Body, source: w.source, script: w.script})
		}
	}
	if decl.Name == nil && len(decl.Names) == 0 {
		return w.stmt(decl.Body, []*state{s}) // zsh runs a nameless function at once
	}
	return s.ending(LikelySuccess)
}

func (w *walker) callFunction(s *state, fn function, call invocation) []*state {
	var others []*state
	if fn.optional {
		others = w.builtinOrExternal(s.clone(), call)
	}
	if fn.other != nil {
		others = append(others, w.callFunction(s.clone(), *fn.other, call)...)
	}
	if fn.alias != "" {
		return append(others, w.expandAlias(s, fn, call)...)
	}
	params, shadowed := s.params, s.shadowed
	s.params = call.args[1:]
	s.openScope()
	states := s.ending(Either)
	if !w.recursionSettled(s, fn) {
		saved := w.position
		w.source, w.script, w.calls = fn.source, fn.script, &activation{call.args[0], fn.body, s.clone(), w.calls}
		states = w.stmt(fn.body, states)
		w.position = saved
	}
	for _, s := range states {
		s.closeScope(shadowed)
		s.returnWith(params)
	}
	return append(others, states...)
}

func (s *state) openScope() { s.shadowed = table.Table[variable]{} }

// closeScope brings back the variables that locals have hidden.
func (s *state) closeScope(outer table.Table[variable]) {
	for name, hidden := range s.shadowed.All() {
		s.vars = s.vars.With(name, hidden)
	}
	s.shadowed = outer
}

// returnWith goes on after a call, with the caller's parameters.
func (s *state) returnWith(params []string) {
	s.params = params
	if s.flow == returning {
		s.flow = running
	}
}

// recursionSettled reports whether a call adds nothing to one that is already running. After a few exact levels, it
// blurs what changes from level to level, so that every recursion settles.
func (w *walker) recursionSettled(s *state, fn function) bool {
	const exactLevels = 3
	var entries []*state
	for call := w.calls; call != nil; call = call.caller {
		if call.body == fn.body {
			entries = append(entries, call.entry)
		}
	}
	if len(entries) >= exactLevels {
		w.absorb(s, entries[0])
	}
	return slices.ContainsFunc(entries, func(entry *state) bool { return entry.covers(s) })
}

func (w *walker) expandAlias(s *state, fn function, call invocation) []*state {
	name := word.Plain(call.args[0])
	s.functions = s.functions.With(name, function{})
	states := w.runText(s, fn.alias+" "+word.Join(call.args[1:]), call.source)
	for _, s := range states {
		s.functions = s.functions.With(name, fn)
	}
	return states
}
