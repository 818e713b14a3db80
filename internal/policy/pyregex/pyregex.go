// Package pyregex matches regular expressions that are written in Python's syntax, within a time limit.
package pyregex

import (
	"errors"
	"fmt"
	"time"

	"github.com/dlclark/regexp2"
	"github.com/dlclark/regexp2/syntax"
)

// timeLimit bounds one match.
const timeLimit = time.Second

// errTimeLimit is returned by a match that was given up.
var errTimeLimit = fmt.Errorf("the pattern took more than %v to match", timeLimit)

// Pattern is a valid expression. It is compiled when it is first used, since most calls use few of a policy's.
type Pattern struct {
	Source     string
	translated string
	compiled   *regexp2.Regexp
}

// Parse checks an expression. The frame is put around it, in place of %s.
func Parse(source, frame string) (*Pattern, error) {
	translated, err := translate(source)
	if err == nil {
		_, err = syntax.Parse(translated, 0)
	}
	if detail, fromEngine := errors.AsType[*syntax.Error](err); fromEngine {
		err = fmt.Errorf(string(detail.Code), detail.Args...)
	}
	if err != nil {
		return nil, fmt.Errorf("`%s` is not a regular expression: %w", source, err)
	}
	return &Pattern{Source: source, translated: fmt.Sprintf(frame, "(?:"+translated+")")}, nil
}

// The frames.
const (
	Anywhere  = "%s"
	Whole     = `\A%s\z`
	FirstWord = `\A%s\b`
)

// Match reports whether the pattern is found in text.
func (p *Pattern) Match(text string) (bool, error) {
	if p.compiled == nil {
		compiled, err := regexp2.Compile(p.translated, regexp2.None)
		if err != nil {
			return false, err
		}
		compiled.MatchTimeout, p.compiled = timeLimit, compiled
	}
	matched, err := p.compiled.MatchString(text)
	if err != nil {
		return false, errTimeLimit // The engine's own message holds the whole text.
	}
	return matched, nil
}
