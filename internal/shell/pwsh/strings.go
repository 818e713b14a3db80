package pwsh

import (
	"strings"
)

// joiner collects the text and the values of a string.
type joiner struct {
	*parser
	from    int
	pending strings.Builder
	parts   []*Expr
}

func (p *parser) join() *joiner { return &joiner{parser: p, from: p.at} }

func (j *joiner) flush() {
	if j.pending.Len() > 0 {
		j.parts = append(j.parts, j.expr(Text, j.pending.String(), j.from))
		j.pending.Reset()
	}
}

func (j *joiner) done() *Expr {
	if len(j.parts) == 0 {
		return j.expr(Text, j.pending.String(), j.from)
	}
	j.flush()
	return j.expr(Joined, "", j.from, j.parts...)
}

// expandable reads one character, escape or value of a text in which those count.
func (j *joiner) expandable() {
	switch {
	case j.sees("$(") || j.seesVariable():
		j.flush()
		j.parts = append(j.parts, j.primary())
	case j.take("`u{"):
		j.flush()
		j.takeWhile(isNamePart)
		j.take("}")
		j.parts = append(j.parts, j.expr(Opaque, "", j.at))
	case j.take("`"):
		const letters, meanings = "0abefnrtv", "\x00\a\b\x1b\f\n\r\t\v"
		escaped := j.next()
		if at := strings.Index(letters, escaped); at >= 0 {
			escaped = meanings[at : at+1]
		}
		j.pending.WriteString(escaped)
	default:
		j.pending.WriteString(j.next())
	}
}

// within reads a string in quotes, in which a quote is written twice.
func (j *joiner) within() {
	quote := j.peek()
	j.next()
	for {
		switch {
		case j.peek() == quote && j.ahead(1) == quote:
			j.next()
			j.pending.WriteString(j.next())
		case j.peek() == quote:
			j.next()
			return
		case quote == '"':
			j.expandable()
		default:
			j.pending.WriteString(j.next())
		}
	}
}

func (p *parser) quoted() *Expr {
	j := p.join()
	j.within()
	return j.done()
}

func (p *parser) bareWord() *Expr {
	j, hasQuotes := p.join(), false
	for !endsWord(p.peek()) && !p.sees("`\n") && !p.sees("`\r") {
		if among(p.peek(), `'"`) {
			hasQuotes = true
			j.within()
		} else {
			j.expandable()
		}
	}
	value := j.done()
	value.Bare = !hasQuotes
	return value
}

func (p *parser) hereString() *Expr {
	j := p.join()
	p.next()
	quote := p.peek()
	p.next()
	p.takeWhile(isBlank)
	if p.peek() != '\n' {
		p.fail("%s", "a here-string's text must start on the next line")
	}
	for isFirst := true; ; isFirst = false {
		lineEnd := "\r\n"
		if !p.take(lineEnd) {
			lineEnd = p.next()
		}
		if p.peek() == quote && p.ahead(1) == '@' {
			p.next()
			p.next()
			return j.done()
		}
		if !isFirst {
			j.pending.WriteString(lineEnd)
		}
		for p.peek() != '\n' {
			if quote == '"' && !p.sees("`\n") && !p.sees("`\r") {
				j.expandable()
			} else {
				j.pending.WriteString(p.next())
			}
		}
	}
}

func (p *parser) seesVariable() bool {
	return p.peek() == '$' && (isNamePart(p.ahead(1)) || among(p.ahead(1), "{?$^"))
}

func (p *parser) variable() *Expr {
	from := p.at
	if !p.seesVariable() {
		p.unexpected()
	}
	p.next()
	if p.take("{") {
		name := p.takeWhile(func(c rune) bool { return c != '}' })
		p.next()
		return p.expr(Variable, name, from)
	}
	if !isNamePart(p.peek()) {
		return p.expr(Variable, p.next(), from)
	}
	isPart := func(c rune) bool { return isNamePart(c) || c == '?' }
	p.takeWhile(isPart)
	for p.peek() == ':' && isNamePart(p.ahead(1)) {
		p.next()
		p.takeWhile(isPart)
	}
	return p.expr(Variable, p.text[from+1:p.at], from)
}
