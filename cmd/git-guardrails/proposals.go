package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/git-guardrails/git-guardrails/internal/control"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/policy"
	"github.com/git-guardrails/git-guardrails/internal/policy/proposal"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

func (a *app) printQueue(queue []proposal.Proposal) {
	const maxShapes = 4
	if len(queue) == 0 {
		a.say("No proposals are waiting.")
		return
	}
	a.say()
	for i, p := range queue {
		if rule, err := p.Parsed(); err == nil {
			a.say(fmt.Sprintf("%d. [%s] %s: %s", i+1, p.Tier, p.ID, rule.Reason))
			a.say("   matches   ", rule.Matcher())
		}
		a.say(fmt.Sprintf("   evidence  events %v, sessions %v, repos %v, engineers %v",
			p.Events, p.Sessions, p.Repos, p.Engineers))
		a.say("   price     ", p.Price())
		for _, shape := range p.Shapes[:min(len(p.Shapes), maxShapes)] {
			a.say("   seen      ", redact.Line(shape))
		}
		id := word.Quote(p.ID)
		a.say("   answer    git-guardrails policy accept ", id, ", or git-guardrails policy reject ", id)
	}
	a.say()
	a.say("An answer is a commit in this repository. With --user it goes to your own policy; --when sets the tier.")
}

func (a *app) enqueue(queue *proposal.Queue, candidates []proposal.Proposal, refused int) error {
	tally, err := queue.Add(candidates)
	if err == nil {
		a.say(fmt.Sprintf("queued %d  duplicate %d  answered %d  refused %d", tally.Queued,
			tally.Duplicate, tally.Answered, refused))
	}
	return err
}

func (a *app) propose(transcripts []string) error {
	queue, err := proposal.Open(a.ctx, a.env, a.dir)
	if err != nil {
		return err
	}
	miner, err := proposal.NewMiner()
	if err != nil {
		return err
	}
	if err := a.replay(transcripts, miner.Add); err != nil {
		return err
	}
	if err := a.enqueue(queue, miner.Proposals(), 0); err != nil {
		return err
	}
	waiting, err := queue.List()
	a.printQueue(waiting)
	return err
}

func (a *app) importProposals(operands []string) error {
	const maxSize = 16 << 20
	if len(operands) != 1 {
		return control.Misuse("policy import takes one file")
	}
	queue, err := proposal.Open(a.ctx, a.env, a.dir)
	if err != nil {
		return err
	}
	data, err := textfile.Bytes(operands[0], maxSize)
	if err != nil {
		return err
	}
	candidates, refused, err := proposal.Read(data)
	if err != nil {
		return fmt.Errorf("%s: %w", operands[0], err)
	}
	for _, fault := range refused {
		a.warn(operands[0] + ": refused " + fault.Error())
	}
	return a.enqueue(queue, candidates, len(refused))
}

func defineAnswer(accept bool) definition {
	return func(flags *pflag.FlagSet) action {
		decision := proposal.Decision{Accept: accept}
		flags.StringVar(&decision.Reason, "reason", "", "`TEXT` that says why, for the trailer")
		flags.StringVar(&decision.By, "by", "", "the `NAME` of who decides; by default from git's user.email")
		flags.BoolVar(&decision.ForUser, "user", false, "answer for your own policy, and commit nothing")
		if accept {
			flags.Func("when", "the rule's `TIER`: immediate, commit or observe", func(text string) (err error) {
				decision.Tier, err = policy.ParseTier(text)
				return err
			})
		}
		return func(a *app, operands []string) error {
			if len(operands) != 1 {
				return control.Misuse("name one proposal, by its id or its number")
			}
			if err := a.confined(); err != nil {
				return err
			}
			queue, err := proposal.Open(a.ctx, a.env, a.dir)
			if err != nil {
				return err
			}
			chosen, err := queue.Find(strings.TrimSuffix(operands[0], "."))
			if err != nil {
				return err
			}
			outcome, err := queue.Decide(chosen, decision)
			if err != nil {
				return fmt.Errorf("%w\nnothing was changed", err)
			}
			a.printOutcome(outcome)
			return nil
		}
	}
}

func (a *app) printOutcome(outcome proposal.Outcome) {
	a.say(outcome.Trailer)
	what := "the rejection, with no change to any file"
	if outcome.File != "" {
		what = "the rule in " + a.env.Abbreviate(outcome.File)
	}
	if outcome.Commit == "" {
		a.say("Stored ", what, ". Nothing was committed.")
		return
	}
	where := cmp.Or(outcome.Branch, "a detached HEAD") + " in " + a.env.Abbreviate(gitdir.Top(a.dir))
	a.say("Committed ", what, ", as ", outcome.Commit, " on ", where, ".")
}
