package proposal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/policy"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
)

// Decision is the user's answer to a proposal.
type Decision struct {
	Accept     bool
	Tier       policy.Tier // for an accepted rule; by default the proposal's
	By, Reason string
	// ForUser makes it a decision about the user's own policy, of which nothing is committed.
	ForUser bool
}

// Outcome is what a decision has changed.
type Outcome struct {
	Trailer string
	File    string // the policy that has got the rule, if any
	// Commit and Branch are empty if nothing was committed. A detached HEAD has no Branch.
	Commit, Branch string
}

// Decide records a decision as a commit. Nothing else in the index or the working tree
// changes, and after a failure nothing has changed at all.
func (q *Queue) Decide(p Proposal, d Decision) (Outcome, error) {
	rule, err := p.Parsed()
	if err != nil {
		return Outcome{}, err
	}
	if d.ForUser {
		return q.decideForUser(p, d)
	}
	who, err := q.decider(d.By)
	if err != nil {
		return Outcome{}, err
	}
	subject, trailer := "Reject the proposed policy rule "+p.ID, rejectedTrailer+": "+p.ID+" by "+who
	var edit func([]byte) ([]byte, error)
	tier := cmp.Or(d.Tier, p.Tier)
	if d.Accept {
		subject = fmt.Sprintf("Accept the proposed policy rule %s (%s)", p.ID, tier)
		trailer = fmt.Sprintf("%s: %s by %s when=%s", acceptedTrailer, p.ID, who, tier)
		edit = func(text []byte) ([]byte, error) { return withRule(text, p, tier) }
	}
	if d.Reason != "" {
		trailer += ": " + redact.Printable(d.Reason)
	}
	message := fmt.Sprintf("%s\n\nReason: %s\nDecided by %s.\nEvidence: %s\n\n%s\n",
		subject, redact.Printable(rule.Reason), who, p.evidence(), trailer)
	if err := q.commit(message, edit); err != nil {
		return Outcome{}, err
	}
	q.drop(p)
	commit, _ := q.git(nil, "", "rev-parse", "--short", "HEAD")
	branch, _ := q.git(nil, "", "branch", "--show-current")
	outcome := Outcome{Trailer: trailer, Commit: strings.TrimSpace(commit), Branch: strings.TrimSpace(branch)}
	if d.Accept {
		outcome.File = q.policyFile()
	}
	return outcome, nil
}

// drop takes a proposal from the queue. If that fails, List hides it all the same, since it is answered.
func (q *Queue) drop(p Proposal) {
	_ = q.stored.Update(func(queued *[]Proposal, _ bool) {
		*queued = slices.DeleteFunc(*queued, func(other Proposal) bool { return other.ID == p.ID })
	})
}

// decideForUser keeps the answer in the state, where it holds for every repository.
func (q *Queue) decideForUser(p Proposal, d Decision) (Outcome, error) {
	outcome := Outcome{Trailer: rejectedTrailer + ": " + p.ID}
	if d.Accept {
		files := policy.UserFiles(q.env)
		if len(files) == 0 {
			return Outcome{}, errors.New("HOME is not set, so your policy has no place")
		}
		outcome = Outcome{Trailer: acceptedTrailer + ": " + p.ID, File: cmp.Or(policy.First(files), files[0])}
		text, err := textfile.Bytes(outcome.File, policy.MaxSize)
		if err == nil || errors.Is(err, fs.ErrNotExist) {
			text, err = withRule(text, p, cmp.Or(d.Tier, p.Tier))
		}
		if err == nil {
			err = textfile.Write(outcome.File, text)
		}
		if err != nil {
			return Outcome{}, err
		}
	}
	err := q.usersAnswers().Update(func(answers *[]Answer, _ bool) {
		*answers = append(*answers, Answer{p.ID, d.Accept, outcome.Trailer})
	})
	if err != nil && !d.Accept {
		return Outcome{}, err
	}
	q.drop(p)
	return outcome, nil
}

// decider names who decides, and checks that the policy lets them.
func (q *Queue) decider(by string) (string, error) {
	ident, err := q.git(nil, "", "var", "GIT_AUTHOR_IDENT")
	if err != nil {
		return "", err
	}
	name, rest, _ := strings.Cut(ident, " <")
	email, _, _ := strings.Cut(rest, ">")
	local, _, _ := strings.Cut(email, "@")
	if loaded, err := policy.Load(q.policyFile()); err == nil && len(loaded.Authorities) > 0 {
		isUser := func(authority string) bool {
			isSame := func(known string) bool { return known != "" && strings.EqualFold(known, authority) }
			return slices.ContainsFunc([]string{by, name, email, local}, isSame)
		}
		if !slices.ContainsFunc(loaded.Authorities, isUser) {
			return "", fmt.Errorf("the policy's authorities are %s, and %s is not among them",
				strings.Join(loaded.Authorities, ", "), email)
		}
	}
	return redact.Printable(strings.Join(strings.Fields(cmp.Or(by, local, name)), "-")), nil
}

// withRule returns a policy's text with the rule at the end of its list.
func withRule(text []byte, p Proposal, tier policy.Tier) ([]byte, error) {
	before, err := policy.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("the policy is not valid: %w", err)
	}
	if slices.ContainsFunc(before.Rules, func(r *policy.Rule) bool { return r.ID == p.ID }) {
		return nil, errors.New("the policy already has a rule with the id " + p.ID)
	}
	doc, err := jsondoc.Parse(text)
	if err != nil {
		return nil, err
	}
	doc.Root().Ensure(p.list(), "[]").Append(p.ruleAt(tier))
	_, err = policy.Parse(doc.Bytes())
	return doc.Bytes(), err
}
