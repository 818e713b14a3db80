//go:build unix

package acceptance

import (
	"fmt"
	"strings"
	"testing"
)

type largeCall struct{ name, command, verdict, mention string }

func numbered(count int, format string) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

// largeCalls run in someone else's checkout, so any push in them must be stopped.
func largeCalls() []largeCall {
	const million, foreign = 1_000_000, "bigcorp/engine"
	heredoc := "cat >notes.md <<'EOF'\n" + strings.Repeat("run git push origin main to publish, or $(gh pr merge)\n",
		20_000) + "EOF\n"
	return []largeCall{
		{"heredoc", heredoc, "allow", ""},
		{"heredoc then push", heredoc + "git push", "deny", foreign},
		{"chain", numbered(1000, "git add file%d && ") + "ls", "allow", ""},
		{"chain then push", numbered(1000, "git add file%d && ") + "git push", "deny", foreign},
		{"chain of own pushes", "cd ../app && " + numbered(1000, "git push origin b%d && ") + "ls", "allow", ""},
		{"chain of branches", numbered(1000, "git checkout -b b%d; ") + "git push", "deny", foreign},
		{"chain of remotes", numbered(1000, "git remote add r%d ../app && ") + "git push r999", "allow", ""},
		{
			"chain of tracked branches", "cd ../app && " + numbered(1000, "git push -u origin HEAD:b%d && ") + "git push",
			"allow", "",
		},
		{"chain of gh writes", numbered(1000, "gh issue close %d -R alice/app; "), "allow", ""},
		{
			"nested substitutions", strings.Repeat("$(", million) + "git push" + strings.Repeat(")", million),
			"deny", "more than",
		},
		{"nested subshells", strings.Repeat("( ", million) + "git push" + strings.Repeat(" )", million), "deny", "more than"},
		{"nested arithmetic", "echo $((" + strings.Repeat("1+", million) + "1)); git push", "deny", ""},
		{
			"nested defaults", "echo " + strings.Repeat("${a:-", million) + strings.Repeat("}", million) + "; git push",
			"deny", "more than",
		},
		{"million ands", strings.Repeat("a && ", million) + "git push", "deny", "more than"},
		{"million pipes", strings.Repeat("a | ", million) + "git push", "deny", "more than"},
		{"long pipe", strings.Repeat("a | ", 50_000) + "git push", "deny", ""},
		{"million words", "git push " + strings.Repeat("a ", million), "deny", ""},
		{"brace bomb", "echo " + strings.Repeat("{a,b}", 60) + "; git push", "deny", ""},
		{"huge sequence", "for i in {1..999999999}; do git push; done", "deny", foreign},
		{"doubled variable", "x=ab; " + strings.Repeat("x=$x$x; ", 60) + "git push", "deny", "more than"},
		{"doubled array", "x=(a b); " + strings.Repeat(`x=("${x[@]}" "${x[@]}"); `, 60) + "git push", "deny", "more than"},
		{"padded printf", "printf '%999999999s' x; git push", "deny", ""},
		{
			"deep loops", numbered(40, "for i%d in 1 2 3 4 5 6 7 8 9; do ") + "git push" + strings.Repeat("; done", 40),
			"deny", "",
		},
		{"branch states", numbered(60, "if a; then v%[1]d=1; else v%[1]d=2; fi; ") + "git push", "deny", foreign},
		{"harmless branch states", numbered(60, "if a; then v%[1]d=1; else v%[1]d=2; fi; ") + "ls", "allow", ""},
		{"branching remotes", numbered(60, "a && git remote add r%[1]d /tmp/%[1]d; ") + "git push", "deny", ""},
		{"recursive function", "f() { f; f; git push; }; f", "deny", ""},
		{"fork bomb", ":(){ :|:& };:; git push", "deny", ""},
		{"recursive eval", `x='eval "$x"; git push'; eval "$x"`, "deny", ""},
		{"recursive script", "echo 'sh s.sh; sh s.sh; git push' >s.sh; sh s.sh", "deny", ""},
		{"recursive git alias", "git -c 'alias.a=!git a; git a; git push' a", "deny", ""},
		{"recursive gh alias", "gh alias set a b; gh alias set b a; gh a; git push", "deny", ""},
		{"recursive shell alias", "alias a='a; a'\na; git push", "deny", ""},
		{"many wrappers", strings.Repeat("env ", 100_000) + "git push", "deny", "more than"},
		{"many mentions", "if " + numbered(100_000, "git x%d;") + " git push", "deny", ""},
		{"many edits", numbered(20_000, "git remote add r%d x; ") + "git push", "deny", "more than"},
		{"many writes", numbered(20_000, "echo >f%d; ") + "git push", "deny", ""},
	}
}

func TestLargeCalls(t *testing.T) {
	for _, c := range largeCalls() {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t)
			got := w.bash(engine, c.command)
			w.expect(got, c.verdict, c.mention)
			if strings.Contains(got.text, "crashed") || strings.Contains(got.text, "did not finish") {
				t.Error(got.text)
			}
		})
	}
}

func TestLargePayloads(t *testing.T) {
	w := newWorld(t)
	write := toolEvent("Write", w.Path(engine), map[string]string{
		"file_path": "big.txt", "content": strings.Repeat("git push\n\n", 1_000_000),
	})
	w.expect(w.send(write), "allow")
	w.expect(w.read(w.Run("", "", "sh", "-c", `{ printf '{"tool_input":{"command":"'; head -c 300000000 /dev/zero | tr `+
		`'\0' a; } 2>/dev/null | "$0" hook`, binary)), "deny", "past the limit")
}

func TestLargeScriptOnDiskIsNoReasonToRefuse(t *testing.T) {
	w := newWorld(t)
	w.Write(engine+"/configure", "#!/bin/sh\n"+numbered(30_000, "if test -n \"$a%[1]d\"; then echo checking %[1]d; fi\n"))
	w.Write(engine+"/nested.sh", strings.Repeat("$(", 50_000)+strings.Repeat(")", 50_000))
	w.Write(engine+"/again.sh", "sh again.sh; sh again.sh\n")
	w.expect(w.bash(engine, "./configure && . ./nested.sh && sh again.sh && make"), "allow")
	w.expect(w.bash(engine, "./configure && git push"), "deny", "bigcorp/engine")
}

func TestLargePowerShellCalls(t *testing.T) {
	for name, command := range map[string]string{
		"nesting":         strings.Repeat("$(", 1_000_000) + "git push",
		"words":           "git push " + strings.Repeat("a ", 1_000_000),
		"doubled string":  "$x = 'ab'; " + strings.Repeat("$x += $x; ", 60) + "git push",
		"doubled list":    "$x = 1, 2; " + strings.Repeat("$x = $x, $x; ", 60) + "git push",
		"recursion":       "function f { f; f; git push }; f",
		"recursive block": "$b = { & $b; & $b; git push }; & $b",
		"recursive text":  "$x = 'iex $x; git push'; iex $x",
		"deep loops":      strings.Repeat("1..9 | % { ", 40) + "git push" + strings.Repeat(" }", 40),
		"branches":        numbered(60, "if (a) { $v%[1]d = 1 } else { $v%[1]d = 2 }; ") + "git push",
		"long sum":        strings.Repeat("1 + ", 50_000) + "1; git push",
		"nested catches": strings.Repeat("try { a; ",
			100) + "git push" + strings.Repeat(" } catch { b } finally { c }", 100),
		"long here-string": "@'\n" + strings.Repeat("git push\n", 500_000) + "'@ > notes.md; git push",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			got := w.send(toolEvent("PowerShell", w.Path(engine), map[string]string{"command": command}))
			w.expect(got, "deny")
			if strings.Contains(got.text, "crashed") || strings.Contains(got.text, "did not finish") {
				t.Error(got.text)
			}
		})
	}
}
