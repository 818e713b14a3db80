package shell

import (
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/shell/pwsh"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// evaluate returns the value of a PowerShell expression. It updates s in place, because it runs mid-statement.
func (w *walker) evaluate(s *state, e *pwsh.Expr) string {
	if e.Op == pwsh.Text || e.Op == pwsh.Number {
		return e.Value
	}
	w.descend()
	defer w.ascend()
	w.step(1)
	value := w.evaluateNode(s, e)
	w.produce(len(value))
	return value
}

func (w *walker) evaluateAll(s *state, list []*pwsh.Expr) []string {
	values := make([]string, len(list))
	for i, e := range list {
		values[i] = w.evaluate(s, e)
	}
	return values
}

func (w *walker) evaluateNode(s *state, e *pwsh.Expr) string {
	switch e.Op {
	case pwsh.Variable:
		return w.recall(s, e.Value)
	case pwsh.Block:
		return object(blockKind, e.Value)
	case pwsh.Output, pwsh.Array:
		return w.subexpression(s, e)
	case pwsh.Assign:
		w.settle(s, w.assignObject(s.clone(), e))
		return w.evaluate(s, e.Operands[0])
	case pwsh.Operator:
		return w.operate(s, e)
	default:
		return w.fromOperands(s, e, w.evaluateAll(s, e.Operands))
	}
}

// fromOperands returns the value of an expression whose operands are all evaluated first.
func (w *walker) fromOperands(s *state, e *pwsh.Expr, values []string) string {
	mayBeNull := len(values) > 0 && (values[0] == null || anySeveral(spread(values[0])))
	if e.Op == pwsh.Static || mayBeNull && (e.Op == pwsh.Index || e.Op == pwsh.Method) {
		w.mayThrow = true
	}
	switch e.Op {
	case pwsh.Joined:
		return strings.Join(textsOf(values), "")
	case pwsh.List:
		return object(listKind, values...)
	case pwsh.Table:
		return object(tableKind, values...)
	case pwsh.Parameter:
		return e.Value + strings.Join(values, "")
	case pwsh.Member:
		return w.member(values[0], textOf(values[1]))
	case pwsh.Index:
		return w.itemOf(values[0], values[1])
	case pwsh.Method:
		return w.method(s, e.Operands[0], values[0], strings.ToLower(textOf(values[1])), values[2:])
	case pwsh.Static:
		return w.static(s, e, values)
	case pwsh.Cast:
		return cast(e.Value, values[0])
	case pwsh.Path:
		if values[0] == null {
			return "/dev/null"
		}
		return w.providerPath(s, textOf(values[0]))
	default:
		return word.Unknown
	}
}

func (w *walker) subexpression(s *state, e *pwsh.Expr) string {
	var value string
	if sole := pwsh.Sole(e.Body); sole != nil && sole.Op != pwsh.Assign {
		value = w.evaluate(s, sole)
	} else {
		value = w.outputOf(s, func(inner *state) []*state { return w.stmts(e.Body, []*state{inner}) })
	}
	if e.Op == pwsh.Array {
		return object(listKind, itemsOf(value)...)
	}
	return fromItems(itemsOf(value))
}

// collect runs code in the current shell, and hands each resulting state the output that led to it.
func (w *walker) collect(s *state, run func(*state) []*state, use func(s *state, output string)) []*state {
	earlier, wasCaptured := s.output, w.captured
	s.output, w.captured = "", true
	states := run(s)
	w.captured = wasCaptured
	for _, s := range states {
		output := s.output
		s.output = earlier
		use(s, output)
	}
	return states
}

// outputOf runs code in the middle of an expression. PowerShell has no subshells, so all that it changes stays.
func (w *walker) outputOf(s *state, run func(*state) []*state) string {
	var value string
	keep := func(_ *state, output string) { value = fromItems(outputItems(output)) }
	w.collect(s, func(s *state) []*state { return w.settle(s, run(s.clone())) }, keep)
	return value
}

// settle makes s cover those of some states that go on.
func (w *walker) settle(s *state, states []*state) []*state {
	hasLeft := func(s *state) bool { return s.flow != running }
	if goingOn := slices.DeleteFunc(slices.Clone(states), hasLeft); len(goingOn) > 0 {
		states = goingOn
	}
	for i, other := range likeliest(states) {
		if i == 0 {
			*s = *other
		} else {
			w.absorb(s, other)
		}
	}
	return []*state{s}
}

// automaticVariables are set by PowerShell itself, to values that cannot be predicted.
const automaticVariables = "lastexitcode pid profile host error matches myinvocation psboundparameters pscmdlet " +
	"pshome psversiontable psedition iswindows islinux ismacos iscoreclr executioncontext psculture this _"

// locateVariable returns the key under which a variable is kept, and the scope or drive that its name gives.
func locateVariable(name string) (key, scope string) {
	scope, rest, isScoped := strings.Cut(name, ":")
	scope = strings.ToLower(scope)
	switch {
	case !isScoped && scope == "psitem":
		return pwsh.Key("_"), ""
	case !isScoped:
		return pwsh.Key(name), ""
	case scope == "env" && runtime.GOOS == "windows":
		return strings.ToUpper(rest), scope
	case scope == "env":
		return rest, scope
	case word.Listed("script global local private using variable", scope):
		return pwsh.Key(rest), scope
	}
	return pwsh.Key(name), scope // In "$branch:main", branch is a drive, and there is none.
}

func (w *walker) recall(s *state, name string) string {
	key, _ := locateVariable(name)
	switch key {
	case "$null":
		return null
	case "$true":
		return boolean(LikelySuccess)
	case "$false":
		return boolean(LikelyFailure)
	case "$?":
		return boolean(s.lastCall)
	case "$home":
		return w.scalar(s, "HOME")
	case "$pwd":
		return s.dir
	}
	if v, assigned := s.vars.Get(key); assigned && v.set {
		return v.text
	}
	switch {
	case key == "$args":
		return object(listKind, s.params...)
	case key == "$input":
		return object(listKind, outputItems(w.stdinText(s))...)
	case key == "$psscriptroot" && w.script != "":
		return filepath.Dir(w.script)
	case key == "$pscommandpath":
		return w.script
	case strings.HasPrefix(key, "$") && word.Listed(automaticVariables, key[1:]):
		return word.Unknown
	}
	if v := w.expandable(s, key); v.set {
		return v.text
	}
	return null
}

// remember sets a variable. One that a function sets is its own, unless the name says otherwise.
func (w *walker) remember(s *state, name, value string) {
	key, scope := locateVariable(name)
	_, isLocal := s.shadowed.Get(key)
	switch {
	case key == "$null":
		return
	case scope == "env" && textOf(value) == "":
		w.setEnv(s, key)
		return
	case scope == "env":
		w.setEnv(s, key+"="+w.withSlashes(s, textOf(value)))
		return
	case word.Listed("script global", scope) && isLocal:
		s.shadowed = s.shadowed.With(key, variable{text: value, set: true})
		return
	case !word.Listed("script global", scope):
		w.localize(s, key)
	}
	w.assign(s, key, value)
}

// localize has a variable come back when the running function ends.
func (w *walker) localize(s *state, key string) {
	if _, isLocal := s.shadowed.Get(key); !isLocal && w.calls.inFunction() {
		s.shadowed = s.shadowed.With(key, w.variable(s, key))
	}
}

// assignObject follows an assignment. Each way that its right side can go keeps a value of its own.
func (w *walker) assignObject(s *state, e *pwsh.Expr) []*state {
	target := e.Operands[0]
	finish := func(s *state, value string) {
		if s.flow != running {
			return
		}
		if e.Value != "=" {
			value = w.combine(w.evaluate(s, target), strings.TrimSuffix(e.Value, "="), value, pwsh.Sole(e.Body))
		}
		w.storeObject(s, target, value)
	}
	if sole := pwsh.Sole(e.Body); sole != nil {
		finish(s, w.evaluate(s, sole))
		return s.ending(LikelySuccess)
	}
	run := func(s *state) []*state { return w.stmts(e.Body, []*state{s}) }
	return w.collect(s, run, func(s *state, output string) { finish(s, fromItems(outputItems(output))) })
}

func (w *walker) storeObject(s *state, target *pwsh.Expr, value string) {
	switch target.Op {
	case pwsh.Variable:
		w.remember(s, target.Value, value)
	case pwsh.Cast:
		w.storeObject(s, target.Operands[0], cast(target.Value, value))
	case pwsh.List:
		items := spread(value)
		for i, each := range target.Operands {
			if i == len(target.Operands)-1 && !anySeveral(items) {
				w.storeObject(s, each, fromItems(items[min(i, len(items)):]))
			} else {
				w.storeObject(s, each, fromItems(itemAt(items, i).items))
			}
		}
	case pwsh.Member, pwsh.Index:
		whole, key := w.evaluate(s, target.Operands[0]), textOf(w.evaluate(s, target.Operands[1]))
		w.changeInPlace(s, target.Operands[0], w.withEntry(whole, key, value))
	default: // A static property, such as [Console]::OutputEncoding, moves no target.
	}
}

// changeInPlace changes a list or a table, which a function shares with its caller.
func (w *walker) changeInPlace(s *state, target *pwsh.Expr, value string) {
	if target.Op != pwsh.Variable {
		w.storeObject(s, target, value)
		return
	}
	if key, scope := locateVariable(target.Value); scope != "env" {
		w.assign(s, key, value)
	}
}

func (w *walker) withEntry(whole, key, value string) string {
	entries, isTable := partsOf(tableKind, whole)
	items, isList := partsOf(listKind, whole)
	at, notNumber := strconv.Atoi(key)
	switch {
	case isTable && word.Known(key) && entryAt(entries, key) >= 0:
		entries[entryAt(entries, key)+1] = value
		return object(tableKind, entries...)
	case isTable && word.Known(key):
		return object(tableKind, append(entries, key, value)...)
	case isList && notNumber == nil && at >= 0 && at < len(items) && !anySeveral(spread(whole)):
		items[at] = value
		return object(listKind, items...)
	}
	return w.blur(whole, word.Unknown)
}

func (w *walker) member(value, name string) string {
	entries, isTable := partsOf(tableKind, value)
	_, isList := partsOf(listKind, value)
	lower := strings.ToLower(name)
	switch {
	case isTable && entryAt(entries, name) >= 0:
		return entries[entryAt(entries, name)+1]
	case isTable && lower == "keys":
		return tableColumn(entries, 0)
	case isTable && lower == "values":
		return tableColumn(entries, 1)
	case isTable && word.Known(name) && lower != "count":
		return null
	case word.Listed("source path", lower) && strings.HasPrefix(value, word.Unknown+"/"):
		return value // a program that Get-Command has found
	case anySeveral(spread(value)):
	case lower == "count" && !isTable || lower == "length" && isList:
		return strconv.Itoa(len(itemsOf(value)))
	case isObject(value) || !word.IsAbs(word.Plain(value)):
	// A folder or a file is kept as its path.
	case word.Listed("path fullname providerpath", lower):
		return value
	case word.Listed("parent directory directoryname", lower):
		return filepath.Dir(word.Plain(value))
	case lower == "name":
		return filepath.Base(value)
	}
	return word.Unknown
}

func (w *walker) itemOf(value, index string) string {
	if _, isTable := partsOf(tableKind, value); isTable {
		return w.member(value, textOf(index))
	}
	_, isList := partsOf(listKind, value)
	if at, err := strconv.Atoi(word.Plain(index)); isList && err == nil {
		return fromItems(itemAt(spread(value), at).items)
	}
	return w.blur(value, word.Unknown)
}

func cast(typeName, value string) string {
	_, notNumber := strconv.Atoi(word.Plain(value))
	switch {
	case typeName == "void":
		return null
	case typeName == "string":
		return textOf(value)
	case typeName == "bool":
		return boolean(truth(value))
	case typeName == "array" || strings.HasSuffix(typeName, "]") || strings.HasSuffix(typeName, "arraylist"):
		return object(listKind, itemsOf(value)...)
	case word.Listed("pscustomobject ordered hashtable scriptblock uri", typeName) ||
		typeName == "int" && notNumber == nil:
		return value
	}
	return word.Unknown
}
