package hub

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

func TestTablesAreWellFormed(t *testing.T) {
	const shared = "-,url,-R,GH_REPO,GITLAB_REPO,default,remotes,folder,argument,second argument,account,--user,node-id,endpoint"
	for _, client := range []*Client{Gh, Glab, Tea} {
		g := New(nil, nil).begin(client, Command{Command: git.Command{LookupEnv: environ.Env{}.Lookup}}, 0)
		for line := range rows(client.commands) {
			columns := strings.Split(line, "\t")
			found, _ := client.findCommand(columns[0])
			if len(columns) != 6 || found.name != columns[0] || (found.effect == writes) != (found.target != "-") {
				t.Fatalf("bad row: %q", line)
			}
			for _, source := range regexp.MustCompile("; | > ").Split(columns[4], -1) {
				_, isOwn := client.source(g, source)
				if !isOwn && !slices.Contains(strings.Split(shared, ","), source) && !strings.Contains(columns[5], source) {
					t.Errorf("%s %s has no source %q", client.name, columns[0], source)
				}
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
			if current, isGroup = Gh.findCommand(path); current.name == "" && !isGroup && !slices.Contains([]string{"co", "help", "reference"}, path) {
				t.Errorf("gh %s is not in the table", path)
			}
			commands++
		} else if flag := valued.FindStringSubmatch(line); flag != nil && current.effect == "write" && !strings.Contains(line, "[=") {
			if !slices.Contains(strings.Fields(current.valued), strings.TrimPrefix(flag[1]+"/"+flag[2], "/")) {
				t.Errorf("gh %s: %s takes a value", current.name, flag[2])
			}
		} else if strings.HasPrefix(line, "gh ") && current.effect == "write" {
			for alias := range strings.SplitSeq(line, ", ") {
				if found, _, _ := Gh.splitCommand(strings.Fields(alias)[1:]); found.name != current.name {
					t.Errorf("%s is an alias of gh %s", alias, current.name)
				}
			}
		}
	}
	if commands < 100 {
		t.Errorf("only %d commands were found in gh's help", commands)
	}
}
