package control

import "github.com/git-guardrails/git-guardrails/internal/session"

func moveSwitch(u *User, operands []string) error {
	if len(operands) == 0 && u.Session.ID == "" {
		u.say(u.Session.Start.String(), "  (how a session starts; none has run in this folder)")
		return nil
	}
	if len(operands) == 0 {
		u.noteStanding()
		record, _, err := u.Session.Read()
		return u.showSession(record, err)
	}
	move, err := session.ParseMove(operands)
	switch {
	case err != nil:
		return UsageError{err}
	case u.Confined != nil && move.To != session.On:
		return u.Confined
	case u.Session.ID == "":
		return errNoSession
	}
	u.noteStanding()
	return u.showSession(u.Session.Move(move))
}

// noteStanding warns a terminal of a session on which its command may have no effect.
func (u *User) noteStanding() {
	record, _, err := u.Session.Read()
	switch {
	case !u.InTerminal || err != nil:
	case record.Ended:
		u.notice("session ", record.ID, " has ended; if it is resumed, it keeps only the switches that are on")
	case record.Dir == "" && record.PID == 0:
		u.notice("no hook has seen a session with the id ", record.ID, "; check the id, since this holds for that one alone")
	}
}

func (u *User) showSession(record session.Record, err error) error {
	switch {
	case record.ID == "":
	case u.InTerminal:
		u.say(record.String(), "  (session ", record.ID, ")")
	default:
		u.say(record.String())
	}
	return err
}

func approve(u *User, operands []string) error {
	if len(operands) != 1 {
		return Misuse("approve takes the code from a refusal")
	}
	if u.Confined != nil {
		return u.Confined
	}
	what, err := session.Approve(u.Session.Store, operands[0], u.Now)
	if err == nil {
		u.say("Approved, for one run: ", what)
		u.say("Tell the agent to try it again.")
	}
	return err
}
