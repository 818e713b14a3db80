package hub

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

func TestTablesAreWellFormed(t *testing.T) {
	const shared = "-,url,-R,GH_REPO,GITLAB_REPO,default,remotes,folder,argument,second " +
		"argument,account,--user,node-id,endpoint"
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
			current, isGroup = Gh.findCommand(path)
			if current.name == "" && !isGroup && !slices.Contains([]string{"co", "help", "reference"}, path) {
				t.Errorf("gh %s is not in the table", path)
			}
			commands++
		} else if flag := valued.FindStringSubmatch(line); flag != nil && current.effect == "write" &&
			!strings.Contains(line, "[=") {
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

// section returns the lines of a help text under a heading.
func section(help, heading string) []string {
	_, rest, _ := strings.Cut(help, heading)
	var lines []string
	for line := range strings.Lines(strings.TrimLeft(rest, ": \r\n")) {
		line = strings.TrimSpace(line)
		if word.Listed("FLAGS OPTIONS: EXAMPLES", line) || line == "GLOBAL OPTIONS:" {
			break
		}
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// helpTree compares a client's table with the help of each of the real program's commands.
type helpTree struct {
	*testkit.Home
	client *Client
	// names returns the spellings of a command in a line of a help text, its own first.
	names func(line string) []string
	// checkFlags looks at the flags of a command that writes.
	checkFlags func(found row, help string)
	count      int
}

func (tree *helpTree) help(words ...string) testkit.Result {
	return tree.Run("", "", append([]string{tree.client.name}, words...)...)
}

func (tree *helpTree) walk(path ...string) {
	help := tree.help(append(slices.Clone(path), "--help")...).Stdout
	if found, _ := tree.client.findCommand(strings.Join(path, " ")); found.effect == writes {
		tree.checkFlags(found, help)
	}
	for _, line := range section(help, "COMMANDS") {
		names := tree.names(line)
		// A synopsis may have a second line that starts with glab, and its duo hands even --help on to another program.
		if len(names) == 0 || word.Listed("help completion man glab duo", names[0]) {
			continue
		}
		tree.count++
		own, _ := tree.client.findCommand(strings.Join(append(slices.Clone(path), names[0]), " "))
		for _, name := range names {
			spelled := strings.Join(append(slices.Clone(path), name), " ")
			if found, isGroup := tree.client.findCommand(spelled); found.name == "" && !isGroup || found.name != own.name {
				tree.T.Errorf("%s %s is not in the table", tree.client.name, spelled)
				return
			}
		}
		tree.walk(append(slices.Clone(path), names[0])...)
	}
}

func takesValue(found row, flag string) bool {
	return word.Listed(strings.ReplaceAll(found.valued, "/", " "), flag)
}

func TestTableCoversRealGlab(t *testing.T) {
	t.Parallel()
	testkit.Tool(t, "glab")
	tree := &helpTree{
		Home: testkit.NewHome(t), client: Glab, names: func(line string) []string { return strings.Fields(line)[:1] },
	}
	tree.Set("GLAB_CHECK_UPDATE", "false")
	tree.Set("GLAB_SEND_TELEMETRY", "false")
	// Its help does not show which flags take a value, so it is asked about each that the table takes for a switch.
	tree.checkFlags = func(found row, help string) {
		for _, line := range section(help, "FLAGS") {
			flag := regexp.MustCompile(`--[\w-]+`).FindString(line)
			if flag == "--help" || takesValue(found, flag) {
				continue
			}
			if tree.help(append(strings.Fields(found.name), "--help", flag)...).Status != 0 {
				t.Errorf("glab %s: %s takes a value", found.name, flag)
			}
		}
	}
	tree.walk()
	if tree.count < 100 {
		t.Errorf("only %d commands were found in glab's help", tree.count)
	}
}

func TestTableCoversRealTea(t *testing.T) {
	t.Parallel()
	testkit.Tool(t, "tea")
	tree := &helpTree{Home: testkit.NewHome(t), client: Tea, names: func(line string) []string {
		names, _, isCommand := strings.Cut(line, "  ")
		if !isCommand {
			return nil
		}
		return strings.Split(names, ", ")
	}}
	tree.checkFlags = func(found row, help string) {
		for _, line := range section(help, "\nOPTIONS") {
			spellings, _, _ := strings.Cut(line, "  ")
			for spelling := range strings.SplitSeq(spellings, ", ") {
				flag, _, isValued := strings.Cut(spelling, " ")
				if strings.HasPrefix(flag, "-") && isValued != takesValue(found, flag) {
					t.Errorf("tea %s: %s takes a value: %v", found.name, flag, isValued)
				}
			}
		}
	}
	tree.walk()
	if tree.count < 60 {
		t.Errorf("only %d commands were found in tea's help", tree.count)
	}
}
