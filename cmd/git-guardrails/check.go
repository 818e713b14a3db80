package main

import (
	"flag"
	"fmt"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/redact"
	"github.com/git-guardrails/git-guardrails/internal/session"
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

func defineCheck(flags *flag.FlagSet) action {
	asJSON := flags.Bool("json", false, "print the result as JSON")
	dir := flags.String("C", ".", "judge the call as if it were made in `DIR`")
	path := flags.String("path", "", "judge an edit of `FILE`, in place of a command")
	tool := flags.String("mcp", "", "judge a call of the MCP `TOOL`, with any NAME=VALUE arguments")
	id := flags.String("session", "", "use the switches and grants of the session `ID`; by default the agent's own")
	return func(a *app, operands []string) error {
		event, err := checkedEvent(word.Path(a.dir, *dir), *path, *tool, operands)
		if err != nil {
			return err
		}
		g := a.newGuard(event.Dir, guard.All)
		if *id == "" {
			*id = a.env.Get(agent.SessionVariable)
		}
		g.Session, _, g.SessionFault = session.Session{Store: g.Store, ID: *id, Start: g.Options.Start}.Read()
		call, err := event.Call(g.Env)
		if err != nil {
			return err
		}
		verdict := g.Judge(a.ctx, call)
		for _, fault := range g.Options.Faults {
			a.warn(fault)
		}
		if *asJSON {
			err = printJSON(a.stdout, reportOf(verdict))
		} else {
			a.printVerdict(verdict)
		}
		if err == nil && verdict.Level() >= guard.Ask {
			return status(exitRefused)
		}
		return err
	}
}

func checkedEvent(dir, path, tool string, operands []string) (agent.Event, error) {
	switch {
	case path != "" && tool == "" && len(operands) == 0:
		return agent.ToolEvent("Edit", dir, map[string]string{"file_path": path}), nil
	case path == "" && strings.HasPrefix(tool, "mcp__"):
		arguments := map[string]string{}
		for _, operand := range operands {
			name, value, _ := strings.Cut(operand, "=")
			arguments[name] = value
		}
		return agent.ToolEvent(tool, dir, arguments), nil
	case path == "" && tool != "":
		return agent.Event{}, misuse("an MCP tool is named mcp__SERVER__TOOL")
	case path != "" || len(operands) == 0:
		return agent.Event{}, misuse("check takes one of: a command after --, --path FILE, --mcp TOOL")
	}
	// One operand is shell text. In several, the user's shell has removed the quotes that held a word together.
	for i, operand := range operands {
		if len(operands) > 1 && (operand == "" || strings.ContainsAny(operand, " \t\n'\"")) {
			operands[i] = word.Quote(operand)
		}
	}
	return agent.ToolEvent("Bash", dir, map[string]string{"command": strings.Join(operands, " ")}), nil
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
		report.Findings = append(report.Findings, checkFinding{redact.Line(f.Rule), f.Level.String(), redact.Line(f.Headline)})
	}
	for _, write := range verdict.Writes {
		report.Writes = append(report.Writes, write.Redacted())
	}
	return report
}

func (a *app) printVerdict(verdict guard.Verdict) {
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
		if message := verdict.Message(level); message != "" {
			fmt.Fprintf(a.stdout, "\n%s\n", message)
		}
	}
}
