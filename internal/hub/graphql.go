package hub

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// graphQLTargets looks at a document's operations, and at the top fields of its mutations.
func graphQLTargets(document string) []Target {
	var fields []string
	depth, inMutation, mutates := 0, false, false
	for token := range graphQLTokens(document) {
		switch {
		case token == "{":
			depth++
		case token == "}":
			depth--
			inMutation = inMutation && depth > 0
		case depth == 0 && !word.Known(token):
			return []Target{{Scope: ID, Because: "its GraphQL text is not known before it runs"}}
		case depth == 0 && token == "mutation":
			inMutation, mutates = true, true
		case depth != 1 || !inMutation:
		case token == ":" && len(fields) > 0:
			fields = fields[:len(fields)-1] // it was an alias
		default:
			fields = append(fields, token)
		}
	}
	target := Target{Scope: Thread, Because: "it is a GraphQL mutation, whose ids do not show whose they are"}
	for _, field := range fields {
		if field != "resolveReviewThread" && field != "unresolveReviewThread" {
			target.Scope = ID
		}
	}
	return only(mutates, target)
}

// graphQLTokens yields names, braces and colons: no strings, comments or arguments.
func graphQLTokens(text string) iter.Seq[string] {
	isName := func(c rune) bool {
		return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) || !word.Known(string(c))
	}
	return func(yield func(string) bool) {
		for parentheses := 0; text != ""; {
			c, size := utf8.DecodeRuneInString(text)
			switch {
			case c == '#':
				size = strings.IndexAny(text, "\r\n")
				if size < 0 {
					return
				}
			case c == '"':
				size = stringLength(text)
			case c == '(':
				parentheses++
			case c == ')':
				parentheses--
			case isName(c):
				size = strings.IndexFunc(text, func(c rune) bool { return !isName(c) })
				if size < 0 {
					size = len(text)
				}
			}
			if parentheses <= 0 && (isName(c) || strings.ContainsRune("{}:", c)) && !yield(text[:size]) {
				return
			}
			text = text[size:]
		}
	}
}

func stringLength(text string) int {
	quote := `"`
	if strings.HasPrefix(text, `"""`) {
		quote = `"""`
	}
	for i := len(quote); i < len(text); i++ {
		if strings.HasPrefix(text[i:], quote) {
			return i + len(quote)
		}
		if text[i] == '\\' && (quote == `"` || strings.HasPrefix(text[i+1:], quote)) {
			i += len(quote)
		}
	}
	return len(text)
}
