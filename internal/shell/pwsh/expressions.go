package pwsh

import (
	"strings"
	"unicode"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// levels lists the binary operators, from those that bind loosest. Any other -word is a comparison.
var levels = [...]string{"-and -or -xor", "-band -bor -bxor", "", "??", "+ -", "* / %", "-f", ".."}

const comparisons = 2

// expression reads a value. Between a method's parentheses a comma ends it.
func (p *parser) expression(takesCommas bool) *Expr {
	p.descend()
	defer p.ascend()
	from := p.at
	value := p.binary(0, takesCommas)
	if p.peek() != '?' || p.sees("??") {
		return value
	}
	p.next()
	p.skipLines()
	yes := p.expression(takesCommas)
	p.expect(":")
	p.skipLines()
	no := p.expression(takesCommas)
	return p.expr(Operator, "?:", from, value, yes, no)
}

func (p *parser) binary(level int, takesCommas bool) *Expr {
	if level == len(levels) {
		return p.list(takesCommas)
	}
	from := p.at
	left := p.binary(level+1, takesCommas)
	for {
		before := p.at
		operator := p.operator()
		if operator == "" || levelOf(operator) != level {
			p.at = before
			return left
		}
		p.skipLines()
		right := p.binary(level+1, takesCommas)
		left = p.expr(Operator, operator, from, left, right)
	}
}

func levelOf(operator string) int {
	for level, operators := range levels {
		if word.Listed(operators, operator) {
			return level
		}
	}
	return comparisons
}

// operator passes a binary operator, and returns "" where there is none.
func (p *parser) operator() string {
	operator := ""
	switch c := p.peek(); {
	case p.seesRedirect():
	case c == '-' && unicode.IsLetter(p.ahead(1)):
		p.next()
		return "-" + strings.ToLower(p.takeWhile(unicode.IsLetter))
	case p.sees("..") || p.sees("??"):
		operator = p.next() + p.next()
	case among(c, "+-*/%"):
		p.next()
		operator = string(c)
	}
	if p.peek() == '=' {
		return ""
	}
	return operator
}

func (p *parser) list(takesCommas bool) *Expr {
	from := p.at
	items := []*Expr{p.unary()}
	for p.skip(); takesCommas && p.take(","); p.skip() {
		p.skipLines()
		items = append(items, p.unary())
	}
	if len(items) == 1 {
		return items[0]
	}
	return p.expr(List, "", from, items...)
}

func (p *parser) unary() *Expr {
	p.descend()
	defer p.ascend()
	from, op, name := p.at, Operator, ""
	switch c := p.peek(); {
	case p.sees("++") || p.sees("--"):
		name = p.next() + p.next()
	case c == '-' && unicode.IsLetter(p.ahead(1)):
		name = p.operator()
		if !word.Listed("-not -bnot -join -split", name) {
			p.fail("%s needs a value before it", name)
		}
	case among(c, "!-+"):
		p.next()
		name = string(c)
	case p.take(","):
		op = List
	case c == '[':
		op, name = Cast, p.typeName()
		if p.take("::") {
			return p.postfix(p.static(name, from))
		}
		p.skip()
		if !among(p.peek(), "$(@\"'[{") && !unicode.IsDigit(p.peek()) {
			return p.postfix(p.expr(Opaque, "", from))
		}
	default:
		return p.stepped(p.postfix(p.primary()), from)
	}
	p.skipLines()
	operand := p.unary()
	return p.expr(op, name, from, operand)
}

// stepped reads the ++ or -- after a value.
func (p *parser) stepped(value *Expr, from int) *Expr {
	if value.Op != Number && (p.sees("++") || p.sees("--")) {
		return p.expr(Operator, "x"+p.next()+p.next(), from, value)
	}
	return value
}

// typeName reads what stands in brackets, in lower case and without "System.".
func (p *parser) typeName() string {
	from := p.at
	p.next()
	for open := 1; open > 0; {
		switch p.peek() {
		case '[':
			open++
		case ']':
			open--
		case '\'', '"':
			p.quoted()
			continue
		}
		p.next()
	}
	return strings.TrimPrefix(strings.ToLower(strings.TrimSpace(p.text[from+1:p.at-1])), "system.")
}

func (p *parser) static(typeName string, from int) *Expr {
	name := typeName + "::" + strings.ToLower(p.takeWhile(isNamePart))
	arguments := p.arguments()
	return p.expr(Static, name, from, arguments...)
}

// arguments reads a method's parentheses, if there are any.
func (p *parser) arguments() []*Expr {
	var list []*Expr
	if p.peek() == '{' {
		return append(list, p.primary())
	}
	if !p.take("(") {
		return nil
	}
	for p.skipLines(); !p.take(")"); p.skipLines() {
		list = append(list, p.expression(false))
		p.skipLines()
		p.take(",")
	}
	return list
}

func (p *parser) seesPostfix() bool {
	return p.peek() == '[' || p.sees("::") || p.peek() == '.' && (isNamePart(p.ahead(1)) || among(p.ahead(1), "$'\"("))
}

func (p *parser) postfix(value *Expr) *Expr {
	from := int(value.Pos().Offset())
	for p.seesPostfix() {
		if p.take("[") {
			p.skipLines()
			index := p.expression(true)
			p.expect("]")
			value = p.expr(Index, "", from, value, index)
			continue
		}
		if !p.take("::") {
			p.next()
		}
		name := p.key()
		if !among(p.peek(), "({") {
			value = p.expr(Member, "", from, value, name)
			continue
		}
		arguments := p.arguments()
		value = p.expr(Method, "", from, append([]*Expr{value, name}, arguments...)...)
	}
	return value
}

// key reads the name of a member, or of an entry in a table.
func (p *parser) key() *Expr {
	from := p.at
	if isNamePart(p.peek()) {
		return p.expr(Text, p.takeWhile(isNamePart), from)
	}
	return p.primary()
}

func (p *parser) primary() *Expr {
	p.descend()
	defer p.ascend()
	from := p.at
	switch c := p.peek(); {
	case p.take("$("):
		return p.enclosed(Output, from)
	case p.take("@("):
		return p.enclosed(Array, from)
	case p.take("("):
		p.skipLines()
		inner := p.chain()
		p.expect(")")
		return p.valueOf(inner)
	case p.take("@{"):
		return p.table(from)
	case p.take("{"):
		p.statements('}')
		return p.expr(Block, p.text[from+1:p.at-1], from)
	case c == '@' && among(p.ahead(1), `'"`):
		return p.hereString()
	case among(c, `'"`):
		return p.quoted()
	case unicode.IsDigit(c) || c == '.' && unicode.IsDigit(p.ahead(1)):
		return p.number()
	}
	return p.variable()
}

func (p *parser) enclosed(op Op, from int) *Expr {
	body := p.statements(')')
	value := p.expr(op, "", from)
	value.Body = body
	return value
}

func (p *parser) number() *Expr {
	from := p.at
	if p.take("0x") {
		p.takeWhile(isNamePart)
	}
	p.takeWhile(unicode.IsDigit)
	if !p.sees("..") && p.take(".") {
		p.takeWhile(unicode.IsDigit)
	}
	digitsEnd := p.at
	if !word.Listed("kb mb gb tb d l", strings.ToLower(p.takeWhile(unicode.IsLetter))) {
		p.at = digitsEnd
	}
	return p.expr(Number, p.text[from:p.at], from)
}

func (p *parser) table(from int) *Expr {
	var entries []*Expr
	for p.skipLines(); !p.take("}"); p.skipLines() {
		if p.take(";") {
			continue
		}
		key := p.key()
		p.expect("=")
		p.skipLines()
		entries = append(entries, key, p.valueOf(p.assigned()))
	}
	return p.expr(Table, "", from, entries...)
}
