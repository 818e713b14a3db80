package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-guardrails/git-guardrails/internal/shell/pwsh"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// pwshStatement follows the statements that bash has no node for.
func (w *walker) pwshStatement(cmd syntax.Command, s *state) []*state {
	switch cmd := cmd.(type) {
	case *pwsh.Emit:
		return noted(w.emitValue(cmd.Value, s))
	case *pwsh.Test:
		status := truth(w.evaluate(s, cmd.Value))
		s.status, s.lastCall = status, Either
	case *pwsh.Call:
		return noted(w.pwshCall(cmd, s))
	case *pwsh.Pipeline:
		return noted(w.objectPipe(cmd, s))
	case *pwsh.Try:
		return w.try(cmd, s)
	case *pwsh.Throw:
		s.flow, s.status = throwing, failure
	case *pwsh.Params:
		w.nameArguments(cmd.List, s)
	}
	return []*state{s}
}

// noted keeps each state's status for $?.
func noted(states []*state) []*state {
	for _, s := range states {
		s.lastCall = s.status
	}
	return states
}

func (w *walker) emitValue(e *pwsh.Expr, s *state) []*state {
	if e.Op == pwsh.Assign {
		return w.assignObject(s, e)
	}
	value := w.evaluate(s, e)
	isStep := e.Op == pwsh.Operator && word.Listed("++ -- x++ x--", e.Value)
	if !isStep {
		w.emit(s, value)
	}
	if len(e.Body) > 0 {
		return s.ending(Either)
	}
	return s.ending(LikelySuccess)
}

// objectPipe runs each stage to its end before the next, where PowerShell would interleave them.
func (w *walker) objectPipe(pipeline *pwsh.Pipeline, s *state) []*state {
	saved, stdin, last := w.position, s.stdin, len(pipeline.Stages)-1
	w.pipeline = w.source.textOf(pipeline)
	states, status := []*state{s}, LikelySuccess
	for _, stage := range pipeline.Stages[:last] {
		run := func(s *state) []*state { return w.stmt(stage, []*state{s}) }
		feed := func(s *state, output string) {
			s.stdin = input{text: output}
			status = and(status, s.status)
		}
		states = w.each(likeliest(states), func(s *state) []*state { return w.collect(s, run, feed) })
		w.fed = true
	}
	states = w.stmt(pipeline.Stages[last], states)
	for _, s := range states {
		s.stdin = stdin
		if status.doubted() != LikelySuccess {
			s.status = Either
		}
	}
	w.position = saved
	return states
}

// raise makes a failure end all that is running. Where no catch waits, one that is merely possible changes nothing.
func (w *walker) raise(states []*state) []*state {
	for _, s := range states {
		switch {
		case s.flow != running:
		case s.status == failure:
			s.flow = throwing
		case s.status.doubted() != LikelySuccess && w.trying:
			thrown := s.clone()
			thrown.flow = throwing
			states = append(states, thrown)
		}
	}
	return states
}

func (w *walker) nameArguments(params []pwsh.Param, s *state) {
	var signature []parameter
	for _, param := range params {
		names := strings.ToLower(strings.Join(append([]string{param.Name}, param.Aliases...), "/"))
		signature = append(signature, parameter{
			names: names, isSwitch: param.Switch, isPositional: !param.Switch && !param.Rest,
		})
	}
	given := bind(signature, s.params)
	for _, param := range params {
		value, isGiven := given.named[strings.ToLower(param.Name)]
		switch {
		case isGiven:
		case param.Rest:
			value = object(listKind, given.rest...)
		case anySeveral(s.params) || w.fed:
			value = word.Unknown
		case param.Default != nil:
			value = w.evaluate(s, param.Default)
		case param.Switch:
			value = boolean(failure)
		default:
			value = null
		}
		w.remember(s, param.Name, value)
	}
	s.params = given.rest
}

// parameter is one that a cmdlet or a function has.
type parameter struct {
	names                  string // in lower case, with slashes; the first is its own
	isSwitch, isPositional bool
}

func (p parameter) name() string {
	name, _, _ := strings.Cut(p.names, "/")
	return name
}

// arguments are a call's values, by the names of their parameters.
type arguments struct {
	named map[string]string
	rest  []string // what no parameter takes, in order
}

func (a arguments) text(name string) string { return word.Plain(textOf(a.named[name])) }

func (a arguments) has(name string) bool {
	value, isGiven := a.named[name]
	return isGiven && truth(value).doubted() != LikelyFailure
}

// commonParameters take a value in every cmdlet that has them.
const commonParameters = "erroraction/ea warningaction/wa errorvariable/ev outvariable/ov informationaction " +
	"progressaction encoding filter include exclude credential width"

// findParameter takes a name that is cut short too. One letter never names a common one, so `rm -f x` keeps its x.
func findParameter(signature []parameter, name string) (parameter, bool) {
	if len(name) > 1 {
		for names := range strings.FieldsSeq(commonParameters) {
			signature = append(slices.Clip(signature), parameter{names: names})
		}
	}
	for _, wanted := range []string{"/" + name + "/", "/" + name} {
		for _, p := range signature {
			if strings.Contains("/"+p.names+"/", wanted) {
				return p, true
			}
		}
	}
	return parameter{}, false
}

func isParameter(value string) bool {
	return len(value) > 1 && value[0] == '-' && value[1] != '-' && !numberIn(value).known
}

func bind(signature []parameter, values []string) arguments {
	given := arguments{named: map[string]string{}}
	var unnamed []string
	for i := 0; i < len(values); i++ {
		name, value, hasValue := strings.Cut(values[i], ":")
		p, isKnown := parameter{}, false
		if isParameter(name) {
			p, isKnown = findParameter(signature, strings.ToLower(name[1:]))
		}
		switch {
		case !isKnown:
			unnamed = append(unnamed, values[i])
		case hasValue:
			given.named[p.name()] = value
		case p.isSwitch || i+1 == len(values):
			given.named[p.name()] = boolean(success)
		default:
			i++
			given.named[p.name()] = values[i]
		}
	}
	for _, value := range unnamed {
		at := slices.IndexFunc(signature, func(p parameter) bool {
			_, isTaken := given.named[p.name()]
			return p.isPositional && !isTaken
		})
		if at < 0 || isParameter(value) {
			given.rest = append(given.rest, value)
		} else {
			given.named[signature[at].name()] = value
		}
	}
	return given
}
