package shell

import (
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/table"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

type flow uint8

const (
	running flow = iota
	breaking
	continuing
	returning
	exiting
	throwing // in PowerShell, up to the nearest catch
)

// input is what a command reads: text, or a file that is opened only if someone cares.
type input struct{ text, file string }

// state is one way that the shell may be. A state belongs to one set at a time, and is cloned to fork.
type state struct {
	dir, oldDir string
	dirStack    []string
	name        string   // $0
	params      []string // never changed in place
	vars        table.Table[variable]
	shadowed    table.Table[variable] // what the running function's locals hide
	functions   table.Table[function]
	traps       table.Table[string]
	files       table.Table[file]
	stdin       input
	output      string // collected only while it is captured
	world       World
	status      Status
	lastCall    Status // PowerShell's $?, which a condition does not set
	flow        flow
	loops       int // how many loops a break or continue still has to leave

	options
	// unlikely marks a branch that is judged although it will not be taken. It ends where it meets one that will.
	unlikely       bool
	mayHaveCreated bool // a program has run that can make files
	mayHaveSourced bool // unreadable code has run, so an unset variable may be set
}

type options struct {
	errexit, allexport, nounset bool
	noglob, nullglob, dotglob   bool
	globstar                    bool
	emptyEnv                    bool // under env -i
	// These are zsh's shwordsplit, ksharrays and nonomatch.
	splitsWords, countsFromZero, keepsUnmatched bool
}

func (s *state) clone() *state {
	copied := *s
	return &copied
}

func (s *state) ending(status Status) []*state {
	s.status = status
	return []*state{s}
}

func (s *state) sameControl(o *state) bool {
	return s.flow == o.flow && s.loops == o.loops && s.unlikely == o.unlikely
}

func (s *state) samePlace(o *state) bool { return s.dir == o.dir && s.world == o.world }

// sameData ignores the status and the two flags that only ever widen, which merge at no cost.
func (s *state) sameData(o *state) bool {
	return s.samePlace(o) && s.vars.Digest() == o.vars.Digest() && s.shadowed.Digest() == o.shadowed.Digest() &&
		s.functions.Digest() == o.functions.Digest() && s.traps.Digest() == o.traps.Digest() &&
		s.files.Digest() == o.files.Digest() && s.oldDir == o.oldDir && s.stdin == o.stdin && s.output == o.output &&
		s.options == o.options && slices.Equal(s.params, o.params) && slices.Equal(s.dirStack, o.dirStack)
}

func (s *state) covers(o *state) bool {
	return s.sameControl(o) && s.sameData(o) &&
		(s.mayHaveCreated || !o.mayHaveCreated) && (s.mayHaveSourced || !o.mayHaveSourced)
}

// split sorts states by their status. Those that have left the normal flow go in neither branch.
func split(states []*state) (passed, failed, left []*state) {
	for _, s := range states {
		switch {
		case s.flow != running:
			left = append(left, s)
		case s.status == success:
			passed = append(passed, s)
		case s.status == failure:
			failed = append(failed, s)
		default:
			other := s.clone()
			s.unlikely = s.unlikely || s.status == LikelyFailure
			other.unlikely = other.unlikely || other.status == LikelySuccess
			passed, failed = append(passed, s.withStatus(success)), append(failed, other.withStatus(failure))
		}
	}
	return passed, failed, left
}

func (s *state) withStatus(status Status) *state {
	s.status = status
	return s
}

func (status Status) negated() Status {
	return [...]Status{Either, LikelyFailure, LikelySuccess, failure, success}[status]
}

// doubted turns a certain status into a likely one.
func (status Status) doubted() Status {
	return [...]Status{Either, LikelySuccess, LikelyFailure, LikelySuccess, LikelyFailure}[status]
}

func statusOf(truth bool) Status {
	if truth {
		return success
	}
	return failure
}

// likeliest drops the unlikely states, unless there are no others.
func likeliest(states []*state) []*state {
	if slices.ContainsFunc(states, func(s *state) bool { return !s.unlikely }) {
		return slices.DeleteFunc(states, func(s *state) bool { return s.unlikely })
	}
	return states
}

// merged removes duplicates, and blurs what differs once there are too many states.
func (w *walker) merged(states []*state) []*state {
	states = w.mergedBy(states, (*state).sameData)
	if len(states) > maxStates {
		states = w.mergedBy(states, (*state).samePlace)
	}
	if len(states) > maxStates {
		states = w.mergedBy(states, func(_, _ *state) bool { return true })
	}
	return states
}

func (w *walker) mergedBy(states []*state, alike func(a, b *state) bool) []*state {
	kept := states[:0]
	for _, s := range states {
		if i := slices.IndexFunc(kept, func(k *state) bool { return k.sameControl(s) && alike(k, s) }); i >= 0 {
			w.absorb(kept[i], s)
		} else {
			kept = append(kept, s)
		}
	}
	return kept
}

// absorb widens s until it covers o as well.
func (w *walker) absorb(s, o *state) {
	if s.status != o.status {
		s.status = s.status.doubted()
		if s.status != o.status.doubted() {
			s.status = Either
		}
	}
	if s.lastCall != o.lastCall {
		s.lastCall = Either
	}
	s.mayHaveCreated = s.mayHaveCreated || o.mayHaveCreated
	s.mayHaveSourced = s.mayHaveSourced || o.mayHaveSourced
	if s.sameData(o) {
		return
	}
	if s.world != o.world {
		s.world = w.model.Join(s.world, o.world)
	}
	s.dir, s.oldDir, s.output = blurred(s.dir, o.dir), blurred(s.oldDir, o.oldDir), w.blur(s.output, o.output)
	if s.stdin != o.stdin {
		w.forget(s.stdin.text, o.stdin.text)
		s.stdin = input{text: word.Blurred}
	}
	if !slices.Equal(s.params, o.params) {
		w.forget(slices.Concat(s.params, o.params)...)
		s.params = []string{word.Blurred + word.Several}
	}
	if !slices.Equal(s.dirStack, o.dirStack) {
		s.dirStack = []string{word.Blurred}
	}
	s.errexit = s.errexit && o.errexit
	s.allexport, s.dotglob = s.allexport || o.allexport, s.dotglob || o.dotglob
	w.absorbTables(s, o)
}

func (w *walker) absorbTables(s, o *state) {
	names := s.vars.Differences(o.vars)
	w.step(len(names) / 4)
	for _, name := range names {
		mine, theirs := w.variable(s, name), w.variable(o, name)
		w.forget(mine.text, theirs.text)
		text := blurred(mine.text, theirs.text)
		if mine.array || theirs.array {
			text = word.Blurred + word.Several
		}
		isArray, isExported := mine.array || theirs.array, mine.exported || theirs.exported
		s.vars = s.vars.With(name, variable{text: text, set: true, array: isArray, exported: isExported})
	}
	for _, path := range s.files.Differences(o.files) {
		mine, _ := s.files.Get(path)
		theirs, _ := o.files.Get(path)
		if mine.kind != theirs.kind {
			mine.kind = uncertainFile
		}
		mine.text = w.blur(mine.text, theirs.text)
		s.files = s.files.With(path, mine)
	}
	s.mayHaveFunctions(o.functions)
	for _, signal := range s.traps.Differences(o.traps) {
		mine, _ := s.traps.Get(signal)
		if theirs, _ := o.traps.Get(signal); !strings.Contains(mine, theirs) {
			s.traps = s.traps.With(signal, mine+"\n"+theirs)
		}
	}
}

// forget notes the tools that are named in texts which are about to be blurred. A blurred program word may be one of
// those, and no other: after `P=npm` or `P=pnpm`, `$P install` is not git.
func (w *walker) forget(texts ...string) {
	endsWord := func(c rune) bool { return strings.ContainsRune(" \t\n\x00;|&()'\"`=", c) }
	for _, text := range texts {
		w.step(len(text) / 1024)
		for field := range strings.FieldsFuncSeq(word.Plain(text), endsWord) {
			name := strings.ToLower(word.Program(field))
			if slices.Contains(w.Tools, name) && !slices.Contains(w.forgotten, name) {
				w.forgotten = append(w.forgotten, name)
			}
		}
	}
}

// blur forgets two texts that differ.
func (w *walker) blur(a, b string) string {
	if a != b {
		w.forget(a, b)
	}
	return blurred(a, b)
}

// blurred returns a word that stands for either text. What was never known stays merely unknown.
func blurred(a, b string) string {
	switch {
	case a == b:
		return a
	case isMerelyUnknown(a) && isMerelyUnknown(b):
		return word.Unknown
	}
	return word.Blurred
}

func isMerelyUnknown(text string) bool {
	return strings.Trim(text, word.Unknown+word.Several+"\n") == ""
}
