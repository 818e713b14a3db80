package shell

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"github.com/git-guardrails/git-guardrails/internal/shell/pwsh"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

type pieceKind uint8

const (
	quoted   pieceKind = iota
	bare               // written without quotes, so it may be a glob
	expanded           // the result of an unquoted expansion, which is split as well
	whole              // the same in zsh, where it is neither split nor a glob, but is no word at all if it is empty
	boundary           // between two items of "$@"
)

// piece is a stretch of an expanded word.
type piece struct {
	text string
	kind pieceKind
}

type quoting uint8

const (
	unquoted quoting = iota
	inDoubleQuotes
	inHeredoc
)

func (q quoting) result(text string) piece {
	if q == unquoted {
		return piece{text, expanded}
	}
	return piece{text, quoted}
}

// fields expands words as the arguments of a command.
func (w *walker) fields(s *state, words ...*syntax.Word) []string {
	var fields []string
	for _, written := range words {
		if written == nil {
			continue
		}
		if e := pwsh.ExprIn(written); e != nil {
			fields = append(fields, spread(w.evaluate(s, e))...)
			continue
		}
		if text := written.Lit(); text != "" && !strings.ContainsAny(text, `\*?[{~(<`) && text[0] != '=' {
			fields = append(fields, text)
			continue
		}
		for _, parts := range w.braces(written) {
			for _, field := range w.splitFields(s, w.pieces(s, w.tilde(s, parts), unquoted)) {
				fields = append(fields, w.glob(s, field)...)
			}
		}
	}
	w.step(len(fields) / 16)
	return fields
}

// literal expands a word with no splitting and no globs.
func (w *walker) literal(s *state, written *syntax.Word) string {
	if written == nil {
		return ""
	}
	return w.joined(w.pieces(s, w.tilde(s, written.Parts), unquoted))
}

// assigned expands the right-hand side of an assignment, where a tilde also counts after a colon.
func (w *walker) assigned(s *state, written *syntax.Word) string {
	text := w.literal(s, written)
	if written != nil && strings.Contains(written.Lit(), ":~/") {
		text = strings.ReplaceAll(text, ":~/", ":"+w.scalar(s, "HOME")+"/")
	}
	return text
}

// pattern expands a word into a glob, in which quoted text stands for itself.
func (w *walker) pattern(s *state, written *syntax.Word) string {
	if written == nil {
		return ""
	}
	return asPattern(w.pieces(s, w.tilde(s, written.Parts), unquoted))
}

func asPattern(pieces []piece) string {
	var glob strings.Builder
	for _, p := range pieces {
		if p.kind == quoted || p.kind == whole {
			p.text = pattern.QuoteMeta(p.text, 0)
		}
		glob.WriteString(p.text)
	}
	return glob.String()
}

func (w *walker) joined(pieces []piece) string {
	if len(pieces) == 1 {
		return single(pieces[0].text)
	}
	size := 0
	for _, p := range pieces {
		size += len(p.text)
	}
	w.produce(size)
	var text strings.Builder
	text.Grow(size)
	for _, p := range pieces {
		text.WriteString(p.text)
	}
	return single(text.String())
}

func (w *walker) tilde(s *state, parts []syntax.WordPart) []syntax.WordPart {
	if len(parts) == 0 {
		return nil
	}
	first, ok := parts[0].(*syntax.Lit)
	if ok && w.dialect == Zsh && len(parts) == 1 && strings.HasPrefix(first.Value, "=") &&
		slices.Contains(w.Tools, first.Value[1:]) {
		return []syntax.WordPart{&syntax.SglQuoted{Value: word.Unknown + "/" + first.Value[1:]}} // =git is git's path
	}
	if !ok || !strings.Contains(first.Value, "~") {
		return parts
	}
	// Bash also expands the tilde in an argument that looks like an assignment, as in env GIT_DIR=~/x.
	before, after, _ := strings.Cut(first.Value, "~")
	user, _, hasSlash := strings.Cut(after, "/")
	name, assigns := strings.CutSuffix(before, "=")
	if before != "" && (!assigns || !syntax.ValidName(name)) || !hasSlash && len(parts) > 1 {
		return parts
	}
	home := word.Unknown
	switch user {
	case "", w.scalar(s, "USER"):
		home = w.scalar(s, "HOME")
	case "+":
		home = s.dir
	case "-":
		home = s.oldDir
	}
	return append([]syntax.WordPart{
		&syntax.SglQuoted{Value: before + home}, &syntax.Lit{Value: after[len(user):]},
	}, parts[1:]...)
}

func (w *walker) pieces(s *state, parts []syntax.WordPart, q quoting) []piece {
	w.descend()
	defer w.ascend()
	if w.countsFromOne(s) {
		parts = withShortModifiers(parts)
	}
	var pieces []piece
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			pieces = append(pieces, unescaped(part.Value, q)...)
		case *syntax.SglQuoted:
			text := part.Value
			if part.Dollar {
				text = interpretEscapes(text)
			} else if q != unquoted {
				text = "'" + text + "'"
				w.suspect(text)
			}
			pieces = append(pieces, piece{text, quoted})
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				pieces = append(pieces, piece{"", quoted})
			}
			pieces = append(pieces, w.pieces(s, part.Parts, inDoubleQuotes)...)
		case *syntax.ParamExp:
			pieces = append(pieces, w.unsplit(s, part, w.parameter(s, part, q))...)
		case *syntax.CmdSubst:
			pieces = append(pieces, q.result(strings.TrimRight(w.substitute(s, part), "\n")))
		case *syntax.ArithmExp:
			pieces = append(pieces, piece{w.arithmetic(s, part.X).String(), quoted})
		case *syntax.ProcSubst:
			pieces = append(pieces, piece{w.processSubstitution(s, part), quoted})
		case *syntax.ExtGlob:
			w.suspect(part.Pattern.Value)
			pieces = append(pieces, q.result(word.Unknown))
		default:
			pieces = append(pieces, q.result(word.Unknown))
		}
	}
	return pieces
}

// unsplit keeps zsh from splitting the value of a parameter, unless it is asked to.
func (w *walker) unsplit(s *state, exp *syntax.ParamExp, pieces []piece) []piece {
	if w.dialect != Zsh {
		return pieces
	}
	isSplit := exp.Split == syntax.OptOn || s.splitsWords && exp.Split != syntax.OptOff
	for i, p := range pieces {
		switch {
		case p.kind == quoted && p.text != "" && exp.Split == syntax.OptOn:
			pieces[i].kind = expanded
		case p.kind == expanded && !isSplit && exp.GlobSubst == syntax.OptOn:
			pieces[i].kind = bare
		case p.kind == expanded && !isSplit:
			pieces[i].kind = whole
		}
	}
	return pieces
}

// suspect reports text that the parser took as literal in a place where bash would run a substitution in it.
func (w *walker) suspect(text string) {
	if strings.Contains(text, "$(") || strings.Contains(text, "<(") || strings.Contains(text, ">(") ||
		strings.Contains(text, "`") {
		w.model.Unreadable(text, "it is nested where the parser cannot follow")
	}
}

func (w *walker) substitute(s *state, subst *syntax.CmdSubst) string {
	stmts := subst.Stmts
	if len(stmts) == 1 && stmts[0].Cmd == nil && len(stmts[0].Redirs) == 1 && stmts[0].Redirs[0].Op == syntax.RdrIn {
		return w.data(s, word.Path(s.dir, w.literal(s, stmts[0].Redirs[0].Word)))
	}
	errexit := s.errexit
	defer func(was bool) { w.unmatched = was }(w.unmatched)
	s.errexit = false // Bash does not pass set -e on to a substitution.
	output := w.capture(s, subst.Stmts...)
	s.errexit = errexit
	return output
}

// processSubstitution returns the name of a made-up file that holds the output.
func (w *walker) processSubstitution(s *state, subst *syntax.ProcSubst) string {
	stdin := s.stdin
	if subst.Op == syntax.CmdOut {
		s.stdin = input{text: word.Unknown}
	}
	output := w.capture(s, subst.Stmts...)
	s.stdin = stdin
	path := word.Path(s.dir, "/dev/fd/"+word.Fresh+strconv.Itoa(int(subst.Pos().Offset())))
	s.files = s.files.With(path, file{kind: writtenFile, text: output, origin: w.source.textOf(subst)})
	return path
}

func unescaped(text string, q quoting) []piece {
	kind := quoted
	if q == unquoted {
		kind = bare
	}
	var pieces []piece
	for {
		before, after, found := strings.Cut(text, `\`)
		if !found || after == "" {
			if text != "" || q != unquoted {
				pieces = append(pieces, piece{text, kind})
			}
			return pieces
		}
		_, size := utf8.DecodeRuneInString(after)
		escaped := after[:size]
		switch {
		case escaped == "\n":
			escaped = ""
		case q != unquoted && !word.Listed("$ ` \\", escaped) && (escaped != `"` || q == inHeredoc):
			escaped = `\` + escaped
		}
		pieces, text = append(pieces, piece{before, kind}, piece{escaped, quoted}), after[size:]
	}
}

// splitFields cuts the results of unquoted expansions at the characters of IFS.
func (w *walker) splitFields(s *state, pieces []piece) [][]piece {
	var fields [][]piece
	var field []piece
	end := func() {
		if field != nil {
			fields, field = append(fields, field), nil
		}
	}
	for _, p := range pieces {
		switch p.kind {
		case boundary:
			w.produce(perItemCost)
			end()
		case expanded:
			w.produce(len(p.text))
			text, separators := strings.ReplaceAll(p.text, word.Unknown, word.Several), w.separators(s)
			if strings.Contains(text, word.Blurred) && !isSeveral(text) {
				text += word.Several
			}
			for text != "" {
				w.produce(perItemCost)
				at := strings.IndexAny(text, separators)
				if at < 0 {
					field = append(field, piece{text, bare})
					break
				}
				separator, size := utf8.DecodeRuneInString(text[at:])
				if at > 0 || field == nil && !strings.ContainsRune(" \t\n", separator) {
					field = append(field, piece{text[:at], bare})
				}
				end()
				text = text[at+size:]
			}
		case whole:
			if p.text != "" {
				field = append(field, p)
			}
		default:
			field = append(field, p)
		}
	}
	end()
	return slices.Clip(fields)
}

func (w *walker) separators(s *state) string {
	if ifs := w.variable(s, "IFS"); ifs.set && word.Known(ifs.text) {
		return ifs.text
	}
	return " \t\n"
}

// interpretEscapes reads the backslashes of $'…', echo -e and printf.
func interpretEscapes(text string) string {
	var out strings.Builder
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 || at == len(text)-1 {
			return strings.ReplaceAll(out.String()+text, "\x00", word.Unknown)
		}
		out.WriteString(text[:at])
		value, multibyte, rest, err := strconv.UnquoteChar(text[at:], '"')
		switch next := text[at+1]; {
		case next == '\'' || next == '?':
			out.WriteByte(next)
			rest = text[at+2:]
		case err != nil && strings.IndexByte("01234567xuUceE", next) >= 0:
			out.WriteString(word.Unknown)
			rest = text[at+2:]
		case err != nil:
			out.WriteString(text[at : at+2])
			rest = text[at+2:]
		case multibyte:
			out.WriteRune(value)
		default:
			out.WriteByte(byte(value))
		}
		text = rest
	}
}
