package proposal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/policy"
	"github.com/git-guardrails/git-guardrails/internal/state"
)

const (
	acceptedTrailer = "Gitvow-Policy-Accepted"
	rejectedTrailer = "Gitvow-Policy-Rejected"
)

// Queue is one repository's proposals. They are kept in the state, and the answers in the repository's history.
type Queue struct {
	ctx    context.Context
	env    environ.Env
	root   string
	stored state.Document[[]Proposal]
}

// Open returns the queue of the repository that holds a folder.
func Open(ctx context.Context, env environ.Env, dir string) (*Queue, error) {
	repo, found := gitdir.Find(dir)
	if !found || repo.Root == "" {
		return nil, errors.New("proposals belong to a repository, and this folder is in none")
	}
	name := filepath.Join("proposals", state.Key(repo.Common)+".json")
	return &Queue{ctx, env, repo.Root, state.Document[[]Proposal]{Store: state.Open(env), Name: name}}, nil
}

// Answer is an accepted or rejected proposal.
type Answer struct {
	ID       string `json:"id"`
	Accepted bool   `json:"accepted"`
	Trailer  string `json:"trailer"`
}

func (q *Queue) usersAnswers() state.Document[[]Answer] {
	return state.Document[[]Answer]{Store: q.stored.Store, Name: "answers.json"}
}

// Answers returns what the history of any branch has answered, newest first, and then what the user has for themselves.
func (q *Queue) Answers() ([]Answer, error) {
	log, err := q.git(nil, "", "log", "--all", "--no-show-signature", "--format=%B", "--grep=^Gitvow-Policy-")
	answers := []Answer{}
	for line := range strings.Lines(log) {
		fields := strings.Fields(line)
		if len(fields) > 1 && (fields[0] == acceptedTrailer+":" || fields[0] == rejectedTrailer+":") {
			answers = append(answers, Answer{fields[1], fields[0] == acceptedTrailer+":", strings.TrimSpace(line)})
		}
	}
	usersOwn, _, _ := q.usersAnswers().Read() // Without them, a proposal is offered again.
	return append(answers, usersOwn...), err
}

func isAnswered(answers []Answer, id string) bool {
	return slices.ContainsFunc(answers, func(a Answer) bool { return a.ID == id })
}

// List returns the proposals that wait for an answer, highest consequence first.
func (q *Queue) List() ([]Proposal, error) {
	queued, _, err := q.stored.Read()
	if err != nil || len(queued) == 0 {
		return []Proposal{}, err
	}
	answers, err := q.Answers()
	queued = slices.DeleteFunc(queued, func(p Proposal) bool { return isAnswered(answers, p.ID) })
	slices.SortStableFunc(queued, func(a, b Proposal) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(b.Events, a.Events))
	})
	return queued, err
}

// Find returns a proposal by its number in the List, or by its id.
func (q *Queue) Find(name string) (Proposal, error) {
	queued, err := q.List()
	if err != nil {
		return Proposal{}, err
	}
	for i, p := range queued {
		if name == strconv.Itoa(i+1) {
			return p, nil
		}
	}
	if at := slices.IndexFunc(queued, func(p Proposal) bool { return p.ID == name }); at >= 0 {
		return queued[at], nil
	}
	return Proposal{}, fmt.Errorf("there is no proposal %q; git-guardrails policy lists them", name)
}

// Tally counts what became of the candidates that were offered.
type Tally struct{ Queued, Duplicate, Answered int }

// Add queues the candidates that are not answered, and not in the queue or the policy already.
func (q *Queue) Add(candidates []Proposal) (Tally, error) {
	var tally Tally
	answers, err := q.Answers()
	if err != nil {
		return tally, err
	}
	if _, _, err := q.stored.Read(); err != nil {
		return tally, err
	}
	var inPolicy []*policy.Rule
	if loaded, err := policy.Load(q.policyFile()); err == nil {
		inPolicy = loaded.Rules
	}
	err = q.stored.Update(func(queued *[]Proposal, _ bool) {
		for _, p := range candidates {
			rule, _ := p.Parsed()
			repeats := func(other *policy.Rule) bool {
				return other != nil && (other.ID == p.ID || other.List == rule.List && other.Matcher() == rule.Matcher())
			}
			isQueued := slices.ContainsFunc(*queued, func(other Proposal) bool {
				otherRule, _ := other.Parsed()
				return repeats(otherRule)
			})
			switch {
			case isAnswered(answers, p.ID):
				tally.Answered++
			case slices.ContainsFunc(inPolicy, repeats) || isQueued:
				tally.Duplicate++
			default:
				*queued = append(*queued, p)
				tally.Queued++
			}
		}
	})
	return tally, err
}

func (q *Queue) policyFile() string {
	files := policy.RepoFiles(q.root)
	return cmp.Or(policy.First(files), files[0])
}
