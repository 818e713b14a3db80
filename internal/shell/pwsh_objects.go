package shell

import (
	"strconv"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// A PowerShell value is kept as one word, so that variables, arguments and merging need nothing new. A string or a
// number is itself. Any other value starts with a mark for its kind, and its parts follow, each after its length: the
// list 'a', 'bc' is listKind + "1:a2:bc". The marks start with word.Unknown, so a value that strays counts as unknown.
const (
	objectMark = word.Unknown + "\x02"
	null       = objectMark + "n"
	listKind   = objectMark + "l"
	tableKind  = objectMark + "t" // keys and values in turn
	blockKind  = objectMark + "b" // the text of a script block
)

func object(kind string, parts ...string) string {
	var text strings.Builder
	text.WriteString(kind)
	for _, part := range parts {
		text.WriteString(strconv.Itoa(len(part)) + ":" + part)
	}
	return text.String()
}

// partsOf takes a value apart, if it is of the given kind.
func partsOf(kind, value string) ([]string, bool) {
	rest, isKind := strings.CutPrefix(value, kind)
	var parts []string
	for isKind && rest != "" {
		digits, after, _ := strings.Cut(rest, ":")
		size, err := strconv.Atoi(digits)
		if err != nil || size < 0 || size > len(after) {
			return nil, false
		}
		parts, rest = append(parts, after[:size]), after[size:]
	}
	return parts, isKind
}

func isObject(value string) bool { return strings.HasPrefix(value, objectMark) }

func blockText(value string) (string, bool) {
	parts, isBlock := partsOf(blockKind, value)
	return strings.Join(parts, ""), isBlock
}

// itemsOf returns what a value gives to a pipeline.
func itemsOf(value string) []string {
	if items, isList := partsOf(listKind, value); isList || value == null {
		return items
	}
	return []string{value}
}

// spread returns the items of a value, where an unknown one may be any number of them.
func spread(value string) []string {
	items := itemsOf(value)
	for i, item := range items {
		if word.Opaque(word.Plain(item)) && !isObject(item) {
			items[i] += word.Several
		}
	}
	return items
}

// fromItems is the reverse of itemsOf.
func fromItems(items []string) string {
	switch len(items) {
	case 0:
		return null
	case 1:
		return items[0]
	}
	return object(listKind, items...)
}

// textOf returns a value as it stands in a string.
func textOf(value string) string {
	if !isObject(value) {
		return single(value)
	}
	if text, isBlock := blockText(value); isBlock {
		return text
	}
	items := itemsOf(value)
	for i, item := range items {
		if isObject(item) && item != null {
			return word.Unknown
		}
		items[i] = strings.TrimPrefix(item, null)
	}
	return joinWords(items, " ")
}

func textsOf(values []string) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = textOf(value)
	}
	return texts
}

// entryAt finds a key in the parts of a table. It returns -1 for one that is not there.
func entryAt(entries []string, key string) int {
	for i := 0; i+1 < len(entries); i += 2 {
		if strings.EqualFold(word.Plain(entries[i]), word.Plain(key)) {
			return i
		}
	}
	return -1
}

// tableColumn returns a list of a table's keys, which are column 0, or of its values.
func tableColumn(entries []string, column int) string {
	var items []string
	for i := 0; i+1 < len(entries); i += 2 {
		items = append(items, entries[i+column])
	}
	return object(listKind, items...)
}

// boolean returns the value that stands for a status, and truth is its reverse. What is only likely is marked Inferred.
func boolean(status Status) string {
	return [...]string{word.Unknown, word.Inferred + "True", word.Inferred + "False", "True", "False"}[status]
}

func truth(value string) Status {
	items := itemsOf(value)
	switch {
	case len(items) == 0:
		return LikelyFailure
	case anySeveral(spread(value)):
		return Either
	case len(items) > 1 || isObject(items[0]):
		return success
	}
	text := word.Plain(items[0])
	if text == "0" {
		return Either // The number is false, but the string is true.
	}
	return decided(text != "" && text != "False", items[0])
}

// In captured output each item is a line, as a program's are. innerNewline stands for a newline within one item.
const innerNewline = "\x01"

func (w *walker) emit(s *state, value string) {
	for _, item := range itemsOf(value) {
		w.print(s, strings.ReplaceAll(item, "\n", innerNewline)+"\n")
	}
}

func outputItems(output string) []string {
	var items []string
	for line := range strings.Lines(output) {
		items = append(items, strings.ReplaceAll(strings.TrimSuffix(line, "\n"), innerNewline, "\n"))
	}
	return items
}

// outputText returns captured output as a file or another program gets it.
func outputText(output string) string {
	if !strings.Contains(output, innerNewline) && !strings.Contains(output, objectMark) {
		return output
	}
	return strings.Join(textsOf(outputItems(output)), "\n") + "\n"
}
