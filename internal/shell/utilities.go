package shell

import (
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// utility follows the small programs whose output scripts build paths and commands from.
func (w *walker) utility(s *state, name string, call invocation) (known bool) {
	args, status := call.args[1:], LikelySuccess
	switch name {
	case "echo":
		w.echo(s, args)
	case "printf":
		w.printf(s, args)
	case "cat":
		w.cat(s, call.plain()[1:])
		status = Either
	case "pwd":
		if len(args) > 0 && args[0] == "-P" {
			w.print(s, filepath.ToSlash(physical(s.dir, "."))+"\n")
		} else {
			w.print(s, filepath.ToSlash(s.dir)+"\n")
		}
	case "dirname", "basename", "realpath", "readlink":
		w.print(s, pathUtility(s, name, args)+"\n")
	case "which":
		w.printLocation(s, args)
		status = Either
	case "mktemp":
		w.mktemp(s, call)
	case "mkdir":
		for _, folder := range (argv.Spec{Valued: "-m/--mode"}).Parse(call.plain()[1:]).Operands {
			s.makeFolder(word.Path(s.dir, folder))
			s.mayHaveCreated = s.mayHaveCreated || !word.Known(folder)
		}
	default:
		return false
	}
	s.status = status
	return true
}

func (w *walker) echo(s *state, args []string) {
	flags := ""
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		flags, args = flags+args[0], args[1:]
	}
	if !w.captured {
		return
	}
	text := joinWords(args, " ")
	if strings.Contains(flags, "e") || w.dialect == Zsh && !strings.Contains(flags, "E") {
		// Unlike printf, echo leaves the backslash before a quote.
		text = interpretEscapes(strings.NewReplacer(`\\`, `\\`, `\'`, `\\'`, `\"`, `\\"`, `\?`, `\\?`).Replace(text))
	}
	if !strings.Contains(flags, "n") {
		text += "\n"
	}
	w.print(s, text)
}

func (w *walker) printf(s *state, args []string) {
	parsed := argv.Spec{Valued: "-v", InOrder: true}.Parse(args)
	if len(parsed.Operands) == 0 || !w.captured && !parsed.Has("-v") {
		return
	}
	var out strings.Builder
	format, values := interpretEscapes(parsed.Operands[0]), parsed.Operands[1:]
	for {
		w.produce(len(format))
		rest := formatOnce(&out, format, values)
		if len(rest) == 0 || len(rest) == len(values) {
			break
		}
		values = rest
	}
	if parsed.Has("-v") {
		w.assign(s, parsed.Value("-v"), single(out.String()))
	} else {
		w.print(s, single(out.String()))
	}
}

// formatOnce applies a printf format, and returns the values that are left. Padded and converted values are unknown.
func formatOnce(out *strings.Builder, format string, values []string) []string {
	for {
		before, after, found := strings.Cut(format, "%")
		out.WriteString(before)
		directive := len(after) - len(strings.TrimLeft(after, "-+ #.0123456789"))
		if !found || directive == len(after) {
			return values
		}
		verb, value := after[:directive+1], ""
		format = after[directive+1:]
		if verb != "%" && len(values) > 0 {
			value, values = values[0], values[1:]
		}
		switch verb {
		case "%":
			out.WriteString("%")
		case "s", "d":
			out.WriteString(value)
		case "b":
			out.WriteString(interpretEscapes(value))
		case "q":
			out.WriteString(word.Quote(value))
		default:
			out.WriteString(word.Unknown)
		}
	}
}

func (w *walker) cat(s *state, args []string) {
	if !w.captured {
		return
	}
	parsed := argv.Spec{}.Parse(args)
	switch {
	case len(parsed.Options) > 0 || len(args) > 8:
		w.print(s, word.Unknown)
		return
	case len(parsed.Operands) == 0:
		parsed.Operands = []string{"-"}
	}
	for _, name := range parsed.Operands {
		if name == "-" {
			w.print(s, w.stdinText(s))
		} else {
			w.print(s, w.data(s, word.Path(s.dir, name)))
		}
	}
}

func pathUtility(s *state, name string, args []string) string {
	parsed := argv.Spec{}.Parse(args)
	operand := filepath.ToSlash(parsed.Operand(0))
	trimmed := strings.TrimRight(operand, "/")
	switch {
	case !word.Known(operand) || trimmed == "":
	case name == "dirname" && len(args) <= 2 && len(parsed.Operands) == 1:
		if slash := strings.LastIndexByte(trimmed, '/'); slash >= 0 {
			return trimmed[:max(slash, 1)]
		}
		return "."
	case name == "basename" && len(parsed.Options) == 0:
		return strings.TrimSuffix(path.Base(operand), parsed.Operand(1))
	case len(parsed.Operands) == 1 &&
		(name == "realpath" && len(parsed.Options) == 0 || name == "readlink" && parsed.Has("-f", "-e", "-m")):
		return physical(s.dir, word.Plain(operand))
	}
	return word.Unknown
}

// printLocation stands for which and command -v: the folder is unknown, but the program keeps its name.
func (w *walker) printLocation(s *state, names []string) {
	if len(names) == 1 {
		w.print(s, word.Unknown+"/"+names[0]+"\n")
	} else {
		w.print(s, word.Unknown)
	}
}

func (w *walker) mktemp(s *state, call invocation) {
	made := word.Path(s.dir, "/tmp/tmp."+word.Fresh+strconv.Itoa(len(w.source.text))+"."+strconv.Itoa(int(call.offset)))
	if (argv.Spec{Valued: "-p"}).Parse(call.plain()[1:]).Has("-d", "--directory") {
		s.makeFolder(made)
	}
	w.print(s, made+"\n")
}
