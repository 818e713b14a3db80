package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// value is what a parameter holds, before any operator applies.
type value struct {
	items []string // none if it is unset
	list  string   // "@" or "*" if all the items are meant
}

func scalarValue(text string) value { return value{items: []string{text}} }

// parameter expands $name and ${…}.
func (w *walker) parameter(s *state, exp *syntax.ParamExp, q quoting) []piece {
	v := w.parameterValue(s, exp)
	if s.nounset && len(v.items) == 0 && v.list == "" &&
		(exp.Exp == nil || !strings.ContainsAny(exp.Exp.Op.String(), "-+=")) {
		w.cutShort = true
	}
	for _, modifier := range exp.Modifiers {
		if v.list == "" || v.list == "*" && q != unquoted {
			v = scalarValue(joinWords(v.items, " "))
		}
		v = v.mapped(func(text string) string { return w.modified(s, text, modifier.Value) })
	}
	switch {
	case exp.IsSet || exp.RcExpand == syntax.OptOn || exp.Short && exp.Length && w.dialect == Bash:
		v = value{[]string{w.blur(strings.Join(v.items, " "), word.Unknown) + word.Several}, "@"}
	case exp.Length && v.list != "" && !anySeveral(v.items):
		v = scalarValue(strconv.Itoa(len(v.items)))
	case exp.Length && v.list == "" && word.AllKnown(v.items):
		v = scalarValue(strconv.Itoa(len([]rune(word.Plain(strings.Join(v.items, ""))))))
	case exp.Length:
		v = scalarValue(word.Unknown)
	case exp.Slice != nil:
		v = w.slice(s, exp, v)
	case exp.Repl != nil:
		glob, with := w.pattern(s, exp.Repl.Orig), w.literal(s, exp.Repl.With)
		v = v.mapped(func(text string) string { return w.replace(text, glob, with, exp.Repl.All) })
	case exp.Exp != nil && strings.ContainsAny(exp.Exp.Op.String(), "-+=?"):
		if pieces, replaced := w.alternative(s, exp, v, q); replaced {
			return pieces
		}
	case exp.Exp != nil:
		operand := w.pattern(s, exp.Exp.Word)
		v = v.mapped(func(text string) string { return w.transform(text, exp.Exp.Op.String(), operand) })
	}
	if exp.Flags != nil {
		v = w.withFlags(s, exp, v)
	}
	if v.list == "" || v.list == "*" && q != unquoted {
		separator := w.separators(s)
		return []piece{q.result(joinWords(v.items, separator[:min(1, len(separator))]))}
	}
	w.step(len(v.items) / 8)
	between := " "
	if exp.Flags != nil {
		between = word.Unknown // Where one word is wanted, zsh does not split at all.
	}
	var pieces []piece
	for i, item := range v.items {
		if i > 0 {
			pieces = append(pieces, piece{between, boundary})
		}
		pieces = append(pieces, q.result(item))
	}
	return pieces
}

func (v value) mapped(change func(string) string) value {
	v.items = slices.Clone(v.items)
	for i, text := range v.items {
		v.items[i] = change(text)
	}
	return v
}

func (w *walker) parameterValue(s *state, exp *syntax.ParamExp) value {
	if w.dialect == Zsh && !exp.Excl {
		return w.zshValue(s, exp)
	}
	isZshs := exp.Flags != nil || len(exp.Modifiers) > 0 || exp.Short && (exp.Index != nil || exp.Length)
	if exp.Param == nil || exp.Names != 0 || isZshs {
		if exp.NestedParam != nil {
			w.pieces(s, []syntax.WordPart{exp.NestedParam}, unquoted)
		}
		return scalarValue(word.Unknown)
	}
	name := exp.Param.Value
	if exp.Index != nil {
		return w.indexed(s, w.expandable(s, name), exp)
	}
	v := w.named(s, name)
	if target := strings.Join(v.items, ""); exp.Excl && word.Known(target) && !strings.Contains(target, "[") {
		return w.named(s, target)
	} else if exp.Excl {
		return scalarValue(word.Unknown)
	}
	return v
}

func (w *walker) named(s *state, name string) value {
	switch name {
	case "@", "*":
		return value{s.params, name}
	case "0":
		if w.dialect == Zsh && w.calls != nil {
			return scalarValue(w.calls.name)
		}
		return scalarValue(s.name)
	case "#":
		if !anySeveral(s.params) {
			return scalarValue(strconv.Itoa(len(s.params)))
		}
		return scalarValue(word.Unknown)
	case "$":
		return scalarValue(word.Fresh)
	case "?", "!", "-":
		return scalarValue(word.Unknown)
	}
	if position, err := strconv.Atoi(name); err == nil {
		return itemAt(s.params, position-1)
	}
	v := w.expandable(s, name)
	if v.keyed {
		return scalarValue(word.Unknown) // It is the item with the key 0.
	}
	return itemAt(v.items(), 0)
}

func itemAt(items []string, at int) value {
	if several := slices.IndexFunc(items, isSeveral); several >= 0 && (several <= at || at < 0) {
		if strings.Contains(items[several], word.Blurred) {
			return scalarValue(word.Blurred)
		}
		return scalarValue(word.Unknown)
	}
	if at < 0 {
		at += len(items)
	}
	if at < 0 || at >= len(items) {
		return value{}
	}
	return scalarValue(items[at])
}

func (w *walker) indexed(s *state, v variable, exp *syntax.ParamExp) value {
	items := v.items()
	w.step(len(items) / 32)
	if !v.array && v.text == word.Unknown {
		items = []string{word.Several}
	}
	if index, ok := exp.Index.(*syntax.Word); ok && (index.Lit() == "@" || index.Lit() == "*") {
		switch {
		case exp.Excl && v.keyed:
			items = unpacked(v.keys)
		case exp.Excl && !anySeveral(items):
			for i := range items {
				items[i] = strconv.Itoa(i)
			}
		}
		return value{items, index.Lit()}
	}
	at, key := w.subscript(s, v.keyed, unpacked(v.keys), exp.Index)
	if key == "0" && !v.keyed && w.countsFromOne(s) {
		return value{}
	}
	switch {
	case !word.Known(key) || exp.Excl:
		w.forget(items...)
		return scalarValue(word.Blurred)
	case v.keyed && at < 0 && !anySeveral(items):
		return value{}
	}
	return itemAt(items, at)
}

// alternative handles ${x:-y}, ${x:+y}, ${x:=y} and ${x:?y}. It reports whether y takes the place of the value.
func (w *walker) alternative(s *state, exp *syntax.ParamExp, v value, q quoting) ([]piece, bool) {
	operator := exp.Exp.Op.String()
	present := statusOf(len(v.items) > 0)
	if text := strings.Join(v.items, " "); operator[0] == ':' || text == word.Unknown || text == word.Blurred {
		present = nonEmpty(text).doubted()
	}
	taken := present.negated()
	if strings.HasSuffix(operator, "+") {
		taken = present
	}
	if taken.doubted() == LikelyFailure {
		return []piece{q.result("")}, strings.HasSuffix(operator, "+")
	}
	pieces := []piece{q.result("")}
	if operand := exp.Exp.Word; operand != nil {
		w.suspect(operand.Lit())
		pieces = append(pieces, w.pieces(s, w.tilde(s, operand.Parts), q)...)
	}
	for i := range pieces {
		if pieces[i].kind == bare {
			pieces[i].kind = expanded
		}
	}
	if taken == Either || strings.HasSuffix(operator, "?") {
		if strings.HasSuffix(operator, "+") || strings.HasSuffix(operator, "?") {
			return []piece{q.result(word.Unknown)}, true
		}
		// The default may be what runs, so it is not merely unknown.
		return []piece{q.result(w.blur(w.joined(pieces), word.Unknown))}, true
	}
	if strings.HasSuffix(operator, "=") && exp.Param != nil {
		w.assign(s, exp.Param.Value, w.joined(pieces))
	}
	return pieces, true
}

func (w *walker) slice(s *state, exp *syntax.ParamExp, v value) value {
	offset, length := number{0, true}, number{maxText, true}
	if exp.Slice.Offset != nil {
		offset = w.arithmetic(s, exp.Slice.Offset)
	}
	if exp.Slice.Length != nil {
		length = w.arithmetic(s, exp.Slice.Length)
	}
	bounds := func(size int) (from, to int) {
		from, to = int(max(-maxText, min(offset.value, maxText))), int(max(-maxText, min(length.value, maxText)))
		if from < 0 {
			from += size
		}
		from = max(0, min(from, size))
		if to < 0 {
			return from, max(from, size+to)
		}
		return from, min(size, from+to)
	}
	if v.list != "" {
		if !offset.known || !length.known || anySeveral(v.items) {
			return value{[]string{word.Several}, v.list}
		}
		if exp.Index == nil && exp.Param != nil && !syntax.ValidName(exp.Param.Value) {
			v.items = append([]string{s.name}, v.items...)
		}
		from, to := bounds(len(v.items))
		return value{v.items[from:to], v.list}
	}
	return v.mapped(func(text string) string {
		if !offset.known || !length.known || !word.Known(text) {
			return word.Unknown
		}
		w.produce(len(text))
		letters := []rune(word.Plain(text))
		from, to := bounds(len(letters))
		return string(letters[from:to])
	})
}

// maxPatternText bounds the texts that are trimmed or searched, which takes quadratic time at worst.
const maxPatternText = 4096

func (w *walker) transform(text, operator, glob string) string {
	if !word.Known(text) || !word.Known(glob) || len(text) > maxPatternText {
		return w.blur(text, word.Unknown)
	}
	mark := ""
	if plain := word.Plain(text); plain != text {
		text, mark = plain, word.Inferred
	}
	switch {
	case operator == "^^" && glob == "":
		return mark + strings.ToUpper(text)
	case operator == ",," && glob == "":
		return mark + strings.ToLower(text)
	case operator[0] != '#' && operator[0] != '%':
		return word.Unknown
	}
	for n := range len(text) + 1 {
		if len(operator) == 2 {
			n = len(text) - n
		}
		removed, kept := text[:n], text[n:]
		if operator[0] == '%' {
			removed, kept = text[len(text)-n:], text[:len(text)-n]
		}
		if matched := w.matches(removed, glob); matched == Either {
			return word.Unknown
		} else if matched.doubted() == LikelySuccess {
			return mark + kept
		}
	}
	return mark + text
}

func (w *walker) replace(text, glob, with string, all bool) string {
	if !word.Known(text) || !word.Known(glob) || len(text) > maxPatternText || strings.IndexAny(glob, "#%") == 0 {
		return w.blur(text, word.Unknown)
	}
	compiled := w.compile(glob, pattern.Mode(0))
	if glob == "" {
		return text
	} else if compiled == nil {
		return word.Unknown
	}
	w.produce(len(text) * len(with))
	if all {
		return compiled.ReplaceAllLiteralString(text, with)
	}
	if at := compiled.FindStringIndex(text); at != nil {
		return text[:at[0]] + with + text[at[1]:]
	}
	return text
}
