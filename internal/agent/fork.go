package agent

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Parents returns the sessions that a fork may have been made from. The event does not name one. The fork's
// transcript may, if it is there yet; else the parent is a session of the same project that last answered when the
// event says that it did.
func (e Event) Parents(now time.Time) []string {
	const slack = 5 * time.Second
	var parents []string
	eachLine(e.Transcript, func(line transcriptLine) {
		for _, id := range []string{line.Session, line.ForkedFrom.Session} {
			if id != "" && id != e.Session {
				parents = []string{id}
			}
		}
	})
	if parents != nil || e.SecondsIdle == nil {
		return parents
	}
	answered := now.Add(-time.Duration(*e.SecondsIdle * float64(time.Second)))
	entries, _ := os.ReadDir(filepath.Dir(e.Transcript))
	for _, entry := range entries {
		id, isTranscript := strings.CutSuffix(entry.Name(), ".jsonl")
		if info, err := entry.Info(); !isTranscript || err != nil || info.ModTime().Before(answered.Add(-slack)) {
			continue
		}
		var last time.Time
		eachLine(filepath.Join(filepath.Dir(e.Transcript), entry.Name()), func(line transcriptLine) {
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

func eachLine(transcript string, visit func(transcriptLine)) {
	file, err := os.Open(transcript)
	if err != nil {
		return
	}
	defer file.Close()
	for text, err := range lines(file) {
		if err != nil {
			return
		}
		var line transcriptLine
		_ = json.Unmarshal(text, &line) // A field of another shape leaves the rest filled in.
		visit(line)
	}
}
