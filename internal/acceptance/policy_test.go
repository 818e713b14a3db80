//go:build unix

package acceptance

import (
	"strings"
	"testing"
)

const (
	userPolicy = ".config/git-guardrails/policy.json"
	tiers      = `{"bash_confirm": [{"pattern": "migrate", "reason": "changes the schema", "when": "commit"}, {"pattern": "lint", "id": "linting", "when": "observe"}],
		"path_confirm": [{"pattern": "(^|/)ci[.]yml$", "reason": "changes CI", "when": "commit"}]}`
)

func TestCommitTierAsksUntilTheCommitHasRun(t *testing.T) {
	w := newWorld(t)
	w.Write(userPolicy, tiers)
	w.expect(w.bash(app, "make migrate lint"), "allow")
	w.expect(w.send(w.editEvent(app+"/ci.yml")), "allow")
	w.expect(w.bash("work/site", "git commit -m elsewhere"), "allow")
	commit := w.event(app, "git commit -am x")
	for _, commit.CallID = range []string{"declined", "approved"} {
		w.expect(w.send(commit), "ask", "changes the schema", "changes CI")
	}
	w.send(payload{Name: postToolUse, Session: "s1", CallID: "approved"})
	w.expect(w.bash(app, "git commit -am y"), "allow")
	w.expect(w.bash(app, "echo >ci.yml && git commit -am z"), "ask", "changes CI")
	if log := w.Must("", binary, "log"); !strings.Contains(log, "observe") || !strings.Contains(log, "policy:linting") {
		t.Errorf("the observed rule is not in the log:\n%s", log)
	}
}

func TestCommitTierRefusesOnceWhereNobodyCanBeAsked(t *testing.T) {
	w := newWorld(t)
	w.Write(userPolicy, tiers)
	w.Set("CLAUDE_CODE_SESSION_ATTENDED", "0")
	w.bash(app, "make migrate")
	w.expect(w.bash(app, "git commit -am x"), "deny", "changes the schema", "again")
	w.expect(w.bash(app, "git commit -am x"), "allow")
	w.expect(w.bash(app, "git commit -am y"), "allow")
	w.expect(w.bash(app, "make migrate; git commit -am z"), "deny")
	w.expect(w.bash(app, "make migrate; git commit -am z"), "allow")
}

func TestQuestionIsARefusalWherePermissionsAreBypassed(t *testing.T) {
	w := newWorld(t)
	event := w.event("work/widget", "gh pr merge 1 -R bigcorp/widget")
	event.PermissionMode = "bypassPermissions"
	w.expect(w.send(event), "deny", "approval")
}

func TestInvalidPolicyCanBeReadAndMended(t *testing.T) {
	w := newWorld(t)
	file := w.Write(userPolicy, "{\n\"bash_deny\": [{\"pattern\": \"(\"}]}")
	w.expect(w.bash(app, "ls"), "deny", file, "line 2", "bash_deny rule 1")
	w.expect(w.send(toolEvent("Read", w.Dir, map[string]string{"file_path": file})), "allow")
	w.expect(w.send(toolEvent("Read", w.Dir, map[string]string{"file_path": "other"})), "deny")
	w.expect(w.bash(app, "cat "+file+" | head; git-guardrails policy"), "allow")
	w.expect(w.bash(app, "cat "+file+"; make"), "deny")
	w.expect(w.send(w.editEvent(userPolicy)), "ask")
	w.expect(w.bash(app, "echo {} >"+file), "ask")
	w.expect(w.bash(app, "mv fixed.json "+file), "ask")
}

func TestSlowPatternFailsClosed(t *testing.T) {
	w := newWorld(t)
	w.Write(userPolicy, `{"bash_deny": [{"pattern": "^(a+)+$"}]}`)
	w.expect(w.bash(app, strings.Repeat("a", 60)+"!"), "deny", "counts as a match")
}

func TestRepositoryClassifierNeedsTrust(t *testing.T) {
	w := newWorld(t)
	w.Write(app+"/.git-guardrails/policy.json", `{"llm_classifier": {"enabled": true, "command": "./judge 'one word'"}}`)
	w.Write(app+"/judge", "#!/bin/sh\necho deny: $# $(cat)\n")
	w.expect(w.bash(app, "ls"), "allow", "policy trust")
	if got := w.bash(app, "ls"); got.text != "" {
		t.Errorf("the notice is repeated: %s", got.text)
	}
	w.Must(app, binary, "policy", "trust")
	w.expect(w.bash(app+"/src", "ls"), "deny", `1 {"tool_name":"Bash","tool_input":{"command":"ls"}}`)
	w.Write(app+"/judge", "#!/bin/sh\necho DENY changed\n")
	w.expect(w.bash(app, "ls"), "allow")
}

func TestPathRuleSeesWhatIsRemovedWithAFolder(t *testing.T) {
	w := newWorld(t)
	w.Write(userPolicy, `{"path_confirm": [{"pattern": "(^|/)src/.*[.]txt$"}]}`)
	for command, verdict := range map[string]string{
		"rm -rf src": "ask", "mv src old": "ask", "git rm src/main.txt": "ask",
		"tee a/../src/new.txt": "ask", "cp README.md src/b.txt": "ask",
		"cp src/main.txt /tmp": "allow", "rm README.md": "allow", "sed s/a/b/ src/main.txt": "allow",
	} {
		t.Log(command)
		w.expect(w.bash(app, command), verdict)
	}
}
