package shell

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// glob turns one field into the file names that it matches, or else into its own text.
func (w *walker) glob(s *state, field []piece) []string {
	size, isGlob := 0, false
	for _, p := range field {
		size += len(p.text)
		isGlob = isGlob || p.kind == bare && strings.ContainsAny(p.text, "*?[")
	}
	w.produce(size)
	var builder strings.Builder
	for _, p := range field {
		builder.WriteString(p.text)
	}
	text := builder.String()
	if !isGlob || s.noglob {
		return []string{text}
	}
	glob := word.Plain(asPattern(field))
	switch {
	case !pattern.HasMeta(glob, 0):
		return []string{text}
	case !word.Known(word.Path(s.dir, glob)) && s.nullglob:
		return []string{word.Several}
	case !word.Known(word.Path(s.dir, glob)):
		return []string{strings.ReplaceAll(text, "*", word.Several)}
	}
	names := w.matchFiles(s, glob)
	if len(names) == 0 && !s.nullglob {
		return []string{text}
	}
	return names
}

func (w *walker) matchFiles(s *state, glob string) []string {
	names := []string{""}
	segments := strings.Split(glob, "/")
	for i, segment := range segments {
		var longer []string
		for _, start := range names {
			if i > 0 {
				start += "/"
			}
			if w.entriesRead > maxGlobEntries {
				return []string{start + word.Several}
			}
			if !pattern.HasMeta(segment, 0) {
				longer = append(longer, start+strings.ReplaceAll(segment, `\`, ""))
				continue
			}
			for _, entry := range w.list(s, word.Path(s.dir, start)) {
				hidden := entry[0] == '.' && segment[0] != '.' && !s.dotglob
				if matched, _ := path.Match(strings.ReplaceAll(segment, "[!", "[^"), entry); matched && !hidden {
					longer = append(longer, start+entry)
				}
			}
		}
		names = longer
	}
	last := segments[len(segments)-1]
	if pattern.HasMeta(last, 0) {
		return names
	}
	return slices.DeleteFunc(names, func(name string) bool {
		full := word.Path(s.dir, name)
		if exists, _ := s.folderExists(full); exists || last == "" {
			return !exists
		}
		_, err := os.Lstat(full)
		return err != nil
	})
}

// list returns the names in a folder, with those that the script has made.
func (w *walker) list(s *state, dir string) []string {
	names, cached := w.listings[dir]
	if !cached {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				names = append(names, entry.Name())
			}
		}
		if w.listings == nil {
			w.listings = map[string][]string{}
		}
		w.listings[dir] = slices.Clip(names)
	}
	w.entriesRead += 10 + len(names)
	names = slices.Clip(names)
	for made, f := range s.files.All() {
		w.entriesRead++
		if filepath.Dir(made) == dir && made != dir && f.kind != removedFile && !slices.Contains(names, filepath.Base(made)) {
			names = append(names, filepath.Base(made))
		}
	}
	return names
}
