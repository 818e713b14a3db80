package redact

import (
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// A list of secret shapes is never whole, so in a command every value is masked by its position, unless it is one of
// these. They say what a command does and where, which is what its reader needs.
const (
	harmlessPrograms = "git jj hub gt rm rmdir cp mv ln ls cd mkdir touch chmod chown cat tee sed grep find tar make " +
		"head tail test xargs sudo timeout git-guardrails Remove-Item Set-Location Copy-Item Move-Item Out-File"
	harmlessOptions = "-R --repo -X --method --request -Method -C --title --base -B --head --org --owner --hostname " +
		"--remote --branch --force --force-with-lease --fill --draft --squash --merge --rebase --delete-branch --yes " +
		"-y --all --public --private --source --push --label --namespace --context --project --group -rf --dry-run " +
		"--always --contribute --revoke --session --url -Uri --auto --admin --web --name --recurse-submodules " +
		"--set-upstream-to"
	harmlessVariables = "GH_REPO GH_HOST GITLAB_REPO GITLAB_HOST GIT_DIR GIT_WORK_TREE CI PATH HOME of if"
)

// Command returns a command line with the values of its assignments, headers, fields, bodies and options masked.
func Command(text string) string {
	const examined = 16 << 10
	var out strings.Builder
	var program, previous string
	hasPipe := strings.Contains(text, "|")
	for rest := text[:min(len(text), examined)]; rest != ""; {
		gap := len(rest) - len(strings.TrimLeft(rest, separators))
		if strings.ContainsAny(rest[:gap], ";|&\n(") && !strings.HasPrefix(previous, `\`) {
			program, previous = "", ""
		}
		out.WriteString(rest[:gap])
		current := rest[gap : gap+wordLength(rest[gap:])]
		rest = rest[gap+len(current):]
		isValue := previous == "<<<" || takesSecret(program, previous) || hasPipe && word.Listed("echo printf", program)
		out.WriteString(masked(current, program, isValue))
		isProgram := program == "" && !strings.Contains(current, "=") || word.Listed("git gh glab curl", current)
		if isProgram {
			program = word.Program(current)
		}
		previous = current
	}
	return out.String()
}

const separators = " \t\r\n;|&()"

// wordLength finds the end of the first word, which quotes may hold together.
func wordLength(text string) int {
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quote != '\'':
			i++
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote == 0 && strings.IndexByte(separators, c) >= 0:
			return i
		}
	}
	return len(text)
}

// takesSecret reports whether the word after an option may be a secret.
func takesSecret(program, option string) bool {
	isOption := strings.HasPrefix(option, "-") && option != "-" && option != "--" && !strings.Contains(option, "=")
	if !isOption || word.Listed(harmlessOptions, option) || hasAttachedValue(option) {
		return false
	}
	return !word.Listed(harmlessPrograms, program) && (program != "gh" || option != "-t")
}

// hasAttachedValue tells -pSECRET from -fsSL and from -auto-approve.
func hasAttachedValue(option string) bool {
	const longestCluster = len("-fsSL")
	isLetters := func(letters string) bool { return strings.Trim(option[1:], letters) == "" }
	const lower, upper = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	isLong := strings.HasPrefix(option, "--") || strings.Contains(option[1:], "-") && isLetters(lower+"-")
	return len(option) > 2 && !isLong && (len(option) > longestCluster || !isLetters(lower+upper))
}

func masked(text, program string, isValue bool) string {
	bare := strings.Trim(text, `"'`)
	isOption := strings.HasPrefix(text, "-")
	isURL := strings.HasPrefix(bare, "http://") || strings.HasPrefix(bare, "https://")
	isRedirection := strings.IndexAny(strings.TrimLeft(text, "012"), "<>") == 0
	name, value, assigns := strings.Cut(text, "=")
	switch {
	case text == "" || text == `\` || isRedirection && len(strings.TrimLeft(text, "<")) != len(text)-3 || isVariable(bare):
		return text
	case isRedirection:
		return text[:len("<<<")] + strings.Repeat(mask, min(1, len(text)-len("<<<")))
	case isValue && !isOption && !isURL && (!assigns || !isFieldName(name)):
		return mask
	case isOption && !word.Listed(harmlessPrograms, program) && hasAttachedValue(name) &&
		!word.Listed(harmlessOptions, name) &&
		!strings.HasPrefix(text, "-X") && !strings.HasPrefix(text, "-R"):
		return text[:2] + mask
	case !assigns || value == "" || isVariable(strings.Trim(value, `"`)):
		return text
	case word.Listed(harmlessOptions, name) || word.Listed(harmlessVariables, name):
		return text
	}
	return name + "=" + mask
}

// isFieldName tells the start of title=x from that of a secret which ends in = for padding.
func isFieldName(name string) bool {
	const longest = 24
	return len(name) <= longest && strings.Trim(name, `abcdefghijklmnopqrstuvwxyz_[]."'`) == ""
}

// isVariable reports whether a word only names where its value comes from.
func isVariable(text string) bool {
	return strings.HasPrefix(text, "$") &&
		strings.Trim(strings.ToLower(text[1:]), "abcdefghijklmnopqrstuvwxyz0123456789_{}") == ""
}
