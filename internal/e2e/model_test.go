//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"sync"
)

// step is one tool call that the scripted model makes.
type step struct {
	tool  string
	input map[string]string
	text  string  // the input of a tool that takes free text
	sub   []*step // what a subagent does
	first func()  // run before the call is sent

	id    string
	heard string // all that the model was sent in reply
}

// model plays scripts. A conversation is known by a tag in its prompt, and gets its steps one per turn.
type model struct {
	sync.Mutex
	scripts  map[string][]*step
	latest   map[string]*step
	calls    int
	requests int
}

func newModel() *model { return &model{scripts: map[string][]*step{}, latest: map[string]*step{}} }

// script registers steps, and returns the tag that starts them.
func (m *model) script(steps []*step) string {
	for _, s := range steps {
		if s.sub != nil {
			s.input["prompt"] = m.script(s.sub)
		}
	}
	m.Lock()
	defer m.Unlock()
	tag := fmt.Sprintf("play-%d-now", len(m.scripts))
	m.scripts[tag] = steps
	return tag
}

// turn is one message of a conversation, as JSON.
type turn struct {
	text        string
	isModels    bool
	holdsResult bool
}

// next returns the call that follows a conversation, or nil at the end of its script.
func (m *model) next(turns []turn) *step {
	var tag, sinceLastTurn string
	for _, t := range turns {
		sinceLastTurn += t.text
		if t.isModels {
			sinceLastTurn = ""
			continue
		}
		// In a resumed conversation the latest tag counts.
		for known := range m.scripts {
			if strings.Contains(t.text, known) && !t.holdsResult {
				tag = known
			}
		}
	}
	if answered := m.latest[tag]; answered != nil && answered.heard == "" {
		answered.heard = sinceLastTurn
	}
	if len(m.scripts[tag]) == 0 {
		return nil
	}
	s := m.scripts[tag][0]
	m.scripts[tag], m.latest[tag] = m.scripts[tag][1:], s
	m.calls++
	s.id = fmt.Sprintf("toolu_%024d", m.calls)
	if s.first != nil {
		s.first()
	}
	return s
}
