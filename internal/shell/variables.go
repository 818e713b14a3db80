package shell

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// variable is comparable, so an array keeps its items in one string, each ended by a NUL.
type variable struct {
	text          string
	keys          string // of an associative array, in the order of its items
	lettersRead   int    // of OPTIND: how far getopts is into a word such as -abc
	set, exported bool
	array, keyed  bool
}

// shellOwned are set by the shell itself, to values that cannot be predicted.
const shellOwned = "RANDOM SRANDOM SECONDS LINENO BASHPID PPID UID EUID EPOCHSECONDS EPOCHREALTIME PIPESTATUS " +
	"FUNCNAME OSTYPE MACHTYPE HOSTTYPE HOSTNAME BASH BASH_VERSION BASH_VERSINFO BASH_COMMAND ZSH_VERSION OPTARG " +
	"OPTIND"

// zshOwned are those that only zsh sets.
const zshOwned = "status pipestatus path fpath commands functions options match MATCH funcstack HOST ZSH_SCRIPT " +
	"ZSH_ARGZERO"

func packed(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return strings.Join(items, "\x00") + "\x00"
}

func unpacked(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\x00"), "\x00")
}

func (v variable) items() []string {
	switch {
	case !v.set:
		return nil
	case v.array:
		return unpacked(v.text)
	}
	return []string{v.text}
}

func isSeveral(text string) bool { return strings.Contains(text, word.Several) }

func anySeveral(words []string) bool { return slices.ContainsFunc(words, isSeveral) }

// single turns what may be several words into one of them.
func single(text string) string { return strings.ReplaceAll(text, word.Several, word.Unknown) }

// joinWords makes one word of several. What may be no word at all takes its separator along.
func joinWords(words []string, separator string) string {
	text := strings.Join(words, separator)
	if !isSeveral(text) {
		return text
	}
	return single(strings.NewReplacer(separator+word.Several+separator, word.Several,
		separator+word.Several, word.Several, word.Several+separator, word.Several).Replace(text))
}

func (w *walker) variable(s *state, name string) variable {
	if v, assigned := s.vars.Get(name); assigned {
		return v
	}
	switch name {
	case "PWD":
		return variable{text: filepath.ToSlash(s.dir), set: true, exported: true}
	case "HOME":
		if home := w.windowsHome(); home != "" && !s.emptyEnv {
			return variable{text: filepath.ToSlash(home), set: true, exported: true}
		}
	case "OLDPWD":
		return variable{text: s.oldDir, set: s.oldDir != ""}
	case "BASH_SOURCE":
		if w.dialect == Bash {
			return variable{text: w.script, set: w.script != ""}
		}
	case "IFS":
		return variable{text: " \t\n", set: true}
	}
	if text, inherited := w.LookupEnv(name); inherited && !s.emptyEnv && name != "_" {
		return variable{text: text, set: true, exported: true}
	}
	return variable{}
}

// windowsHome returns the HOME that Git Bash would make up, or "" on another system.
func (w *walker) windowsHome() string {
	if runtime.GOOS != "windows" {
		return ""
	}
	home, _ := w.LookupEnv("HOME")
	profile, _ := w.LookupEnv("USERPROFILE")
	return cmp.Or(home, profile)
}

// expandable is a variable as an expansion sees it: one that nothing is known to have set may be set all the same.
func (w *walker) expandable(s *state, name string) variable {
	v := w.variable(s, name)
	_, assigned := s.vars.Get(name)
	if v.set || assigned {
		return v
	}
	if s.mayHaveSourced || name == "_" || word.Listed(shellOwned, name) ||
		w.dialect == Zsh && word.Listed(zshOwned, name) {
		return variable{text: word.Unknown, set: true}
	}
	return v
}

func (w *walker) scalar(s *state, name string) string {
	if items := w.expandable(s, name).items(); len(items) > 0 {
		return single(items[0])
	}
	return ""
}

func (w *walker) assign(s *state, name, text string) {
	w.produce(len(text))
	s.vars = s.vars.With(name, variable{text: text, set: true, exported: s.allexport || w.variable(s, name).exported})
}

func (w *walker) assignArray(s *state, name string, items []string) {
	text := packed(items)
	w.produce(len(text))
	s.vars = s.vars.With(name, variable{text: text, set: true, array: true})
}

func (w *walker) export(s *state, name string, exported bool) {
	v := w.expandable(s, name)
	v.exported = exported
	s.vars = s.vars.With(name, v)
}

// setEnv applies NAME=VALUE, or unsets a bare NAME.
func (w *walker) setEnv(s *state, entry string) {
	name, text, set := strings.Cut(entry, "=")
	s.vars = s.vars.With(name, variable{text: text, set: set, exported: set})
}

func (w *walker) assignment(s *state, as *syntax.Assign) {
	if as.Name == nil {
		return
	}
	name := as.Name.Value
	switch {
	case as.Array != nil:
		old := w.variable(s, name)
		if !as.Append {
			old = variable{keyed: old.keyed}
		}
		if old.keyed && w.dialect == Zsh && len(as.Array.Elems) > 0 && as.Array.Elems[0].Index == nil {
			var words []string
			for _, element := range as.Array.Elems {
				words = append(words, w.fields(s, element.Value)...)
			}
			w.pairUp(s, name, old, words)
			return
		}
		w.assignElements(s, name, old, as.Array.Elems)
	case as.Index != nil && w.dialect == Zsh && w.variable(s, name).set && !w.variable(s, name).array:
		w.assign(s, name, w.blur(w.scalar(s, name), word.Unknown)) // It changes one letter.
	case as.Append && as.Index == nil && w.countsFromOne(s) && w.variable(s, name).array:
		w.assignArray(s, name, append(w.variable(s, name).items(), w.assigned(s, as.Value)))
	case as.Index != nil:
		w.assignElements(s, name, w.variable(s, name), []*syntax.ArrayElem{{Index: as.Index, Value: as.Value}})
	case as.Append:
		w.assign(s, name, w.scalar(s, name)+w.assigned(s, as.Value))
	default:
		w.assign(s, name, w.assigned(s, as.Value))
	}
}

func (w *walker) assignElements(s *state, name string, v variable, elements []*syntax.ArrayElem) {
	items, keys := v.items(), unpacked(v.keys)
	for _, element := range elements {
		if element.Index == nil {
			items = append(items, w.fields(s, element.Value)...)
			continue
		}
		at, key := w.subscript(s, v.keyed, keys, element.Index)
		value := w.literal(s, element.Value)
		switch {
		case !word.Known(key) || anySeveral(items) || !v.keyed && (at < 0 || at > len(items)):
			items, keys = []string{word.Several}, []string{word.Several}
		case at < 0 || at >= len(items):
			items, keys = append(items, value), append(keys, key)
		default:
			items[at] = value
		}
	}
	w.assignArray(s, name, items)
	if v.keyed {
		s.vars = s.vars.With(name, variable{text: packed(items), keys: packed(keys), set: true, array: true, keyed: true})
	}
}

// subscript finds an item's position, which is -1 for a key that an associative array lacks.
func (w *walker) subscript(s *state, keyed bool, keys []string, index syntax.ArithmExpr) (at int, key string) {
	if !keyed {
		n := w.arithmetic(s, index)
		if w.countsFromOne(s) && n.value > 0 {
			return int(n.value) - 1, n.String()
		}
		return int(n.value), n.String()
	}
	key = w.source.textOf(index)
	if text, isWord := index.(*syntax.Word); isWord {
		key = w.literal(s, text)
	}
	return slices.Index(keys, key), key
}

// declaration is the meaning of export, local, declare and their options.
type declaration struct {
	builtin, flags string
}

func (w *walker) declareClause(clause *syntax.DeclClause, s *state) []*state {
	d := declaration{builtin: clause.Variant.Value}
	var refused []*state
	if d.builtin == "local" && !w.calls.inFunction() {
		refused = s.clone().ending(failure) // by bash, though not by zsh
	}
	for _, as := range clause.Args {
		switch {
		case as.Name == nil:
			w.declareWords(s, &d, w.fields(s, as.Value))
		case as.Value != nil && !as.Append && as.Index == nil && strings.HasPrefix(as.Value.Lit(), "{"):
			// Unlike a plain assignment, this one has its braces expanded.
			for _, value := range w.fields(s, as.Value) {
				w.declareWords(s, &d, []string{as.Name.Value + "=" + value})
			}
		case as.Naked:
			w.declare(s, d, as.Name.Value, nil)
		default:
			w.declare(s, d, as.Name.Value, func() { w.assignment(s, as) })
		}
	}
	return append(refused, s.withStatus(LikelySuccess))
}

func (w *walker) declareWords(s *state, d *declaration, words []string) {
	for _, text := range words {
		name, value, assigns := strings.Cut(text, "=")
		switch {
		case strings.HasPrefix(text, "-"):
			d.flags += text[1:]
		case !word.Known(name):
			s.mayHaveSourced = true
		case assigns:
			w.declare(s, *d, name, func() { w.assign(s, name, single(value)) })
		default:
			w.declare(s, *d, name, nil)
		}
	}
}

func (w *walker) declare(s *state, d declaration, name string, assign func()) {
	has := func(flags string) bool { return strings.ContainsAny(d.flags, flags) }
	if has("fFp") {
		if fn, defined := s.functions.Get(name); defined && (d.builtin == "export" || has("x")) {
			fn.exported = true
			s.functions = s.functions.With(name, fn)
		}
		return
	}
	if w.calls != nil && d.builtin != "export" && d.builtin != "readonly" && !has("g") {
		if _, isLocal := s.shadowed.Get(name); !isLocal {
			s.shadowed = s.shadowed.With(name, w.expandable(s, name))
			if assign == nil {
				s.vars = s.vars.With(name, variable{})
			}
		}
	}
	if has("A") && !w.variable(s, name).keyed {
		s.vars = s.vars.With(name, variable{array: true, keyed: true})
	}
	if assign != nil {
		assign()
	}
	switch text := w.scalar(s, name); {
	case d.builtin == "export" || has("x"):
		w.export(s, name, !has("n"))
	case has("i"):
		if _, err := strconv.Atoi(text); err != nil && text != "" {
			w.assign(s, name, word.Unknown)
		}
	case has("nlu"):
		w.assign(s, name, word.Unknown)
	}
}
