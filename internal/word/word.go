// Package word describes text that is only partly known before a command runs.
//
// A word is a plain string in which Unicode noncharacters stand for the unknown parts. They survive concatenation,
// JSON and a second parse, so `sh -c "cd $dir && git push"` needs no special handling.
package word

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"unicode"
)

const (
	// Unknown stands for any text within one word.
	Unknown = "\uFDD0"
	// Several stands for any text, split into any number of words.
	Several = "\uFDD1"
	// Blurred stands for text that was known, until too many alternatives had to be merged.
	Blurred = "\uFDD2"
	// Inferred has no width. It marks text that a command will print, as opposed to text that the caller spelled out.
	Inferred = "\uFDD3"
	// Fresh marks a file name made by mktemp: unknown, but equal to itself.
	Fresh = "\uFDD4"

	holes = Unknown + Several + Blurred
	// lead is the UTF-8 prefix of every mark, which makes the common case one fast search.
	lead = "\xef\xb7"
)

// Known reports whether s has no unknown part.
func Known(s string) bool {
	return !strings.Contains(s, lead) || !strings.ContainsAny(s, holes)
}

// AllKnown reports whether no word has an unknown part.
func AllKnown(words []string) bool {
	for _, s := range words {
		if !Known(s) {
			return false
		}
	}
	return true
}

// Prefix returns the text before the first unknown part.
func Prefix(s string) string {
	if Known(s) {
		return s
	}
	return s[:strings.IndexAny(s, holes)]
}

// Opaque reports whether even the start of s is unknown, so that it could be an option or an absolute path.
func Opaque(s string) bool { return s != "" && Prefix(s) == "" }

// Plain removes the Inferred mark.
func Plain(s string) string { return strings.ReplaceAll(s, Inferred, "") }

// IfKnown returns s without its marks, or "" if any part of it is unknown.
func IfKnown(s string) string {
	if !Known(s) || strings.Contains(s, Fresh) {
		return ""
	}
	return Plain(s)
}

// Display shows each unknown part as an ellipsis.
func Display(s string) string {
	if !strings.Contains(s, lead) {
		return s
	}
	return strings.NewReplacer(Unknown, "…", Several, "…", Blurred, "…", Fresh, "…", Inferred, "").Replace(s)
}

// Path resolves name against dir, lexically. An unknown part cannot be cancelled by "..".
func Path(dir, name string) string {
	if runtime.GOOS == "windows" {
		name = windowsPath(name)
	}
	if !IsAbs(name) && !Opaque(name) {
		name = dir + string(filepath.Separator) + name
	}
	clean := filepath.Clean(name)
	if Known(clean) && !Known(name) {
		return Unknown
	}
	return clean
}

// windowsPath reads Git Bash's /c/work as C:/work, and its /tmp as the user's temporary folder. One drive has one
// letter.
func windowsPath(name string) string {
	first, rest, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	switch {
	case len(name) > 1 && name[1] == ':':
		return strings.ToUpper(name[:1]) + name[1:]
	case strings.HasPrefix(name, "/") && len(first) == 1 && unicode.IsLetter(rune(first[0])):
		return strings.ToUpper(first) + ":/" + rest
	case strings.HasPrefix(name, "/") && first == "tmp":
		return os.TempDir() + "/" + rest
	}
	return name
}

// IsAbs reports whether a path starts at the top, which on Windows may be without a drive.
func IsAbs(name string) bool { return filepath.IsAbs(name) || strings.HasPrefix(name, "/") }

// Program returns the name that a command word is known by: no folder, and no Windows extension or letter case.
func Program(s string) string {
	name := s[strings.LastIndexAny(s, `/\`)+1:]
	if lower := strings.ToLower(name); strings.HasSuffix(lower, ".exe") {
		return strings.TrimSuffix(lower, ".exe")
	}
	return name
}

// Quote makes s one shell word.
func Quote(s string) string {
	needsQuotes := func(r rune) bool {
		alphanumeric := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
		return !alphanumeric && !strings.ContainsRune("_-+=:,./@%", r)
	}
	if s != "" && !strings.ContainsFunc(s, needsQuotes) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// Join makes a command line of words.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, s := range words {
		quoted[i] = Quote(s)
	}
	return strings.Join(quoted, " ")
}

// Listed reports whether name is in a space-separated list. Tables written this way cost nothing at start-up.
func Listed(list, name string) bool {
	if name == "" || strings.ContainsAny(name, " \n") {
		return false
	}
	isEdge := func(at int) bool { return at < 0 || at == len(list) || list[at] == ' ' || list[at] == '\n' }
	for start := 0; ; start++ {
		offset := strings.Index(list[start:], name)
		if offset < 0 {
			return false
		}
		start += offset
		if isEdge(start-1) && isEdge(start+len(name)) {
			return true
		}
	}
}

// Items splits a list as users type it, with spaces or commas.
func Items(list string) []string {
	return strings.Fields(strings.NewReplacer(",", " ", "\uFEFF", "").Replace(list))
}

// Split reads words as git and gh read an alias: quotes and backslashes count, and nothing is expanded.
func Split(text string) []string {
	var words []string
	var current strings.Builder
	var quote rune
	started, escaped := false, false
	for _, c := range text + " " {
		switch {
		case escaped:
			current.WriteRune(c)
			escaped = false
		case c == '\\' && quote != '\'':
			escaped, started = true, true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote, started = c, true
		case quote == 0 && strings.ContainsRune(" \t\r\n", c):
			if started {
				words = append(words, current.String())
			}
			current.Reset()
			started = false
		default:
			current.WriteRune(c)
			started = true
		}
	}
	return words
}

// Count returns a number with its noun.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// ProgramFile returns the file name of a program on this system.
func ProgramFile(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}
