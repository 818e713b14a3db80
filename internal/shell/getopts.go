package shell

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// getopts reads the next option of a script, so that the flags it is given decide its course.
func (w *walker) getopts(s *state, call invocation) Status {
	if len(call.args) < 3 {
		return LikelyFailure
	}
	spec, name, args := call.plain()[1], call.plain()[2], call.args[3:]
	if len(args) == 0 {
		args = s.params
	}
	cursor := w.variable(s, "OPTIND")
	index, err := strconv.Atoi(cmp.Or(cursor.text, "1"))
	current := ""
	if index >= 1 && index <= len(args) {
		current = word.Plain(args[index-1])
	}
	mayBeOption := word.Prefix(current) == "" || current[0] == '-'
	if err != nil || index < 1 || !word.Known(spec) || anySeveral(args) || mayBeOption && !word.Known(current) {
		for _, variable := range []string{name, "OPTARG", "OPTIND"} {
			w.assign(s, variable, word.Unknown)
		}
		return Either
	}
	s.vars = s.vars.With("OPTARG", variable{set: w.dialect == Zsh})
	if 1+cursor.lettersRead >= len(current) || current[0] != '-' || current == "--" {
		if current == "--" {
			index++
		}
		if w.dialect == Bash {
			w.assign(s, name, "?")
		}
		w.assign(s, "OPTIND", strconv.Itoa(min(index, len(args)+1)))
		return failure
	}
	letter, rest := current[1+cursor.lettersRead:][:1], current[2+cursor.lettersRead:]
	report := func(fault string) {
		if !strings.HasPrefix(spec, ":") {
			letter = "?"
			return
		}
		w.assign(s, "OPTARG", letter)
		letter = fault
	}
	switch {
	case letter == ":" || !strings.Contains(spec, letter):
		report("?")
	case !strings.Contains(spec, letter+":"):
	case rest != "":
		w.assign(s, "OPTARG", rest)
		rest = ""
	case index < len(args):
		w.assign(s, "OPTARG", args[index])
		index++
	default:
		report(":")
	}
	next := variable{text: strconv.Itoa(index + 1), set: true}
	if rest != "" {
		next.text, next.lettersRead = strconv.Itoa(index), cursor.lettersRead+1
	}
	s.vars = s.vars.With("OPTIND", next)
	w.assign(s, name, letter)
	return success
}
