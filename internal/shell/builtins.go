package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

const builtins = ": . [ -- alias break builtin cd command continue declare eval exec exit export false getopts local " +
	"mapfile popd pushd read readarray readonly return set shift shopt source test trap true typeset unalias unset "

func (w *walker) builtin(s *state, call invocation) []*state {
	name, args := call.plain()[0], call.plain()[1:]
	switch name {
	case ":", "true":
		return s.ending(LikelySuccess)
	case "false":
		return s.ending(LikelyFailure)
	case "test":
		return s.ending(classicTest(call.args[1:]))
	case "[":
		return s.ending(classicTest(call.args[1:max(1, len(call.args)-1)]))
	case "cd", "pushd", "popd":
		return w.changeFolder(s, name, args)
	case "break", "continue", "return", "exit":
		return w.jump(s, name, args)
	case "eval":
		return w.runText(s, strings.Join(withoutLeading(args, "--"), " "), w.pipeline+"\n"+call.source)
	case ".", "source":
		return w.sourceFile(s, call)
	case "command", "builtin", "exec", "--":
		return w.passOn(s, call)
	case "read":
		return w.readLine(s, args)
	case "declare", "export", "local", "readonly", "typeset":
		w.declareWords(s, &declaration{builtin: name}, call.args[1:])
	case "set":
		w.set(s, call.args[1:])
	case "shift":
		if !word.AllKnown(args) {
			w.forget(s.params...)
		}
		return s.ending(s.shift(args))
	case "shopt":
		if slices.Contains(args, "nullglob") {
			s.nullglob = slices.Contains(args, "-s")
		}
		if slices.Contains(args, "globstar") {
			s.globstar = slices.Contains(args, "-s")
		}
		s.dotglob = s.dotglob || slices.Contains(args, "dotglob")
	case "unset", "unalias":
		w.unset(s, name, args)
	case "alias":
		for _, arg := range args {
			if alias, text, defines := strings.Cut(arg, "="); defines {
				s.functions = s.functions.With(alias, function{alias: text, optional: true})
			}
		}
	case "trap":
		w.trap(s, args)
	case "mapfile", "readarray":
		w.readLines(s, args)
	case "getopts":
		return s.ending(w.getopts(s, call))
	}
	return s.ending(LikelySuccess)
}

func (w *walker) jump(s *state, name string, args []string) []*state {
	count, err := strconv.Atoi(strings.Join(args, ""))
	switch name {
	case "break":
		s.flow, s.loops, s.status = breaking, max(count, 1), success
	case "continue":
		s.flow, s.loops, s.status = continuing, max(count, 1), success
	default:
		s.flow = exiting
		if name == "return" {
			s.flow = returning
		}
		if err == nil {
			s.status = statusOf(count == 0)
		} else if len(args) > 0 {
			s.status = Either
		}
	}
	// Out of place, these are errors, and the script goes on.
	if s.flow == returning && w.calls == nil || (s.flow == breaking || s.flow == continuing) && w.loopDepth == 0 {
		s.flow, s.loops, s.status = running, 0, Either
	}
	s.loops = min(s.loops, w.loopDepth)
	return []*state{s}
}

// passOn handles the builtins that run their arguments. "--" is what the parser makes of `time -- command`.
func (w *walker) passOn(s *state, call invocation) []*state {
	name := call.plain()[0]
	parsed := argv.Spec{Valued: "-a", InOrder: true}.Parse(call.args[1:])
	switch {
	case len(parsed.Operands) == 0:
		return s.ending(LikelySuccess)
	case name == "command" && parsed.Has("-v", "-V"):
		w.printLocation(s, parsed.Operands)
		return s.ending(Either)
	case name == "--":
		return w.dispatch(s, call.with(parsed.Operands))
	case name != "exec":
		return w.builtinOrExternal(s, call.with(parsed.Operands))
	}
	states := w.external(s, call.with(parsed.Operands))
	for _, s := range states {
		s.flow = exiting
	}
	return states
}

func (w *walker) set(s *state, args []string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" || arg == "-" {
			s.params = args[i+1:]
			return
		}
		if !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+") {
			s.params = args[i:]
			return
		}
		long := ""
		if strings.HasSuffix(arg, "o") && i+1 < len(args) {
			i++
			long = args[i]
		}
		if w.dialect == Zsh {
			s.setZshOption(long, arg[0] == '-')
			arg = strings.NewReplacer("f", "", "F", "f").Replace(arg) // There -f is about start-up files.
		}
		for _, option := range []struct {
			letter, name string
			flag         *bool
		}{{"e", "errexit", &s.errexit}, {"a", "allexport", &s.allexport}, {"u", "nounset", &s.nounset},
			{"f", "noglob", &s.noglob}} {
			if strings.Contains(arg, option.letter) || long == option.name {
				*option.flag = arg[0] == '-'
			}
		}
	}
}

func (s *state) shift(args []string) Status {
	count := 1
	if len(args) > 0 {
		var err error
		if count, err = strconv.Atoi(args[0]); err != nil && len(s.params) > 0 {
			s.params = []string{word.Blurred + word.Several}
			return Either
		}
	}
	if several := slices.IndexFunc(s.params, isSeveral); several >= 0 && several < count {
		s.params = s.params[several:]
		return Either
	}
	if count < 0 || count > len(s.params) {
		return LikelyFailure
	}
	s.params = s.params[count:]
	return LikelySuccess
}

func (w *walker) unset(s *state, builtin string, args []string) {
	parsed := argv.Spec{InOrder: true}.Parse(args)
	for _, name := range parsed.Operands {
		_, isFunction := s.functions.Get(name)
		if array, _, isItem := strings.Cut(name, "["); isItem {
			w.forget(w.variable(s, array).text)
			w.assignArray(s, array, []string{word.Blurred + word.Several})
		} else if builtin == "unalias" || parsed.Has("-f") || isFunction && !parsed.Has("-v") && !w.variable(s, name).set {
			s.functions = s.functions.With(name, function{})
		} else {
			s.vars = s.vars.With(name, variable{})
		}
	}
}

func (w *walker) readLine(s *state, args []string) []*state {
	parsed := argv.Spec{Valued: "-A/-a -d -i -n -N -p -t -u", InOrder: true}.Parse(args)
	names, text := parsed.Operands, w.stdinText(s)
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	if !word.Known(text) || parsed.Has("-d", "-n", "-N", "-u") || strings.Contains(text, `\`) && !parsed.Has("-r") {
		for _, name := range names {
			w.assign(s, name, word.Unknown)
		}
		if parsed.Has("-a") {
			w.assignArray(s, parsed.Value("-a"), []string{word.Several})
		}
		return s.ending(Either)
	}
	line, rest, complete := strings.Cut(word.Plain(text), "\n")
	s.stdin = input{text: rest}
	separators := w.separators(s)
	isSeparator := func(r rune) bool { return strings.ContainsRune(separators, r) }
	isBlank := func(r rune) bool { return isSeparator(r) && strings.ContainsRune(" \t", r) }
	if parsed.Has("-a") {
		items := strings.FieldsFunc(line, isSeparator)
		if w.dialect == Zsh && len(items) == 0 {
			items = []string{""}
		}
		w.assignArray(s, parsed.Value("-a"), items)
	}
	for i, name := range names {
		field := strings.TrimFunc(line, isBlank)
		if end := strings.IndexFunc(field, isSeparator); end >= 0 && i < len(names)-1 {
			field, line = field[:end], field[end+1:]
		} else {
			line = ""
		}
		w.assign(s, name, field)
	}
	return s.ending(statusOf(complete))
}

func (w *walker) readLines(s *state, args []string) {
	parsed := argv.Spec{Valued: "-C -c -d -n -O -s -u", InOrder: true}.Parse(args)
	name, items := "MAPFILE", []string{word.Several}
	if len(parsed.Operands) > 0 {
		name = parsed.Operands[0]
	}
	if text := word.Plain(w.stdinText(s)); word.Known(text) && text != "" && len(parsed.Options) == 1 && parsed.Has("-t") {
		items = strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	}
	w.assignArray(s, name, items)
}
