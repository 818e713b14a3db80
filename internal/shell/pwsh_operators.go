package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/shell/pwsh"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// operate applies a PowerShell operator. One that is not modelled gives an unknown value.
func (w *walker) operate(s *state, e *pwsh.Expr) string {
	first := w.evaluate(s, e.Operands[0])
	switch {
	case e.Value == "-and":
		return boolean(and(truth(first), truth(w.evaluateIf(s, truth(first), e.Operands[1]))))
	case e.Value == "-or":
		return boolean(or(truth(first), truth(w.evaluateIf(s, truth(first).negated(), e.Operands[1]))))
	case e.Value == "?:":
		yes, no := w.evaluateIf(s, truth(first), e.Operands[1]), w.evaluateIf(s, truth(first).negated(), e.Operands[2])
		return [...]string{w.blur(yes, no), yes, no, yes, no}[truth(first)]
	case len(e.Operands) == 2:
		return w.combine(first, e.Value, w.evaluate(s, e.Operands[1]), e.Operands[1])
	case e.Value == "!" || e.Value == "-not":
		return boolean(truth(first).negated())
	case e.Value == "-":
		return calculate(number{0, true}, "-", numberIn(first)).String()
	case strings.HasSuffix(e.Value, "++") || strings.HasSuffix(e.Value, "--"):
		changed := calculate(numberIn(first), e.Value[len(e.Value)-1:], number{1, true}).String()
		w.storeObject(s, e.Operands[0], changed)
		if strings.HasPrefix(e.Value, "x") {
			return first
		}
		return changed
	}
	return w.blur(first, word.Unknown)
}

// evaluateIf evaluates an operand that PowerShell may skip.
func (w *walker) evaluateIf(s *state, reached Status, e *pwsh.Expr) string {
	if reached == failure {
		return null
	}
	inner := s.clone()
	value := w.evaluate(inner, e)
	if reached.doubted() == LikelySuccess {
		*s = *inner
	} else if reached == Either {
		w.absorb(s, inner)
	}
	return value
}

func numberIn(value string) number {
	n, err := strconv.ParseInt(word.Plain(value), 10, 64)
	return number{n, err == nil || value == null}
}

// combine applies a binary operator. written is the right operand, or nil.
func (w *walker) combine(left, operator, right string, written *pwsh.Expr) string {
	x, y := numberIn(left), numberIn(right)
	switch operator {
	case "+":
		return w.add(left, right, written != nil && written.Op == pwsh.Number)
	case "-", "%":
		return calculate(x, operator, y).String()
	case "??":
		if left == null {
			return right
		} else if anySeveral(spread(left)) && !isObject(left) {
			return w.blur(left, right)
		}
		return left
	case "..":
		return numbersBetween(x, y)
	case "-join":
		return joinWords(textsOf(spread(left)), textOf(right))
	case "-f":
		return formatted(textOf(left), textsOf(itemsOf(right)))
	case "-replace", "-split":
		return w.byPattern(left, operator, textsOf(itemsOf(right)))
	case "-in", "-notin":
		return w.combine(right, strings.Replace(operator, "in", "contains", 1), left, nil)
	case "-contains", "-notcontains":
		found := failure
		for _, item := range spread(left) {
			found = or(found, w.compare(item, "-eq", right))
		}
		if operator == "-notcontains" {
			found = found.negated()
		}
		return boolean(found)
	}
	return boolean(w.compare(left, operator, right))
}

// add joins lists and strings. Digits may be a string's or a number's, so they are added only to a written number.
func (w *walker) add(left, right string, toNumber bool) string {
	items, isList := partsOf(listKind, left)
	switch {
	case left == null:
		return right
	case isList:
		return object(listKind, append(items, itemsOf(right)...)...)
	case numberIn(left).known && toNumber:
		return calculate(numberIn(left), "+", numberIn(right)).String()
	case numberIn(left).known || isObject(left):
		return w.blur(left, word.Unknown)
	case strings.Contains(left, word.Blurred):
		return w.blur(left, right) // It may be a list.
	}
	return left + textOf(right)
}

func numbersBetween(from, to number) string {
	if !from.known || !to.known || to.value < from.value || to.value-from.value > maxSequence {
		return word.Unknown
	}
	var items []string
	for n := range to.value - from.value + 1 {
		items = append(items, number{from.value + n, true}.String())
	}
	return object(listKind, items...)
}

func formatted(format string, values []string) string {
	var pairs []string
	for i, value := range values {
		pairs = append(pairs, "{"+strconv.Itoa(i)+"}", value)
	}
	text := strings.NewReplacer(pairs...).Replace(format)
	if brace := strings.IndexAny(text, "{}"); brace >= 0 {
		return text[:brace] + word.Unknown
	}
	return text
}

// byPattern follows -replace and -split, where Go reads the pattern as .NET does.
func (w *walker) byPattern(value, operator string, operands []string) string {
	operands = append(operands, "", "")
	pattern, with := word.Plain(operands[0]), operands[1]
	if !word.Known(value+pattern) || len(value+pattern) > maxPatternText || pattern == "" || strings.Contains(with, "$") {
		return w.blur(value, word.Unknown)
	}
	w.step(10 + len(pattern))
	compiled, err := regexp.Compile("(?i)" + pattern)
	switch {
	case err == nil && operator == "-replace":
		w.produce(len(value) * len(with))
		return marked(value, compiled.ReplaceAllLiteralString(word.Plain(value), with))
	case err == nil && compiled.NumSubexp() == 0 && with == "":
		return markedList(value, compiled.Split(word.Plain(value), -1))
	}
	return w.blur(value, word.Unknown)
}

// marked gives a result the Inferred mark of the value that it was made from.
func marked(from, result string) string {
	if strings.Contains(from, word.Inferred) {
		return word.Inferred + result
	}
	return result
}

func markedList(from string, items []string) string {
	for i, item := range items {
		items[i] = marked(from, item)
	}
	return object(listKind, items...)
}

func (w *walker) compare(left, operator, right string) Status {
	if word.Listed("-eq -ne", operator) && (left == null || right == null) {
		// Beside $null, a list is filtered, and an unknown value may be $null itself.
		if other := strings.Replace(left+right, null, "", 1); other == null || word.Known(other) {
			return statusOf((other == null) == (operator == "-eq")).doubted()
		}
	}
	if !word.Known(left) || !word.Known(right) {
		return Either
	}
	left, right = strings.ToLower(left), strings.ToLower(right)
	switch {
	case numberIn(left).known && numberIn(right).known:
		return binaryTest(left, operator, right)
	case operator == "-eq":
		return binaryTest(left, "=", right)
	case operator == "-ne":
		return binaryTest(left, "!=", right)
	case operator == "-like" && !strings.ContainsAny(right, "\\`"):
		return w.matches(left, right)
	}
	return Either
}

// method follows the methods of strings and lists that scripts build arguments with.
func (w *walker) method(s *state, receiver *pwsh.Expr, value, name string, args []string) string {
	items, isList := partsOf(listKind, value)
	switch {
	case slices.ContainsFunc(append(args, value), isBlock):
		// A block may be run by .Invoke(), .ForEach() or .Where().
		w.settle(s, w.runBlocks(s.clone(), append(args, value)))
	case isList && len(args) == 1 && name == "add":
		w.changeInPlace(s, receiver, object(listKind, append(items, args[0])...))
		return null
	case isList && len(args) == 1 && name == "addrange":
		w.changeInPlace(s, receiver, w.add(value, args[0], false))
		return null
	case isObject(value) && len(args) == 2 && name == "add":
		w.changeInPlace(s, receiver, w.withEntry(value, textOf(args[0]), args[1]))
		return null
	case isObject(value) && word.Listed("insert remove removeat clear reverse sort set_item", name):
		w.changeInPlace(s, receiver, w.blur(value, word.Unknown))
	case name == "toarray":
		return value
	case word.Known(value) && word.AllKnown(args) && len(value) <= maxPatternText:
		return w.stringMethod(value, name, args)
	}
	return word.Unknown
}

func isBlock(value string) bool { return strings.HasPrefix(value, blockKind) }

func (w *walker) stringMethod(value, name string, args []string) string {
	text, cutset := word.Plain(value), word.Plain(strings.Join(args, ""))
	if len(args) == 0 {
		cutset = " \t\r\n"
	}
	switch {
	case name == "tostring" && len(args) == 0:
		return value
	case name == "trim":
		return marked(value, strings.Trim(text, cutset))
	case name == "trimend":
		return marked(value, strings.TrimRight(text, cutset))
	case name == "trimstart":
		return marked(value, strings.TrimLeft(text, cutset))
	case word.Listed("tolower tolowerinvariant", name):
		return strings.ToLower(value)
	case name == "replace" && len(args) == 2:
		w.produce(len(text) * len(args[1]))
		return marked(value, strings.ReplaceAll(text, word.Plain(args[0]), args[1]))
	case name == "split" && len(cutset) == 1:
		return markedList(value, strings.Split(text, cutset))
	}
	return w.blur(value, word.Unknown)
}
