package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// braces expands {a,b} and {1..3}, giving the parts of each resulting word.
func (w *walker) braces(written *syntax.Word) [][]syntax.WordPart {
	opened := 0
	for _, part := range written.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			opened += strings.Count(lit.Value, "{")
		}
	}
	if opened > maxDepth {
		exceed("braces in one word", maxDepth)
	}
	split := *written
	if opened == 0 || !syntax.SplitBraces(&split) {
		return [][]syntax.WordPart{written.Parts}
	}
	return w.product(split.Parts)
}

func (w *walker) product(parts []syntax.WordPart) [][]syntax.WordPart {
	words := [][]syntax.WordPart{nil}
	for _, part := range parts {
		choices := [][]syntax.WordPart{{part}}
		if brace, ok := part.(*syntax.BraceExp); ok {
			choices = w.choices(brace)
		}
		if len(words)*len(choices) > maxBraceWords {
			exceed("words from one brace expansion", maxBraceWords)
		}
		w.step(len(words) * len(choices) * (1 + len(words[0])/8) / 8)
		var longer [][]syntax.WordPart
		for _, start := range words {
			for _, choice := range choices {
				longer = append(longer, joinLiterals(start, choice))
			}
		}
		words = longer
	}
	return words
}

// joinLiterals keeps adjacent literals in one part, which is where a tilde is looked for.
func joinLiterals(start, rest []syntax.WordPart) []syntax.WordPart {
	if len(start) == 1 && len(rest) > 0 {
		left, leftIsLiteral := start[0].(*syntax.Lit)
		right, rightIsLiteral := rest[0].(*syntax.Lit)
		if leftIsLiteral && rightIsLiteral && len(left.Value) < 2 {
			return append([]syntax.WordPart{&syntax.Lit{Value: left.Value + right.Value}}, rest[1:]...)
		}
	}
	return slices.Concat(start, rest)
}

func (w *walker) choices(brace *syntax.BraceExp) [][]syntax.WordPart {
	var choices [][]syntax.WordPart
	if brace.Sequence {
		for _, item := range sequence(brace.Elems) {
			choices = append(choices, []syntax.WordPart{&syntax.Lit{Value: item}})
		}
		return choices
	}
	for _, element := range brace.Elems {
		choices = append(choices, w.product(element.Parts)...)
	}
	return choices
}

// sequence lists {1..3} or {a..c}. A long run of numbers cannot spell a command, so it is simply unknown.
func sequence(bounds []*syntax.Word) []string {
	first, last, stride := bounds[0].Lit(), bounds[1].Lit(), 1
	if len(bounds) > 2 {
		stride, _ = strconv.Atoi(strings.TrimPrefix(bounds[2].Lit(), "-"))
		stride = max(stride, 1)
	}
	from, err := strconv.Atoi(first)
	to, _ := strconv.Atoi(last)
	format := "%d"
	if err != nil {
		from, to, format = int(first[0]), int(last[0]), "%c"
	} else if len(first) > 1 && first[0] == '0' || len(last) > 1 && last[0] == '0' {
		format = "%0" + strconv.Itoa(max(len(first), len(last))) + "d"
	}
	count := (max(from, to) - min(from, to)) / stride
	if count < 0 || count >= maxSequence {
		return []string{word.Several}
	}
	if to < from {
		stride = -stride
	}
	items := make([]string, count+1)
	for i := range items {
		items[i] = fmt.Sprintf(format, from+i*stride)
	}
	return items
}
