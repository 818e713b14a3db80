package pyregex

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// translator rewrites Python's syntax as .NET's, which the engine reads. What both read alike is copied.
type translator struct {
	rest           string
	out            []byte
	atom           int      // where the last thing that can be repeated starts in out
	open           []int    // where each open group starts in out
	groups         []string // the names of the capturing groups, in order
	verbose, ascii bool
}

func translate(source string) (string, error) {
	t := translator{rest: source}
	for t.rest != "" {
		if err := t.step(); err != nil {
			return "", err
		}
	}
	return string(t.out), nil
}

func (t *translator) take(n int) string {
	taken := t.rest[:min(n, len(t.rest))]
	t.rest = t.rest[len(taken):]
	return taken
}

func (t *translator) takeRune() string {
	_, size := utf8.DecodeRuneInString(t.rest)
	return t.take(size)
}

func (t *translator) skip(prefix string) bool {
	rest, found := strings.CutPrefix(t.rest, prefix)
	t.rest = rest
	return found
}

func (t *translator) until(end string) string {
	before, after, _ := strings.Cut(t.rest, end)
	t.rest = after
	return before
}

func (t *translator) emit(text string) { t.out = append(t.out, text...) }

func (t *translator) step() error {
	start := len(t.out)
	switch c := t.takeRune(); {
	case t.verbose && strings.TrimSpace(c) == "":
		return nil
	case t.verbose && c == "#":
		t.until("\n")
		return nil
	case c == "*" || c == "+" || c == "?":
		t.repeat(c)
		return nil
	case c == "{" && t.counted():
		return nil
	case c == "(":
		return t.group()
	case c == ")" && len(t.open) > 0:
		start, t.open = t.open[len(t.open)-1], t.open[:len(t.open)-1]
		t.emit(c)
	case c == "[":
		if err := t.class(); err != nil {
			return err
		}
	case c == `\`:
		if err := t.escape(false); err != nil {
			return err
		}
	default:
		t.emit(c)
	}
	t.atom = start
	return nil
}

// repeat writes a possessive repeat as an atomic group.
func (t *translator) repeat(quantifier string) {
	t.emit(quantifier)
	if t.skip("?") {
		t.emit("?")
	} else if t.skip("+") {
		t.out = append(slices.Insert(t.out, t.atom, []byte("(?>")...), ')')
	}
}

func (t *translator) counted() bool {
	bounds, rest, closed := strings.Cut(t.rest, "}")
	if !closed || bounds == "" || strings.Trim(bounds, "0123456789,") != "" || strings.Count(bounds, ",") > 1 {
		return false
	}
	t.rest = rest
	t.repeat("{0" + bounds + "}")
	return true
}

// group turns named groups into numbered ones, because the engine would number them after the others.
func (t *translator) group() error {
	start := len(t.out)
	switch {
	case t.skip("?#"):
		t.until(")")
		return nil
	case t.skip("?P="):
		number, err := t.number(t.until(")"))
		t.atom = start
		t.emit(`\k<` + number + ">")
		return err
	case t.skip("?("):
		number, err := t.number(t.until(")"))
		t.emit("(?(" + number + ")")
		if err != nil {
			return err
		}
	case t.skip("?P<"):
		t.groups = append(t.groups, t.until(">"))
		t.emit("(")
	case t.skip("?"):
		flags := t.take(len(t.rest) - len(strings.TrimLeft(t.rest, "aiLmsux-")))
		whole := flags != "" && t.skip(")")
		t.ascii, t.verbose = t.ascii || strings.Contains(flags, "a"), t.verbose || whole && strings.Contains(flags, "x")
		flags = strings.NewReplacer("a", "", "L", "", "u", "").Replace(flags)
		if whole {
			flags = strings.ReplaceAll(flags, "x", "")
			if flags != "" {
				t.emit("(?" + flags + ")")
			}
			return nil
		}
		t.emit("(?" + flags)
	default:
		t.groups = append(t.groups, "")
		t.emit("(")
	}
	t.open = append(t.open, start)
	return nil
}

func (t *translator) number(name string) (string, error) {
	if _, err := strconv.Atoi(name); err == nil {
		return name, nil
	}
	if at := slices.Index(t.groups, name); at >= 0 {
		return strconv.Itoa(at + 1), nil
	}
	return "", fmt.Errorf("unknown group name %q", name)
}

func (t *translator) class() error {
	t.emit("[")
	if t.skip("^") {
		t.emit("^")
	}
	for first := true; t.rest != ""; first = false {
		switch c := t.takeRune(); {
		case c == "]" && !first:
			t.emit(c)
			return nil
		case c == "[" || c == "]":
			t.emit(`\` + c)
		case c == `\`:
			if err := t.escape(true); err != nil {
				return err
			}
		default:
			t.emit(c)
		}
	}
	return errors.New("unterminated character set")
}

func (t *translator) escape(inClass bool) error {
	c := t.takeRune()
	members := ""
	if at := strings.Index("wds", strings.ToLower(c)); t.ascii && at >= 0 && c != "" {
		members = [...]string{"a-zA-Z0-9_", "0-9", ` \t\n\r\f\v`}[at]
	}
	switch negated := c != strings.ToLower(c); {
	case c == "":
		return errors.New("a backslash ends the pattern")
	case members != "" && !inClass && negated:
		t.emit("[^" + members + "]")
	case members != "" && !inClass:
		t.emit("[" + members + "]")
	case members != "" && !negated:
		t.emit(members)
	case c == "Z":
		t.emit(`\z`)
	case c == "U":
		code, err := strconv.ParseInt(t.take(8), 16, 32)
		t.emit(fmt.Sprintf(`\x{%x}`, code))
		return err
	case c == "N":
		return errors.New(`\N{name} is not supported; write the character itself`)
	case c == "_" || c == "<" || c == "'" || len(c) > 1:
		t.emit(c) // Python takes these literally; the engine refuses them, or reads a back-reference.
	default:
		t.emit(`\` + c)
	}
	return nil
}
