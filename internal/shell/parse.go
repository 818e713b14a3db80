package shell

import (
	"io"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-guardrails/git-guardrails/internal/shell/pwsh"
)

// source is a parsed text.
type source struct {
	text  string
	stmts []*syntax.Stmt // if err is set, those before the error, which a shell would still run
	err   error
}

func (src *source) textOf(node syntax.Node) string {
	from, to := int(node.Pos().Offset()), int(node.End().Offset())
	if from > to || to > len(src.text) {
		return src.text
	}
	return src.text[from:to]
}

type sourceKey struct {
	text    string
	dialect Dialect
}

func (w *walker) parse(text string) *source {
	key := sourceKey{text, w.dialect}
	if cached := w.parsed[key]; cached != nil {
		return cached
	}
	w.produce(len(text))
	w.step(len(text) / 256)
	if w.parsed == nil {
		w.parsed = map[sourceKey]*source{}
	}
	w.parsed[key] = w.dialect.parse(text)
	return w.parsed[key]
}

func (d Dialect) parse(text string) *source {
	switch d {
	case PowerShell:
		return parsePowerShell(text)
	case Zsh:
		return parseAs(syntax.LangZsh, asBashReads(text))
	default:
		src := parseAs(syntax.LangBash, asBashReads(text))
		if src.err == nil {
			return src
		}
		// The shell may be zsh after all, since no payload says which it is.
		if zsh := parseAs(syntax.LangZsh, src.text); zsh.err == nil {
			return zsh
		}
		return src
	}
}

func parsePowerShell(text string) *source {
	stmts, fault := pwsh.Parse(text)
	switch {
	case fault == nil:
		return &source{text: text, stmts: stmts}
	case fault.Limit > 0:
		exceed(fault.What, fault.Limit)
	}
	return &source{text: text, err: fault}
}

func parseAs(language syntax.LangVariant, text string, extra ...syntax.ParserOption) *source {
	src := &source{text: text}
	parser := syntax.NewParser(append(extra, syntax.Variant(language))...)
	for stmt, err := range parser.StmtsSeq(&wary{text: text}) {
		src.err = err
		if err != nil {
			break
		}
		src.stmts = append(src.stmts, stmt)
	}
	return src
}

// asBashReads rewrites the spellings in which the parser would miss a command that bash runs.
func asBashReads(text string) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "")
	if strings.Contains(text, "\r") {
		// To bash a carriage return is an ordinary character: it continues no line and starts no comment.
		text = strings.NewReplacer("\\\r\n", "\\ \n", "\r\n", "\n", "\r", "\uFFFD").Replace(text)
	}
	if !hasHashBeforeContinuation(text) {
		return text
	}
	// A backslash does not continue a comment. Each repair can bring further lines into view.
	for range maxRounds {
		repaired := []byte(text)
		for _, stmt := range parseAs(syntax.LangBash, text, syntax.KeepComments(true)).stmts {
			syntax.Walk(stmt, func(node syntax.Node) bool {
				if comment, ok := node.(*syntax.Comment); ok && strings.HasSuffix(comment.Text, "\\\n") {
					at := int(comment.Hash.Offset())
					if end := strings.Index(text[at:], "\\\n"); end >= 0 {
						repaired[at+end] = ' '
					}
				}
				return true
			})
		}
		if string(repaired) == text {
			break
		}
		text = string(repaired)
	}
	return text
}

func hasHashBeforeContinuation(text string) bool {
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\\\n") && strings.Contains(line, "#") {
			return true
		}
	}
	return false
}

// wary feeds the parser, and stops it before its recursion or its tree grows too large. The parser has no limits of its
// own, and a Go stack overflow cannot be recovered from.
type wary struct {
	text          string
	at, checkedAt int
	baseAlloc     uint64
}

func (r *wary) Read(buffer []byte) (int, error) {
	if r.at == len(r.text) {
		return 0, io.EOF
	}
	if r.at > 0 {
		r.check()
	}
	count := copy(buffer, r.text[r.at:])
	r.at += count
	return count, nil
}

func (r *wary) check() {
	const memoryCheckInterval = 32 << 10
	var frame [1]uintptr
	if runtime.Callers(maxParseFrames, frame[:]) > 0 {
		exceed("levels of nesting", maxParseFrames/10)
	}
	if r.at < r.checkedAt+memoryCheckInterval {
		return
	}
	r.checkedAt = r.at
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	if r.baseAlloc == 0 {
		r.baseAlloc = memory.TotalAlloc
	}
	if memory.TotalAlloc-r.baseAlloc > maxParseMemory {
		exceed("bytes of syntax tree", maxParseMemory)
	}
}
