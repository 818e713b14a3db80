package hub

import (
	"iter"
	"strings"
)

// rows yields a table's lines. Tables are searched as text, so that they cost nothing at start-up.
func rows(table string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(table) {
			if line[0] != '#' && !yield(strings.TrimRight(line, "\r\n")) {
				return
			}
		}
	}
}

// effect is what a command does beyond this machine.
type effect string

const (
	offline effect = "offline"
	writes  effect = "write"
)

// row is one command of a client.
type row struct {
	name                 string
	effect               effect
	kind, target, valued string
}

// findCommand looks up a command by its name or an alias. A group is a name that other commands start with.
func (c *Client) findCommand(path string) (found row, isGroup bool) {
	for line := range rows(c.commands) {
		if !strings.Contains(line, path) {
			continue
		}
		columns := strings.Split(line, "\t")
		for name := range strings.SplitSeq(columns[0]+","+columns[1], ",") {
			if name == path {
				found = row{columns[0], effect(columns[2]), columns[3], columns[4], columns[5]}
			}
			isGroup = isGroup || strings.HasPrefix(name, path+" ")
		}
	}
	return found, isGroup
}

func parseKind(name string) Kind {
	switch name {
	case "contribute":
		return Contribute
	case "repository":
		return Administer
	}
	return Maintain
}
