package session

import (
	"testing"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

func newSession(t *testing.T) Session {
	return Session{Store: state.Store{Dir: t.TempDir()}, ID: "s1", Dir: t.TempDir()}
}

func TestQuestionCoversItsOwnWriteUntilItEnds(t *testing.T) {
	s, now := newSession(t), time.Now()
	if err := s.Asked("", Ask{Call: "c1", Time: now, Writes: []Write{WriteOf("merge", word.Unknown, "a/b")}}); err != nil {
		t.Fatal(err)
	}
	approves := func(at time.Time, parts ...string) bool {
		record, _, _ := s.Read()
		return record.Approves(WriteOf(parts...), at)
	}
	if !approves(now, "merge", "7", "a/b") || approves(now, "merge", "7", "a/c") ||
		approves(now, "merge", "7", "a/b", "more") {
		t.Error("it covers the wrong writes")
	}
	if approves(now.Add(time.Hour), "merge", "7", "a/b") {
		t.Error("it does not expire")
	}
	if _, err := s.Ran("c1"); err != nil || approves(now, "merge", "7", "a/b") {
		t.Errorf("it outlives its call: %v", err)
	}
}

func TestApprovalIsUsedOnce(t *testing.T) {
	s, now := newSession(t), time.Now()
	code, approved := s.Approval("call", "a merge", "c1", now)
	if what, err := Approve(s.Store, code, now); approved || what != "a merge" || err != nil {
		t.Fatalf("got %v, %q, %v", approved, what, err)
	}
	for _, c := range []struct {
		call string
		want bool
	}{{"c2", true}, {"c2", true}, {"c3", false}} {
		if _, approved := s.Approval("call", "a merge", c.call, now); approved != c.want {
			t.Errorf("%s is approved: %v", c.call, approved)
		}
	}
}

func TestResumeKeepsALockAndDropsGrants(t *testing.T) {
	s := newSession(t)
	move, _ := ParseMove([]string{"remote", "on"})
	_, _ = s.Move(move)
	_, _ = s.Grant([]string{"a/b"}, false)
	err := s.Continue(s.ID)
	if record, _, _ := s.Read(); err != nil || !record.Position().Remote || len(record.Grants) > 0 {
		t.Errorf("got %v, %v", record, err)
	}
}

func TestRootOfNestedSubagents(t *testing.T) {
	store := newSession(t).Store
	Root(store, "child", "root")
	if got := Root(store, "grandchild", "child"); got != "root" || Root(store, "grandchild", "") != "root" {
		t.Errorf("got %q", got)
	}
}
