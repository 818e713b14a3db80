package forge

import (
	"net/url"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Address is a URL as git reads it. A local path has no Host.
type Address struct {
	User, Host, Path string
	SSH, Web         bool
}

// ParseAddress follows git, which takes more than net/url does and reads scp-like addresses in its own way.
func ParseAddress(text string) Address {
	if helper, rest, found := strings.Cut(text, "::"); found && isScheme(helper) {
		return throughHelper(helper, rest)
	}
	if scheme, rest, found := strings.Cut(text, "://"); found && isScheme(scheme) {
		return parseURL(strings.ToLower(scheme), rest)
	}
	colon, slash := strings.IndexByte(text, ':'), strings.IndexByte(text, '/')
	isDrive := colon == 1 && len(text) > 2 && (text[2] == '\\' || text[2] == '/')
	isPath := colon < 0 || slash >= 0 && slash < colon
	head, _, _ := strings.Cut(text, "/")
	switch {
	case isPath && !word.Known(head):
		return Address{Host: word.Unknown}
	case isPath || isDrive:
		return Address{Path: text}
	}
	if end := strings.Index(text, "]:"); end >= 0 && strings.Contains(text[:colon], "[") {
		colon = end + 1
	}
	user, host := cutUser(strings.Trim(text[:colon], "[]"))
	return Address{User: user, Host: host, Path: text[colon+1:], SSH: true}
}

// throughHelper reads what follows HELPER:: in a URL.
func throughHelper(helper, rest string) Address {
	if helper == "ext" || helper == "fd" {
		return Address{Host: word.Unknown}
	}
	if region, name, found := strings.Cut(rest, "://"); found && helper == "codecommit" {
		_, name = cutUser(name)
		return Address{Host: "git-codecommit." + region + ".amazonaws.com", Path: name}
	}
	inner := ParseAddress(afterHelpers(rest))
	if inner.Host != "" || strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, ".") {
		return inner
	}
	return Address{Host: helper, Path: rest}
}

func afterHelpers(text string) string {
	for {
		helper, rest, found := strings.Cut(text, "::")
		if !found || !isScheme(helper) {
			return text
		}
		text = rest
	}
}

func parseURL(scheme, rest string) Address {
	if scheme == "file" {
		return Address{Path: rest}
	}
	isWeb := word.Listed("http https ftp ftps", scheme)
	if isWeb {
		rest, _, _ = strings.Cut(rest, "#")
		rest, _, _ = strings.Cut(rest, "?")
	} else {
		rest = Unescaped(rest)
	}
	authority, repoPath, _ := strings.Cut(rest, "/")
	user, host := cutUser(authority)
	// Without a region, CodeCommit's helper takes that of the user's profile.
	if host == "" || scheme == "codecommit" {
		host = word.Unknown
	}
	return Address{User: user, Host: host, Path: Unescaped(repoPath), SSH: strings.Contains(scheme, "ssh"), Web: isWeb}
}

// Unescaped decodes the percent signs of a path, if they are well formed.
func Unescaped(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

func cutUser(authority string) (user, host string) {
	at := strings.LastIndexByte(authority, '@')
	return authority[:max(at, 0)], authority[at+1:]
}

func isScheme(text string) bool {
	return text != "" && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789+-.") == ""
}
