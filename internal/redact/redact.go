// Package redact makes text from a command, a repository or a file safe to show and to store.
package redact

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

const mask = "[redacted]"

// shape is a kind of secret. Its pattern's first group, the part that is kept, comes before the secret.
type shape struct {
	hints   string // lower-case text, one of which is in any match; it spares most calls the cost of compiling
	pattern func() *regexp.Regexp
}

func newShape(hints, pattern string) shape {
	return shape{hints, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })}
}

const value = `(?:"[^"]*"?|'[^']*'?|[^\s"'&;]+)`

var shapes = sync.OnceValue(func() []shape {
	return []shape{
		newShape("private", `(?s)()-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)`),
		newShape("authorization", `(?i)(authorization["']?\s*[:=]\s*["']?(?:(?:basic|bearer|token)\s+)?)[^\s"']+`),
		newShape("bearer", `(?i)(bearer\s+)[\w.~+/=-]{8,}`),
		newShape("pass pwd token secret key credential",
			`(?i)((?:password|passwd|_pwd|token|secret|(?:api|access|private)[_-]?key|credentials?)\w*["']?(?:=|:\s*))`+value),
		newShape("--pass --token --secret -key", `(?i)(--(?:password|token|secret|api-key)\s+)`+value),
		newShape("secret", `(\bsecret\s+set\b.*?\s(?:-b|--body)[\s=]*)`+value),
		newShape("-u", `(\s(?:-u|--user)[\s=]*["']?[\w.@-]+:)[^\s"']+`),
		newShape("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk- xox akia asia aiza npm_ eyj",
			`()\b(?:gh[pousr]_\w{8,}|github_pat_\w{8,}|glpat-[\w-]{8,}|`+
				`sk-[\w-]*[A-Z][\w-]{15,}|sk-[\w-]*[a-z0-9]{24,}|xox[a-z]-\d[\w-]{8,}|`+
				`A[KS]IA[A-Z0-9]{12,}|AIza[\w-]{20,}|npm_\w{20,}|eyJ[\w-]{8,}\.[\w-]+\.[\w-]*)`),
	}
})

// Secrets masks the credentials in text.
func Secrets(text string) string {
	text = maskUserInfo(text)
	lower := strings.ToLower(text)
	for _, s := range shapes() {
		for hint := range strings.FieldsSeq(s.hints) {
			if strings.Contains(lower, hint) {
				text = s.pattern().ReplaceAllString(text, "${1}"+mask)
				break
			}
		}
	}
	for run := range strings.FieldsFuncSeq(text, func(c rune) bool {
		return c > unicode.MaxASCII || !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '/'
	}) {
		if looksRandom(run) {
			text = strings.ReplaceAll(text, run, mask)
		}
	}
	return text
}

// maskUserInfo hides what precedes the host in each URL: a token can stand in the user's place too.
func maskUserInfo(text string) string {
	parts := strings.Split(text, "://")
	for i := 1; i < len(parts); i++ {
		end := strings.IndexAny(parts[i]+" ", " \t\n")
		// A password may hold a slash, though git would not understand it.
		slash := strings.IndexByte(parts[i][:end], '/')
		if slash >= 0 && !strings.Contains(strings.TrimRight(parts[i][:slash], ":0123456789"), ":") {
			end = slash
		}
		if at := strings.LastIndexByte(parts[i][:end], '@'); at >= 0 && parts[i][:at] != "git" {
			parts[i] = mask + parts[i][at:]
		}
	}
	return strings.Join(parts, "://")
}

// looksRandom passes paths, and commit hashes, whose sixteen digits cannot reach the threshold.
func looksRandom(run string) bool {
	const shortest, bitsPerCharacter = 24, 4.3
	if len(run) < shortest || !strings.ContainsAny(run, "0123456789") || strings.Contains(run, "/") {
		return false
	}
	var counts [unicode.MaxASCII + 1]float64
	for i := range len(run) {
		counts[run[i]]++
	}
	entropy := 0.0
	for _, count := range counts {
		if share := count / float64(len(run)); share > 0 {
			entropy -= share * math.Log2(share)
		}
	}
	return entropy > bitsPerCharacter
}

// Printable escapes whatever a terminal would act on or hide.
func Printable(text string) string {
	var out strings.Builder
	for _, c := range word.Display(text) {
		if unicode.IsGraphic(c) {
			out.WriteRune(c)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(c), "'"))
		}
	}
	return out.String()
}

// Line returns text as one printable line without secrets, cut to a readable length.
func Line(text string) string {
	// The first cut is far past the second, so that a secret which it splits is not shown.
	const examined, shown = 8192, 400
	runes := []rune(Printable(Secrets(text[:min(len(text), examined)])))
	if len(runes) > shown || len(text) > examined {
		return string(runes[:min(len(runes), shown)]) + "…"
	}
	return string(runes)
}

// LineKeeping is Line for text that holds a name which is known to be no secret, whatever it looks like.
func LineKeeping(text, name string) string {
	before, after, found := strings.Cut(text, name)
	if name == "" || !found || len(name) > 400 {
		return Line(text)
	}
	return Line(before) + Printable(name) + Line(after)
}
