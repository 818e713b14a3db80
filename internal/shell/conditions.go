package shell

import (
	"regexp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

func or(a, b Status) Status {
	for _, status := range []Status{success, LikelySuccess, Either, LikelyFailure} {
		if a == status || b == status {
			return status
		}
	}
	return failure
}

func and(a, b Status) Status { return or(a.negated(), b.negated()).negated() }

// decided gives the status of a test on known words. Another command's output is predicted, so it rules nothing out.
func decided(truth bool, words ...string) Status {
	for _, text := range words {
		if strings.Contains(text, word.Inferred) || strings.Contains(text, word.Fresh) {
			return statusOf(truth).doubted()
		}
	}
	return statusOf(truth)
}

func (w *walker) compile(glob string, mode pattern.Mode) *regexp.Regexp {
	key := strconv.Itoa(int(mode)) + ":" + glob
	compiled, cached := w.patterns[key]
	if !cached {
		w.step(10 + len(glob)/8)
		if expr, err := pattern.Regexp(glob, mode); err == nil {
			compiled, _ = regexp.Compile(expr)
		}
		if w.patterns == nil {
			w.patterns = map[string]*regexp.Regexp{}
		}
		w.patterns[key] = compiled
	}
	return compiled
}

func (w *walker) matches(text, glob string) Status {
	switch {
	case glob == "*":
		return success
	case !word.Known(text) || !word.Known(glob):
		return Either
	case !strings.ContainsAny(glob, `*?[\`):
		return decided(word.Plain(text) == word.Plain(glob), text, glob)
	}
	compiled := w.compile(word.Plain(glob), pattern.EntireString)
	if compiled == nil {
		return Either
	}
	w.step(len(text) / 64)
	return decided(compiled.MatchString(word.Plain(text)), text, glob)
}

func nonEmpty(text string) Status {
	if isMerelyUnknown(strings.ReplaceAll(text, word.Blurred, word.Unknown)) && !word.Known(text) {
		return Either
	}
	return decided(word.Plain(text) != "", text)
}

func unaryTest(operator, operand string) Status {
	switch operator {
	case "-n":
		return nonEmpty(operand)
	case "-z":
		return nonEmpty(operand).negated()
	}
	return Either
}

func binaryTest(left, operator, right string) Status {
	if !word.Known(left) || !word.Known(right) {
		return Either
	}
	x, y := word.Plain(left), word.Plain(right)
	switch operator {
	case "=", "==":
		return decided(x == y, left, right)
	case "!=":
		return decided(x != y, left, right)
	}
	a, errA := strconv.Atoi(x)
	b, errB := strconv.Atoi(y)
	truth, compares := map[string]bool{
		"-eq": a == b, "-ne": a != b, "-lt": a < b, "-le": a <= b, "-gt": a > b, "-ge": a >= b,
	}[operator]
	if errA != nil || errB != nil || !compares {
		return Either
	}
	return decided(truth, left, right)
}

// classicTest evaluates the arguments of test and [.
func classicTest(args []string) Status {
	switch {
	case len(args) == 0:
		return failure
	case len(args) > 16 || anySeveral(args):
		return Either
	case len(args) == 1:
		return nonEmpty(args[0])
	case len(args) == 3 && args[0] != "!" && args[1] != "-a" && args[1] != "-o":
		return binaryTest(args[0], args[1], args[2])
	}
	for _, operator := range []string{"-o", "-a"} {
		for i := 1; i < len(args)-1; i++ {
			if args[i] == operator && operator == "-o" {
				return or(classicTest(args[:i]), classicTest(args[i+1:]))
			} else if args[i] == operator {
				return and(classicTest(args[:i]), classicTest(args[i+1:]))
			}
		}
	}
	switch {
	case args[0] == "!" && (len(args) != 3 || !strings.Contains(args[1], "=")):
		return classicTest(args[1:]).negated()
	case len(args) == 2:
		return unaryTest(args[0], args[1])
	}
	return Either
}

// extendedTest evaluates [[ … ]].
func (w *walker) extendedTest(s *state, expr syntax.TestExpr) Status {
	w.descend()
	defer w.ascend()
	switch expr := expr.(type) {
	case *syntax.Word:
		return nonEmpty(w.literal(s, expr))
	case *syntax.ParenTest:
		return w.extendedTest(s, expr.X)
	case *syntax.UnaryTest:
		if operand, isWord := expr.X.(*syntax.Word); isWord && expr.Op != syntax.TsNot {
			return unaryTest(expr.Op.String(), w.literal(s, operand))
		}
		return w.extendedTest(s, expr.X).negated()
	case *syntax.BinaryTest:
		return w.extendedBinaryTest(s, expr)
	}
	return Either
}

func (w *walker) extendedBinaryTest(s *state, expr *syntax.BinaryTest) Status {
	operator := expr.Op.String()
	left, leftIsWord := expr.X.(*syntax.Word)
	right, rightIsWord := expr.Y.(*syntax.Word)
	switch {
	case operator == "&&":
		return and(w.extendedTest(s, expr.X), w.extendedTest(s, expr.Y))
	case operator == "||":
		return or(w.extendedTest(s, expr.X), w.extendedTest(s, expr.Y))
	case !leftIsWord || !rightIsWord:
		w.extendedTest(s, expr.X)
		w.extendedTest(s, expr.Y)
		return Either
	case operator == "=" || operator == "==":
		return w.matches(w.literal(s, left), w.pattern(s, right))
	case operator == "!=":
		return w.matches(w.literal(s, left), w.pattern(s, right)).negated()
	case operator == "=~":
		w.assignArray(s, "BASH_REMATCH", []string{word.Several})
	}
	return binaryTest(w.literal(s, left), operator, w.literal(s, right))
}
