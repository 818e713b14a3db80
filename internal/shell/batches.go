package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// xargs follows xargs and GNU parallel, which run a command on words from their input.
func (w *walker) xargs(s *state, call invocation) []*state {
	parsed := argv.Spec{
		Valued:   "-a/--arg-file -d/--delimiter -E -J/-I -L -n/--max-args -P/--max-procs -R -s/--max-chars -S -j/--jobs",
		Attached: "-i -l -e", InOrder: true,
	}.Parse(call.args[1:])
	command, text := parsed.Operands, word.Plain(w.stdinText(s))
	placeholder := parsed.Value("-I", "-i", "--replace")
	isParallel := word.Program(call.args[0]) == "parallel"
	if at := slices.Index(command, ":::"); isParallel && at >= 0 {
		command, text = command[:at], strings.Join(command[at+1:], "\n")
	}
	if placeholder == "" && (parsed.Has("-i", "--replace") ||
		isParallel && strings.Contains(strings.Join(command, " "), "{}")) {
		placeholder = "{}"
	}
	if len(command) == 0 && !isParallel {
		command = []string{"echo"}
	}
	// With unknown input the command may run again, after what its first run has changed.
	batches := [][]string{{word.Several}, {word.Several}}
	if word.Known(text) && !strings.ContainsAny(text, `'"\`) && !parsed.Has("-0", "--null", "--delimiter", "--arg-file") {
		w.forget(text)
		size, _ := strconv.Atoi(parsed.Value("--max-args"))
		batches = batchesOf(text, size, isParallel || parsed.Has("-L", "-l"), placeholder != "")
	}
	children := make([]Child, len(batches))
	for i, batch := range batches {
		args := slices.Concat(command, batch)
		if placeholder != "" {
			args = substituted(command, placeholder, single(batch[0]))
		}
		children[i].Args = args
		if isParallel {
			children[i] = Child{Script: strings.Join(args, " ")}
		}
	}
	return w.spawnAll(s, children, call)
}

func batchesOf(text string, size int, perLine, wholeLines bool) [][]string {
	words := strings.Fields(text)
	switch {
	case len(words) > maxSequence:
		return [][]string{{word.Blurred + word.Several}, {word.Blurred + word.Several}}
	case perLine || wholeLines:
		var batches [][]string
		for line := range strings.SplitSeq(text, "\n") {
			switch fields := strings.Fields(line); {
			case len(fields) == 0:
			case wholeLines:
				batches = append(batches, []string{strings.TrimLeft(line, " \t")})
			default:
				batches = append(batches, fields)
			}
		}
		return batches
	case size > 0 && len(words) > 0:
		return slices.Collect(slices.Chunk(words, size))
	}
	return [][]string{words}
}

func substituted(args []string, placeholder, with string) []string {
	out := make([]string, len(args))
	for i, arg := range args {
		out[i] = strings.ReplaceAll(arg, placeholder, with)
	}
	return out
}

// find follows the commands of find -exec and fd --exec, on names that are not known.
func (w *walker) find(s *state, call invocation) []*state {
	actions := "-exec -execdir -ok -okdir"
	if word.Program(call.args[0]) == "fd" {
		actions = "-x -X --exec --exec-batch"
	}
	found := word.Unknown
	plain := call.plain()
	if word.Program(plain[0]) == "find" && len(plain) > 2 && !strings.HasPrefix(plain[1], "-") &&
		strings.HasPrefix(plain[2], "-") {
		found = plain[1] + "/" + word.Unknown
	}
	var children []Child
	for args := call.args[1:]; len(args) > 0; args = args[1:] {
		if args[0] == "-delete" {
			w.change(s, word.Path(s.dir, found), file{kind: removedFile}, call.source)
		}
		if !word.Listed(actions, args[0]) {
			continue
		}
		end := slices.IndexFunc(args, func(arg string) bool { return arg == ";" || arg == "+" })
		if end < 0 {
			end = len(args)
		}
		child := Child{Args: substituted(substituted(args[1:end], "{}", found), "{//}", word.Unknown)}
		if strings.HasSuffix(args[0], "dir") {
			child.Dir = word.Unknown
		}
		// It runs once for each name, so a second run follows what the first has changed.
		children, args = append(children, child, child), args[end-1:]
	}
	w.print(s, word.Unknown)
	return w.spawnAll(s, children, call)
}

func (w *walker) spawnAll(s *state, children []Child, call invocation) []*state {
	stdin := s.stdin
	s.stdin = input{text: word.Unknown}
	states := w.apply(s, Result{World: s.world, Then: children}, call)
	for _, s := range states {
		s.stdin, s.status = stdin, Either
	}
	return states
}
