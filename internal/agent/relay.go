package agent

import (
	"encoding/json"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
)

// Two agents have no command hooks. There a plugin of ours relays each callback as {"hook": NAME, "payload": …}, adds
// what only it can look up, and carries out the answer below.

type relayAnswer struct {
	Decision string          `json:"decision,omitempty"`
	Reason   string          `json:"reason,omitempty"`
	Summary  string          `json:"summary,omitempty"`
	Advice   string          `json:"advice,omitempty"`
	Reply    string          `json:"reply,omitempty"`
	Failed   bool            `json:"failed,omitempty"`
	Switches map[string]bool `json:"switches,omitempty"`
	Shims    string          `json:"shims,omitempty"`
}

// encodeRelay always prints an object, so that the plugin can tell a pass from a program that did not run.
func encodeRelay(event Event, answer Answer) Output {
	reply := relayAnswer{
		Decision: answer.Decision.String(), Reason: answer.Reason, Summary: answer.Summary, Advice: answer.Advice,
		Reply: answer.Reply, Failed: answer.Failed, Shims: answer.Shims,
	}
	if event.Kind == Typed {
		reply.Switches = map[string]bool{"local": answer.Local, "remote": answer.Remote}
	}
	output := Output{Stdout: append(jsondoc.Encode(reply), '\n')}
	if answer.Decision == Deny {
		output.Stderr, output.Blocks = answer.Reason+"\n", true
	}
	return output
}

// commandLine is the line of a plugin's source that install completes with the hook's command.
const commandLine = `const COMMAND = ["git-guardrails"];`

func withCommand(source string, i Install, agent string) string {
	words := i.hookWords(agent)
	if !i.Shims {
		words = append(words, NoShimsFlag)
	}
	return strings.Replace(source, commandLine, "const COMMAND = "+string(jsondoc.Encode(words))+";", 1)
}

// inspectRelay reads the command back from an installed plugin, and compares the rest with this version's.
func inspectRelay(file, source, agent string, env environ.Env) Inspection {
	var found Inspection
	var words []string
	text, _ := textfile.Read(file, maxSettings)
	before, rest, _ := strings.Cut(string(text), "const COMMAND = ")
	list, after, _ := strings.Cut(rest, ";\n")
	if json.Unmarshal([]byte(list), &words) != nil || len(words) == 0 {
		return found
	}
	found.Hooks = []Hook{{File: file, Words: words}}
	if before+commandLine+"\n"+after != source {
		found.fault(env.Abbreviate(file)+" is not this version's, and a plugin that fails to load may be skipped",
			reinstall+" --agent "+agent)
	}
	return found
}
