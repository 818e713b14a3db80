package shell

import "fmt"

// The limits keep any walk within a second and 256 MB. docs/limits.md repeats them.
const (
	maxText        = 8 << 20  // bytes in a command, or in one value
	maxParseMemory = 80 << 20 // bytes allocated while parsing one text
	maxParseFrames = 4000     // parser stack frames, which is about 400 levels of nesting
	maxDepth       = 1000     // nested statements, expansions and calls
	maxSteps       = 200_000  // statements times the states that reach them
	maxExpanded    = 96 << 20 // bytes produced by all expansions
	maxBraceWords  = 16384    // words from one brace expression

	perFolderSteps = 10  // the model looks at the disk for each folder in which a file is written
	perItemCost    = 256 // what a field or a copied variable counts for, in expanded bytes

	maxScriptBytes = 256 << 10 // a longer script on disk is only searched as text
	maxScriptSteps = 30_000    // steps for one script on disk, with what it calls
	maxFilesRead   = 256
	maxDataBytes   = 64 << 10 // a longer data file has unknown contents

	// Past these, values become unknown and the walk goes on.
	maxStates      = 24
	unrollSteps    = 40_000 // loops are unrolled until the walk has used this many steps
	maxRounds      = 200    // rounds of a loop whose condition is known
	maxSequence    = 100    // numbers in {1..N}
	maxGlobEntries = 50_000 // directory entries read for all globs
)

// LimitError says that a script is too large or too involved to follow.
type LimitError struct {
	What  string
	Limit int
}

func (e *LimitError) Error() string { return fmt.Sprintf("more than %d %s", e.Limit, e.What) }

// exceed unwinds the walk to the nearest call of bounded.
func exceed(what string, limit int) { panic(&LimitError{what, limit}) }

// bounded runs part of the walk, and restores the walker's position if that part passes a limit.
func (w *walker) bounded(walk func()) (limit *LimitError) {
	saved := w.position
	defer func() {
		if fault := recover(); fault != nil {
			var isLimit bool
			limit, isLimit = fault.(*LimitError)
			if !isLimit {
				panic(fault)
			}
			w.position = saved
		}
	}()
	walk()
	return nil
}

func (w *walker) step(count int) {
	w.steps += count
	if w.steps > w.stepLimit {
		exceed("steps", maxSteps)
	}
}

func (w *walker) descend() {
	w.depth++
	if w.depth > maxDepth {
		exceed("levels of nesting", maxDepth)
	}
}

func (w *walker) ascend() { w.depth-- }

// produce charges for a value of the given size.
func (w *walker) produce(size int) {
	if size > maxText {
		exceed("bytes in one value", maxText)
	}
	w.expanded += size
	if w.expanded > maxExpanded {
		exceed("bytes of expanded text", maxExpanded)
	}
}
