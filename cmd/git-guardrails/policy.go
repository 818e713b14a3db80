package main

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/policy"
	"github.com/git-guardrails/git-guardrails/internal/policy/proposal"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

type policyReport struct {
	Policies []policy.Summary    `json:"policies"`
	Queue    []proposal.Proposal `json:"queue"`
	Verdicts []proposal.Answer   `json:"verdicts"`
}

func definePolicy(flags *pflag.FlagSet) action {
	asJSON := flags.Bool("json", false, "print the policies, the queue and the answers as JSON")
	return func(a *app, _ []string) (err error) {
		report := policyReport{policy.Survey(a.env, a.dir), []proposal.Proposal{}, []proposal.Answer{}}
		queue, outside := proposal.Open(a.ctx, a.env, a.dir)
		if outside == nil {
			report.Queue, err = queue.List()
		}
		if outside == nil && err == nil && *asJSON {
			report.Verdicts, err = queue.Answers()
		}
		if *asJSON {
			err = errors.Join(err, printJSON(a.stdout, report))
		} else {
			a.printPolicies(report.Policies)
			a.printQueue(report.Queue)
		}
		for _, p := range report.Policies {
			if p.Fault != "" {
				err = errors.Join(err, fmt.Errorf("%s is not valid, so every call is refused: %s", p.Path, p.Fault))
			}
		}
		return err
	}
}

func (a *app) printPolicies(policies []policy.Summary) {
	if len(policies) == 0 {
		a.say("There is no policy, so there are no rules. For a starter: git-guardrails policy init [--user]")
	}
	for _, p := range policies {
		if p.Fault == "" {
			a.say(a.env.Abbreviate(p.Path), ": ", word.Count(p.Rules, "rule"))
		}
		for _, warning := range p.Warnings {
			a.say("  ", warning)
		}
		if p.Untrusted {
			a.say("  its classifier does not run until you say: git-guardrails policy trust")
		}
	}
}

func definePolicyInit(flags *pflag.FlagSet) action {
	forUser := flags.Bool("user", false, "write your own policy, which applies everywhere, not this repository's")
	return func(a *app, _ []string) error {
		files := policy.UserFiles(a.env)
		repo, _ := gitdir.Find(a.dir)
		if !*forUser && repo.Root == "" {
			return errors.New("this folder is in no repository; for a policy of your own, add --user")
		}
		if !*forUser {
			files = policy.RepoFiles(repo.Root)
		}
		if len(files) == 0 {
			return errors.New("HOME is not set, so your policy has no place")
		}
		if existing := policy.First(files); existing != "" {
			a.say(existing, " is already there, and was left alone.")
			return nil
		}
		if err := textfile.Write(files[0], policy.Starter); err != nil {
			return err
		}
		a.say("Wrote ", files[0], ". It applies from the next call.")
		return nil
	}
}

func (a *app) trustClassifier([]string) error {
	if err := a.confined(); err != nil {
		return err
	}
	file := policy.First(policy.RepoFiles(gitdir.Top(a.dir)))
	if file == "" {
		return errors.New("this repository has no policy")
	}
	p, err := policy.Load(file)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	if p.Classifier == nil {
		return fmt.Errorf("%s has no classifier that is enabled", file)
	}
	if err := p.Trust(state.Open(a.env)); err != nil {
		return err
	}
	a.say("Trusted, until the command or a file that it names changes: ", word.Join(p.Classifier))
	return nil
}
