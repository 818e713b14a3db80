package main

import (
	"flag"
	"fmt"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/policy"
	"github.com/git-guardrails/git-guardrails/internal/proposal"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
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
		a.say(fmt.Sprintf("   evidence  events %v, sessions %v, repos %v, engineers %v", p.Events, p.Sessions, p.Repos, p.Engineers))
		a.say("   price     ", p.Price())
		for _, shape := range p.Shapes[:min(len(p.Shapes), maxShapes)] {
			a.say("   seen      ", redact.Line(shape))
		}
	}
	a.say()
	a.say("Answer with: git-guardrails policy accept N [--when TIER], or policy reject N")
}

func (a *app) enqueue(queue *proposal.Queue, candidates []proposal.Proposal, refused int) error {
	tally, err := queue.Add(candidates)
	if err == nil {
		a.say(fmt.Sprintf("queued %d  duplicate %d  answered %d  refused %d", tally.Queued, tally.Duplicate, tally.Answered, refused))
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
		return misuse("policy import takes one file")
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

func defineAnswer(accept bool) func(*flag.FlagSet) action {
	return func(flags *flag.FlagSet) action {
		decision := proposal.Decision{Accept: accept}
		flags.StringVar(&decision.Reason, "reason", "", "`TEXT` that says why, for the trailer")
		flags.StringVar(&decision.By, "by", "", "the `NAME` of who decides; by default from git's user.email")
		if accept {
			flags.Func("when", "the rule's `TIER`: immediate, commit or observe", func(text string) (err error) {
				decision.Tier, err = policy.ParseTier(text)
				return err
			})
		}
		return func(a *app, operands []string) error {
			if len(operands) != 1 {
				return misuse("name one proposal, by its number or its id")
			}
			queue, err := proposal.Open(a.ctx, a.env, a.dir)
			if err != nil {
				return err
			}
			chosen, err := queue.Find(strings.TrimSuffix(operands[0], "."))
			if err != nil {
				return err
			}
			trailer, err := queue.Decide(chosen, decision)
			if err != nil {
				return fmt.Errorf("%w\nnothing was changed", err)
			}
			a.say(trailer)
			return nil
		}
	}
}
