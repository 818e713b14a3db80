package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/control"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/shell"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

type checkReport struct {
	Verdict  string         `json:"verdict"`
	Findings []checkFinding `json:"findings"`
	Writes   []guard.Write  `json:"writes"`
}

type checkFinding struct {
	Rule   string `json:"rule"`
	Action string `json:"action"`
	Reason string `json:"reason"`
}

// question is what check is asked about.
type question struct {
	dir, path, tool, session string
	dialect                  *shell.Dialect
}

func defineCheck(flags *pflag.FlagSet) action {
	var q question
	asJSON := flags.Bool("json", false, "print the result as JSON")
	flags.StringVarP(&q.dir, "dir", "C", ".", "judge the call as if it were made in `DIR`")
	flags.StringVar(&q.path, "path", "", "judge an edit of `FILE`, in place of a command")
	flags.StringVar(&q.tool, "mcp", "", "judge a call of the MCP `TOOL`, with any NAME=VALUE arguments")
	flags.StringVar(&q.session, "session", "", "use the switches and grants of the session `ID`; by default the agent's")
	flags.Func("shell", "read the command as `NAME` does: bash, zsh or powershell", func(name string) error {
		dialect, err := shell.ParseDialect(name)
		q.dialect = &dialect
		return err
	})
	return func(a *app, operands []string) error {
		from := cmp.Or(agent.ShellOf(a.env).Agent, agent.Default())
		q.dialect = cmp.Or(q.dialect, new(from.Dialect(a.env)))
		call, err := q.call(a, operands)
		if err != nil {
			return err
		}
		verdict := a.checkGuard(call.Dir, q.session).Judge(call)
		if *asJSON {
			err = printJSON(a.stdout, reportOf(verdict))
		} else {
			a.printVerdict(verdict, guard.Voice{Control: from.Control, Dialect: call.Dialect})
		}
		if err == nil && verdict.Level() >= guard.Ask {
			return status(exitRefused)
		}
		return err
	}
}

func (a *app) checkGuard(dir, id string) *guard.Guard {
	options := guard.Options{
		Parts: guard.All, Env: a.env, Config: config.LoadIn(a.env, dir), Store: state.Open(a.env), Explains: true,
	}
	ids := []string{session.Root(options.Store, id, "")}
	if id == "" {
		ids = session.Enclosing(options.Store, append(agent.ShellOf(a.env).Sessions, a.env.Get(session.RunVariable)))
	}
	options.Session, options.SessionFault = session.ReadAll(options.Store, ids, options.Config.Start)
	for _, fault := range options.Config.Faults {
		a.warn(fault.Text)
	}
	return guard.New(a.ctx, options)
}

func (q question) call(a *app, operands []string) (agent.Call, error) {
	dir, from := word.Path(a.dir, q.dir), agent.Default()
	switch {
	case q.path != "" && q.tool == "" && len(operands) == 0:
		return from.EditCall(q.path, dir, a.env), nil
	case q.path == "" && strings.HasPrefix(q.tool, "mcp__"):
		arguments := map[string]string{}
		for _, operand := range operands {
			name, value, _ := strings.Cut(operand, "=")
			arguments[name] = value
		}
		return from.CallOf(q.tool, arguments, dir, a.env), nil
	case q.path == "" && q.tool != "":
		return agent.Call{}, control.Misuse("an MCP tool is named mcp__SERVER__TOOL")
	case q.path != "" || len(operands) == 0:
		return agent.Call{}, control.Misuse("check takes one of: a command after --, --path FILE, --mcp TOOL")
	}
	// One operand is shell text. In several, the user's shell has removed the quotes that held a word together.
	for i, operand := range operands {
		if len(operands) > 1 && (operand == "" || strings.ContainsAny(operand, " \t\n'\"")) {
			operands[i] = q.dialect.Quote(operand)
		}
	}
	call := from.ShellCall(strings.Join(operands, " "), dir, a.env)
	call.Dialect = *q.dialect
	return call, nil
}

func verdictWord(level guard.Level) string {
	switch level {
	case guard.Deny:
		return "DENY"
	case guard.Ask:
		return "CONFIRM"
	default:
		return "ALLOW"
	}
}

func reportOf(verdict guard.Verdict) checkReport {
	report := checkReport{verdictWord(verdict.Level()), []checkFinding{}, []guard.Write{}}
	for _, f := range verdict.Findings {
		report.Findings = append(report.Findings, checkFinding{redact.Line(f.Rule), f.Level.String(), f.Reason()})
	}
	for _, write := range verdict.Writes {
		report.Writes = append(report.Writes, write.Redacted())
	}
	return report
}

func (a *app) printVerdict(verdict guard.Verdict, voice guard.Voice) {
	a.say(verdictWord(verdict.Level()))
	for _, write := range reportOf(verdict).Writes {
		a.say("$ ", write.Command)
		for _, step := range [][2]string{
			{"folder", write.Folder}, {"remote", write.Remote}, {"because", write.Because}, {"url", write.URL},
			{"lands in", write.Target}, {"owner", write.Owner}, {"verdict", write.Verdict},
		} {
			if step[1] != "" {
				a.say(fmt.Sprintf("  %-8s %s", step[0], step[1]))
			}
		}
	}
	for _, f := range verdict.At(guard.AtCommit) {
		a.say("asked at the next commit: ", redact.Line(f.Headline))
	}
	for _, f := range verdict.At(guard.Observe) {
		a.say("observed in the log: ", redact.Line(f.Headline))
	}
	for _, level := range []guard.Level{guard.Deny, guard.Ask, guard.Advise} {
		if message := verdict.Message(level, voice); message != "" {
			fmt.Fprintf(a.stdout, "\n%s\n", message)
		}
	}
}
