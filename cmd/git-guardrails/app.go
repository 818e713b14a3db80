package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"golang.org/x/term"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/redact"
)

// app is what a command may use of the process.
type app struct {
	ctx            context.Context
	stdin          *os.File
	stdout, stderr io.Writer
	env            environ.Env
	dir            string
	now            time.Time
}

// say prints a line, in which nothing can act on the terminal.
func (a *app) say(parts ...string) {
	for _, part := range parts {
		fmt.Fprint(a.stdout, redact.Printable(part))
	}
	fmt.Fprintln(a.stdout)
}

func (a *app) warn(text string) { fmt.Fprintln(a.stderr, "git-guardrails:", redact.Line(text)) }

// printTable prints rows under their heading, if there are any.
func (a *app) printTable(rows [][]string) {
	if len(rows) < 2 {
		return
	}
	a.say()
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	for _, row := range rows {
		for i := range row {
			row[i] = redact.Printable(row[i])
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
}

func printJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
