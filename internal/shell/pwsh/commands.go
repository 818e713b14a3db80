package pwsh

import (
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// chain reads pipelines that are joined by && and ||.
func (p *parser) chain() *syntax.Stmt {
	from := p.at
	stmt := p.pipeline()
	for p.sees("&&") || p.sees("||") {
		link := &syntax.BinaryCmd{Op: syntax.AndStmt, X: stmt}
		if p.sees("||") {
			link.Op = syntax.OrStmt
		}
		p.at += 2
		p.skipLines()
		link.Y = p.pipeline()
		stmt = p.stmt(from, link)
	}
	return stmt
}

func (p *parser) pipeline() *syntax.Stmt {
	from := p.at
	var stages []*syntax.Stmt
	if p.startsValue() {
		stages = append(stages, p.valueStage())
	} else {
		stages = append(stages, p.call())
	}
	for p.takePipe() {
		stages = append(stages, p.call())
	}
	if len(stages) == 1 {
		return stages[0]
	}
	return p.stmt(from, &Pipeline{p.span(from), stages})
}

// takePipe passes a |, which may start the next line.
func (p *parser) takePipe() bool {
	p.skip()
	from := p.at
	if p.take("\r\n") || p.take("\n") {
		p.skip()
	}
	if p.sees("||") || !p.take("|") {
		p.at = from
		return false
	}
	p.skipLines()
	return true
}

func (p *parser) startsValue() bool {
	if !unicode.IsDigit(p.peek()) {
		return among(p.peek(), "$(@\"'[{!,-+")
	}
	// A word such as 7z is a command.
	from := p.at
	p.number()
	isNumber := !isNamePart(p.peek())
	p.at = from
	return isNumber
}

// valueStage reads an expression or an assignment.
func (p *parser) valueStage() *syntax.Stmt {
	from := p.at
	value := p.expression(true)
	for _, operator := range []string{"=", "+=", "-=", "*=", "/=", "%=", "??="} {
		if p.take(operator) {
			p.skipLines()
			body := p.assigned()
			value = p.expr(Assign, operator, from, value)
			value.Body = []*syntax.Stmt{body}
			break
		}
	}
	var redirects []*syntax.Redirect
	for p.skip(); p.seesRedirect(); p.skip() {
		redirects = append(redirects, p.redirect()...)
	}
	stmt := p.stmt(from, &Emit{p.span(from), value})
	stmt.Redirs = redirects
	return stmt
}

// assigned reads what follows an =, which may be a whole statement.
func (p *parser) assigned() *syntax.Stmt {
	p.descend()
	defer p.ascend()
	from := p.at
	if cmd := p.compound(); cmd != nil {
		return p.stmt(from, cmd)
	}
	return p.chain()
}

// valueOf returns the expression that stands for a statement's output.
func (p *parser) valueOf(stmt *syntax.Stmt) *Expr {
	if value := Sole([]*syntax.Stmt{stmt}); value != nil {
		return value
	}
	output := p.expr(Output, "", int(stmt.Pos().Offset()))
	output.Body = []*syntax.Stmt{stmt}
	return output
}

// Sole returns the expression that some statements consist of, or nil.
func Sole(stmts []*syntax.Stmt) *Expr {
	if len(stmts) == 1 && len(stmts[0].Redirs) == 0 && !stmts[0].Background {
		if emit, isValue := stmts[0].Cmd.(*Emit); isValue {
			return emit.Value
		}
	}
	return nil
}

func (p *parser) endsCommand() bool { return p.peek() == end || among(p.peek(), "\n;|&)}") }

func (p *parser) call() *syntax.Stmt {
	from, call := p.at, &Call{}
	call.Dot = p.peek() == '.' && (isBlank(p.ahead(1)) || among(p.ahead(1), "{($\"'"))
	if call.Dot || p.peek() == '&' {
		p.next()
		p.skip()
	}
	call.Args = append(call.Args, p.element())
	var redirects []*syntax.Redirect
	for p.skip(); !p.endsCommand(); p.skip() {
		switch {
		case p.seesRedirect():
			redirects = append(redirects, p.redirect()...)
		case p.take("--% "):
			for field := range strings.FieldsSeq(p.takeWhile(func(c rune) bool { return !among(c, "\n|") })) {
				call.Args = append(call.Args, p.verbatim(field))
			}
		default:
			call.Args = append(call.Args, p.argument())
		}
	}
	call.command = p.span(from)
	stmt := p.stmt(from, call)
	stmt.Redirs = redirects
	return stmt
}

// verbatim returns a word after --%, in which only %NAME% is expanded.
func (p *parser) verbatim(text string) *Expr {
	if strings.Count(text, "%") > 1 {
		return p.expr(Opaque, "", p.at)
	}
	return p.expr(Text, strings.ReplaceAll(text, `"`, ""), p.at)
}

func (p *parser) seesRedirect() bool {
	return p.peek() == '>' || among(p.peek(), "123456*") && p.ahead(1) == '>'
}

// redirect returns nothing for one that only merges two streams.
func (p *parser) redirect() []*syntax.Redirect {
	from, redirect := p.at, &syntax.Redirect{Op: syntax.RdrOut}
	if p.peek() != '>' {
		redirect.N = &syntax.Lit{Value: strings.ReplaceAll(p.next(), "*", "1")}
	}
	p.next()
	if p.take("&1") || p.take("&2") {
		return nil
	}
	if p.take(">") {
		redirect.Op = syntax.AppOut
	}
	p.skip()
	target := p.element()
	redirect.Word = p.expr(Path, "", from, target).word()
	return []*syntax.Redirect{redirect}
}

// argument reads one argument, which may be a list.
func (p *parser) argument() *Expr {
	from := p.at
	items, to := []*Expr{p.element()}, p.at
	for p.skip(); p.take(","); p.skip() {
		p.skipLines()
		items = append(items, p.element())
		to = p.at
	}
	p.at = to
	if len(items) == 1 {
		return items[0]
	}
	return p.expr(List, p.text[from:to], from, items...)
}

func (p *parser) element() *Expr {
	p.descend()
	defer p.ascend()
	from, c := p.at, p.peek()
	switch {
	case c == '-' && (unicode.IsLetter(p.ahead(1)) || among(p.ahead(1), "_?")):
		return p.parameter()
	case c == '@' && isNamePart(p.ahead(1)):
		p.next()
		name := p.expr(Variable, p.takeWhile(isNamePart), from)
		return p.expr(Splat, "", from, name)
	case among(c, "'\"({") || c == '@' && among(p.ahead(1), "'\"({") || p.sees("$("):
		return p.postfix(p.primary())
	case p.seesVariable():
		// $dir/src is one string, but $dir.Name and $list[0] are values.
		variable := p.variable()
		if endsWord(p.peek()) || p.seesPostfix() {
			return p.postfix(variable)
		}
		p.at = from
	case endsWord(c) || c == '<':
		p.unexpected()
	}
	return p.bareWord()
}

// parameter reads a word that starts with one dash. No variable is expanded in it, and a dot ends it.
func (p *parser) parameter() *Expr {
	from := p.at
	p.next()
	name := "-" + p.takeWhile(func(c rune) bool { return !endsWord(c) && !among(c, ".[:'\"") })
	switch {
	case among(p.peek(), `'"`):
		p.at = from
		return p.bareWord()
	case p.take(":"):
		p.skip()
		value := p.argument()
		return p.expr(Parameter, name+":", from, value)
	}
	return p.expr(Parameter, name, from)
}
