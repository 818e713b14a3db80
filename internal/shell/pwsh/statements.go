package pwsh

import (
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// statements reads up to and past a closing character.
func (p *parser) statements(closing rune) []*syntax.Stmt {
	var list []*syntax.Stmt
	for {
		p.skipLines()
		switch p.peek() {
		case ';':
			p.next()
		case closing:
			p.take(string(closing))
			return list
		default:
			list = append(list, p.statement())
		}
	}
}

func (p *parser) block() []*syntax.Stmt {
	p.expect("{")
	return p.statements('}')
}

func (p *parser) statement() *syntax.Stmt {
	p.descend()
	defer p.ascend()
	from := p.at
	if p.peek() == '[' {
		p.attributes()
		if p.keyword() != "param" {
			p.at = from
		}
	}
	if cmd := p.compound(); cmd != nil {
		return p.stmt(from, cmd)
	}
	stmt := p.chain()
	if p.take("&") {
		stmt.Background = true
	} else if p.peek() != end && !among(p.peek(), "\n;})") {
		p.unexpected()
	}
	return stmt
}

// compound reads a statement that starts with a keyword, or returns nil.
func (p *parser) compound() syntax.Command {
	from, name := p.at, p.keyword()
	p.at += len(name)
	switch name {
	case "if":
		return p.ifClause()
	case "while":
		return &syntax.WhileClause{Cond: p.condition(), Do: p.block()}
	case "do":
		return p.doLoop()
	case "for":
		return p.countingLoop()
	case "foreach":
		return p.eachLoop()
	case "switch":
		return p.switchClause()
	case "try":
		return p.try()
	case "function", "filter":
		return p.function()
	case "param":
		return p.params()
	case "begin", "end", "clean":
		return &syntax.Block{Stmts: p.block()}
	case "process":
		return each("_", p.expr(Variable, "input", from), p.block())
	case "trap":
		p.attributes()
		return &syntax.IfClause{Cond: p.test(p.expr(Variable, "false", from)), Then: p.block()}
	case "using":
		p.takeWhile(func(c rune) bool { return !among(c, "\n;") })
		return &syntax.Block{}
	case "break", "continue", "return", "exit", "throw":
		return p.jump(name, from)
	case "class", "enum", "workflow", "data", "else", "elseif", "catch", "finally":
		p.fail("%s cannot be read here", name)
	}
	p.at = from
	return nil
}

func (p *parser) test(value *Expr) []*syntax.Stmt {
	return []*syntax.Stmt{p.stmt(p.at, &Test{Value: value})}
}

func (p *parser) condition() []*syntax.Stmt {
	p.skipLines()
	if p.peek() != '(' {
		p.unexpected()
	}
	return p.test(p.primary())
}

func (p *parser) ifClause() *syntax.IfClause {
	first := &syntax.IfClause{Cond: p.condition(), Then: p.block()}
	last := first
	for p.takeKeyword("elseif") {
		last.Else = &syntax.IfClause{Cond: p.condition(), Then: p.block()}
		last = last.Else
	}
	if p.takeKeyword("else") {
		last.Else = &syntax.IfClause{Then: p.block()}
	}
	return first
}

// builtin returns a statement that the walk takes for one of bash's own.
func (p *parser) builtin(name string, from int) *syntax.Stmt {
	lit := p.expr(Text, name, from).Lit
	return p.stmt(from, &syntax.CallExpr{Args: []*syntax.Word{{Parts: []syntax.WordPart{&lit}}}})
}

func (p *parser) doLoop() syntax.Command {
	body, leave := p.block(), []*syntax.Stmt{p.builtin("break", p.at)}
	isUntil := p.takeKeyword("until")
	if !isUntil && !p.takeKeyword("while") {
		p.unexpected()
	}
	last := &syntax.IfClause{Cond: p.condition(), Then: leave}
	last.Cond[0].Negated = !isUntil
	return &syntax.WhileClause{Cond: p.test(p.expr(Variable, "true", p.at)), Do: append(body, p.stmt(p.at, last))}
}

func (p *parser) countingLoop() syntax.Command {
	var parts [3]syntax.ArithmExpr
	p.expect("(")
	for i := range parts {
		p.skipLines()
		if !among(p.peek(), ";)") {
			parts[i] = p.valueOf(p.pipeline()).word()
		}
		p.skipLines()
		p.take(";")
	}
	p.expect(")")
	return &syntax.ForClause{Loop: &syntax.CStyleLoop{Init: parts[0], Cond: parts[1], Post: parts[2]}, Do: p.block()}
}

// each returns a loop that gives a variable each item of a value.
func each(name string, items *Expr, body []*syntax.Stmt) *syntax.ForClause {
	loop := &syntax.WordIter{Name: &syntax.Lit{Value: Key(name)}, InPos: position(0), Items: []*syntax.Word{items.word()}}
	return &syntax.ForClause{Loop: loop, Do: body}
}

// Key returns the name under which the walk keeps a variable, apart from those of the environment.
func Key(name string) string { return "$" + strings.ToLower(name) }

func (p *parser) eachLoop() syntax.Command {
	p.expect("(")
	p.skipLines()
	name := p.variable().Value
	if !p.takeKeyword("in") {
		p.unexpected()
	}
	p.skipLines()
	items := p.valueOf(p.pipeline())
	p.expect(")")
	return each(name, items, p.block())
}

// switchClause becomes a loop over the subject, with one `if` for each clause, since several may match.
func (p *parser) switchClause() syntax.Command {
	operator := "-eq"
	for p.skipLines(); p.peek() == '-'; p.skipLines() {
		p.element()
		operator = "-match"
	}
	subject := p.primary()
	p.expect("{")
	var body, otherwise []*syntax.Stmt
	unmatched := &syntax.IfClause{Cond: p.test(p.expr(Variable, "false", p.at))}
	last := unmatched
	for p.skipLines(); !p.take("}"); p.skipLines() {
		if p.take(";") {
			continue
		}
		if p.takeKeyword("default") {
			otherwise = p.block()
			continue
		}
		pattern := p.element()
		matches := p.test(p.expr(Operator, operator, p.at, p.expr(Variable, "_", p.at), pattern))
		body = append(body, p.stmt(p.at, &syntax.IfClause{Cond: matches, Then: p.block()}))
		last.Else = &syntax.IfClause{Cond: matches}
		last = last.Else
	}
	last.Else = &syntax.IfClause{Then: otherwise}
	// Unlike foreach, switch looks at $null too.
	return each("_", p.expr(Operator, "??", p.at, subject, p.expr(Text, "", p.at)), append(body, p.stmt(p.at, unmatched)))
}

func (p *parser) try() syntax.Command {
	try := &Try{Body: p.block()}
	for p.takeKeyword("catch") {
		p.attributes()
		try.Catches = append(try.Catches, p.block())
	}
	if p.takeKeyword("finally") {
		try.Finally = p.block()
	} else if try.Catches == nil {
		p.fail("%s", "try has no catch and no finally")
	}
	return try
}

func (p *parser) function() syntax.Command {
	p.skipLines()
	from := p.at
	name := strings.ToLower(p.takeWhile(func(c rune) bool { return !endsWord(c) }))
	var body []*syntax.Stmt
	p.skipLines()
	if p.peek() == '(' {
		body = append(body, p.stmt(from, p.params()))
	}
	body = append(body, p.block()...)
	name = name[strings.LastIndexByte(name, ':')+1:]
	return &syntax.FuncDecl{Name: &syntax.Lit{Value: name}, Body: p.stmt(from, &syntax.Block{Stmts: body})}
}

// attributes passes any types and attributes in brackets, and returns their texts in lower case.
func (p *parser) attributes() []string {
	var texts []string
	for p.skipLines(); p.peek() == '[' || texts != nil && p.take(","); p.skipLines() {
		if p.peek() == '[' {
			texts = append(texts, p.typeName())
		}
	}
	return texts
}

func (p *parser) params() *Params {
	params := &Params{}
	p.expect("(")
	for p.skipLines(); !p.take(")"); p.skipLines() {
		var param Param
		for _, text := range p.attributes() {
			param.Switch = param.Switch || text == "switch"
			param.Rest = param.Rest || strings.Contains(text, "valuefromremainingarguments")
			if list, isAlias := strings.CutPrefix(text, "alias("); isAlias {
				param.Aliases = strings.FieldsFunc(list, func(c rune) bool { return !unicode.IsLetter(c) })
			}
		}
		param.Name = p.variable().Value
		p.skipLines()
		if p.take("=") {
			p.skipLines()
			param.Default = p.expression(false)
			p.skipLines()
		}
		p.take(",")
		params.List = append(params.List, param)
	}
	return params
}

func (p *parser) jump(name string, from int) syntax.Command {
	leave := p.builtin(name, from)
	if name == "throw" {
		leave.Cmd = &Throw{}
	}
	p.skip()
	if p.endsCommand() {
		return leave.Cmd
	}
	if name == "break" || name == "continue" {
		p.fail("%s with a label cannot be read", name)
	}
	value := p.pipeline()
	if name != "return" {
		value = p.stmt(from, &Test{Value: p.valueOf(value)})
	}
	return &syntax.Block{Stmts: []*syntax.Stmt{value, leave}}
}
