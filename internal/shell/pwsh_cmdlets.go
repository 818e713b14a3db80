package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/shell/pwsh"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// cmdlet is a row of the table of PowerShell's own commands, and of .NET's static methods.
type cmdlet struct {
	names string // in lower case; one that ends in a dash stands for all with that verb
	// params are those that take a value. The ones before a | need not be named, and -name is a switch.
	params string
	// as is the command that does the same, in which $name is a parameter's value and $name=x has a default.
	as string
	// run follows a cmdlet that has no such command. With neither, it only handles text.
	run func(*walker, *state, invocation, arguments) []*state
}

const (
	pathParam = "path/literalpath/lp/pspath/filepath "
	// pathParams are those whose values are paths.
	pathParams = "path destination outfile infile workingdirectory"
)

func cmdlets() []cmdlet {
	return []cmdlet{
		{names: "set-location cd sl chdir", params: pathParam + "| stackname", as: "cd -- $path"},
		{names: "cd..", as: "cd .."},
		{names: "push-location pushd", params: pathParam + "| stackname", as: "pushd -- $path=."},
		{names: "pop-location popd", as: "popd"},
		{names: "get-location gl pwd io.directory::getcurrentdirectory", as: "pwd"},
		{names: "resolve-path rvpa convert-path get-item gi io.path::getfullpath", params: pathParam, as: "realpath $path"},
		{names: "join-path io.path::combine io.path::join", params: "path childpath", run: (*walker).joinPath},
		{names: "split-path", params: pathParam + "| -leaf -parent", run: (*walker).splitPath},
		{names: "io.path::getdirectoryname", params: "path", as: "dirname $path"},
		{names: "get-childitem gci ls dir", params: pathParam, run: (*walker).getChildItem},
		{names: "get-command gcm", params: "name", as: "which $name"},
		{names: "start-job sajb start-threadjob", run: (*walker).startJob},
		{names: "new-temporaryfile io.path::gettempfilename", as: "mktemp"},
		{names: "io.path::gettemppath", as: "mktemp -d"},

		{
			names:  "remove-item ri rm del erase rd rmdir io.file::delete io.directory::delete",
			params: pathParam, as: "rm -- $path",
		},
		{names: "copy-item copy cp cpi io.file::copy", params: pathParam + "destination", as: "cp -- $path $destination=."},
		{
			names:  "move-item move mv mi io.file::move io.directory::move",
			params: pathParam + "destination", as: "mv -- $path $destination=.",
		},
		{names: "rename-item ren rni", params: pathParam + "newname", run: (*walker).renameItem},
		{names: "mkdir md io.directory::createdirectory", params: pathParam, as: "mkdir -- $path"},
		{names: "new-item ni", params: pathParam + "| itemtype/type name value/target", run: (*walker).newItem},
		{names: "set-content sc set-item si clear-content clc clear-item io.file::writealltext io.file::writealllines " +
			"io.file::writeallbytes io.file::create io.file::createtext io.file::openwrite io.streamwriter::new", params: pathParam + "value | -append", run: (*walker).setContent},
		{
			names:  "out-file tee-object tee export-csv export-clixml",
			params: pathParam + "| value/inputobject -append", run: (*walker).setContent,
		},
		{
			names:  "add-content ac io.file::appendalltext io.file::appendalllines",
			params: pathParam + "value", run: (*walker).addContent,
		},
		{names: "get-content gc cat type io.file::readalltext", params: pathParam + "| -raw", run: (*walker).getContent},

		{names: "write-output write echo", params: "inputobject", run: (*walker).writeOutput},
		{
			names: "foreach-object foreach %", params: "process | begin end parallel throttlelimit",
			run: (*walker).forEachObject,
		},
		{names: "where-object where ?", params: "filterscript", run: (*walker).whereObject},
		{names: "convertto-json", params: "inputobject | depth", run: (*walker).convertToJSON},
		{names: "invoke-expression iex", params: "command", run: (*walker).invokeExpression},
		{
			names: "invoke-command icm", params: "scriptblock | argumentlist/args computername session",
			run: (*walker).invokeCommand,
		},
		{names: "start-process saps start diagnostics.process::start", run: (*walker).startProcess, params: "path/filepath " +
			"argumentlist/args | workingdirectory redirectstandardoutput redirectstandarderror redirectstandardinput " +
			"windowstyle verb"},
		{names: "invoke-restmethod irm invoke-webrequest iwr", run: (*walker).invokeWeb,
			params: "uri | method/custommethod body headers contenttype infile outfile form token authentication useragent " +
				"timeoutsec websession sessionvariable proxy"},
		{names: "set-variable sv set new-variable nv", params: "name value | scope option", run: (*walker).setVariable},
		{names: "set-alias sal new-alias nal", params: "name value | scope option", run: (*walker).setAlias},
		{names: "environment::setenvironmentvariable", params: "name value target", run: (*walker).setEnvironment},
		{names: "environment::getenvironmentvariable", params: "name target", run: (*walker).getEnvironment},

		{names: "write-host write-warning write-verbose write-debug write-information write-progress out-null out-host " +
			"start-sleep sleep set-strictmode", run: func(_ *walker, s *state, _ invocation, _ arguments) []*state {
			return s.ending(LikelySuccess)
		}},
		{names: "get- test- select- sort- group- measure- compare- format- convertto- convertfrom- out- write- read- " +
			"select sls sort measure ft fl"},
	}
}

func findCmdlet(name string) *cmdlet {
	verb, _, _ := strings.Cut(name, "-")
	table := cmdlets()
	at := slices.IndexFunc(table, func(row cmdlet) bool {
		return word.Listed(row.names, name) ||
			verb != name && word.Listed(row.names, verb+"-") && !strings.ContainsAny(name, "./")
	})
	if at < 0 {
		return nil
	}
	return &table[at]
}

func (row *cmdlet) signature() []parameter {
	var signature []parameter
	isPositional := true
	for names := range strings.FieldsSeq(row.params) {
		if names == "|" {
			isPositional = false
			continue
		}
		names, isSwitch := strings.CutPrefix(names, "-")
		signature = append(signature, parameter{names, isSwitch, isPositional})
	}
	return signature
}

func (w *walker) runCmdlet(s *state, row *cmdlet, call invocation) []*state {
	w.see(s, call)
	given := bind(row.signature(), call.args[1:])
	var states []*state
	switch path := given.text("path"); {
	case strings.HasPrefix(strings.ToLower(path), "env:"):
		states = w.environmentItem(s, row, strings.TrimLeft(path[len("env:"):], `\/`), given)
	case row.run != nil:
		states = row.run(w, s, call, given)
	case row.as != "":
		states = w.runAs(s, row.as, call, given)
	default:
		states = w.runBlocks(s, call.args[1:])
		for _, s := range states {
			w.print(s, word.Unknown)
			s.status = Either
		}
	}
	if strings.EqualFold(cmp.Or(given.text("erroraction"), w.recall(s, "ErrorActionPreference")), "stop") {
		return w.raise(states)
	}
	return states
}

// runAs follows the command that does the same as a cmdlet.
func (w *walker) runAs(s *state, template string, call invocation, given arguments) []*state {
	var words []string
	for field := range strings.FieldsSeq(template) {
		name, isValue := strings.CutPrefix(field, "$")
		name, otherwise, _ := strings.Cut(name, "=")
		_, isGiven := given.named[name]
		switch {
		case !isValue:
			words = append(words, field)
		case !isGiven && otherwise != "":
			words = append(words, otherwise)
		case word.Listed(pathParams, name):
			words = append(words, w.paths(s, call, given, name)...)
		default:
			words = append(words, given.text(name))
		}
	}
	return w.builtinOrExternal(s, call.with(words))
}

// paths returns the files that a parameter names. Words that are left over, and a pipe's items, count as paths too.
func (w *walker) paths(s *state, call invocation, given arguments, name string) []string {
	value, isGiven := given.named[name]
	var items []string
	switch {
	case isGiven:
		items = itemsOf(value)
	case name == "path" && w.fed:
		items = outputItems(w.stdinText(s))
	}
	_, hasSecond := given.named["destination"]
	if name == "path" && !hasSecond && word.Listed("rm mkdir cat", call.args[0]) {
		items = append(items, slices.DeleteFunc(slices.Clone(given.rest), isParameter)...)
	}
	var paths []string
	for _, item := range items {
		path := w.providerPath(s, textOf(item))
		if strings.Contains(call.args[0], "::") {
			paths = append(paths, word.Path(w.Dir, path)) // .NET does not follow Set-Location.
		} else {
			paths = append(paths, w.glob(s, []piece{{path, bare}})...)
		}
	}
	return paths
}

// static follows [Type]::Name(…), and returns its value.
func (w *walker) static(s *state, e *pwsh.Expr, values []string) string {
	row := findCmdlet(e.Value)
	switch {
	case e.Value == "scriptblock::create" && len(values) == 1:
		return object(blockKind, textOf(values[0]))
	case word.Listed("string::isnullorempty string::isnullorwhitespace", e.Value) && len(values) == 1:
		return boolean(nonEmpty(strings.TrimSpace(textOf(values[0]))).negated())
	case strings.HasSuffix(e.Value, "::new") && strings.Contains(e.Value, "list") && len(values) == 0:
		return listKind
	case row == nil:
		return word.Unknown
	}
	call := invocation{args: append([]string{e.Value}, values...), source: w.source.textOf(e), offset: e.Pos().Offset()}
	return w.outputOf(s, func(inner *state) []*state { return w.runCmdlet(inner, row, call) })
}
