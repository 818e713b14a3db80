package shell

import (
	"os"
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
	if w.dialect == Zsh && !s.noglob && zshPattern(field) {
		w.unmatched = true
		return []string{text[:strings.IndexAny(text, "*?[(<")] + word.Several}
	}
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
		w.unmatched = w.unmatched || w.dialect == Zsh
		return []string{strings.ReplaceAll(text, "*", word.Several)}
	}
	names := w.matchFiles(s, glob)
	if len(names) == 0 && !s.nullglob {
		w.unmatched = w.unmatched || w.dialect == Zsh && !s.keepsUnmatched
		return []string{text}
	}
	return names
}

func (w *walker) matchFiles(s *state, glob string) []string {
	names := []string{""}
	segments := strings.Split(glob, "/")
	for i, segment := range segments {
		var longer []string
		isRecursive := segment == "**" && (s.globstar || w.dialect == Zsh && i < len(segments)-1)
		for _, start := range names {
			if i > 0 && !strings.HasSuffix(start, "/") && (start != "" || segments[0] == "") {
				start += "/"
			}
			if w.entriesRead > maxGlobEntries {
				return []string{start + word.Several}
			}
			switch {
			case isRecursive:
				longer = append(longer, w.descendants(s, start, i == len(segments)-1)...)
			case pattern.HasMeta(segment, 0):
				longer = append(longer, w.matchEntries(s, start, segment)...)
			default:
				longer = append(longer, start+strings.ReplaceAll(segment, `\`, ""))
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

func (w *walker) matchEntries(s *state, start, segment string) []string {
	compiled := w.compile(segment, pattern.EntireString)
	if compiled == nil {
		return nil
	}
	var names []string
	for _, entry := range w.list(s, word.Path(s.dir, start)) {
		hidden := entry[0] == '.' && segment[0] != '.' && !s.dotglob
		if !hidden && compiled.MatchString(entry) {
			names = append(names, start+entry)
		}
	}
	return names
}

// descendants expands **: a folder and those below it, and at the end of a glob their files too. It follows no link.
func (w *walker) descendants(s *state, start string, withFiles bool) []string {
	var names []string
	if start != "" || !withFiles {
		names = append(names, start)
	}
	for _, name := range w.matchEntries(s, start, "*") {
		if w.entriesRead > maxGlobEntries {
			return []string{start + word.Several}
		}
		info, err := os.Lstat(word.Path(s.dir, name))
		if err == nil && info.IsDir() {
			names = append(names, w.descendants(s, name+"/", withFiles)...)
		} else if withFiles {
			names = append(names, name)
		}
	}
	return names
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
	onDisk := names
	names = slices.Clip(names)
	for made, f := range s.files.All() {
		w.entriesRead++
		_, isListed := slices.BinarySearch(onDisk, filepath.Base(made))
		if filepath.Dir(made) == dir && made != dir && f.kind != removedFile && !isListed {
			names = append(names, filepath.Base(made))
		}
	}
	return names
}
