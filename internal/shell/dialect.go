package shell

import (
	"fmt"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Dialect is the language of a script. Each has a front end of its own, and all share the one walk.
type Dialect uint8

// The dialects.
const (
	Bash Dialect = iota
	Zsh
	PowerShell
)

// ParseDialect reads a shell's name.
func ParseDialect(name string) (Dialect, error) {
	dialect, isShell := DialectOf(strings.TrimSpace(name))
	if !isShell {
		return Bash, fmt.Errorf("%q is not one of bash, zsh, powershell", name)
	}
	return dialect, nil
}

// DialectOf returns the dialect that a program reads, and whether it is a shell at all.
func DialectOf(program string) (Dialect, bool) {
	switch name := strings.ToLower(word.Program(program)); name {
	case "zsh":
		return Zsh, true
	case "pwsh", "powershell":
		return PowerShell, true
	default:
		return Bash, word.Listed(shells, name)
	}
}

// Quote makes text one word.
func (d Dialect) Quote(text string) string {
	quoted := word.Quote(text)
	switch {
	case d == Zsh && strings.HasPrefix(quoted, "="):
		return "'" + text + "'"
	case d == PowerShell && (quoted != text || strings.ContainsAny(text, ",@") || isDottedOption(text)):
		doubled := strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
		return "'" + doubled.Replace(text) + "'"
	}
	return quoted
}

// Join makes a command line of words.
func (d Dialect) Join(words []string) string {
	quoted := make([]string, len(words))
	for i, text := range words {
		quoted[i] = d.Quote(text)
	}
	line := strings.Join(quoted, " ")
	if d == PowerShell && strings.HasPrefix(line, "'") {
		return "& " + line // A string alone would only be printed.
	}
	return line
}

// isDottedOption reports whether PowerShell would cut a word such as -ci.skip in two.
func isDottedOption(text string) bool {
	return strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "--") && strings.ContainsAny(text, ".:")
}
