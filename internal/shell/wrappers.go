package shell

import (
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/table"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// wrapper is a program that runs the rest of its arguments.
type wrapper struct {
	names    string
	valued   string // options that take a value
	operands int    // operands before the command
	chdir    string // the option that names a folder to run in
	script   string // the option whose value is shell text
	joins    bool   // the remaining words are joined, and given to a shell
	queries  string // options with which nothing is run
}

var wrappers = []wrapper{
	{
		names: "sudo", valued: "-u/--user -g/--group -C/--close-from -D/--chdir -h/--host -p/--prompt -R/--chroot " +
			"-r/--role -t/--type -T/--command-timeout -U/--other-user", chdir: "--chdir", queries: "-l --list -v -V",
	},
	{names: "doas", valued: "-u -C -a"},
	{names: "timeout gtimeout", valued: "-k/--kill-after -s/--signal", operands: 1},
	{names: "nice", valued: "-n/--adjustment"},
	{names: "ionice", valued: "-c/--class -n/--classdata"},
	{names: "stdbuf gstdbuf", valued: "-i/--input -o/--output -e/--error"},
	{names: "time gtime", valued: "-f/--format -o/--output"},
	{names: "nohup setsid chronic unbuffer noglob nocorrect busybox winpty torsocks"},
	{names: "caffeinate", valued: "-t -w"},
	{names: "taskset chrt", operands: 1},
	{names: "strace ltrace", valued: "-a -e -E -I -o -O -p -P -s -S -u -X"},
	{names: "unshare", valued: "-w/--wd -R/--root -S/--setuid -G/--setgid", chdir: "--wd"},
	{names: "flock", valued: "-w/--wait/--timeout -E/--conflict-exit-code -c/--command", operands: 1, script: "--command"},
	{names: "su runuser", valued: "-c/--command -s/--shell -g/--group -u/--user", script: "--command"},
	{names: "script", valued: "-c/--command", operands: 1, script: "--command"},
	{names: "nix-shell", valued: "--command/--run", script: "--run"},
	{names: "watch", valued: "-n/--interval -q/--equexit", joins: true},
}

// textPrograms neither run their arguments nor make folders.
const textPrograms = "echo printf cat head tail less more grep egrep fgrep rg ag ack sed awk gawk jq yq tr cut sort " +
	"uniq wc tee diff cmp comm paste column fold fmt nl rev tac xxd od base64 sha1sum sha256sum md5sum shasum man " +
	"info tldr apropos whatis help which whereis type hash ls tree stat file du df pwd basename dirname realpath " +
	"readlink date sleep wait uname whoami id hostname printenv seq expr tput clear kill pkill pgrep killall ps " +
	"umask ulimit dirs say logger pbcopy mkdir rmdir rm touch chmod mktemp "

// remotePrograms run their arguments on another machine, or in a container.
const remotePrograms = "ssh mosh docker docker-compose podman nerdctl kubectl oc lxc incus vagrant multipass limactl " +
	"adb gcloud aws az fly flyctl heroku ansible"

func findWrapper(name string) *wrapper {
	for i := range wrappers {
		if word.Listed(wrappers[i].names, name) {
			return &wrappers[i]
		}
	}
	return nil
}

// launcher follows the programs whose job is to start another.
func (w *walker) launcher(s *state, name string, call invocation) (states []*state, known bool) {
	switch row := findWrapper(name); {
	case row != nil:
		return w.wrapped(s, row, call), true
	case word.Listed(shells, name):
		return w.shellProgram(s, call), true
	case name == "env":
		return w.env(s, call), true
	case name == "xargs" || name == "parallel":
		return w.xargs(s, call), true
	case name == "find" || name == "fd":
		return w.find(s, call), true
	case word.Listed("pwsh powershell", strings.ToLower(name)):
		return w.powerShellProgram(s, call), true
	case strings.EqualFold(name, "cmd"):
		return w.commandPrompt(s, call), true
	case name == "fish":
		if at := slices.Index(call.args, "-c"); at > 0 {
			return w.spawn(s, Child{Script: strings.Join(call.args[at+1:], " ")}, call), true
		}
	}
	return nil, false
}

func (w *walker) wrapped(s *state, row *wrapper, call invocation) []*state {
	parsed := argv.Spec{Valued: row.valued, InOrder: true}.Parse(call.args[1:])
	if parsed.HasListed(row.queries) {
		return s.ending(Either)
	}
	child := Child{Args: parsed.Operands[min(row.operands, len(parsed.Operands)):]}
	if parsed.Has(row.chdir) {
		child.Dir = physical(s.dir, word.Plain(parsed.Value(row.chdir)))
	}
	child.Env, child.Args = leadingAssignments(child.Args)
	if row.script != "" {
		// The option may follow an operand, but once the command has begun it is the command's own.
		own := call.args[1:]
		if len(child.Args) > 2 && row.operands > 0 {
			own = own[:len(own)-len(child.Args)+1]
		}
		if script := (argv.Spec{Valued: row.valued}).Parse(own).Value(row.script); script != "" {
			child.Script, child.Args = script, nil
		}
	} else if row.joins {
		child.Script, child.Args = strings.Join(child.Args, " "), nil
	}
	return w.spawn(s, child, call)
}

func leadingAssignments(args []string) (assignments, rest []string) {
	count := 0
	for count < len(args) && strings.Index(args[count], "=") > 0 {
		count++
	}
	return args[:count], args[count:]
}

func (w *walker) env(s *state, call invocation) []*state {
	parsed := argv.Spec{
		Valued: "-u/--unset -C/--chdir -S/--split-string -P -a/--argv0", Plain: "--ignore-environment", InOrder: true,
	}.Parse(call.args[1:])
	return w.subshell(s, func(inner *state) []*state {
		operands := parsed.Operands
		if parsed.Has("-i", "--ignore-environment") || parsed.Operand(0) == "-" {
			operands = withoutLeading(operands, "-")
			inner.emptyEnv, inner.vars = true, table.Table[variable]{}
		}
		child := Child{Env: parsed.Values("--unset")}
		if parsed.Has("--chdir") {
			child.Dir = physical(s.dir, word.Plain(parsed.Value("--chdir")))
		}
		if parsed.Has("--split-string") {
			child.Script = "env " + parsed.Value("--split-string") + " " + word.Join(operands)
			return w.spawn(inner, child, call)
		}
		// env $(cat .env) COMMAND: the unknown words are assignments, and the command follows.
		for len(operands) > 0 &&
			(strings.Index(operands[0], "=") > 0 || len(operands) > 1 && isSeveral(operands[0]) && word.Opaque(operands[0])) {
			child.Env, operands = append(child.Env, operands[0]), operands[1:]
		}
		child.Args = operands
		if len(operands) == 0 {
			w.print(inner, word.Unknown)
		}
		return w.spawn(inner, child, call)
	})
}
