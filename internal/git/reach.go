package git

import (
	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// forms picks out some uses of some verbs. With no other field set, it picks them all.
type forms struct {
	verbs   string
	actions string // only with one of these as the first operand
	unless  string // not with one of these options, or as the first operand
	valued  string
	least   int // only with this many operands
}

var writingForms = []forms{
	{verbs: "checkout checkout-index cherry-pick merge pull rebase reset restore revert switch update-index update-ref " +
		"read-tree fast-import filter-branch filter-repo gc repack pack-refs prune-packed mergetool quiltimport " +
		"merge-index commit-tree mktag mktree write-tree unpack-objects history replay"},
	{verbs: "add stage rm mv clean prune", unless: "-n --dry-run", valued: "-e/--exclude"},
	{verbs: "commit", unless: "--dry-run", valued: "-m/--message -F/--file -c -C --author --trailer"},
	{verbs: "am", unless: "--show-current-patch"},
	{verbs: "apply", unless: "--check --stat --numstat --summary"},
	{verbs: "stash", unless: "list show", valued: "-m/--message"},
	{verbs: "tag", least: 1, unless: "-l --list -n -v --verify --contains --no-contains --merged --no-merged --points-at",
		valued: "-m/--message -F/--file -u/--local-user --sort --format"},
	{verbs: "replace", least: 1, unless: "-l --list"},
	{verbs: "symbolic-ref", least: 2, valued: "-m"},
	{verbs: "notes", actions: "add append copy edit merge remove prune", valued: "--ref -m -F -c -C"},
	{verbs: "reflog", actions: "expire delete drop write"},
	{verbs: "refs", actions: "migrate optimize"},
	{verbs: "rerere", actions: "clear forget gc"},
	{verbs: "bisect", least: 1, unless: "log view visualize terms help"},
	{verbs: "sparse-checkout maintenance", least: 1, unless: "list check-rules is-needed"},
	{verbs: "remote", actions: "add rename remove rm set-url set-head set-branches"},
	{verbs: "submodule", actions: "add init deinit update set-branch set-url sync absorbgitdirs"},
	{verbs: "subtree", actions: "add merge pull split", valued: "-P/--prefix -m/--message"},
	{verbs: "lfs", actions: "track untrack migrate checkout pull install uninstall prune"},
	{verbs: "svn p4", actions: "rebase"},
}

var onlineForms = []forms{
	{verbs: "push pull fetch clone ls-remote send-pack fetch-pack http-push http-fetch archive request-pull svn p4 " +
		"send-email imap-send backfill remote-http remote-https"},
	{verbs: "remote", least: 1, unless: "get-url"},
	{verbs: "submodule", least: 1, unless: "status summary foreach"},
	{verbs: "subtree", actions: "add pull push", valued: "-P/--prefix -m/--message"},
	{verbs: "lfs", actions: "push pull fetch clone lock unlock locks"},
}

// reach reports whether a command writes to its repository, and whether it deals with a remote.
func reach(verb string, args []string) (writes, online bool) {
	has := func(options string) bool { return argv.Spec{}.Parse(args).HasListed(options) }
	switch {
	case !word.Known(verb):
		return true, true
	case verb == "config":
		action, _ := configAction(configOptions.Parse(args))
		return action != "get" && action != "list", false
	case verb == "apply" && has("--apply"), verb == "symbolic-ref" && has("-d --delete"),
		verb == "hash-object" && has("-w"):
		return true, false
	}
	return fits(writingForms, verb, args), fits(onlineForms, verb, args)
}

func fits(table []forms, verb string, args []string) bool {
	for _, row := range table {
		if word.Listed(row.verbs, verb) {
			parsed := argv.Spec{Valued: row.valued}.Parse(args)
			first := parsed.Operand(0)
			return len(parsed.Operands) >= row.least && !parsed.HasListed(row.unless) &&
				(row.actions == "" || word.Listed(row.actions, first) || !word.Known(first)) &&
				(!word.Listed(row.unless, first) || first[0] == '-')
		}
	}
	return false
}

func namedFiles(verb string, args []string) []string {
	if !word.Listed("rm mv restore checkout", verb) {
		return nil
	}
	switch parsed := (argv.Spec{Valued: "-s/--source"}).Parse(args); {
	case parsed.HasListed("-n --dry-run --cached -S --staged") && !parsed.Has("-W", "--worktree"),
		verb == "checkout" && parsed.Dashes < 0:
		return nil
	case verb == "checkout":
		return parsed.Operands[parsed.Dashes:]
	default:
		return parsed.Operands
	}
}
