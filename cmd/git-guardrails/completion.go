package main

import (
	"fmt"
	"strings"
)

// The function's name is also the one that git's own bash completion calls for `git guardrails`.
const bashCompletion = `_git_guardrails() {
	local offered given=" ${COMP_WORDS[*]:1:COMP_CWORD-1} "
	case "${given# guardrails}" in
%s	*) offered='%s' ;;
	esac
	COMPREPLY=($(compgen -W "$offered" -- "${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _git_guardrails git-guardrails
`

const zshCompletion = `#compdef git-guardrails
local offered
case " ${words[2,CURRENT-1]} " in
%s	*) offered='%s' ;;
esac
compadd -- ${=offered} || _files
`

func (a *app) completion(operands []string) error {
	var names []string
	var arms, fish string
	for _, c := range allCommands() {
		offered := strings.Fields(c.words)
		for _, f := range c.flagHelp() {
			offered = append(offered, f.name)
		}
		// A longer name comes later in the table, and must be tried first.
		arms = fmt.Sprintf("\t' %s '*) offered='%s' ;;\n", c.name, strings.Join(offered, " ")) + arms
		last := c.name[strings.LastIndexByte(c.name, ' ')+1:]
		fish += fmt.Sprintf("complete -c git-guardrails -n '__fish_seen_subcommand_from %s' -a '%s'\n", last, strings.Join(offered, " "))
		if last == c.name {
			names = append(names, c.name)
			fish += fmt.Sprintf("complete -c git-guardrails -f -n __fish_use_subcommand -a %s -d %q\n", c.name, c.summary)
		}
	}
	switch strings.Join(operands, " ") {
	case "bash":
		fmt.Fprintf(a.stdout, bashCompletion, arms, strings.Join(names, " "))
	case "zsh":
		fmt.Fprintf(a.stdout, zshCompletion, arms, strings.Join(names, " "))
	case "fish":
		fmt.Fprint(a.stdout, fish)
	default:
		return misuse("completion takes bash, zsh or fish")
	}
	return nil
}
