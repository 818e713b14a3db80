package main

import (
	"fmt"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/control"
)

// bashCompletion asks cobra for the words. Cobra's own script needs the bash-completion package, and lacks the function
// by which git's completion finds `git guardrails`.
const bashCompletion = `_git_guardrails() {
	local given=("${COMP_WORDS[@]:1:COMP_CWORD}") line
	[ "${given[0]}" != guardrails ] || given=("${given[@]:1}")
	COMPREPLY=()
	while IFS= read -r line; do
		[[ $line == :* ]] || COMPREPLY+=("$line")
	done < <(git-guardrails __completeNoDesc "${given[@]}" 2>/dev/null)
}
complete -o default -F _git_guardrails git-guardrails
`

func (a *app) completion(operands []string) error {
	root := a.tree("")
	switch strings.Join(operands, " ") {
	case "bash":
		_, err := fmt.Fprint(a.stdout, bashCompletion)
		return err
	case "zsh":
		return root.GenZshCompletion(a.stdout)
	case "fish":
		return root.GenFishCompletion(a.stdout, true)
	case "powershell":
		return root.GenPowerShellCompletionWithDesc(a.stdout)
	}
	return control.Misuse("completion takes bash, zsh, fish or powershell")
}
