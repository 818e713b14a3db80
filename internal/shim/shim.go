package shim

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/agent"
	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/guard"
	"github.com/git-guardrails/git-guardrails/internal/hub"
	"github.com/git-guardrails/git-guardrails/internal/probe"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Plan is what a shim does with its command.
type Plan struct {
	Refusal string
	// Program is the real one. It is empty if there is none.
	Program string
	// Tried is the value of TriedVariable for it.
	Tried string
	// Input is a file that holds the standard input, if the verdict depended on that. Whoever opens it removes it.
	Input string
}

// Judge returns the plan for a command that was given to a shim, whose path is the first argument.
func Judge(ctx context.Context, args []string, dir string, env environ.Env, stdin io.Reader) Plan {
	folder := filepath.Dir(args[0])
	if !probe.HoldsShims(folder) || folder == "." {
		folder = OnPath(env)
	}
	pin, _, fault := pinIn(folder).Read()
	args = append([]string{word.Program(args[0])}, args[1:]...)
	var plan Plan
	plan.Program, plan.Tried = findReal(args, dir, env, pin.Path)
	if pin.Off {
		return plan
	}

	l := newLayer(ctx, pin, fault, env)
	call := agent.Call{Tool: "shim", Dir: dir, Args: args}
	// A variable names a fork's parent only if a command set it, and not if the whole session has it.
	for name := range strings.FieldsSeq(hub.RepoVariables) {
		if repo := env.Get(name); repo != "" && pin.Env != nil && repo != pin.Env.Get(name) {
			call.Args = append([]string{"env", name + "=" + repo}, call.Args...)
		}
	}
	verdict := l.Judge(call)
	if verdict.Level() == guard.Ask && readsInput(args) {
		body, err := io.ReadAll(stdin)
		if err == nil {
			plan.Input, err = keep(body)
		}
		if err != nil {
			return Plan{Refusal: "git-guardrails: cannot read the standard input: " + err.Error()}
		}
		call.Scripts, call.Args = []string{word.Join(call.Args) + " <<<" + word.Quote(string(body))}, nil
		verdict = l.Judge(call)
	}
	plan.Refusal = l.refusal(call, verdict)
	if plan.Refusal != "" || plan.Program == "" {
		_ = os.Remove(plan.Input) // There may be none.
	}
	return plan
}

func readsInput(args []string) bool {
	return slices.Contains(args, "api") && slices.ContainsFunc(args, func(arg string) bool {
		return arg == "-" || arg == "--input=-" || strings.HasSuffix(arg, "=@-")
	})
}

func keep(body []byte) (string, error) {
	file, err := os.CreateTemp("", "git-guardrails-input")
	if err != nil {
		return "", err
	}
	_, err = file.Write(body)
	return file.Name(), errors.Join(err, file.Close())
}

// Script returns the shell lines that carry out a plan which passes.
func (p Plan) Script() string {
	script := fmt.Sprintf("export %s=%s\n", TriedVariable, word.Quote(p.Tried))
	if p.Input != "" {
		script += fmt.Sprintf("exec <%[1]s; command -p rm -f %[1]s\n", word.Quote(p.Input))
	}
	return script + "exec " + word.Quote(p.Program) + ` "$@"` + "\n"
}
