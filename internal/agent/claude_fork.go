package agent

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// fork is a session of Claude Code's that was made from another, which its event does not name.
type fork struct {
	session, transcript string
	secondsIdle         *float64
}

// parents returns the sessions that the fork may have been made from. Its transcript may name one, if it is there
// yet; else the parent is a session of the same project that last answered when the event says that it did.
func (f fork) parents(now time.Time) []string {
	const slack = 5 * time.Second
	var parents []string
	eachClaudeLine(f.transcript, func(line claudeLine) {
		for _, id := range []string{line.Session, line.ForkedFrom.Session} {
			if id != "" && id != f.session {
				parents = []string{id}
			}
		}
	})
	if parents != nil || f.secondsIdle == nil {
		return parents
	}
	answered := now.Add(-time.Duration(*f.secondsIdle * float64(time.Second)))
	entries, _ := os.ReadDir(filepath.Dir(f.transcript))
	for _, entry := range entries {
		id, isTranscript := strings.CutSuffix(entry.Name(), ".jsonl")
		info, err := entry.Info()
		if !isTranscript || err != nil || info.ModTime().Before(answered.Add(-slack)) {
			continue
		}
		var last time.Time
		eachClaudeLine(filepath.Join(filepath.Dir(f.transcript), entry.Name()), func(line claudeLine) {
			if line.Type == "assistant" && line.Message.Model != "<synthetic>" {
				last = line.Time
			}
		})
		if last.Sub(answered).Abs() <= slack {
			parents = append(parents, id)
		}
	}
	return parents
}

func eachClaudeLine(file string, visit func(claudeLine)) {
	for text := range linesOf(file) {
		var line claudeLine
		_ = json.Unmarshal(text, &line) // A field of another shape leaves the rest filled in.
		visit(line)
	}
}
