package shell

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// These follow the cmdlets for which no other command does the same.

// inputOr returns a parameter's value, or else what the pipe gives.
func (w *walker) inputOr(s *state, given arguments, name string) string {
	if value, isGiven := given.named[name]; isGiven {
		return value
	}
	if !w.fed {
		return null
	}
	return fromItems(outputItems(w.stdinText(s)))
}

func (w *walker) printing(s *state, value string) []*state {
	w.emit(s, value)
	return s.ending(LikelySuccess)
}

func (w *walker) joinPath(s *state, _ invocation, given arguments) []*state {
	joined := textOf(w.inputOr(s, given, "path"))
	for _, child := range append([]string{given.named["childpath"]}, given.rest...) {
		if !isParameter(child) {
			joined = strings.TrimRight(joined, `/\`) + "/" + strings.TrimLeft(textOf(child), `/\`)
		}
	}
	return w.printing(s, strings.ReplaceAll(joined, `\`, "/"))
}

func (w *walker) splitPath(s *state, _ invocation, given arguments) []*state {
	folder, leaf := path.Split(strings.TrimRight(w.providerPath(s, textOf(w.inputOr(s, given, "path"))), "/"))
	switch {
	case len(given.rest) > 0 || !word.Known(leaf):
		return w.printing(s, word.Unknown)
	case given.has("leaf"):
		return w.printing(s, leaf)
	case folder == "/":
		return w.printing(s, folder)
	}
	return w.printing(s, strings.TrimSuffix(folder, "/"))
}

func (w *walker) renameItem(s *state, call invocation, given arguments) []*state {
	from := w.providerPath(s, given.text("path"))
	given.named["destination"] = path.Join(path.Dir(from), path.Base(w.providerPath(s, given.text("newname"))))
	return w.runAs(s, "mv -T -- $path $destination", call, given)
}

func (w *walker) newItem(s *state, call invocation, given arguments) []*state {
	if name := given.text("name"); name != "" {
		given.named["path"] = cmp.Or(given.text("path"), ".") + "/" + name
	}
	kind := strings.ToLower(given.text("itemtype"))
	for _, name := range w.paths(s, call, given, "path") {
		made := word.Path(s.dir, name)
		switch {
		case strings.HasPrefix(kind, "d"):
			s.makeFolder(made)
		case kind == "" || strings.HasPrefix(kind, "f"):
			w.write(s, made, textOf(w.inputOr(s, given, "value")), false, call.source)
		default:
			w.change(s, made, file{}, call.source) // a link
		}
		s.mayHaveCreated = s.mayHaveCreated || !word.Known(made)
		w.emit(s, made)
	}
	return s.ending(LikelySuccess)
}

func (w *walker) setContent(s *state, call invocation, given arguments) []*state {
	value := w.inputOr(s, given, "value")
	text := strings.Join(append(textsOf(itemsOf(value)), ""), "\n")
	if _, isGiven := given.named["path"]; isGiven {
		for _, name := range w.paths(s, call, given, "path") {
			w.write(s, word.Path(s.dir, name), text, given.has("append"), w.pipeline+"\n"+call.source)
		}
	}
	if strings.HasPrefix(call.args[0], "tee") {
		w.emit(s, value)
	}
	return s.ending(LikelySuccess)
}

func (w *walker) addContent(s *state, call invocation, given arguments) []*state {
	given.named["append"] = boolean(success)
	return w.setContent(s, call, given)
}

func (w *walker) getContent(s *state, call invocation, given arguments) []*state {
	names, text := w.paths(s, call, given, "path"), word.Unknown
	if len(names) == 1 && len(given.rest) == 0 && w.captured {
		text = w.data(s, word.Path(s.dir, names[0]))
	}
	if given.has("raw") || strings.Contains(call.args[0], "::") {
		w.emit(s, text)
	} else {
		w.emit(s, markedList(text, outputItems(strings.ReplaceAll(text, "\r\n", "\n"))))
	}
	return s.ending(Either)
}

// getChildItem names the files that it is given, and leaves what a folder holds unknown.
func (w *walker) getChildItem(s *state, call invocation, given arguments) []*state {
	names := w.paths(s, call, given, "path")
	if len(names) == 0 {
		names = []string{"."}
	}
	for _, name := range names {
		item := word.Path(s.dir, name)
		if isFolder, _ := s.folderExists(item); isFolder || len(given.rest) > 0 {
			item = word.Unknown
		}
		w.emit(s, item)
	}
	return s.ending(Either)
}

// startJob follows blocks that run in a shell of their own.
func (w *walker) startJob(s *state, call invocation, _ arguments) []*state {
	return undecided(w.subshell(s, func(inner *state) []*state { return w.runBlocks(inner, call.args[1:]) }))
}

// environmentItem follows a cmdlet on the drive Env:.
func (w *walker) environmentItem(s *state, row *cmdlet, name string, given arguments) []*state {
	switch {
	case !word.Known(name) || strings.Contains(name, "*"):
		s.mayHaveSourced = true
	case word.Listed(row.names, "remove-item"):
		w.remember(s, "env:"+name, null)
	case word.Listed(row.names, "set-item") || word.Listed(row.names, "new-item"):
		w.remember(s, "env:"+name, w.inputOr(s, given, "value"))
	default:
		w.print(s, word.Unknown)
	}
	return s.ending(Either)
}

func (w *walker) writeOutput(s *state, _ invocation, given arguments) []*state {
	w.emit(s, w.inputOr(s, given, "inputobject"))
	return w.printing(s, object(listKind, given.rest...))
}

func (w *walker) forEachObject(s *state, call invocation, given arguments) []*state {
	block, isBlock := blockText(given.named["process"])
	if !isBlock || len(given.named) > 1 || len(given.rest) > 0 || !w.fed {
		w.print(s, word.Unknown)
		return w.runBlocks(s, call.args[1:])
	}
	items := spread(w.inputOr(s, given, ""))
	w.fed = false // The pipe feeds the cmdlet, and not the commands in its block.
	defer func() { w.fed = true }()
	return w.forEachItem(s, items, block)
}

func (w *walker) whereObject(s *state, _ invocation, given arguments) []*state {
	block, isBlock := blockText(given.named["filterscript"])
	for _, item := range spread(w.inputOr(s, given, "")) {
		kept := Either
		if isBlock {
			kept = truth(w.outputOf(s, func(inner *state) []*state { return w.forEachItem(inner, []string{item}, block) }))
		}
		if kept.doubted() == LikelySuccess {
			w.emit(s, item)
		} else if kept == Either {
			w.emit(s, w.blur(item, word.Unknown))
		}
	}
	return s.ending(LikelySuccess)
}

// convertToJSON writes out the texts in a table, since a request's body may name its target.
func (w *walker) convertToJSON(s *state, _ invocation, given arguments) []*state {
	entries, isTable := partsOf(tableKind, w.inputOr(s, given, "inputobject"))
	fields := map[string]string{}
	for i := 0; i+1 < len(entries); i += 2 {
		fields[textOf(entries[i])] = textOf(entries[i+1])
	}
	text, err := json.Marshal(fields)
	if !isTable || err != nil {
		return w.printing(s, word.Unknown)
	}
	return w.printing(s, string(text))
}

func (w *walker) invokeExpression(s *state, call invocation, given arguments) []*state {
	text := strings.Join(textsOf(itemsOf(w.inputOr(s, given, "command"))), "\n")
	return w.runText(s, text, w.pipeline+"\n"+call.source)
}

func (w *walker) invokeCommand(s *state, call invocation, given arguments) []*state {
	block, isBlock := blockText(given.named["scriptblock"])
	if !isBlock || given.has("computername") || given.has("session") {
		w.print(s, word.Unknown)
		return s.ending(Either)
	}
	args := spread(cmp.Or(given.named["argumentlist"], null))
	return w.inScope(s, false, args, func(s *state) []*state { return w.runText(s, block, call.source) })
}

// startProcess joins its arguments with spaces, and the program splits them again.
func (w *walker) startProcess(s *state, call invocation, given arguments) []*state {
	child := Child{Args: []string{w.providerPath(s, given.text("path"))}}
	line := strings.ReplaceAll(given.text("argumentlist"), word.Unknown, word.Several)
	for _, arg := range word.Split(strings.NewReplacer(`\"`, `\"`, `\`, `\\`).Replace(line)) {
		child.Args = append(child.Args, w.withSlashes(s, arg))
	}
	if given.has("workingdirectory") {
		child.Dir = word.Path(s.dir, w.providerPath(s, given.text("workingdirectory")))
	}
	return w.spawn(s, child, call)
}

func (w *walker) invokeWeb(s *state, call invocation, given arguments) []*state {
	words := []string{
		"curl", "--request", strings.ToUpper(cmp.Or(given.text("method"), "GET")), "--url", given.text("uri"),
	}
	if slices.ContainsFunc(given.rest, isSeveral) || isSeveral(given.named["uri"]) {
		words[2] = word.Unknown
	}
	if body := w.inputOr(s, given, "body"); body != null {
		words = append(words, "--data-raw", textOf(body))
	}
	if given.has("infile") {
		words = append(words, "--data", "@"+w.providerPath(s, given.text("infile")))
	}
	if given.has("outfile") {
		words = append(words, "--output", w.providerPath(s, given.text("outfile")))
	}
	states := w.external(s, call.with(words))
	if w.trying {
		return w.raise(states) // A refused request throws.
	}
	return states
}

func (w *walker) setVariable(s *state, _ invocation, given arguments) []*state {
	name := given.text("name")
	if given.has("scope") {
		name = given.text("scope") + ":" + name
	}
	s.mayHaveSourced = s.mayHaveSourced || !word.Known(name)
	w.remember(s, name, w.inputOr(s, given, "value"))
	return s.ending(LikelySuccess)
}

func (w *walker) setAlias(s *state, _ invocation, given arguments) []*state {
	if src := w.parse("& " + PowerShell.Quote(given.text("value")) + " @args"); len(src.stmts) == 1 {
		s.functions = s.functions.With(strings.ToLower(given.text("name")), function{body: src.stmts[0], source: src})
	}
	return s.ending(LikelySuccess)
}

func (w *walker) setEnvironment(s *state, _ invocation, given arguments) []*state {
	if word.Listed("process", strings.ToLower(cmp.Or(given.text("target"), "process"))) ||
		!word.Known(given.text("target")) {
		w.remember(s, "env:"+given.text("name"), given.named["value"])
	}
	return s.ending(LikelySuccess)
}

func (w *walker) getEnvironment(s *state, _ invocation, given arguments) []*state {
	if given.has("target") {
		return w.printing(s, word.Unknown)
	}
	return w.printing(s, w.recall(s, "env:"+given.text("name")))
}
