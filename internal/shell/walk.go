package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-guardrails/git-guardrails/internal/table"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

type walker struct {
	Start
	model    Model
	callText string
	position
	cutShort bool // set -u may have ended the running subshell early
	// unmatched says that a glob in the words being expanded may have matched nothing, which zsh takes for an error.
	unmatched bool
	// mayThrow says that an expression in the running PowerShell statement may have failed.
	mayThrow bool
	// forgotten are the tools that were named in a value which has since been blurred.
	forgotten []string
	// lastFolder is where a file was last changed.
	lastFolder string

	steps, stepLimit, scriptSteps    int
	expanded, filesRead, entriesRead int

	parsed   map[sourceKey]*source
	contents map[string]content
	patterns map[string]*regexp.Regexp
	listings map[string][]string
}

// position is where the walk stands, as opposed to how the shell may be there.
type position struct {
	source    *source
	dialect   Dialect
	script    string // the file being followed
	pipeline  string // the text of the pipeline being followed
	feed      string // set within partly unknown code: the text that produces it
	depth     int
	loopDepth int
	inScript  bool // within a script on disk, which has its own budget
	captured  bool
	fed       bool // a pipe or a redirection gives the input
	condition bool // a failure here does not trigger set -e
	trying    bool // within PowerShell's try
	calls     *activation
}

// runText follows shell code in the current shell. origin is the text that produces the code.
func (w *walker) runText(s *state, text, origin string) []*state {
	saved := w.position
	defer func() { w.position = saved }()
	text = word.Plain(text)
	if !word.Known(text) {
		w.feed = origin
	}
	w.source = w.parse(text)
	states := w.stmts(w.source.stmts, s.ending(success))
	if err := w.source.err; err != nil {
		w.model.Unreadable(text+"\n"+w.feed, "it cannot be parsed ("+err.Error()+")")
		for _, s := range states {
			s.status, s.mayHaveSourced, s.mayHaveCreated = Either, true, true
		}
	}
	return states
}

func (w *walker) stmts(list []*syntax.Stmt, states []*state) []*state {
	for _, stmt := range list {
		states = w.stmt(stmt, states)
	}
	return states
}

// stmt runs a statement from each running state, and passes the others on.
func (w *walker) stmt(stmt *syntax.Stmt, states []*state) []*state {
	var live, after []*state
	for _, s := range states {
		if s.flow == running {
			live = append(live, s)
		} else {
			after = append(after, s)
		}
	}
	w.descend()
	defer w.ascend()
	for _, s := range likeliest(live) {
		w.step(1)
		if stmt.Background || stmt.Coprocess || stmt.Disown {
			after = append(after, w.background(stmt, s)...)
		} else {
			after = append(after, w.foreground(stmt, s)...)
		}
	}
	return w.merged(after)
}

func (w *walker) background(stmt *syntax.Stmt, s *state) []*state {
	states := w.subshell(s, func(inner *state) []*state { return w.foreground(stmt, inner) })
	if list, isList := stmt.Cmd.(*syntax.BinaryCmd); isList && w.dialect == Zsh && !isPipe(list) {
		// Of `a && b &`, zsh runs a in the current shell.
		states = append(states, w.stmt(list.X, []*state{s})...)
	}
	for _, s := range states {
		s.status = LikelySuccess
	}
	return states
}

func (w *walker) foreground(stmt *syntax.Stmt, s *state) []*state {
	wasCondition := w.condition
	w.condition = w.condition || stmt.Negated
	states := w.redirected(stmt, s)
	w.condition = wasCondition
	for _, s := range states {
		switch {
		case s.flow != running:
		case stmt.Negated:
			s.status = s.status.negated()
		case s.errexit && !w.condition && triggersErrexit(stmt.Cmd):
			if s.status == failure {
				s.flow = exiting
			}
		}
	}
	return states
}

func triggersErrexit(cmd syntax.Command) bool {
	switch cmd.(type) {
	case *syntax.CallExpr, *syntax.Subshell, *syntax.TestClause:
		return true
	}
	return false
}

func (w *walker) command(cmd syntax.Command, s *state) []*state {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr:
		return w.simple(cmd, s)
	case *syntax.BinaryCmd:
		if isPipe(cmd) {
			return w.pipe(cmd, s)
		}
		return w.andOr(cmd, s)
	case *syntax.Block:
		return w.stmts(cmd.Stmts, []*state{s})
	case *syntax.Subshell:
		return w.subshell(s, func(inner *state) []*state { return w.stmts(cmd.Stmts, []*state{inner}) })
	case *syntax.IfClause:
		return w.ifClause(cmd, s)
	case *syntax.CaseClause:
		return w.caseClause(cmd, s)
	case *syntax.WhileClause:
		return w.whileClause(cmd, s)
	case *syntax.ForClause:
		return w.forClause(cmd, s)
	case *syntax.FuncDecl:
		return w.define(cmd, s)
	case *syntax.DeclClause:
		return w.declareClause(cmd, s)
	case *syntax.TestClause:
		return s.ending(w.extendedTest(s, cmd.X))
	case *syntax.ArithmCmd:
		return s.ending(w.arithmeticStatus(s, cmd.X))
	case *syntax.LetClause:
		for _, expr := range cmd.Exprs {
			s.status = w.arithmeticStatus(s, expr)
		}
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return w.stmt(cmd.Stmt, []*state{s})
		}
	case *syntax.CoprocClause:
		return w.subshell(s, func(inner *state) []*state { return w.stmt(cmd.Stmt, []*state{inner}) })
	default:
		return w.pwshCommand(cmd, s)
	}
	return []*state{s}
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// chain flattens a left-leaning tree of like operators, which may be far deeper than the stack allows.
func chain(cmd *syntax.BinaryCmd) (first *syntax.Stmt, links []*syntax.BinaryCmd) {
	for {
		links = append(links, cmd)
		left, ok := cmd.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left) != isPipe(cmd) || cmd.X.Negated || len(cmd.X.Redirs) > 0 {
			slices.Reverse(links)
			return cmd.X, links
		}
		cmd = left
	}
}

func (w *walker) andOr(cmd *syntax.BinaryCmd, s *state) []*state {
	first, links := chain(cmd)
	wasCondition := w.condition
	w.condition = true
	states := w.stmt(first, []*state{s})
	for i, link := range links {
		w.condition = wasCondition || i < len(links)-1
		taken, skipped, left := split(states)
		if link.Op == syntax.OrStmt {
			taken, skipped = skipped, taken
		}
		states = w.mergedByStatus(slices.Concat(w.stmt(link.Y, taken), skipped, left))
	}
	return states
}

// mergedByStatus keeps the states that have failed apart from those that go on. In a long chain of && the failures pile
// up, and blurring them must not blur the one state that reaches the next command.
func (w *walker) mergedByStatus(states []*state) []*state {
	var failed, others []*state
	for _, s := range states {
		if s.status == failure {
			failed = append(failed, s)
		} else {
			others = append(others, s)
		}
	}
	return append(w.merged(others), w.merged(failed)...)
}

func (w *walker) pipe(cmd *syntax.BinaryCmd, s *state) []*state {
	first, links := chain(cmd)
	saved := w.position
	w.pipeline = w.source.textOf(cmd)
	stdin, stage := s.stdin, first
	for _, link := range links {
		s.stdin = input{text: w.capture(s, stage)}
		stage, w.fed = link.Y, true
	}
	var states []*state
	if w.dialect == Zsh {
		states = w.stmt(stage, []*state{s}) // The last stage runs in the current shell.
	} else {
		states = w.subshell(s, func(inner *state) []*state { return w.stmt(stage, []*state{inner}) })
	}
	for _, s := range states {
		s.stdin, s.status = stdin, Either
	}
	w.position = saved
	return states
}

// subshell runs code in a copy of the shell. Only what it does to the world outside the shell is kept.
func (w *walker) subshell(s *state, run func(inner *state) []*state) []*state {
	inner, wasCutShort, saved := s.clone(), w.cutShort, w.position
	inner.traps, w.cutShort = table.Table[string]{}, false
	var after []*state
	for _, done := range w.runTraps(run(inner)) {
		outer := s.clone()
		outer.world, outer.files, outer.output, outer.status = done.world, done.files, done.output, done.status
		outer.mayHaveCreated, outer.unlikely = done.mayHaveCreated, done.unlikely
		if w.cutShort {
			outer.output, outer.status = s.output, Either
			w.print(outer, word.Unknown)
		}
		after = append(after, outer)
	}
	w.cutShort, w.position = wasCutShort, saved
	return w.merged(likeliest(after))
}

// capture runs statements in a subshell and returns their output. It updates s in place, because it runs mid-word.
func (w *walker) capture(s *state, stmts ...*syntax.Stmt) string {
	earlier, wasCaptured := s.output, w.captured
	s.output, w.captured = "", true
	states := w.subshell(s, func(inner *state) []*state { return w.stmts(stmts, []*state{inner}) })
	w.captured = wasCaptured
	if len(states) > 0 {
		*s = *states[0]
		for _, other := range states[1:] {
			w.absorb(s, other)
		}
	}
	output := s.output
	s.output = earlier
	return output
}

func (w *walker) print(s *state, text string) {
	if w.captured && (text != word.Unknown || !strings.HasSuffix(s.output, word.Unknown)) {
		w.produce(len(s.output) + len(text))
		s.output += text
	}
}

func (w *walker) each(states []*state, run func(*state) []*state) []*state {
	var after []*state
	for _, s := range states {
		w.step(1)
		after = append(after, run(s)...)
	}
	return w.merged(after)
}
