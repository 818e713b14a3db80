// Package policy loads policy files in gitvow's format, and matches calls against their rules.
package policy

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/policy/pyregex"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
)

// Starter is the policy that `policy init` writes.
//
//go:embed starter.json
var Starter []byte

// MaxSize bounds a policy file.
const MaxSize = 1 << 20

// Tier says what a matching rule does.
type Tier string

// The tiers. All but Deny are values of a rule's "when".
const (
	Deny      Tier = "deny"
	Immediate Tier = "immediate"
	Commit    Tier = "commit"
	Observe   Tier = "observe"
)

// The lists of rules.
const (
	BashDeny    = "bash_deny"
	BashConfirm = "bash_confirm"
	PathConfirm = "path_confirm"
	MCPDeny     = "mcp_deny"
	MCPAllow    = "mcp_allow"
)

// Policy is one valid file.
type Policy struct {
	Path        string
	Rules       []*Rule // by list, then in the file's order
	Classifier  []string
	Authorities []string // who may answer proposals; with none, anyone
	Warnings    []string // about keys that mean nothing
}

// Rule is one entry of a list.
type Rule struct {
	List, ID, Reason string
	Tier             Tier

	pattern, verbs, target *pyregex.Pattern
	programs               []string
}

// Name returns what the rule is called in the log.
func (r *Rule) Name() string { return cmp.Or(r.ID, r.Reason) }

// Matcher describes what the rule matches. Rules that match alike have equal descriptions.
func (r *Rule) Matcher() string {
	if r.pattern != nil {
		return r.pattern.Source
	}
	text := strings.Join(r.programs, "|") + " " + r.verbs.Source
	if r.target != nil {
		text += " @ " + r.target.Source
	}
	return text
}

// UserFiles returns where the user's policy may be, best first.
func UserFiles(env environ.Env) []string {
	var files []string
	if dir := env.Folder("XDG_CONFIG_HOME", ".config"); dir != "" {
		files = append(files, filepath.Join(dir, "git-guardrails", "policy.json"))
	}
	if env.Home() != "" {
		files = append(files, filepath.Join(env.Home(), ".gitvow", "policy.json"))
	}
	return files
}

// RepoFiles returns where the policy of a working tree may be, best first.
func RepoFiles(root string) []string {
	return []string{filepath.Join(root, ".git-guardrails", "policy.json"), filepath.Join(root, ".gitvow", "policy.json")}
}

// First returns the first of the files that is there, or "".
func First(files []string) string {
	for _, file := range files {
		_, err := os.Lstat(file)
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) && !errors.Is(err, syscall.ENAMETOOLONG) {
			return file
		}
	}
	return ""
}

// Load reads and validates a file. The error does not repeat its name.
func Load(path string) (*Policy, error) {
	data, err := textfile.Bytes(path, MaxSize)
	if failure, isPathError := errors.AsType[*fs.PathError](err); isPathError {
		err = failure.Err
	}
	if err != nil {
		return nil, err
	}
	// A save that failed must not drop the rules in silence.
	if len(bytes.Trim(data, "\uFEFF \t\r\n")) == 0 {
		return nil, errors.New("it is empty; for no rules, remove it or write {}")
	}
	p, err := Parse(data)
	if err == nil {
		p.Path = path
	}
	return p, err
}
