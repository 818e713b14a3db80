package shell

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"mvdan.cc/sh/v3/syntax"

	"github.com/git-guardrails/git-guardrails/internal/shell/pwsh"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// pwshCall finds what a name stands for, in PowerShell's order.
func (w *walker) pwshCall(node *pwsh.Call, s *state) []*state {
	head := w.evaluate(s, node.Args[0])
	program := w.providerPath(s, textOf(head))
	name := strings.ToLower(program)
	call := invocation{args: []string{name}, source: w.source.textOf(node), offset: node.Pos().Offset()}
	if isBlock(head) {
		call.args = append(call.args, w.values(s, node.Args[1:])...)
		return w.inScope(s, node.Dot, call.args[1:], func(s *state) []*state {
			return w.runText(s, textOf(head), call.source)
		})
	}
	if fn, _ := s.functions.Get(name); fn.defined() {
		call.args = append(call.args, w.values(s, node.Args[1:])...)
		w.see(s, call)
		return undecided(w.callFunction(s, fn, call))
	}
	if word.Listed("curl wget", name) && slices.ContainsFunc(node.Args, namesWebParameter) {
		name = "invoke-webrequest" // as both are in Windows PowerShell
	}
	if row := findCmdlet(name); row != nil {
		call.args = append(call.args, w.values(s, node.Args[1:])...)
		return w.runCmdlet(s, row, call)
	}
	if path := w.findScript(s, program); path != "" {
		call.args = append([]string{program}, w.values(s, node.Args[1:])...)
		w.see(s, call)
		return w.runScript(s, path, node.Dot, call)
	}

	call.args = append([]string{program}, w.programArguments(s, node.Args[1:])...)
	s.stdin.text = outputText(s.stdin.text)
	states := w.external(s, call)
	if node.Dot && !word.Known(program) {
		s.mayHaveSourced = true
	}
	if w.trying && !slices.Contains(w.Tools, word.Program(name)) {
		return w.raise(states) // The program may be missing.
	}
	return states
}

func namesWebParameter(arg *pwsh.Expr) bool {
	return arg.Op == pwsh.Parameter && word.Listed("-uri -method -outfile", strings.ToLower(arg.Value))
}

// see tells the model of a command whose arguments are PowerShell's values.
func (w *walker) see(s *state, call invocation) {
	call = call.with(textsOf(call.args))
	w.model.See(w.describe(s, &call))
}

// values evaluates the arguments of a cmdlet, a function or a script.
func (w *walker) values(s *state, args []*pwsh.Expr) []string {
	var values []string
	for _, arg := range args {
		if arg.Op != pwsh.Splat {
			values = append(values, w.evaluate(s, arg))
			continue
		}
		value := w.evaluate(s, arg.Operands[0])
		entries, isTable := partsOf(tableKind, value)
		if !isObject(value) {
			value = w.blur(value, word.Unknown) // A string would be passed letter by letter.
		}
		if !isTable {
			values = append(values, spread(value)...)
		}
		for i := 0; i+1 < len(entries); i += 2 {
			values = append(values, "-"+entries[i]+":"+entries[i+1])
		}
	}
	w.step(len(values) / 16)
	return values
}

// programArguments evaluates the arguments of a program: a string is one, a list is several, and $null is none.
func (w *walker) programArguments(s *state, args []*pwsh.Expr) []string {
	var words []string
	for i, arg := range args {
		values := w.values(s, args[i:i+1])
		if arg.Op == pwsh.List && arg.Value != "" {
			values = strings.Fields(arg.Value) // A list that is spelled out is passed as it is written.
		}
		for _, value := range values {
			for _, item := range itemsOf(value) {
				words = append(words, w.programWords(s, item, arg.Bare)...)
			}
		}
	}
	return words
}

func (w *walker) programWords(s *state, item string, isBare bool) []string {
	switch {
	case isObject(item):
		return textsOf(itemsOf(item))
	case item == word.Blurred:
		return []string{item + word.Several}
	case isBare && (item == "~" || strings.HasPrefix(item, "~/") || strings.HasPrefix(item, `~\`)):
		item = w.providerPath(s, item)
	}
	item = w.withSlashes(s, item)
	if isBare && runtime.GOOS != "windows" {
		return w.glob(s, []piece{{item, bare}})
	}
	return []string{item}
}

// withSlashes reads backslashes as Windows does, in an argument that names a folder.
func (w *walker) withSlashes(s *state, arg string) string {
	if !strings.Contains(arg, `\`) || filepath.Separator == '\\' {
		return arg
	}
	slashed := strings.ReplaceAll(arg, `\`, "/")
	path := word.Plain(slashed[strings.LastIndexByte(slashed, '=')+1:])
	isFolder, _ := s.folderExists(word.Path(s.dir, path))
	if isFolder || strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") ||
		strings.HasPrefix(path, w.scalar(s, "HOME")+"/") {
		return slashed
	}
	return arg
}

// providerPath reads a path as a cmdlet does.
func (w *walker) providerPath(s *state, path string) string {
	path = strings.ReplaceAll(word.Plain(path), `\`, "/")
	if path == "~" || strings.HasPrefix(path, "~/") {
		return w.scalar(s, "HOME") + path[1:]
	}
	return path
}

// findScript returns the .ps1 file that a command word runs, or "".
func (w *walker) findScript(s *state, program string) string {
	path := word.Path(s.dir, program)
	switch {
	case !strings.Contains(program, "/") && strings.EqualFold(filepath.Ext(program), ".ps1"):
		return w.locate(s, program)
	case strings.EqualFold(filepath.Ext(program), ".ps1"):
		return path
	case strings.Contains(program, "/") && filepath.Ext(program) == "":
		if _, err := os.Stat(path + ".ps1"); err == nil {
			return path + ".ps1"
		}
	}
	return ""
}

func (w *walker) runScript(s *state, path string, isDotted bool, call invocation) []*state {
	states := w.inScope(s, isDotted, call.args[1:], func(s *state) []*state { return w.runFile(s, path, call.source) })
	for _, s := range states {
		if s.flow == exiting {
			s.flow, s.status = running, Either // It leaves the script alone.
		}
	}
	return states
}

// inScope runs code with arguments of its own, and unless it is dotted with variables of its own too.
func (w *walker) inScope(s *state, isDotted bool, args []string, run func(*state) []*state) []*state {
	params, shadowed, functions, calls := s.params, s.shadowed, s.functions, w.calls
	w.calls = &activation{caller: calls}
	if !isDotted {
		w.calls.body = &syntax.Stmt{}
		s.openScope()
	}
	s.params = args
	states := run(s)
	w.calls = calls
	for _, s := range states {
		if !isDotted {
			s.closeScope(shadowed)
			s.mayHaveFunctions(functions) // Those that it has defined stay only if they are global.
		}
		s.returnWith(params)
	}
	return undecided(states)
}

// undecided ends a function or a block, which may succeed although its last command has failed.
func undecided(states []*state) []*state {
	for _, s := range states {
		s.status = Either
	}
	return states
}

// forEachItem runs a script block once for each item, which it sees as $_.
func (w *walker) forEachItem(s *state, items []string, block string) []*state {
	return w.loopOver(s, pwsh.Key("_"), items, pwsh.Invoke(block))
}

// runBlocks follows the script blocks that are given to code with no model, which may run each any number of times.
func (w *walker) runBlocks(s *state, values []string) []*state {
	states := []*state{s}
	for _, value := range values {
		if isParameter(value) {
			_, value, _ = strings.Cut(value, ":")
		}
		if block, isBlock := blockText(value); isBlock {
			run := func(s *state) []*state { return w.forEachItem(s, []string{word.Several}, block) }
			states = w.each(states, func(s *state) []*state { return w.collect(s, run, func(*state, string) {}) })
		}
	}
	return states
}

// powerShellProgram follows pwsh -Command TEXT, pwsh -File FILE and their like.
func (w *walker) powerShellProgram(s *state, call invocation) []*state {
	launch := cmdlet{params: "command file encodedcommand/ec -interactive windowstyle workingdirectory/wd " +
		"executionpolicy/ep inputformat/if outputformat/of configurationname settingsfile version"}
	args, mode, dir := call.args[1:], "", s.dir
	for mode == "" && len(args) > 0 && isParameter(strings.Replace(args[0], "--", "-", 1)) {
		option, isKnown := findParameter(launch.signature(), strings.ToLower(strings.TrimLeft(args[0], "-")))
		args = args[1:]
		switch name := option.name(); {
		case !isKnown || option.isSwitch || len(args) == 0:
		case name == "command" || name == "file":
			mode = name
		case name == "encodedcommand":
			mode, args = "command", []string{decodedCommand(args[0])}
		case name == "workingdirectory":
			dir, args = word.Path(dir, w.providerPath(s, args[0])), args[1:]
		default:
			args = args[1:]
		}
	}
	origin := w.pipeline + "\n" + call.source
	run := func(inner *state) []*state {
		w.startShell(inner, nil, PowerShell)
		inner.dir = dir
		switch {
		case len(args) == 0 || args[0] == "-":
			return w.runFile(inner, "/dev/stdin", origin)
		case mode == "file" || mode == "" && word.Program(call.args[0]) == "pwsh":
			return w.runScript(inner, word.Path(dir, w.providerPath(s, args[0])), false, call.with(args))
		}
		return w.runText(inner, strings.Join(args, " "), origin)
	}
	states := w.subshell(s, run)
	for _, s := range states {
		s.output, s.status = outputText(s.output), Either
	}
	return states
}

func decodedCommand(encoded string) string {
	data, err := base64.StdEncoding.DecodeString(word.Plain(encoded))
	if err == nil {
		data, err = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(data)
	}
	if err != nil {
		return word.Unknown
	}
	return string(data)
}

// commandPrompt follows cmd /c TEXT. Of the dialects PowerShell is the nearest, with its backslashes and &&.
func (w *walker) commandPrompt(s *state, call invocation) []*state {
	at := slices.IndexFunc(call.args, func(arg string) bool { return word.Listed("/c //c /k", strings.ToLower(arg)) })
	if at < 0 {
		return w.opaque(s, call)
	}
	text := strings.NewReplacer("&&", "&&", ">&", ">&", "&", ";", "cd /d ", "cd ", "cd /D ", "cd ").
		Replace(strings.Join(call.args[at+1:], " "))
	return w.powerShellProgram(s, call.with([]string{"pwsh", "-Command", text}))
}
