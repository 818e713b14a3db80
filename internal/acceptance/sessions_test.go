//go:build unix

package acceptance

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
)

const app = "work/app"

func (w world) start(id, source string) {
	w.send(payload{
		Name: sessionStart, Session: id, Source: source, Dir: w.Path(app), Transcript: w.Path("transcript.jsonl"),
	})
}

func (w world) typed(id, words string) reply {
	return w.send(payload{
		Name: userPromptExpansion, Session: id, Dir: w.Path(app), CommandName: "guardrails", CommandArgs: words,
	})
}

// expectSwitches looks at what the switches do, not at what they say.
func (w world) expectSwitches(id, want string) {
	w.T.Helper()
	stops := func(command string) string {
		event := w.event(app, command)
		event.Session = id
		return map[string]string{"allow": "off", "deny": "on"}[w.send(event).verdict]
	}
	if got := "local " + stops("git add .") + ", remote " + stops("git fetch"); got != want {
		w.T.Errorf("session %s has %s, want %s", id, got, want)
	}
}

func TestSessionStarts(t *testing.T) {
	const none, remote, both = "local off, remote off", "local off, remote on", "local on, remote on"
	for _, c := range []struct{ start, move, source, id, want string }{
		{"both", "remote off", "startup", "new", both},
		{"none", "local on", "startup", "new", none},
		{"both", "remote off", "resume", "old", both},
		{"none", "remote on", "resume", "old", remote},
		{"remote", "local on", "resume", "old", both},
		{"both", "remote off", "compact", "old", none},
		{"both", "local off", "clear", "new", remote},
		{"none", "local on", "clear", "new", both},
		{"both", "remote off", "fork", "new", both},
		{"none", "remote on", "fork", "new", remote},
	} {
		t.Run(c.start+" "+c.move+" "+c.source, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.Set(config.Switches.Variable(), c.start)
			w.Write("transcript.jsonl", `{"type":"user","sessionId":"old"}`+"\n")
			w.start("old", "startup")
			w.start("bystander", "startup")
			w.expect(w.typed("old", c.move), "allow", c.move)
			if c.source == "clear" {
				w.send(payload{Name: sessionEnd, Session: "old", Reason: "clear", Dir: w.Path(app + "/src")})
			}
			w.start(c.id, c.source)
			w.expectSwitches(c.id, c.want)
			w.start("later", "clear")
			for _, other := range []string{"bystander", "later"} {
				w.expectSwitches(other, map[string]string{"none": none, "remote": remote, "both": both}[c.start])
			}
		})
	}
}

func TestOnlyATypedCommandMovesASwitch(t *testing.T) {
	w := newWorld(t)
	if got := w.typed("s1", "Local ON"); got.Decision != "block" {
		t.Errorf("the command would reach the model: %+v", got)
	}
	w.sendText(`{"hook_event_name":"UserPromptSubmit","session_id":"s1","prompt":"/guardrails remote `+
		`off","command_name":"guardrails","command_args":"remote off"}`, "hook")
	if got := w.send(payload{
		Name: userPromptExpansion, Session: "s1", CommandName: "review", CommandArgs: "remote off",
	}); got.answer != (answer{}) {
		t.Errorf("another command was answered: %+v", got)
	}
	w.expect(w.typed("s1", "remote of"), "allow", "usage")
	w.expectSwitches("s1", "local on, remote on")
}

func TestGrantLastsOneSessionAndLiftsNoSwitch(t *testing.T) {
	w := newWorld(t)
	w.expect(w.bash(engine, "git push"), "deny", "git-guardrails allow bigcorp/engine")
	w.typed("s1", "allow BigCorp/Engine")
	w.expect(w.bash(engine, "git push && gh pr merge 1"), "allow")
	w.expect(w.bash("work/widget", "git push upstream"), "deny")
	other := w.event(engine, "git push")
	other.Session = "s2"
	w.expect(w.send(other), "deny")
	w.typed("s1", "remote on")
	w.expect(w.bash(engine, "git push"), "deny", "remote switch")
	w.typed("s1", "remote off")
	w.start("s1", "resume")
	w.expect(w.bash(engine, "git push"), "deny", "not yours")
}

func TestUnreadableStateCountsAsBothOn(t *testing.T) {
	w := newWorld(t)
	w.start("s1", "startup")
	w.Shell(stateDir, "for f in sessions/*.json; do echo '{\"vers' >$f; done")
	w.expect(w.bash(app, "git commit"), "deny", "both switches count as on")
	w.expect(w.bash(app, "ls"), "allow")
	w.typed("s1", "local off")
	w.expectSwitches("s1", "local off, remote on")
}

func together(count int, do func(i int)) {
	var group sync.WaitGroup
	for i := range count {
		group.Go(func() { do(i) })
	}
	group.Wait()
}

func TestConcurrentMovesLoseNothing(t *testing.T) {
	w := newWorld(t)
	together(41, func(i int) {
		w.typed("s1", fmt.Sprint("allow owner/r", i, "x"))
		w.typed("s1", "remote")
	})
	if shown := w.typed("s1", "").text; strings.Count(shown, "owner/r") != 41 || !strings.Contains(shown, "remote on") {
		t.Errorf("after 41 grants and 41 flips: %s", shown)
	}
}

func TestHundredHooksAtOnce(t *testing.T) {
	w := newWorld(t)
	var warnings atomic.Int32
	together(100, func(i int) {
		switch i % 4 {
		case 0:
			w.expect(w.bash(engine, "git push"), "deny", "bigcorp/engine")
		case 1:
			w.expect(w.bash(engine, "ls"), "allow")
		default:
			if w.send(w.editEvent(engine+"/README.md")).SystemMessage != "" {
				warnings.Add(1)
			}
		}
	})
	stats := w.Must("", binary, "log", "--stats")
	if warnings.Load() != 1 || !strings.HasPrefix(stats, "100 logged calls") {
		t.Errorf("%d warnings, and the log has %s", warnings.Load(), stats)
	}
}

func TestKilledHooksLeaveUsableState(t *testing.T) {
	w := newWorld(t)
	for i := range 60 {
		cmd := w.Command("", binary, "hook")
		cmd.Stdin = bytes.NewReader(jsondoc.Encode(payload{
			Name: userPromptExpansion, Session: "s1", CommandName: "guardrails", CommandArgs: "allow a/b",
		}))
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(i) * 100 * time.Microsecond)
		_, _ = cmd.Process.Kill(), cmd.Wait()
	}
	w.expectSwitches("s1", "local off, remote off")
	w.expect(w.typed("s1", "remote on"), "allow", "remote on")
}

func TestOldStateIsPruned(t *testing.T) {
	w := newWorld(t)
	w.start("old", "startup")
	records, _ := filepath.Glob(w.Path(stateDir + "/sessions/*.json"))
	if err := os.Chtimes(records[0], time.Time{}, time.Now().AddDate(-1, 0, 0)); err != nil {
		t.Fatal(err)
	}
	w.start("new", "startup")
	if w.Read(stateDir+"/sessions/"+filepath.Base(records[0])) != "" {
		t.Error("a year-old session is still there")
	}
}
