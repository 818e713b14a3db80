package policy

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// ClassifierTime bounds one run of a classifier.
const ClassifierTime = 15 * time.Second

// home is where the classifier runs: for a repository's policy, the top of the working tree.
func (p *Policy) home() string { return filepath.Dir(filepath.Dir(p.Path)) }

// Classify gives a call to the classifier. It returns Deny, Immediate or nothing, with the reason.
func (p *Policy) Classify(ctx context.Context, env environ.Env, call []byte) (Tier, string) {
	ctx, cancel := context.WithTimeout(ctx, ClassifierTime)
	defer cancel()
	program := p.Classifier[0]
	if rest, found := strings.CutPrefix(program, "~/"); found {
		program = filepath.Join(env.Home(), rest)
	}
	var output headWriter
	cmd := exec.CommandContext(ctx, program, p.Classifier[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = p.home(), env, 100*time.Millisecond
	cmd.Stdin, cmd.Stdout = bytes.NewReader(call), &output
	err := cmd.Run()
	if ctx.Err() != nil {
		return Immediate, "it did not answer in time"
	} else if err != nil {
		return Immediate, "it failed: " + err.Error()
	}
	words := append(strings.Fields(strings.TrimPrefix(string(output), "\uFEFF")), "")
	reason := strings.TrimSpace(strings.Join(words[1:], " "))
	switch strings.ToUpper(strings.TrimRight(words[0], ":.,")) {
	case "ALLOW":
		return "", ""
	case "DENY":
		return Deny, reason
	case "CONFIRM":
		return Immediate, reason
	}
	return Immediate, fmt.Sprintf("it answered %q, not ALLOW, CONFIRM or DENY", words[0])
}

// headWriter keeps the start of what is written to it.
type headWriter []byte

func (w *headWriter) Write(data []byte) (int, error) {
	const kept = 4096
	*w = append(*w, data[:min(len(data), kept-len(*w))]...)
	return len(data), nil
}

func (p *Policy) trust(store state.Store) state.Document[string] {
	return state.Document[string]{Store: store, Name: filepath.Join("trust", state.Key(p.Path)+".json")}
}

// fingerprint covers the classifier's command, and each file in the working tree that the command names.
func (p *Policy) fingerprint() string {
	const maxProgram = 256 << 20
	sum := sha256.New()
	for _, arg := range p.Classifier {
		var content []byte
		if path := word.Path(p.home(), arg[strings.IndexByte(arg, '=')+1:]); strings.HasPrefix(path, p.home()) {
			content, _ = textfile.Bytes(path, maxProgram)
		}
		sum.Write(fmt.Appendf(nil, "%q %x\n", arg, sha256.Sum256(content)))
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// Trust lets the classifier run for as long as it stays as it is.
func (p *Policy) Trust(store state.Store) error { return p.trust(store).Write(p.fingerprint()) }

// Trusted reports whether the user has trusted the classifier as it now is.
func (p *Policy) Trusted(store state.Store) bool {
	trusted, found, _ := p.trust(store).Read()
	return found && trusted == p.fingerprint()
}
