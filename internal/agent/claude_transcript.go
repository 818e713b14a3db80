package agent

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/environ"
)

type claudeLine struct {
	Type       string    `json:"type"`
	Time       time.Time `json:"timestamp"`
	Dir        string    `json:"cwd"`
	Session    string    `json:"sessionId"`
	ForkedFrom struct {
		Session string `json:"sessionId"`
	} `json:"forkedFrom"`
	Message claudeMessage `json:"message"`
	// Data holds a subagent's line, in a record of its progress.
	Data struct {
		Line *claudeLine `json:"message"`
	} `json:"data"`
}

type claudeMessage struct {
	Model   string `json:"model"`
	Content []struct {
		Type, ID, Name string
		Input          json.RawMessage
	} `json:"content"`
}

func readClaudeLine(t *transcript, text []byte) {
	var line claudeLine
	if !bytes.Contains(text, []byte(`"tool_use"`)) || json.Unmarshal(text, &line) != nil {
		return
	}
	t.session, t.dir = line.Session, line.Dir
	if inner := line.Data.Line; inner != nil {
		line.Message = inner.Message
	}
	for _, block := range line.Message.Content {
		if block.Type == "tool_use" {
			t.found(block.ID, block.Name, block.Input, line.Time)
		}
	}
}

// claudeProjects reads the list in the user's state file, and the start of one transcript of each project.
func claudeProjects(env environ.Env) []string {
	const linesRead = 20
	projects := keysIn(under(env.Folder(profileVariable, ""), ".claude.json"), "projects")
	folders, _ := filepath.Glob(under(claudeFolder(env), "projects", "*"))
	for _, folder := range folders {
		files, _ := filepath.Glob(filepath.Join(folder, "*.jsonl"))
		if len(files) == 0 {
			continue
		}
		count := 0
		for text := range linesOf(files[0]) {
			var line claudeLine
			_ = json.Unmarshal(text, &line) // A field of another shape leaves the rest filled in.
			count++
			if line.Dir != "" || count == linesRead {
				projects = append(projects, line.Dir)
				break
			}
		}
	}
	return projects
}
