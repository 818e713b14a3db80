//go:build unix

package trace_test

import (
	"math/rand/v2"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// grammar maps each symbol to its productions. In a production, <name> is a symbol, and <'name> is one made a shell word.
var grammar = map[string][]string{
	"script":  {"<list>; <list>; <write>", "<list>\n<list>\n<list>\n<write>", "<setup>; <list>; <list>; <write>"},
	"setup":   {"set -e", "set -- a b", "set -u; x=a; y=b", "IFS=:", "shopt -s nullglob", "set -o pipefail", "export x=c", "arr=(a 'b c' d)", "set -a", "set -f"},
	"list":    {"<simple>", "<simple>", "<simple>; <list>", "<compound>", "<compound>", "<command> && <command>", "<command> || <command>", "<command> && <command> || <command>"},
	"command": {"<simple>", "<simple>", "<test>", "{ <list>; }", "( <list> )"},
	"simple": {
		"<write>", "<write>", "<move>", "<move>", "<assign>", "<assign>", "<assign>", "flaky", "true", "f <value>", "g", "shift", "echo <value> >/dev/null",
		"set -- <value> <value>", "unset <name>", "mkdir -p <folder>", "echo <value> > note", "echo <value> >> note", "read -r <name> <<< <value>",
	},
	"write": {
		"git push <value>", "git push <value>", "git push <value> <value>", "gh pr close <value>", "<wrapper> git push <value>", "x=<atom> git push <value>",
		"\"$tool\" push <value>", "git -C <folder> push <value>", "echo <value> | xargs git push", "git push <value> 2>&1 | cat", ": \"$(git push <value>)\"",
		"printf '%s\\n' <value> <value> | xargs -I{} git push {}", "gi\\t 'pu'sh <value>", "git push <value> &\nwait",
	},
	"wrapper": {"command", "env", "env y=d", "nice -n 1", "timeout 9", "time", "nohup", "! ", "builtin command", "env -u x"},
	"move":    {"cd <folder>", "cd <folder>", "cd ..", "cd - >/dev/null", "pushd <folder> >/dev/null", "popd >/dev/null", "cd", "cd <value>", "cd \"$OLDPWD\"", "cd \"$(dirname \"$PWD\")\""},
	"folder":  {"a", "b", "../a", "../b", "~/a", "\"$HOME\"/b", "a/c", "missing", "~", "~/b/../a/c"},
	"name":    {"x", "y"},
	"atom":    {"a", "b", "c", "'a b'", "''", "a:b", "a/c"},
	"assign": {
		"<name>=<value>", "<name>=<value>", "export <name>=<atom>", "<name>+=<atom>", "declare <name>=<value>", "arr=(<value> <value>)", "arr+=(<value>)", "arr[1]=<atom>",
		"printf -v <name> %s <atom>", ": \"${<name>:=b}\"", "n=$((n+1))", "((n++))", "tool=git", "let n+=2", "mapfile -t arr <<< <value>", "local <name>=<atom>",
	},
	"value": {
		"<atom>", "<atom>", "$<name>", "\"$<name>\"", "\"$<name>\"", "${<name>:-c}", "\"${<name>:+b}\"", "${<name>#a}", "${<name>%b}", "\"${<name>/a/b}\"", "\"$1\"", "\"$@\"", "$*",
		"\"${arr[@]}\"", "${arr[1]}", "\"$(echo <value>)\"", "`echo <atom>`", "$(cat note)", "$(mystery)", "{a,b}", "r$n", "\"${PWD##*/}\"", "$(basename \"$PWD\")", "[ab]", "\"${<name>:1}\"",
		"$#", "${#<name>}", "\"${<name>^^}\"", "$'\\x61'", "\"$(f <atom>)\"",
	},
	"test": {
		"flaky", "flaky", "true", "false", "[ \"$<name>\" = <atom> ]", "[[ $<name> == a* ]]", "[ -z \"$<name>\" ]", "[ -d <folder> ]", "! flaky", "cd <folder>", "[ $# -gt 1 ]",
		"((n > 0))", "[[ -n $x && $y != b ]]", "test -f note",
	},
	"compound": {
		"if <test>; then <list>; fi", "if <test>; then <list>; else <list>; fi", "if <test>; then <list>; elif <test>; then <list>; fi",
		"for <name> in <value> <value>; do <list>; done", "for <name> in a b c; do <list>; <test> && <jump>; <list>; done", "for ((i=0; i<2; i++)); do <list>; done",
		"while flaky; do <list>; done", "until flaky; do <list>; done", "printf 'a\\nb\\n' | while read -r <name>; do <list>; done",
		"while read -r <name>; do <list>; done <<< <value>", "case <value> in a) <list>;; b|c) <list>;; *) <list>;; esac", "case \"$x\" in a) <list>;& b) <list>;;& *) <list>;; esac",
		"set -- <flags>; OPTIND=1; while getopts <spec> x 2>/dev/null; do git push \"$x\" \"${OPTARG-none}\"; done; shift $((OPTIND-1)); git push \"$@\"",
		"( <list> )", "{ <list>; }", "{ <list>; } | cat", "true | { <list>; }", "( <list>; <test> || exit; <list> )",
		"g() { <body>; }", "f() { <body>; }", "eval <'list>", "bash -c <'list> sh <value>", "bash <<< <'list>", "echo <'list> | bash",
		"echo <'list> > ~/s.sh; . ~/s.sh", "echo <'list> > ~/t.sh; bash ~/t.sh <value>", "trap <'write> EXIT", "<name>=$( <list>; echo <atom> )",
	},
	"body":  {"<move>", "<assign>; <write>", "local x=$1; <write>", "<test> && return; <move>", "echo \"$1\"; <assign>", "<move> || return 1; <write>"},
	"flags": {"-a", "-ab", "-r <value>", "-arb", "-z", "--", "-r", "<value>", "<flags> <flags>", "<flags> <flags>"},
	"spec":  {"abr:", ":abr:"},
	"jump":  {"break", "continue"},
}

func generate(random *rand.Rand, symbol string, depth int) string {
	const maxDepth = 7
	choices := grammar[symbol]
	if depth > maxDepth {
		choices = choices[:1]
	}
	var out strings.Builder
	for rest := choices[random.IntN(len(choices))]; rest != ""; {
		name, after, closed := strings.Cut(rest[1:], ">")
		name, quoted := strings.CutPrefix(name, "'")
		if rest[0] != '<' || !closed || grammar[name] == nil {
			out.WriteByte(rest[0])
			rest = rest[1:]
			continue
		}
		text := generate(random, name, depth+1)
		if name == "body" {
			text = strings.ReplaceAll(text, "$(f ", "$(echo ") // Bash would recurse until memory runs out.
		}
		if rest = after; quoted {
			text = word.Quote(text)
		}
		out.WriteString(text)
	}
	return out.String()
}
