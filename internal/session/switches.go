package session

import (
	"fmt"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Switch is one of the two.
type Switch string

// The switches.
const (
	Local  Switch = "local"
	Remote Switch = "remote"
)

// Position says which switches are on. A switch that is on stops commands.
type Position struct {
	Local  bool `json:"local"`
	Remote bool `json:"remote"`
}

// Both is the position that is taken when the real one cannot be known.
func Both() Position { return Position{Local: true, Remote: true} }

// ParsePosition reads none, local, remote, both, or a list of those.
func ParsePosition(text string) (Position, error) {
	var p Position
	for _, item := range word.Items(strings.ToLower(text)) {
		if !word.Listed("none local remote both", item) {
			return Both(), fmt.Errorf("%q is not one of none, local, remote, both", item)
		}
		p = p.Or(Position{Local: item == "local" || item == "both", Remote: item == "remote" || item == "both"})
	}
	return p, nil
}

// Or returns the position in which every switch is on that is on in either.
func (p Position) Or(other Position) Position {
	return Position{Local: p.Local || other.Local, Remote: p.Remote || other.Remote}
}

// IsOn reports whether the named switch is on.
func (p Position) IsOn(name Switch) bool {
	return name == Local && p.Local || name == Remote && p.Remote
}

func (p Position) String() string { return "local " + onOff(p.Local) + ", remote " + onOff(p.Remote) }

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

// Move is a request to set or flip one switch.
type Move struct {
	Switch Switch
	To     Direction
}

// Direction is where a Move takes its switch.
type Direction string

// The directions.
const (
	Flip Direction = ""
	On   Direction = "on"
	Off  Direction = "off"
)

// ParseMove reads `local|remote [on|off]`.
func ParseMove(words []string) (Move, error) {
	name, to, _ := strings.Cut(strings.ToLower(strings.Join(words, " ")), " ")
	if !word.Listed("local remote", name) || to != "" && !word.Listed("on off", to) {
		return Move{}, fmt.Errorf("%q is not a move; say local or remote, then on or off", strings.Join(words, " "))
	}
	return Move{Switch(name), Direction(to)}, nil
}

// After returns the position that a move leads to. Local on brings remote on, and remote off takes local off.
func (p Position) After(move Move) Position {
	on := move.To == On || move.To == Flip && !p.IsOn(move.Switch)
	if move.Switch == Local {
		return Position{Local: on, Remote: p.Remote || on}
	}
	return Position{Local: p.Local && on, Remote: on}
}
