package ghwrite

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

func TestTablesAreWellFormed(t *testing.T) {
	sources := strings.Split("url,-R,GH_REPO,default,remotes,folder,argument,second argument,link,account,node-id,endpoint", ",")
	for line := range rows(commandTable) {
		columns := strings.Split(line, "\t")
		if found, _ := findCommand(columns[0]); len(columns) != 6 || found.name != columns[0] || (found.effect == "write") != (found.target != "-") {
			t.Fatalf("bad row: %q", line)
		}
		for _, source := range regexp.MustCompile("; | > ").Split(columns[4], -1) {
			if source != "-" && source != "--user" && !slices.Contains(sources, source) && !strings.Contains(columns[5], source) {
				t.Errorf("%s has no source %q", columns[0], source)
			}
		}
	}
	for line := range rows(toolTable) {
		if columns := strings.Split(line, "\t"); len(columns) != 4 || columns[1] == "write" && readsByName(columns[0]) {
			t.Errorf("bad row, or a write that reads by its name: %q", line)
		}
	}
}

// A command, an alias or a flag with a value that the real gh has and the table lacks shows up here.
func TestTableCoversRealGh(t *testing.T) {
	h, gh := testkit.NewHome(t), testkit.Tool(t, "gh")
	h.Set("GH_NO_UPDATE_NOTIFIER", "1")
	h.Set("GH_TELEMETRY", "false")
	heading := regexp.MustCompile(`^#+ gh((?: [a-z][a-z0-9-]*)+)`)
	valued := regexp.MustCompile(`^ +(?:(-\w), )?(--[\w-]+) [^ -][^ ]*  `)
	var current row
	commands := 0
	for line := range strings.Lines(h.Must("", gh, "help", "reference")) {
		line = strings.TrimRight(line, "\r\n")
		if name := heading.FindStringSubmatch(line); name != nil {
			var isGroup bool
			path := strings.TrimSpace(name[1])
			if current, isGroup = findCommand(path); current.name == "" && !isGroup && !slices.Contains([]string{"co", "help", "reference"}, path) {
				t.Errorf("gh %s is not in the table", path)
			}
			commands++
		} else if flag := valued.FindStringSubmatch(line); flag != nil && current.effect == "write" && !strings.Contains(line, "[=") {
			if !slices.Contains(strings.Fields(current.valued), strings.TrimPrefix(flag[1]+"/"+flag[2], "/")) {
				t.Errorf("gh %s: %s takes a value", current.name, flag[2])
			}
		} else if strings.HasPrefix(line, "gh ") && current.effect == "write" {
			for alias := range strings.SplitSeq(line, ", ") {
				if found, _, _ := splitCommand(strings.Fields(alias)[1:]); found.name != current.name {
					t.Errorf("%s is an alias of gh %s", alias, current.name)
				}
			}
		}
	}
	if commands < 100 {
		t.Errorf("only %d commands were found in gh's help", commands)
	}
}
