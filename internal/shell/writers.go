package shell

import (
	"path/filepath"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

type writeStyle uint8

const (
	editsOperands writeStyle = iota
	removesOperands
	copiesInput // to each operand
	copiesToLast
	movesToLast
)

// writer is a program that changes the files that it is given.
type writer struct {
	names    string
	style    writeStyle
	valued   string
	attached string
	needs    string // it writes only with one of these options
	program  string // without one of these options, the first operand is a program or a mode and not a file
	keeps    bool   // the contents stay as they were
}

var writers = []writer{
	{names: "rm unlink rmdir shred trash", style: removesOperands},
	{names: "tee sponge", style: copiesInput},
	{names: "mv", style: movesToLast, valued: "-t/--target-directory -S/--suffix"},
	{
		names: "cp ln install", style: copiesToLast,
		valued: "-t/--target-directory -S/--suffix -m/--mode -o/--owner -g/--group",
	},
	{names: "rsync", style: copiesToLast, valued: "-e/--rsh -f/--filter --exclude --include"},
	{
		names: "sed gsed", valued: "-e/--expression -f/--file -l", attached: "-i",
		needs: "-i --in-place", program: "--expression --file",
	},
	{names: "perl ruby", valued: "-e -E", attached: "-i -M -I", needs: "-i", program: "-e -E"},
	{names: "yq", needs: "-i --inplace --in-place", program: "--from-file"},
	{names: "truncate", valued: "-s/--size -r/--reference"},
	{names: "ed ex vi vim nvim nano", valued: "-c"},
	{names: "touch", valued: "-d/--date -r/--reference -t", keeps: true},
	{names: "chmod chown chgrp", keeps: true},
}

func (w *walker) fileWriter(s *state, name string, call invocation) (known bool) {
	if name == "dd" {
		for _, arg := range call.plain() {
			if target, writes := strings.CutPrefix(arg, "of="); writes {
				w.write(s, word.Path(s.dir, target), word.Unknown, false, call.source)
			}
		}
	}
	if option := outputOption(name); option != "" {
		for _, target := range (argv.Spec{Valued: option + " -H -d -X -u -A -F"}).Parse(call.plain()[1:]).Values("--output") {
			if target != "-" {
				w.write(s, word.Path(s.dir, target), word.Unknown, false, call.source)
			}
		}
	}
	for _, row := range writers {
		if !word.Listed(row.names, name) {
			continue
		}
		parsed := argv.Spec{Valued: row.valued, Attached: row.attached}.Parse(call.plain()[1:])
		if row.needs != "" && !parsed.HasListed(row.needs) {
			return false
		}
		w.writeOperands(s, row, parsed, call.source)
		s.status = Either
		return true
	}
	return false
}

// outputOption returns the option with which a downloader names the file that it writes.
func outputOption(program string) string {
	switch program {
	case "curl":
		return "-o/--output"
	case "wget":
		return "-O/--output-document/--output"
	}
	return ""
}

func (w *walker) writeOperands(s *state, row writer, parsed argv.Parsed, source string) {
	operands := parsed.Operands
	if row.program != "" && !parsed.HasListed(row.program) && len(operands) > 0 {
		// BSD sed takes its backup suffix as a separate, usually empty, word.
		operands = withoutLeading(operands, "")
		operands = operands[min(len(operands), 1):]
	}
	if row.style == copiesToLast || row.style == movesToLast {
		w.copyFiles(s, row.style, parsed, source)
		return
	}
	for _, operand := range operands {
		path := word.Path(s.dir, operand)
		switch {
		case operand == "":
		case row.style == removesOperands:
			w.change(s, path, file{kind: removedFile}, source)
		case row.style == copiesInput:
			w.write(s, path, w.stdinText(s), parsed.Has("-a", "--append"), w.pipeline+"\n"+source)
		case row.keeps:
			s.world = w.model.Change(FileChange{Path: path, Source: source, Metadata: true}, s.world)
		default:
			// An edited script is still followed as it was, which is a better guess than nothing.
			edited, _ := s.files.Get(path)
			if edited.kind == writtenFile {
				edited.text = word.Unknown + "\n" + strings.TrimPrefix(edited.text, word.Unknown+"\n")
			}
			w.change(s, path, edited, source)
		}
	}
	if row.style == copiesInput {
		w.print(s, w.stdinText(s))
	}
}

func (w *walker) copyFiles(s *state, style writeStyle, parsed argv.Parsed, source string) {
	sources, target := parsed.Operands, parsed.Value("--target-directory")
	intoFolder := target != ""
	if !intoFolder && len(sources) > 1 {
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
		isFolder, _ := s.folderExists(word.Path(s.dir, target))
		intoFolder = (isFolder || len(sources) > 1 || strings.HasSuffix(target, "/")) && !parsed.Has("-T")
	}
	for _, name := range sources {
		from, to := word.Path(s.dir, name), word.Path(s.dir, target)
		if intoFolder {
			to = word.Path(to, filepath.Base(name))
		}
		copied, touched := s.files.Get(from)
		if !touched {
			if c := w.read(from, maxDataBytes); c.err == nil && len(sources) == 1 {
				copied = file{kind: writtenFile, text: c.text}
			}
		}
		if copied.kind != writtenFile {
			copied, s.mayHaveCreated = file{}, true
		}
		if target != "" {
			w.change(s, to, copied, source)
		}
		if style == movesToLast {
			w.change(s, from, file{kind: removedFile}, source)
		}
	}
}
