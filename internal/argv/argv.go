// Package argv splits another program's arguments into options and operands, given which options take a value.
// Unlike a flag library it accepts options that it has never heard of.
package argv

import (
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Spec describes a program's options. Lists are separated by spaces, and spellings of one option by a slash.
type Spec struct {
	Valued   string // options that take the rest of the word, or else the next word
	Attached string // short options that take the rest of the word, if there is any
	Plain    string // other long options; listing any turns on unique abbreviations
	InOrder  bool   // the first operand ends the options
	Equals   bool   // -R=value means -R value
}

// Option is one option, under the last of its spellings in the Spec.
type Option struct {
	Name, Value string
	HasValue    bool
	Index       int // position of the option's word
}

// Parsed is a split argument list.
type Parsed struct {
	Options  []Option
	Operands []string
	Indexes  []int // position of each operand
	Dashes   int   // how many operands precede "--", or -1
}

// Parse splits args.
func (spec Spec) Parse(args []string) Parsed {
	parsed := Parsed{Dashes: -1}
	ended := false
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case ended || len(arg) < 2 || arg[0] != '-':
			parsed.Operands, parsed.Indexes = append(parsed.Operands, arg), append(parsed.Indexes, i)
			ended = ended || spec.InOrder
		case arg == "--":
			ended, parsed.Dashes = true, len(parsed.Operands)
		default:
			if spec.option(&parsed, arg, i) && i+1 < len(args) {
				i++
				last := &parsed.Options[len(parsed.Options)-1]
				last.Value, last.HasValue = args[i], true
			}
		}
	}
	return parsed
}

// option records the options in one word, and reports whether the last of them wants the next word.
func (spec Spec) option(parsed *Parsed, arg string, index int) bool {
	if strings.HasPrefix(arg, "--") {
		name, value, hasValue := strings.Cut(arg, "=")
		name, valued := canonical(spec.Valued, spec.complete(name))
		parsed.Options = append(parsed.Options, Option{name, value, hasValue, index})
		return valued && !hasValue
	}
	for at, letter := range arg[1:] {
		name, valued := canonical(spec.Valued, "-"+string(letter))
		rest := arg[min(len(arg), 1+at+len(string(letter))):]
		equals := spec.Equals && strings.HasPrefix(rest, "=")
		if !valued && !equals && !word.Listed(spec.Attached, name) {
			parsed.Options = append(parsed.Options, Option{Name: name, Index: index})
			continue
		}
		value := rest
		if equals {
			value = rest[1:]
		}
		parsed.Options = append(parsed.Options, Option{name, value, rest != "", index})
		return valued && rest == ""
	}
	return false
}

func canonical(list, name string) (string, bool) {
	if !strings.Contains(list, name) {
		return name, false
	}
	for group := range strings.FieldsSeq(list) {
		for spelling := range strings.SplitSeq(group, "/") {
			if spelling == name {
				return group[strings.LastIndexByte(group, '/')+1:], true
			}
		}
	}
	return name, false
}

func (spec Spec) complete(name string) string {
	if spec.Plain == "" {
		return name
	}
	var matches []string
	for known := range strings.FieldsSeq(strings.ReplaceAll(spec.Valued, "/", " ") + " " + spec.Plain) {
		if known == name {
			return name
		}
		if strings.HasPrefix(known, name) {
			matches = append(matches, known)
		}
	}
	if len(matches) == 1 {
		return matches[0]
	}
	return name
}

// Last returns the last option with one of the names.
func (p Parsed) Last(names ...string) (Option, bool) {
	for _, option := range slices.Backward(p.Options) {
		if slices.Contains(names, option.Name) {
			return option, true
		}
	}
	return Option{}, false
}

// Has reports whether an option with one of the names is present.
func (p Parsed) Has(names ...string) bool {
	_, found := p.Last(names...)
	return found
}

// HasListed is Has for a space-separated list.
func (p Parsed) HasListed(list string) bool { return p.Has(strings.Fields(list)...) }

// Value returns the value of the last option with one of the names, or "".
func (p Parsed) Value(names ...string) string {
	option, _ := p.Last(names...)
	return option.Value
}

// Values returns the value of every option with one of the names.
func (p Parsed) Values(names ...string) []string {
	var values []string
	for _, option := range p.Options {
		if slices.Contains(names, option.Name) {
			values = append(values, option.Value)
		}
	}
	return values
}

// Operand returns the operand at position i, or "".
func (p Parsed) Operand(i int) string {
	if i < 0 || i >= len(p.Operands) {
		return ""
	}
	return p.Operands[i]
}
