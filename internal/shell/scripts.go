package shell

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/table"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

const shells = "sh bash zsh dash ksh ash mksh "

// startShell turns a copy of the shell into a new one, which inherits only what is exported. args are $0 and the rest.
func (w *walker) startShell(s *state, args []string, dialect Dialect) {
	w.dialect, w.calls, w.trying = dialect, nil, false
	var vars table.Table[variable]
	var functions table.Table[function]
	for name, v := range s.vars.All() {
		w.produce(perItemCost)
		if _, inherited := w.LookupEnv(name); v.exported || inherited && !v.set {
			vars = vars.With(name, v)
		}
	}
	for name, fn := range s.functions.All() {
		w.produce(perItemCost)
		if fn.exported {
			functions = functions.With(name, fn)
		}
	}
	s.vars, s.functions = vars, functions
	s.options, s.dirStack, s.name, s.params = options{emptyEnv: s.emptyEnv}, nil, "sh", nil
	if len(args) > 0 {
		s.name, s.params = args[0], args[1:]
	}
}

// shellProgram follows sh -c TEXT, sh FILE, and sh reading its standard input.
func (w *walker) shellProgram(s *state, call invocation) []*state {
	args := slices.Clone(call.args[1:])
	for i, arg := range args {
		if strings.EqualFold(arg, "+o") {
			args[i] = "-o"
		} else if word.Listed("+e +x +u", arg) {
			args[i] = "-x"
		}
	}
	parsed := argv.Spec{Valued: "-o -O --rcfile --init-file", InOrder: true}.Parse(args)
	if parsed.Has("-n", "--version", "--help") {
		return s.ending(Either)
	}
	operands := withoutLeading(parsed.Operands, "-")
	origin := w.pipeline + "\n" + call.source
	return w.subshell(s, func(inner *state) []*state {
		start := func(args []string) {
			dialect, _ := DialectOf(call.args[0])
			w.startShell(inner, args, dialect)
			inner.errexit = parsed.Has("-e")
		}
		switch {
		case parsed.Has("-c") && len(operands) > 0:
			start(operands[1:])
			return w.runText(inner, operands[0], origin)
		case len(operands) > 0 && !parsed.Has("-s"):
			start(operands)
			return w.runFile(inner, word.Path(s.dir, word.Plain(operands[0])), origin)
		}
		start(append([]string{"sh"}, operands...))
		return w.runFile(inner, "/dev/stdin", origin)
	})
}

func (w *walker) sourceFile(s *state, call invocation) []*state {
	if len(call.args) < 2 {
		return s.ending(LikelyFailure)
	}
	params, saved := s.params, w.position
	if len(call.args) > 2 {
		s.params = call.args[2:]
	}
	w.calls = &activation{name: call.args[1], caller: w.calls}
	states := w.runFile(s, word.Path(s.dir, call.plain()[1]), w.pipeline+"\n"+call.source)
	w.position = saved
	for _, s := range states {
		if len(call.args) > 2 {
			s.params = params
		}
		s.returnWith(s.params)
	}
	return states
}

// runFile follows a script in the current shell. One that the call itself wrote counts as the call's own text.
func (w *walker) runFile(s *state, path, origin string) []*state {
	if word.Listed("/dev/stdin /dev/fd/0", filepath.ToSlash(path)) {
		in := s.stdin
		s.stdin = input{text: word.Unknown}
		if in.file == "" {
			return w.runText(s, in.text, origin)
		}
		path = in.file
	}
	if f, touched := s.files.Get(path); touched && f.kind == writtenFile {
		saved := w.position
		defer func() { w.position = saved }()
		w.script = path
		return w.runText(s, f.text, f.origin)
	}
	c := w.read(path, maxText)
	why := "it is longer than the walk follows"
	if c.err == nil && len(c.text) <= maxScriptBytes {
		var states []*state
		limit := w.withScriptBudget(func() {
			w.script, w.pipeline, w.feed = path, "", ""
			states = w.runText(s.clone(), c.text, "")
		})
		if limit == nil {
			return states
		}
		why = "it takes " + limit.Error()
	}
	if c.err == nil || errors.Is(c.err, textfile.ErrTooLarge) {
		w.model.Unreadable(c.text, path+" cannot be followed: "+why)
	}
	w.print(s, word.Unknown)
	s.mayHaveSourced, s.mayHaveCreated = true, true
	return s.ending(Either)
}

// withScriptBudget gives scripts on disk a budget of their own, so that an involved one does not use up the call's.
func (w *walker) withScriptBudget(walk func()) *LimitError {
	saved := w.position
	defer func() { w.position = saved }()
	if w.inScript {
		return w.bounded(walk)
	}
	steps, expanded := w.steps, w.expanded
	w.inScript, w.stepLimit = true, steps+min(maxScriptSteps, maxSteps-w.scriptSteps)
	limit := w.bounded(walk)
	w.scriptSteps += w.steps - steps + (w.expanded-expanded)/1024
	w.steps, w.expanded, w.stepLimit = steps, expanded, maxSteps
	return limit
}

// executeFile follows a program if it is a shell script.
func (w *walker) executeFile(s *state, path string, call invocation) (states []*state, isScript bool) {
	const headerBytes = 512
	f, touched := s.files.Get(path)
	if !touched || f.kind != writtenFile {
		f.text = w.read(path, headerBytes).text
	}
	if f.text == "" || strings.Contains(f.text, "\x00") {
		return nil, false
	}
	dialect, isScript := dialectOfScript(f.text)
	if !isScript {
		return nil, false
	}
	return w.subshell(s, func(inner *state) []*state {
		w.startShell(inner, call.args, dialect)
		return w.runFile(inner, path, call.source)
	}), true
}

// dialectOfScript reads the #! line. A script with none is run by sh.
func dialectOfScript(text string) (dialect Dialect, isShell bool) {
	line, hasInterpreter := strings.CutPrefix(text, "#!")
	line, _, _ = strings.Cut(line, "\n")
	if !hasInterpreter {
		return Bash, true
	}
	for field := range strings.FieldsSeq(line) {
		dialect, isShell = DialectOf(field)
		if isShell {
			break
		}
	}
	return dialect, isShell
}

// locate finds the file that a command word runs, if it may be a script worth reading. On PATH that means one of the
// user's own which mentions a tool: the system's launchers and version managers would cost time on every call.
func (w *walker) locate(s *state, program string) string {
	if strings.Contains(program, "/") {
		return word.Path(s.dir, program)
	}
	home, _ := w.LookupEnv("HOME")
	inherited, _ := w.LookupEnv("PATH")
	for _, dir := range filepath.SplitList(w.variable(s, "PATH").text) {
		isSystems := filepath.IsAbs(dir) && (home == "" || !strings.HasPrefix(dir, home)) && strings.Contains(inherited, dir)
		if isSystems && !w.extendsTool(program) {
			continue
		}
		path := word.Path(word.Path(s.dir, dir), program)
		if _, written := s.files.Get(path); written {
			return path
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			if info.Size() <= maxScriptBytes && w.mentionsTool(w.read(path, maxScriptBytes).text) {
				return path
			}
			break
		}
	}
	return ""
}

// extendsTool reports whether a program is named as an extension is, such as git-ship.
func (w *walker) extendsTool(program string) bool {
	tool, _, isDashed := strings.Cut(program, "-")
	return isDashed && slices.Contains(w.Tools, tool)
}

func (w *walker) mentionsTool(text string) bool {
	return slices.ContainsFunc(w.Tools, func(tool string) bool { return strings.Contains(text, tool+" ") })
}
