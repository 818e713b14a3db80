package agent

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"os"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/environ"
)

// Recorded is a tool call in a transcript, as the hook would have got it.
type Recorded struct {
	Call    Call
	Session string
	Time    time.Time
}

// transcript is a file while it is being read. Some agents give the session and the folder only once.
type transcript struct {
	agent        *Agent
	env          environ.Env
	file         string
	session, dir string
	visit        func(Recorded)
}

func (t *transcript) found(id, tool string, input json.RawMessage, at time.Time) {
	from := payload{fault: new(error)}
	call := t.agent.readCall(from, tool, input, t.dir, t.env)
	call.ID = id
	if *from.fault == nil {
		t.visit(Recorded{call, t.session, at})
	}
}

// TranscriptFolders returns where the agents keep the sessions that can be replayed.
func TranscriptFolders(env environ.Env) []string {
	var folders []string
	for _, a := range Listed() {
		if a.readLine != nil {
			folders = append(folders, under(a.Folder(env), a.transcripts))
		}
	}
	return folders
}

// EachCall gives visit each tool call in a transcript of any agent's. Other lines are skipped.
func EachCall(file string, text io.Reader, env environ.Env, visit func(Recorded)) error {
	var readers []*transcript
	for _, a := range Listed() {
		if a.readLine != nil {
			readers = append(readers, &transcript{agent: a, env: env, file: file, visit: visit})
		}
	}
	for line, err := range lines(text) {
		if err != nil {
			return err
		}
		for _, reader := range readers {
			reader.agent.readLine(reader, line)
		}
	}
	return nil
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

// linesOf yields the lines of a file, as far as they can be read.
func linesOf(path string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		file, err := os.Open(path)
		if err != nil {
			return
		}
		defer file.Close()
		for line, err := range lines(file) {
			if err != nil || !yield(line) {
				return
			}
		}
	}
}

func containsAny(text []byte, hints ...string) bool {
	for _, hint := range hints {
		if bytes.Contains(text, []byte(hint)) {
			return true
		}
	}
	return false
}
