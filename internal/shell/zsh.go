package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// zshBuiltins are those that zsh has beyond bash's, and bashBuiltins those that it lacks.
const (
	zshBuiltins  = "chdir emulate foreach nocorrect noglob print repeat setopt unfunction unsetopt"
	bashBuiltins = "mapfile readarray shopt"
)

func (w *walker) isBuiltin(name string) bool {
	if w.dialect == Zsh {
		return word.Listed(zshBuiltins, name) || word.Listed(builtins, name) && !word.Listed(bashBuiltins, name)
	}
	return word.Listed(builtins, name)
}

// zshBuiltin follows a builtin that is zsh's own, or differs there.
func (w *walker) zshBuiltin(s *state, call invocation) (states []*state, known bool) {
	name, args := call.plain()[0], call.plain()[1:]
	switch {
	case word.Listed("cd chdir", name) && len(args) == 2 && !strings.HasPrefix(args[0], "-"):
		// With two words, the second takes the place of the first in the current folder.
		if !strings.Contains(s.dir, args[0]) && word.Known(s.dir+args[0]) {
			return s.ending(failure), true
		}
		return w.changeFolder(s, "cd", []string{w.replace(s.dir, args[0], args[1], false)}), true
	case name == "chdir":
		return w.changeFolder(s, "cd", args), true
	case word.Listed("noglob nocorrect", name) && len(args) > 0:
		return w.dispatch(s, call.with(call.args[1:])), true
	case name == "repeat" && len(args) > 1:
		return append(w.dispatch(s.clone(), call.with(call.args[2:])), s.withStatus(Either)), true
	case name == "command" && len(args) > 0 && !strings.HasPrefix(args[0], "-"):
		return w.external(s, call.with(call.args[1:])), true // never a builtin
	case name == "setopt" || name == "unsetopt":
		for _, option := range args {
			s.setZshOption(option, name == "setopt")
		}
	case name == "emulate":
		isOther := slices.ContainsFunc(args, func(arg string) bool { return word.Listed("sh ksh bash", arg) })
		s.splitsWords, s.countsFromZero, s.keepsUnmatched = isOther, isOther, isOther
	case name == "foreach":
		w.model.Unreadable(w.source.text, "the parser does not know foreach")
		s.mayHaveSourced = true
	case name == "unfunction":
		w.unset(s, "unset", append([]string{"-f"}, args...))
	case name == "print":
		w.zshPrint(s, argv.Spec{Valued: "-f -u -v -C", InOrder: true}.Parse(call.args[1:]))
	default:
		return nil, false
	}
	return s.ending(LikelySuccess), true
}

// setZshOption takes a name as zsh does: in any letter case, with underscores anywhere, and reversed by "no".
func (s *state) setZshOption(name string, on bool) {
	name = strings.ReplaceAll(strings.ToLower(name), "_", "")
	for _, option := range []struct {
		name     string
		flag     *bool
		reversed bool
	}{
		{"shwordsplit", &s.splitsWords, false}, {"ksharrays", &s.countsFromZero, false}, {"nomatch", &s.keepsUnmatched, true},
		{"errexit", &s.errexit, false}, {"allexport", &s.allexport, false}, {"unset", &s.nounset, true},
		{"glob", &s.noglob, true}, {"nullglob", &s.nullglob, false}, {"globdots", &s.dotglob, false},
	} {
		if name == option.name || name == "no"+option.name {
			*option.flag = on == (name == option.name) != option.reversed
		}
	}
}

func (w *walker) zshPrint(s *state, parsed argv.Parsed) {
	text := joinWords(parsed.Operands, " ")
	if parsed.Has("-l") {
		text = joinWords(parsed.Operands, "\n")
	}
	if !parsed.Has("-r") {
		text = interpretEscapes(text)
	}
	if slices.ContainsFunc(parsed.Options, func(o argv.Option) bool { return !word.Listed("-l -n -r -v", o.Name) }) {
		text = word.Unknown
	}
	switch {
	case parsed.Has("-v"):
		w.assign(s, parsed.Value("-v"), text)
	case parsed.Has("-n"):
		w.print(s, text)
	default:
		w.print(s, text+"\n")
	}
}

// countsFromOne reports whether arrays are zsh's: they start at 1, and $name is all their items.
func (w *walker) countsFromOne(s *state) bool { return w.dialect == Zsh && !s.countsFromZero }

// zshValue returns what a parameter holds, after any nesting and subscript.
func (w *walker) zshValue(s *state, exp *syntax.ParamExp) value {
	var v variable
	switch {
	case exp.NestedParam != nil:
		v = w.nested(s, exp.NestedParam)
	case exp.Param == nil:
		return scalarValue(word.Unknown)
	case word.Listed("@ * argv", exp.Param.Value):
		v = variable{text: packed(s.params), set: true, array: true}
		if exp.Param.Value == "@" && exp.Index == nil {
			return value{s.params, "@"}
		}
	case !syntax.ValidName(exp.Param.Value):
		return w.named(s, exp.Param.Value)
	default:
		v = w.expandable(s, exp.Param.Value)
	}
	index, _ := exp.Index.(*syntax.Word)
	isAll := index != nil && (index.Lit() == "@" || index.Lit() == "*")
	switch {
	case exp.Index == nil && v.array && w.countsFromOne(s):
		return value{v.items(), "*"}
	case exp.Index == nil:
		return itemAt(v.items(), 0)
	case exp.Short && s.countsFromZero:
		return scalarValue(word.Unknown) // With ksharrays a subscript needs braces.
	case isAll && !v.array:
		return itemAt(v.items(), 0)
	case isAll || v.keyed:
		return w.indexed(s, v, exp)
	}
	span, isSpan := exp.Index.(*syntax.BinaryArithm)
	if v.set && !v.array || isSpan && span.Op == syntax.Comma {
		w.forget(v.text)
		return value{[]string{word.Blurred + word.Several}, "@"}
	}
	return w.indexed(s, v, exp)
}

// nested returns the inner value of ${${x}…} or ${$(…)…}.
func (w *walker) nested(s *state, inner syntax.WordPart) variable {
	pieces := w.pieces(s, []syntax.WordPart{inner}, unquoted)
	if !slices.ContainsFunc(pieces, func(p piece) bool { return p.kind == boundary }) {
		return variable{text: w.joined(pieces), set: true}
	}
	var items []string
	for _, field := range w.splitFields(s, pieces) {
		items = append(items, w.joined(field))
	}
	return variable{text: packed(items), set: true, array: true}
}

// withFlags applies the flags of ${(f)x}. One that is not modelled makes the value unknown.
func (w *walker) withFlags(s *state, exp *syntax.ParamExp, v value) value {
	for flags := exp.Flags.Value; flags != ""; {
		flag, argument := flags[0], "\n"
		flags = flags[1:]
		if (flag == 's' || flag == 'j') && flags != "" {
			argument, flags, _ = strings.Cut(flags[1:], flags[:1])
		}
		switch {
		case flag == '@' && v.list != "":
			v.list = "@"
		case flag == '@' || flag == 'v' && !strings.Contains(exp.Flags.Value, "k"):
		case flag == 'j' || flag == 'F':
			v = scalarValue(joinWords(v.items, argument))
		case (flag == 's' || flag == 'f') && argument != "":
			text := strings.ReplaceAll(joinWords(v.items, " "), word.Unknown, word.Several)
			w.produce(perItemCost * strings.Count(text, argument))
			v = value{slices.DeleteFunc(strings.Split(text, argument), func(item string) bool { return item == "" }), "@"}
		case flag == 'L':
			v = v.mapped(strings.ToLower)
		case flag == 'U':
			v = v.mapped(strings.ToUpper)
		case flag == 'k' && exp.Param != nil && exp.Index == nil && w.variable(s, exp.Param.Value).keyed:
			v.items = unpacked(w.variable(s, exp.Param.Value).keys)
		default:
			w.forget(v.items...)
			return value{[]string{word.Blurred + word.Several}, "@"}
		}
	}
	return v
}

// modified applies a modifier such as the h of ${x:h}. One that is not modelled makes the text unknown.
func (w *walker) modified(s *state, text, modifier string) string {
	trimmed := strings.TrimRight(word.Plain(text), "/")
	extension := path.Ext(word.Plain(text))
	switch {
	case !word.Known(text):
	case modifier == "h" && strings.LastIndexByte(trimmed, '/') > 0:
		return marked(text, strings.TrimRight(trimmed[:strings.LastIndexByte(trimmed, '/')], "/"))
	case modifier == "h":
		return path.Dir(strings.TrimSuffix(word.Plain(text), "/"))
	case modifier == "t":
		return marked(text, trimmed[strings.LastIndexByte(trimmed, '/')+1:])
	case modifier == "r":
		return strings.TrimSuffix(text, extension)
	case modifier == "e":
		return marked(text, strings.TrimPrefix(extension, "."))
	case modifier == "l":
		return strings.ToLower(text)
	case modifier == "u":
		return strings.ToUpper(text)
	case word.Listed("a A P", modifier) && text == "":
		return ""
	case modifier == "a":
		return word.Path(s.dir, word.Plain(text))
	case modifier == "A" || modifier == "P":
		return physical(s.dir, word.Plain(text))
	}
	return w.blur(text, word.Unknown)
}

// withShortModifiers moves the modifiers of $x:h into their expansion. The parser takes them for text.
func withShortModifiers(parts []syntax.WordPart) []syntax.WordPart {
	for i := 0; i+1 < len(parts); i++ {
		exp, isParameter := parts[i].(*syntax.ParamExp)
		next, isText := parts[i+1].(*syntax.Lit)
		if !isParameter || !isText || !exp.Short {
			continue
		}
		changed, rest := *exp, next.Value
		for strings.HasPrefix(rest, ":") {
			// f, g and w repeat the modifier that follows them.
			after := strings.TrimLeft(rest[1:], "fgw")
			if after == "" || !strings.ContainsAny(after[:1], "acehlqrstuAPQFW&") {
				break
			}
			size := len(rest) - len(after) + 1
			if strings.ContainsAny(after[:1], "sFW") {
				size = len(rest)
			}
			changed.Modifiers, rest = append(slices.Clip(changed.Modifiers), &syntax.Lit{Value: rest[1:size]}), rest[size:]
		}
		if rest != next.Value {
			parts = slices.Concat(parts[:i], []syntax.WordPart{&changed, &syntax.Lit{Value: rest}}, parts[i+2:])
		}
	}
	return parts
}

// zshPattern reports whether a field is a glob that only zsh has, such as src/*(.N), (a|b) or <1-9>.
func zshPattern(field []piece) bool {
	return slices.ContainsFunc(field, func(p piece) bool { return p.kind == bare && strings.ContainsAny(p.text, "(<") })
}

// pairUp reads table=(key value key value).
func (w *walker) pairUp(s *state, name string, old variable, words []string) {
	keys, items := unpacked(old.keys), old.items()
	for i := 0; i+1 < len(words); i += 2 {
		if at := slices.Index(keys, words[i]); at >= 0 && at < len(items) {
			items[at] = words[i+1]
		} else {
			keys, items = append(keys, words[i]), append(items, words[i+1])
		}
	}
	if anySeveral(words) || !word.AllKnown(keys) {
		keys, items = []string{word.Several}, []string{word.Several}
	}
	w.produce(len(items) * perItemCost)
	s.vars = s.vars.With(name, variable{text: packed(items), keys: packed(keys), set: true, array: true, keyed: true})
}
