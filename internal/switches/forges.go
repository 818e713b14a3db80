package switches

import (
	"strings"

	"github.com/git-guardrails/git-guardrails/resolve"
)

const forges = "github.com githubusercontent.com ghe.com gitlab.com gitee.com bitbucket.org codeberg.org sr.ht gitea.com " +
	"gitcode.com dev.azure.com launchpad.net googlesource.com"

// ForgeIn returns the host of the first URL in text that belongs to a code-hosting service, or "".
func ForgeIn(text string) string {
	if !strings.Contains(text, ":") {
		return ""
	}
	for candidate := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune(" \t\r\n'\"`(),<>=", c) }) {
		if at := strings.Index(candidate, "://"); at >= 0 {
			candidate = "https" + candidate[at:]
		} else if !strings.Contains(candidate, "git@") {
			continue
		}
		if host := resolve.ParseURL(candidate).Host; isForge(host) {
			return host
		}
	}
	return ""
}

func isForge(host string) bool {
	for forge := range strings.FieldsSeq(forges) {
		if host == forge || strings.HasSuffix(host, "."+forge) {
			return true
		}
	}
	return strings.HasPrefix(host, "github.") && host != "github.io" && host != "github.blog" || strings.HasPrefix(host, "gitlab.")
}
