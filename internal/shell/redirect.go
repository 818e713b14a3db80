package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// sink is where a statement's output goes, if not to its parent's.
type sink struct {
	diverted bool
	path     string // empty if the output is of no further interest
	appends  bool
}

// redirected runs a statement's command with its redirections in force.
func (w *walker) redirected(stmt *syntax.Stmt, s *state) []*state {
	if len(stmt.Redirs) == 0 {
		return w.command(stmt.Cmd, s)
	}
	text, untouched := w.source.textOf(stmt), s.clone()
	stdin, earlier, saved := s.stdin, s.output, w.position
	var out sink
	for _, redirect := range stmt.Redirs {
		w.redirect(s, redirect, &out, text)
	}
	redirectsInput := s.stdin != stdin
	if redirectsInput {
		w.pipeline, w.fed = w.pipeline+"\n"+text, true
	}
	if out.diverted {
		s.output, w.captured = "", out.path != ""
	}
	states := w.command(stmt.Cmd, s)
	w.position = saved
	for _, s := range states {
		if redirectsInput {
			s.stdin = stdin
		}
		if out.path != "" {
			w.write(s, out.path, outputText(s.output), out.appends, w.pipeline+"\n"+text)
		}
		if out.diverted {
			s.output = earlier
		}
	}
	if _, isSimple := stmt.Cmd.(*syntax.CallExpr); isSimple && w.unmatched {
		return append(states, untouched.withStatus(failure)) // zsh opens no file for a command that it skips.
	}
	return states
}

func (w *walker) redirect(s *state, redirect *syntax.Redirect, out *sink, source string) {
	descriptor := ""
	if redirect.N != nil {
		descriptor = redirect.N.Value
	}
	operator := redirect.Op.String()
	if strings.HasPrefix(operator, "<") && operator != "<>" {
		in := w.inputOf(s, redirect)
		if descriptor == "" || descriptor == "0" {
			s.stdin = in
		}
		return
	}
	target := word.Plain(single(strings.Join(w.fields(s, redirect.Word), " ")))
	isStdout := (descriptor == "" || descriptor == "1") && operator != "<>"
	if operator == ">&" && strings.Trim(target, "0123456789-"+word.Unknown) == "" ||
		strings.HasPrefix(target, "/dev/std") || target == "/dev/null" {
		if isStdout && target != "1" && target != "/dev/stdout" {
			w.closeSink(s, out, source)
			*out = sink{diverted: true}
		}
		return
	}
	next := sink{diverted: true, path: word.Path(s.dir, target), appends: strings.Contains(operator, ">>")}
	if !isStdout {
		w.write(s, next.path, word.Unknown, next.appends, source)
		return
	}
	w.closeSink(s, out, source)
	*out = next
}

// closeSink accounts for a file that is opened for output, and then replaced by a later redirection.
func (w *walker) closeSink(s *state, out *sink, source string) {
	if out.path != "" {
		w.write(s, out.path, "", out.appends, source)
	}
}

func (w *walker) inputOf(s *state, redirect *syntax.Redirect) input {
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		return input{text: w.heredoc(s, redirect)}
	case syntax.WordHdoc:
		return input{text: w.literal(s, redirect.Word) + "\n"}
	case syntax.RdrIn:
		return input{file: word.Path(s.dir, word.Plain(w.literal(s, redirect.Word)))}
	default:
		w.literal(s, redirect.Word)
		return input{text: word.Unknown}
	}
}

func (w *walker) heredoc(s *state, redirect *syntax.Redirect) string {
	if redirect.Hdoc == nil {
		return ""
	}
	text := redirect.Hdoc.Lit()
	if delimiter := redirect.Word.Lit(); delimiter != "" && !strings.Contains(delimiter, `\`) {
		text = w.joined(w.pieces(s, redirect.Hdoc.Parts, inHeredoc))
		// Bash joins continued lines before it looks for the delimiter, so the document may end before the parser thinks.
		if written := w.source.textOf(redirect.Hdoc); strings.Contains(written, "\\\n") {
			if _, rest, endsEarly := strings.Cut("\n"+strings.ReplaceAll(written, "\\\n", ""), "\n"+delimiter+"\n"); endsEarly {
				w.model.Unreadable(rest, "its here-document ends on a continued line")
			}
		}
	}
	if redirect.Op == syntax.DashHdoc {
		var stripped strings.Builder
		for line := range strings.Lines(text) {
			stripped.WriteString(strings.TrimLeft(line, "\t"))
		}
		return stripped.String()
	}
	return text
}
