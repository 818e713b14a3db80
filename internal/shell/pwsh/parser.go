package pwsh

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// The limits on one text.
const (
	maxDepth = 400
	maxNodes = 300_000
)

// Error says why a text cannot be read. With a Limit, What is the thing of which there is too much.
type Error struct {
	What        string
	Line, Limit int
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.What) }

// Parse reads a script. With an error there are no statements, since PowerShell then runs none.
func Parse(text string) (stmts []*syntax.Stmt, fault *Error) {
	defer func() {
		if cause := recover(); cause != nil {
			var isOurs bool
			fault, isOurs = cause.(*Error)
			if !isOurs {
				panic(cause)
			}
		}
	}()
	p := &parser{text: text}
	return p.statements(end), nil
}

// parser works on the text itself, since what a character means depends on whether a command or a value is being read.
type parser struct {
	text             string
	at, depth, nodes int
}

// end is what peek returns after the last character.
const end rune = -1

func (p *parser) fail(format, detail string) {
	panic(&Error{What: fmt.Sprintf(format, detail), Line: 1 + strings.Count(p.text[:p.at], "\n")})
}

func (p *parser) unexpected() {
	if p.peek() == end {
		p.fail("%s", "the text ends too soon")
	}
	p.fail("%q is not expected here", string(p.peek()))
}

func (p *parser) descend() {
	p.depth++
	if p.depth > maxDepth {
		panic(&Error{What: "levels of nesting", Limit: maxDepth})
	}
}

func (p *parser) ascend() { p.depth-- }

func (p *parser) count() {
	p.nodes++
	if p.nodes > maxNodes {
		panic(&Error{What: "words and statements", Limit: maxNodes})
	}
}

// plain returns the ASCII character that a typographic quote or dash counts as.
func plain(c rune) rune {
	switch c {
	case '‘', '’', '‚', '‛':
		return '\''
	case '“', '”', '„':
		return '"'
	case '–', '—', '―':
		return '-'
	case '\r':
		return '\n'
	}
	return c
}

func (p *parser) peek() rune { return p.ahead(0) }

// ahead returns the character that comes some characters after the next.
func (p *parser) ahead(count int) rune {
	for _, c := range p.text[p.at:] {
		if count == 0 {
			return plain(c)
		}
		count--
	}
	return end
}

// next moves on by one character, and returns it as it is written.
func (p *parser) next() string {
	if p.at == len(p.text) {
		p.unexpected()
	}
	_, size := utf8.DecodeRuneInString(p.text[p.at:])
	p.at += size
	return p.text[p.at-size : p.at]
}

func (p *parser) sees(text string) bool { return strings.HasPrefix(p.text[p.at:], text) }

func (p *parser) take(text string) bool {
	found := p.sees(text)
	if found {
		p.at += len(text)
	}
	return found
}

func (p *parser) expect(text string) {
	p.skipLines()
	if !p.take(text) {
		p.unexpected()
	}
}

func (p *parser) takeWhile(belongs func(rune) bool) string {
	from := p.at
	for p.peek() != end && belongs(p.peek()) {
		p.next()
	}
	return p.text[from:p.at]
}

func among(c rune, set string) bool { return c != end && strings.ContainsRune(set, c) }

func isNamePart(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }

func isBlank(c rune) bool { return c != '\n' && (unicode.IsSpace(c) || c == '\uFEFF') }

func endsWord(c rune) bool { return c == end || isBlank(c) || among(c, "\n{}();,|&") }

// skip passes blanks, comments and continued lines.
func (p *parser) skip() {
	for {
		p.takeWhile(isBlank)
		switch {
		case p.take("`\r\n"), p.take("`\n"), p.take("`\r"), p.take("` "), p.take("`\t"):
		case p.take("<#"):
			for !p.take("#>") {
				p.next()
			}
		case p.peek() == '#':
			p.takeWhile(func(c rune) bool { return c != '\n' })
		default:
			return
		}
	}
}

// skipLines passes line ends too.
func (p *parser) skipLines() {
	for p.skip(); p.peek() == '\n'; p.skip() {
		p.next()
	}
}

// keyword returns the next word in lower case if it is letters alone, and does not move.
func (p *parser) keyword() string {
	from := p.at
	name := p.takeWhile(unicode.IsLetter)
	isWhole := endsWord(p.peek())
	p.at = from
	if !isWhole {
		return ""
	}
	return strings.ToLower(name)
}

// takeKeyword passes a keyword that goes on with a statement, which may stand on a later line.
func (p *parser) takeKeyword(name string) bool {
	from := p.at
	p.skipLines()
	if p.keyword() != name {
		p.at = from
		return false
	}
	p.takeWhile(unicode.IsLetter)
	return true
}

func position(offset int) syntax.Pos { return syntax.NewPos(uint(offset), 1, 1) }

func (p *parser) expr(op Op, value string, from int, operands ...*Expr) *Expr {
	p.count()
	return &Expr{
		Lit: syntax.Lit{ValuePos: position(from), ValueEnd: position(p.at), Value: value}, Op: op, Operands: operands,
	}
}

// span returns the place of a command that started at from and ends here.
func (p *parser) span(from int) command {
	to := from + len(strings.TrimRight(p.text[from:p.at], " \t\r\n"))
	return command{Lbrace: position(from), Rbrace: position(max(to-1, from))}
}

func (p *parser) stmt(from int, cmd syntax.Command) *syntax.Stmt {
	p.count()
	return &syntax.Stmt{Position: position(from), Cmd: cmd}
}
