package shell

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

type fileKind uint8

const (
	uncertainFile fileKind = iota
	writtenFile
	madeFolder
	removedFile
)

// file is what the script has done to a path. It hides what is on disk.
type file struct {
	kind   fileKind
	text   string
	origin string // the command that produced the text
}

// content is a file as it is on disk.
type content struct {
	text string
	err  error
}

var errTooManyFiles = errors.New("too many files have been read")

func (s *state) folderExists(path string) (exists, certain bool) {
	if !word.Known(path) {
		return false, false
	}
	if f, touched := s.files.Get(path); touched {
		return f.kind == madeFolder, f.kind == madeFolder || f.kind != uncertainFile && !s.mayHaveCreated
	}
	if info, err := os.Stat(path); err == nil {
		return info.IsDir(), true
	}
	return false, !s.mayHaveCreated
}

func (s *state) makeFolder(path string) {
	for ; word.Known(path) && filepath.Dir(path) != path; path = filepath.Dir(path) {
		if exists, _ := s.folderExists(path); exists {
			return
		}
		s.files = s.files.With(path, file{kind: madeFolder})
	}
}

// read returns up to limit bytes of a file on disk.
func (w *walker) read(path string, limit int) content {
	if !word.Known(path) {
		return content{err: os.ErrNotExist}
	}
	c, cached := w.contents[path]
	if cached && (len(c.text) >= limit || !errors.Is(c.err, textfile.ErrTooLarge)) {
		return c
	}
	if w.filesRead >= maxFilesRead {
		return content{err: errTooManyFiles}
	}
	data, err := textfile.Bytes(path, limit)
	c = content{strings.TrimPrefix(string(data), "\uFEFF"), err}
	if len(data) > 0 {
		w.filesRead += 1 + len(data)/maxScriptBytes
	}
	if w.contents == nil {
		w.contents = map[string]content{}
	}
	w.contents[path] = c
	return c
}

// data returns a file's text as a value. Once an unknown program has run, only what the script wrote itself is trusted.
func (w *walker) data(s *state, path string) string {
	if f, touched := s.files.Get(path); touched && f.kind == writtenFile {
		return f.text
	} else if touched || s.mayHaveCreated || w.filesRead > maxFilesRead/2 {
		return word.Unknown
	}
	if c := w.read(path, maxDataBytes); c.err == nil && len(c.text) <= maxDataBytes && !strings.Contains(c.text, "\x00") {
		return word.Inferred + c.text
	}
	return word.Unknown
}

func (w *walker) stdinText(s *state) string {
	if s.stdin.file != "" {
		return w.data(s, s.stdin.file)
	}
	return s.stdin.text
}

// change records that a path now holds f, and tells the model.
func (w *walker) change(s *state, path string, f file, source string) {
	if strings.HasPrefix(filepath.ToSlash(path), "/dev/") && !strings.HasPrefix(path, "/dev/shm/") {
		return
	}
	w.produce(len(f.text))
	w.step(1)
	if folder := filepath.Dir(path); folder != w.lastFolder {
		w.lastFolder = folder
		w.step(perFolderSteps)
	}
	s.world = w.model.Change(FileChange{Path: path, Removed: f.kind == removedFile, Source: source}, s.world)
	if word.Known(path) {
		s.files = s.files.With(path, f)
	}
}

// write records text sent to a file.
func (w *walker) write(s *state, path, text string, appends bool, source string) {
	f := file{kind: writtenFile, text: text}
	if !word.Known(text) {
		f.origin = source
	}
	if appends {
		old, touched := s.files.Get(path)
		switch {
		case !touched:
			old.text = w.read(path, maxScriptBytes).text
		case old.kind == uncertainFile:
			old.text = word.Unknown + "\n"
		}
		// Unknown text is not piled up, so that a log file that grows in a loop does not keep the loop going.
		f.text = old.text + text
		if isMerelyUnknown(text) && strings.HasSuffix(old.text, text) {
			f.text = old.text
		}
		if !strings.Contains(old.origin, f.origin) {
			old.origin += "\n" + f.origin
		}
		f.origin = old.origin
	}
	w.change(s, path, f, source)
}
