package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/policy/pyregex"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

const (
	lists    = BashDeny + " " + BashConfirm + " " + PathConfirm + " " + MCPDeny + " " + MCPAllow
	topKeys  = lists + " llm_classifier decisions snapshots pricing intent outcomes providers"
	ruleKeys = "pattern program verbs target reason id when"
)

// Parse validates the whole of a policy's text.
func Parse(data []byte) (*Policy, error) {
	doc, err := jsondoc.Parse(data)
	if err != nil {
		if strings.Contains(err.Error(), "invalid literal") && strings.Contains(err.Error(), `\`) {
			err = fmt.Errorf(`%w (in JSON a pattern's backslash is written twice, as in \\s)`, err)
		}
		return nil, err
	}
	p, root := &Policy{}, doc.Root()
	p.checkKeys(root, topKeys)
	p.Authorities = texts(root.Get("decisions").Get("authorities"))
	for list := range strings.FieldsSeq(lists) {
		// A list that is given twice would otherwise lose its first half.
		for _, node := range root.All(list) {
			if err := p.parseList(list, node); err != nil {
				return nil, err
			}
		}
	}
	return p, errors.Join(p.parseClassifier(root.Get("llm_classifier")), checkDecisions(root.Get("decisions")))
}

func at(node jsondoc.Node, what string, err error) error {
	return fmt.Errorf("line %d, %s: %w", node.Line(), what, err)
}

func (p *Policy) parseList(list string, node jsondoc.Node) error {
	if node.Kind() != '[' && node.Kind() != 'n' {
		return at(node, list, errors.New("it must be a list"))
	}
	for i, item := range node.Items() {
		rule, err := ParseRule(list, item)
		if err != nil {
			return at(item, list+" rule "+strconv.Itoa(i+1), err)
		}
		p.checkKeys(item, ruleKeys)
		p.checkPrograms(item, rule)
		p.Rules = append(p.Rules, rule)
	}
	return nil
}

// checkPrograms warns of a program that no command can have. A rule sees the bare name, as it is typed.
func (p *Policy) checkPrograms(item jsondoc.Node, rule *Rule) {
	for _, program := range rule.programs {
		words := strings.Fields(program)
		advice := "give one program's bare name"
		switch {
		case len(words) > 1:
			advice = fmt.Sprintf(`write %q, and put the rest in "verbs"`, strings.ToLower(word.Program(words[0])))
		case strings.ContainsAny(program, "*|,^$()") || len(words) == 0:
		case word.Program(words[0]) != program ||
			word.Listed(lowerCasePrograms, strings.ToLower(program)) && program != strings.ToLower(program):
			advice = fmt.Sprintf("write %q", strings.ToLower(word.Program(words[0])))
		case word.Listed("cd pushd popd", program):
			advice = `a change of folder is no command to a rule; use "pattern"`
		default:
			continue
		}
		p.Warnings = append(p.Warnings,
			fmt.Sprintf("line %d: the program %q can never match; %s", item.Line(), program, advice))
	}
}

// lowerCasePrograms tells Git from the few programs, such as Rscript, whose names really have capitals.
const lowerCasePrograms = "git gh glab tea jj npm npx pnpm yarn node make docker kubectl helm terraform rm curl wget " +
	"cargo go python pip aws gcloud az ssh sudo psql mysql"

// ParseTier reads a rule's "when".
func ParseTier(text string) (Tier, error) {
	tier := Tier(strings.ToLower(strings.TrimSpace(text)))
	if tier != Immediate && tier != Commit && tier != Observe {
		return "", fmt.Errorf("%q is not one of immediate, commit, observe", text)
	}
	return tier, nil
}

// ParseRule validates one entry of a list.
func ParseRule(list string, node jsondoc.Node) (*Rule, error) {
	if list == MCPDeny || list == MCPAllow {
		if node.Kind() != '"' {
			return nil, errors.New("it must be a string that holds a pattern")
		}
		pattern, err := pyregex.Parse(node.Text(), pyregex.Whole)
		return &Rule{List: list, Reason: "the tool matches " + node.Text() + " in " + list, Tier: Deny, pattern: pattern}, err
	}
	if node.Kind() != '{' {
		return nil, errors.New(`it must be an object, such as {"pattern": "…", "reason": "…"}`)
	}
	for _, key := range []string{"pattern", "target", "reason", "id", "when"} {
		if kind := node.Get(key).Kind(); kind != '"' && kind != 'n' {
			return nil, fmt.Errorf("%q must be a string", key)
		}
	}
	tier, err := ParseTier(cmp.Or(node.Get("when").Text(), string(Immediate)))
	if err != nil {
		return nil, fmt.Errorf(`"when": %w`, err)
	}
	usualReason := "needs confirmation"
	switch list {
	case BashDeny:
		tier, usualReason = Deny, "denied"
	case PathConfirm:
		usualReason = "sensitive path"
	}
	rule := &Rule{
		List: list, ID: strings.TrimSpace(node.Get("id").Text()),
		Reason: cmp.Or(node.Get("reason").Text(), usualReason), Tier: tier,
	}
	return rule, rule.parseMatcher(node)
}

func (r *Rule) parseMatcher(node jsondoc.Node) (err error) {
	pattern, target := node.Get("pattern").Text(), node.Get("target").Text()
	switch {
	case strings.Contains(pattern+target, "\b"):
		return errors.New(`the pattern holds a backspace, which is what \b means in JSON; write \\b for a word boundary`)
	case pattern != "" && target != "":
		return errors.New(`"target" goes with "program" and "verbs", not with "pattern"`)
	case pattern != "":
		r.pattern, err = pyregex.Parse(pattern, pyregex.Anywhere)
		return err
	case r.List == PathConfirm:
		return errors.New(`it needs a "pattern"`)
	}
	verbs := texts(node.Get("verbs"))
	r.programs = texts(node.Get("program"))
	if r.programs == nil || verbs == nil {
		return errors.New(`it needs a "pattern", or else a "program" and a list of "verbs"`)
	}
	for _, verb := range verbs[:len(verbs)-1] {
		// A group that one verb leaves open, the next could close.
		if _, err := pyregex.Parse(verb, pyregex.FirstWord); err != nil {
			return err
		}
	}
	if r.verbs, err = pyregex.Parse(strings.Join(verbs, "|"), pyregex.FirstWord); err == nil && target != "" {
		r.target, err = pyregex.Parse(target, pyregex.Anywhere)
	}
	return err
}

// texts reads a string or a list of them. It returns nil for anything else, and if one is empty.
func texts(node jsondoc.Node) []string {
	items := node.Items()
	if node.Kind() == '"' {
		items = []jsondoc.Node{node}
	}
	var found []string
	for _, item := range items {
		if item.Kind() != '"' || item.Text() == "" {
			return nil
		}
		found = append(found, item.Text())
	}
	return found
}

func (p *Policy) parseClassifier(node jsondoc.Node) error {
	enabled, command := node.Get("enabled"), node.Get("command")
	p.checkKeys(node, "enabled command")
	switch {
	case node.Kind() != '{' && node.Kind() != 'n':
		return at(node, "llm_classifier", errors.New("it must be an object"))
	case !strings.ContainsRune("tfn", rune(enabled.Kind())):
		return at(enabled, "llm_classifier", errors.New(`"enabled" must be true or false, without quotes`))
	case !strings.ContainsRune(`"[n`, rune(command.Kind())) || len(command.Items()) > 0 && texts(command) == nil:
		return at(command, "llm_classifier", errors.New(`"command" must be a string or a list of strings`))
	case enabled.Kind() != 't':
	case command.Kind() == '"':
		p.Classifier = word.Split(command.Text())
	default:
		p.Classifier = texts(command)
	}
	return nil
}

// checkDecisions holds gitvow's own settings to gitvow's rules, so that a shared file stays valid for both.
func checkDecisions(node jsondoc.Node) error {
	if node.Kind() != '{' && node.Kind() != 'n' {
		return at(node, "decisions", errors.New("it must be an object"))
	}
	for _, key := range node.Keys() {
		value, expected := node.Get(key), ""
		number, _ := strconv.Atoi(value.Text())
		switch text := strings.ToLower(value.Text()); {
		case value.Kind() == 'n':
		case key == "mode" && !word.Listed("open strict", text):
			expected = "open or strict"
		case key == "indirect_commands" && !word.Listed("allow immediate commit observe", text):
			expected = "allow, immediate, commit or observe"
		case word.Listed("authorities production_branches", key) && value.Kind() != '[':
			expected = "a list"
		case key == "session_scope" && value.Kind() != 't' && value.Kind() != 'f':
			expected = "true or false"
		case word.Listed("commit_window_seconds rule_threshold rule_decay_days", key) && number < 1:
			expected = "a whole number of at least 1"
		}
		if expected != "" {
			return at(value, "decisions", fmt.Errorf("%q must be %s", key, expected))
		}
	}
	return nil
}

func (p *Policy) checkKeys(node jsondoc.Node, known string) {
	for _, key := range node.Keys() {
		if word.Listed(known, key) || strings.HasPrefix(key, "_") || strings.HasPrefix(key, "$") {
			continue
		}
		warning := fmt.Sprintf("line %d: the key %q means nothing, and is ignored", node.Get(key).Line(), key)
		nearest := slices.MaxFunc(strings.Fields(known), func(a, b string) int {
			return cmp.Compare(likeness(key, a), likeness(key, b))
		})
		if likeness(key, nearest) > 0 {
			warning += fmt.Sprintf("; did you mean %q?", nearest)
		}
		p.Warnings = append(p.Warnings, warning)
	}
}

// likeness counts the letters that two words share, less those that they do not.
func likeness(typed, known string) int {
	score := 0
	for _, letter := range strings.ToLower(typed) {
		if before, after, shared := strings.Cut(known, string(letter)); shared {
			known, score = before+after, score+1
		} else {
			score -= 2
		}
	}
	return score - 2*len(known)
}
