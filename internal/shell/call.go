package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// invocation is a simple command on its way to a function, a builtin or a program.
type invocation struct {
	args     []string // with their Inferred marks
	source   string
	offset   uint // tells one mktemp from another
	guessed  bool
	stripped []string
}

// with returns the command that this one starts.
func (call invocation) with(args []string) invocation {
	call.args, call.stripped = args, nil
	return call
}

// plain returns the words without their marks.
func (call *invocation) plain() []string {
	if call.stripped == nil {
		call.stripped = make([]string, len(call.args))
		for i, arg := range call.args {
			call.stripped[i] = word.Plain(arg)
		}
	}
	return call.stripped
}

func (w *walker) describe(s *state, call *invocation) *Command {
	cmd := &Command{
		Args: call.plain(), Dir: s.dir, Source: call.source, Script: w.script,
		Captured: w.captured, Guessed: call.guessed, Fed: w.fed, walker: w, state: s,
	}
	for i, arg := range call.args {
		if arg != cmd.Args[i] {
			cmd.Inferred = append(cmd.Inferred, cmd.Args[i])
		}
	}
	return cmd
}

func (w *walker) simple(expr *syntax.CallExpr, s *state) []*state {
	before := s.noglob
	s.noglob = before || w.dialect == Zsh && len(expr.Args) > 0 && expr.Args[0].Lit() == "noglob"
	w.unmatched = false
	call := invocation{args: w.fields(s, expr.Args...), source: w.source.textOf(expr), offset: expr.Pos().Offset()}
	s.noglob = before
	if !w.unmatched {
		return w.withAssignments(expr, s, call)
	}
	// zsh skips the command, unless the user's own options say otherwise. For a builtin it ends the shell too.
	skipped := s.clone().withStatus(failure)
	w.cutShort = true
	return append(w.withAssignments(expr, s, call), skipped)
}

// withAssignments runs a command with the variables that are set before it.
func (w *walker) withAssignments(expr *syntax.CallExpr, s *state, call invocation) []*state {
	if len(call.args) == 0 {
		if len(expr.Args) == 0 {
			s.status = LikelySuccess // unless a substitution in a value gives its own
		}
		for _, as := range expr.Assigns {
			w.assignment(s, as)
		}
		return []*state{s}
	}
	call.args = withWindowsProgram(call.args, expr.Args, w.source)
	hidden := make([]variable, len(expr.Assigns))
	for i, as := range expr.Assigns {
		hidden[i] = w.expandable(s, as.Name.Value)
	}
	before := s.vars
	for _, as := range expr.Assigns {
		w.assignment(s, as)
		w.export(s, as.Name.Value, true)
	}
	during := s.vars
	states := w.dispatch(s, call)
	for _, s := range states {
		if len(hidden) > 0 && s.vars == during {
			s.vars = before
			continue
		}
		for i, as := range expr.Assigns {
			s.vars = s.vars.With(as.Name.Value, hidden[i])
		}
	}
	return states
}

// withWindowsProgram reads C:\Program Files\Git\cmd\git.exe as one word, backslashes and all, as its author meant it.
func withWindowsProgram(args []string, written []*syntax.Word, src *source) []string {
	if first := written[0].Lit(); len(first) < 3 || first[1:3] != `:\` && first[1:3] != ":/" {
		return args
	}
	for i, part := range written[:min(len(written), len(args))] {
		text := src.textOf(part)
		if !strings.ContainsAny(text, `/\`) {
			break // The path has ended, and this is an argument.
		}
		if strings.HasSuffix(strings.ToLower(text), ".exe") {
			return append([]string{text}, args[i+1:]...)
		}
	}
	return append([]string{written[0].Lit()}, args[1:]...)
}

func (w *walker) dispatch(s *state, call invocation) []*state {
	if fn, _ := s.functions.Get(word.Plain(call.args[0])); fn.defined() {
		w.model.See(w.describe(s, &call))
		return w.callFunction(s, fn, call)
	}
	return w.builtinOrExternal(s, call)
}

func (w *walker) builtinOrExternal(s *state, call invocation) []*state {
	if !w.isBuiltin(word.Plain(call.args[0])) {
		return w.external(s, call)
	}
	w.model.See(w.describe(s, &call))
	if w.dialect == Zsh {
		if states, known := w.zshBuiltin(s, call); known {
			return states
		}
	}
	return w.builtin(s, call)
}

func (w *walker) external(s *state, call invocation) []*state {
	w.descend()
	defer w.ascend()
	w.step(1 + len(call.args)/8)
	cmd := w.describe(s, &call)
	w.model.See(cmd)
	name := cmd.Program()
	if result, known := w.model.Run(cmd, s.world); known {
		return w.apply(s, result, call)
	}
	if !word.Known(name) {
		return w.unknownProgram(s, call)
	}
	if isRelativePath(cmd.Args[0]) {
		if states, isScript := w.executeFile(s, word.Path(s.dir, cmd.Args[0]), call); isScript {
			return states
		}
	}
	if states, known := w.launcher(s, name, call); known {
		return states
	}
	if w.utility(s, name, call) || w.fileWriter(s, name, call) {
		return []*state{s}
	}
	if word.Listed(textPrograms, name) {
		w.print(s, word.Unknown)
		return s.ending(Either)
	}
	if path := w.locate(s, cmd.Args[0]); path != "" {
		if states, isScript := w.executeFile(s, path, call); isScript {
			return states
		}
	}
	return w.opaque(s, call)
}

func isRelativePath(program string) bool { return strings.Contains(program, "/") && program[0] != '/' }

// apply carries out what the model says that a command does.
func (w *walker) apply(s *state, result Result, call invocation) []*state {
	w.step(result.Cost)
	s.world, s.mayHaveCreated = result.World, s.mayHaveCreated || result.Creates
	for _, folder := range result.Made {
		s.makeFolder(folder)
	}
	w.print(s, result.Output)
	states := s.ending(result.Status)
	for _, child := range result.Then {
		states = w.each(states, func(s *state) []*state { return w.spawn(s, child, call) })
	}
	return states
}

func (w *walker) spawn(s *state, child Child, call invocation) []*state {
	return w.subshell(s, func(inner *state) []*state {
		if child.Dir != "" {
			inner.dir = child.Dir
		}
		for _, entry := range child.Env {
			w.setEnv(inner, entry)
		}
		switch {
		case child.Script != "":
			w.startShell(inner, child.Args, Bash)
			return w.runText(inner, child.Script, w.pipeline+"\n"+call.source)
		case len(child.Args) > 0:
			return w.external(inner, call.with(child.Args))
		}
		return inner.ending(Either)
	})
}

func (w *walker) unknownProgram(s *state, call invocation) []*state {
	const why = "its program is not known before it runs"
	if w.feed != "" {
		w.model.Unreadable(w.feed, "its text is not known before it runs")
		s.mayHaveSourced = true
	}
	if strings.Contains(word.Program(call.args[0]), word.Blurred) && len(w.forgotten) > 0 {
		rest := strings.Join(call.plain()[1:], " ")
		for _, tool := range w.forgotten {
			w.model.Unreadable(tool+" "+rest, why)
		}
		if w.script == "" && (rest == "" || !word.Known(rest)) {
			w.model.Unreadable(w.callText, why)
		}
	}
	return w.opaque(s, call)
}

// opaque stands for a program with no model. If one of its arguments is a tool, it is taken to run the words from
// there.
func (w *walker) opaque(s *state, call invocation) []*state {
	args := call.plain()
	w.print(s, word.Unknown)
	s.mayHaveCreated, s.status = true, Either
	if word.Listed(remotePrograms, word.Program(args[0])) {
		return []*state{s}
	}
	isTool := func(i int) bool {
		return i < len(args) && slices.Contains(w.Tools, word.Program(args[i])) &&
			(!strings.Contains(args[i], "/") || strings.Contains(args[i], "bin/") || strings.HasSuffix(args[i], ".exe"))
	}
	for i := 1; i < len(args); i++ {
		startsShell := word.Listed(shells, word.Program(args[i])) && i+2 < len(args) && isCommandOption(args[i+1])
		if isTool(i) && !isTool(i+1) || startsShell {
			inner := call.with(call.args[i:])
			inner.guessed = true
			states := w.external(s, inner)
			for _, s := range states {
				s.status = Either
			}
			return states
		}
	}
	return []*state{s}
}

func isCommandOption(arg string) bool {
	return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "c")
}

func withoutLeading(args []string, unwanted string) []string {
	if len(args) > 0 && args[0] == unwanted {
		return args[1:]
	}
	return args
}
