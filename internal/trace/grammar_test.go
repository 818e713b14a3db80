//go:build unix

package trace_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/shell"
)

// grammar maps each symbol to its productions. In a production, <name> is a symbol, and <'name> is one made a shell
// word.
type grammar map[string][]string

var bashGrammar = grammar{
	"whole":  {"tool=git\n<script>"},
	"script": {"<list>; <list>; <write>", "<list>\n<list>\n<list>\n<write>", "<setup>; <list>; <list>; <write>"},
	"setup": {
		"set -e", "set -- a b", "set -u; x=a; y=b", "IFS=:", "shopt -s nullglob",
		"set -o pipefail", "export x=c", "arr=(a 'b c' d)", "set -a", "set -f",
	},
	"list": {
		"<simple>", "<simple>", "<simple>; <list>", "<compound>", "<compound>",
		"<command> && <command>", "<command> || <command>", "<command> && <command> || <command>",
	},
	"command": {"<simple>", "<simple>", "<test>", "{ <list>; }", "( <list> )"},
	"simple": {
		"<write>", "<write>", "<move>", "<move>", "<assign>", "<assign>", "<assign>",
		"flaky", "true", "f <value>", "g", "shift", "echo <value> >/dev/null",
		"set -- <value> <value>", "unset <name>", "mkdir -p <folder>", "echo <value> > note",
		"echo <value> >> note", "read -r <name> <<< <value>",
	},
	"write": {
		"git push <value>", "git push <value>", "git push <value> <value>", "gh pr close <value>",
		"<wrapper> git push <value>", "x=<atom> git push <value>",
		"\"$tool\" push <value>", "git -C <folder> push <value>", "echo <value> | xargs git push",
		"git push <value> 2>&1 | cat", ": \"$(git push <value>)\"",
		"printf '%s\\n' <value> <value> | xargs -I{} git push {}", "gi\\t 'pu'sh <value>", "git push <value> &\nwait",
	},
	"wrapper": {
		"command", "env", "env y=d", "nice -n 1", "timeout 9", "time", "nohup", "! ", "builtin command", "env -u x",
	},
	"move": {
		"cd <folder>", "cd <folder>", "cd ..", "cd - >/dev/null", "pushd <folder> >/dev/null",
		"popd >/dev/null", "cd", "cd <value>", "cd \"$OLDPWD\"", "cd \"$(dirname \"$PWD\")\"",
	},
	"folder": {"a", "b", "../a", "../b", "~/a", "\"$HOME\"/b", "a/c", "missing", "~", "~/b/../a/c"},
	"name":   {"x", "y"},
	"atom":   {"a", "b", "c", "'a b'", "''", "a:b", "a/c"},
	"assign": {
		"<name>=<value>", "<name>=<value>", "export <name>=<atom>", "<name>+=<atom>",
		"declare <name>=<value>", "arr=(<value> <value>)", "arr+=(<value>)", "arr[1]=<atom>",
		"printf -v <name> %s <atom>", ": \"${<name>:=b}\"", "n=$((n+1))", "((n++))",
		"tool=git", "let n+=2", "mapfile -t arr <<< <value>", "local <name>=<atom>",
	},
	"value": {
		"<atom>", "<atom>", "$<name>", "\"$<name>\"", "\"$<name>\"", "${<name>:-c}",
		"\"${<name>:+b}\"", "${<name>#a}", "${<name>%b}", "\"${<name>/a/b}\"", "\"$1\"", "\"$@\"", "$*",
		"\"${arr[@]}\"", "${arr[1]}", "\"$(echo <value>)\"", "`echo <atom>`", "$(cat note)",
		"$(mystery)", "{a,b}", "r$n", "\"${PWD##*/}\"", "$(basename \"$PWD\")", "[ab]", "\"${<name>:1}\"",
		"$#", "${#<name>}", "\"${<name>^^}\"", "$'\\x61'", "\"$(f <atom>)\"",
	},
	"test": {
		"flaky", "flaky", "true", "false", "[ \"$<name>\" = <atom> ]", "[[ $<name> == a* ]]",
		"[ -z \"$<name>\" ]", "[ -d <folder> ]", "! flaky", "cd <folder>", "[ $# -gt 1 ]",
		"((n > 0))", "[[ -n $x && $y != b ]]", "test -f note",
	},
	"compound": {
		"if <test>; then <list>; fi", "if <test>; then <list>; else <list>; fi",
		"if <test>; then <list>; elif <test>; then <list>; fi",
		"for <name> in <value> <value>; do <list>; done",
		"for <name> in a b c; do <list>; <test> && <jump>; <list>; done", "for ((i=0; i<2; i++)); do <list>; done",
		"while flaky; do <list>; done", "until flaky; do <list>; done",
		"printf 'a\\nb\\n' | while read -r <name>; do <list>; done",
		"while read -r <name>; do <list>; done <<< <value>", "case <value> in a) <list>;; b|c) <list>;; *) <list>;; esac",
		"case \"$x\" in a) <list>;& b) <list>;;& *) <list>;; esac",
		"set -- <flags>; OPTIND=1; while getopts <spec> x 2>/dev/null; do git push \"$x\" \"${OPTARG-none}\"; done; shift " +
			"$((OPTIND-1)); git push \"$@\"",
		"( <list> )", "{ <list>; }", "{ <list>; } | cat", "true | { <list>; }", "( <list>; <test> || exit; <list> )",
		"g() { <body>; }", "f() { <body>; }", "eval <'list>", "bash -c <'list> sh <value>",
		"bash <<< <'list>", "echo <'list> | bash",
		"echo <'list> > ~/s.sh; . ~/s.sh", "echo <'list> > ~/t.sh; bash ~/t.sh <value>",
		"trap <'write> EXIT", "<name>=$( <list>; echo <atom> )",
	},
	"body": {
		"<move>", "<assign>; <write>", "local x=$1; <write>", "<test> && return; <move>",
		"echo \"$1\"; <assign>", "<move> || return 1; <write>",
	},
	"flags": {"-a", "-ab", "-r <value>", "-arb", "-z", "--", "-r", "<value>", "<flags> <flags>", "<flags> <flags>"},
	"spec":  {"abr:", ":abr:"},
	"jump":  {"break", "continue"},
}

// zshGrammar is bash's, as agents write it for zsh too, with what only zsh has.
func zshGrammar() grammar {
	extended := maps.Clone(bashGrammar)
	// zsh cannot parse these, and a script that is held as unreadable shows nothing.
	for _, symbol := range []string{"value", "compound"} {
		extended[symbol] = slices.DeleteFunc(slices.Clone(extended[symbol]), func(production string) bool {
			return strings.Contains(production, "^^") || strings.Contains(production, ";;&")
		})
	}
	for symbol, more := range (grammar{
		"setup": {
			"setopt shwordsplit", "setopt NULL_GLOB", "unsetopt nomatch", "setopt ksh_arrays", "x='a b'; arr=(a b c)", "y=a/c.d",
		},
		"wrapper": {"noglob", "nocorrect", "repeat 2"},
		"move":    {"chdir <folder>", "cd $PWD:h", "cd ${PWD:h}/a", "echo <folder> | read -r x; cd $x", "cd /b /a"},
		"assign": {
			"echo <value> | read <name>", "arr[2]=<atom>", "arr+=<atom>", "typeset -A map; map=(a <atom> b <atom>)",
			"read -A arr <<< <value>", "print -v <name> <atom>",
		},
		"value": {
			"$arr", `"$arr"`, "$arr[1]", "$arr[-1]", "${arr[0]}", "$arr[1,2]", "$#arr",
			"${=<name>}", `"${=<name>}"`, "$<name>:h",
			"${<name>:t}", `"$<name>:r"`, "$<name>:main", "$<name>:feature", "${<name>:u}",
			"${PWD:A:h:t}", "$map[a]", "${(s.:.)<name>}",
			`${(f)"$(print -l a b)"}`, "${(j:-:)arr}", "${(U)<name>}", "${(q)<name>}",
			"$<name>[1]", "a?b", "../*(/N)", "${$(pwd):t}", `"${(@)arr}"`,
		},
		"compound": {"zsh -fc <'list> zsh <value>", "{ <list> }", "echo <value> | while read <name>; do <list>; done"},
	}) {
		extended[symbol] = slices.Concat(extended[symbol], more)
	}
	return extended
}

var powerShellGrammar = grammar{
	"whole":  {"$tool = 'git'\n<script>"},
	"script": {"<list>; <list>; <write>", "<list>\n<list>\n<list>\n<write>", "<setup>; <list>; <list>; <write>"},
	"setup": {
		"$ErrorActionPreference = 'Stop'", "$x = 'a'; $y = 'b'", "$arr = 'a', 'b c', 'd'",
		"$env:E = 'c'", "$map = @{ A = 'a'; b = 'b' }",
		"function f($x, $y = 'c') { <body> }", "$arr = @()",
	},
	"list": {
		"<simple>", "<simple>", "<simple>; <list>", "<compound>", "<compound>",
		"<command> && <command>", "<command> || <command>",
	},
	"command": {"<write>", "<move>", "flaky", "& { <list> }"},
	"simple": {
		"<write>", "<write>", "<move>", "<move>", "<assign>", "<assign>", "<assign>",
		"flaky", "f <arg>", "f -y <arg> <arg>", "g <arg> <arg>",
		"New-Item -ItemType Directory -Force <folder> | Out-Null", "<value> | Set-Content note",
		"<value> > note", "Write-Host <arg>",
		"Remove-Item Env:E -ErrorAction SilentlyContinue",
	},
	"write": {
		"git push <arg>", "git push <arg>", "git push <arg> <arg>", "gh pr close <arg>",
		"& $tool push <arg>", "git push <arg> 2>&1 | Out-Null",
		"git push `\n  <arg>", "& 'git' push @arr", "git -C ../a push <arg> *>$null", "git push -m<atom> --x=$x",
	},
	"move": {
		"cd <folder>", "Set-Location <folder>", "set-location -PATH <folder>", "cd ..",
		"Push-Location <folder>", "Pop-Location", "cd..",
		"sl (Join-Path $HOME <folder>)", "cd (Split-Path $PWD)", `cd "$HOME\a"`, "cd <folder> -ErrorAction Stop",
	},
	"folder": {"a", "b", `..\a`, "../b", `~\a`, `a\c`, "missing", "'../b'"},
	"name":   {"$x", "$y", "$X"},
	"atom":   {"'a'", `"b"`, "'c'", "'a b'", "'it''s'", "'a/c'"},
	"assign": {
		"<name> = <value>", "<name> = <value>", "<name> += <atom>", "$env:E = <atom>",
		"$arr = <atom>, <atom>", "$arr = @(<value>)",
		"$arr += <value>", "$script:x = <atom>", "$n++", "$n = 1", "$map = @{ a = <value> }",
		"<name> = if (<test>) { <atom> } else { <atom> }",
		"$x, $y = <atom>, <atom>", "<name> = mystery", "[string]$s = <atom>",
	},
	"arg": {
		"a", "<atom>", "<name>", "<name>", "$arr", "$env:E", "(<value>)", `"$x-$y"`, "r$n",
		"$x/c", "$arr[1]", "$map.a", "$null",
		`"$x:main"`, `"${x}:main"`, "$(mystery)", `"$(<value>)"`, "a,b", "@'\nit's $x\n'@",
		"@\"\n$x `$y\n\"@", "$PWD.Path", "$_",
	},
	"value": {
		"<atom>", "<atom>", "<name>", "$arr", "$arr[0]", "$arr[-1]", "$arr.Count",
		"<atom> + <name>", `"$x/$env:E"`, "$arr -join ','",
		"'{0}/{1}' -f <atom>, <atom>", "'a/b'.Split('/')[1]", `"$x".Trim().ToLower()`,
		"'a.git' -replace '\\.git$'", "(Split-Path -Leaf $PWD)",
		"(Get-Content note)", "$map['a']", "(Get-Location).Path", "$x ?? <atom>", "(<test>) ? <atom> : <atom>", "$args[0]",
		"('a', 'b' | Where-Object { $_ -ne $x })",
	},
	"test": {
		"$?", "$LASTEXITCODE -eq 0", "$true", "$false", "<name>", "-not <name>",
		"<name> -eq <atom>", "<name> -ne 'A'", "Test-Path note",
		"$n -gt 0", "(<test>) -and (<test>)", "$arr -contains <atom>", "$null -eq <name>", "$(flaky; $?)",
	},
	"compound": {
		"if (<test>) { <list> }", "IF (<test>) { <list> }\nelse { <list> }",
		"if (<test>) { <list> } elseif (<test>) { <list> }",
		"foreach (<name> in <value>) { <list> }", "foreach ($y in 'a', 'b') { <list>; if (<test>) { <jump> }; <list> }",
		"for ($i = 0; $i -lt 2; $i++) { git push $i; <list> }", "while ($(flaky; $?)) { <list> }",
		"do { <list> } until ($(flaky; $?))",
		"<atom>, <atom> | ForEach-Object { git push $_; <list> }", "1..2 | % { <list> }",
		"switch (<atom>) { 'a' { <list> } b { <list>; break } default { <list> } }",
		"try { <list>; if (<test>) { throw 'x' }; <list> } catch { <list> }", "try { <list> } finally { <list> }",
		"& { <list> }", ". { <list> }", "<name> = $(<list>; <atom>)", "function g { git push @args; <body> }",
		"function f { param([string]$x = 'b', $y) <body> }", "Invoke-Expression <'list>",
		"<'list> | Set-Content ~/s.ps1; & ~/s.ps1", "<'list> | Out-File ~/t.ps1; . ~/t.ps1",
	},
	"body": {"<move>", "<assign>; <write>", "if (<test>) { return }; <move>", "git push $x $y"},
	"jump": {"break", "continue"},
}

func (g grammar) generate(random *rand.Rand, symbol string, depth int, dialect shell.Dialect) string {
	const maxDepth = 8
	choices := g[symbol]
	if depth > maxDepth {
		choices = choices[:1]
	}
	var out strings.Builder
	for rest := choices[random.IntN(len(choices))]; rest != ""; {
		name, after, closed := strings.Cut(rest[1:], ">")
		name, quoted := strings.CutPrefix(name, "'")
		if rest[0] != '<' || !closed || g[name] == nil {
			out.WriteByte(rest[0])
			rest = rest[1:]
			continue
		}
		text := g.generate(random, name, depth+1, dialect)
		if name == "body" {
			text = strings.ReplaceAll(text, "$(f ", "$(echo ") // Bash would recurse until memory runs out.
		}
		rest = after
		if quoted {
			text = dialect.Quote(text)
		}
		out.WriteString(text)
	}
	return out.String()
}
