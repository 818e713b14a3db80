package agent

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"time"
)

type transcriptLine struct {
	Type       string    `json:"type"`
	Time       time.Time `json:"timestamp"`
	Dir        string    `json:"cwd"`
	Session    string    `json:"sessionId"`
	ForkedFrom struct {
		Session string `json:"sessionId"`
	} `json:"forkedFrom"`
	Message struct {
		Model   string `json:"model"`
		Content []struct {
			Type  string          `json:"type"`
			ID    string          `json:"id"`
			Name  string          `json:"name"`
			Input json.RawMessage `json:"input"`
		} `json:"content"`
	} `json:"message"`
}

// lines yields a transcript's lines, without those that are too long to be a payload. Each is valid until the next.
func lines(input io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		reader := bufio.NewReaderSize(input, 256<<10)
		var line []byte
		for {
			part, err := reader.ReadSlice('\n')
			if len(line) <= maxPayload {
				line = append(line, part...)
			}
			switch {
			case errors.Is(err, bufio.ErrBufferFull):
				continue
			case err != nil && !errors.Is(err, io.EOF):
				yield(nil, err)
				return
			case len(line) <= maxPayload && !yield(bytes.TrimPrefix(line, []byte("\uFEFF")), nil) || err != nil:
				return
			}
			line = line[:0]
		}
	}
}

// EachCall gives visit each tool call in a transcript, as the hook would have got it. Other lines are skipped.
func EachCall(transcript io.Reader, visit func(Event, time.Time)) error {
	for text, err := range lines(transcript) {
		if err != nil {
			return err
		}
		var line transcriptLine
		if !bytes.Contains(text, []byte(`"tool_use"`)) || json.Unmarshal(text, &line) != nil {
			continue
		}
		for _, block := range line.Message.Content {
			if block.Type == "tool_use" {
				visit(Event{Name: PreToolUse, Session: line.Session, Dir: line.Dir, Tool: block.Name, Input: block.Input, CallID: block.ID}, line.Time)
			}
		}
	}
	return nil
}
