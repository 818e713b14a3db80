package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-guardrails/git-guardrails/internal/shell/pwsh"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// number is the value of an arithmetic expression, if it is known.
type number struct {
	value int64
	known bool
}

func (n number) String() string {
	if !n.known {
		return word.Unknown
	}
	return strconv.FormatInt(n.value, 10)
}

func truthValue(truth bool) number {
	if truth {
		return number{1, true}
	}
	return number{0, true}
}

func (w *walker) arithmeticStatus(s *state, expr syntax.ArithmExpr) Status {
	if e := pwsh.ExprIn(expr); e != nil {
		return truth(w.evaluate(s, e))
	}
	if n := w.arithmetic(s, expr); n.known {
		return statusOf(n.value != 0)
	}
	return Either
}

func (w *walker) arithmetic(s *state, expr syntax.ArithmExpr) number {
	w.descend()
	defer w.ascend()
	switch expr := expr.(type) {
	case *syntax.Word:
		if e := pwsh.ExprIn(expr); e != nil {
			return numberIn(w.evaluate(s, e))
		}
		text := strings.TrimSpace(word.Plain(w.literal(s, expr)))
		w.suspect(text)
		if syntax.ValidName(text) {
			w.cutShort = w.cutShort || s.nounset && !w.variable(s, text).set
			text = w.scalar(s, text)
		}
		value, err := strconv.ParseInt(text, 0, 64)
		return number{value, err == nil || text == ""}
	case *syntax.ParenArithm:
		return w.arithmetic(s, expr.X)
	case *syntax.UnaryArithm:
		return w.unaryArithmetic(s, expr)
	case *syntax.BinaryArithm:
		operator, x, y := expr.Op.String(), w.arithmetic(s, expr.X), w.arithmetic(s, expr.Y)
		if !strings.HasSuffix(operator, "=") || word.Listed("== != <= >=", operator) {
			return calculate(x, operator, y)
		}
		if operator != "=" {
			y = calculate(x, strings.TrimSuffix(operator, "="), y)
		}
		w.store(s, expr.X, y)
		return y
	}
	return number{}
}

func (w *walker) unaryArithmetic(s *state, expr *syntax.UnaryArithm) number {
	x := w.arithmetic(s, expr.X)
	switch operator := expr.Op.String(); operator {
	case "++", "--":
		changed := calculate(x, operator[:1], number{1, true})
		w.store(s, expr.X, changed)
		if expr.Post {
			return x
		}
		return changed
	case "!":
		return calculate(x, "==", number{0, true})
	default:
		return calculate(number{0, true}, operator, x)
	}
}

func (w *walker) store(s *state, target syntax.ArithmExpr, n number) {
	if name, ok := target.(*syntax.Word); ok && syntax.ValidName(name.Lit()) {
		w.assign(s, name.Lit(), n.String())
	}
}

// calculate covers counting and comparing. Any other result is unknown.
func calculate(x number, operator string, y number) number {
	if !x.known || !y.known {
		return number{}
	}
	a, b := x.value, y.value
	switch operator {
	case "+":
		return number{a + b, true}
	case "-":
		return number{a - b, true}
	case "*":
		return number{a * b, true}
	case "/", "%":
		if b == 0 {
			return number{}
		} else if operator == "/" {
			return number{a / b, true}
		}
		return number{a % b, true}
	case "==", "!=":
		return truthValue((a == b) == (operator == "=="))
	case "<", ">=":
		return truthValue((a < b) == (operator == "<"))
	case ">", "<=":
		return truthValue((a > b) == (operator == ">"))
	case "&&":
		return truthValue(a != 0 && b != 0)
	case "||":
		return truthValue(a != 0 || b != 0)
	}
	return number{}
}
