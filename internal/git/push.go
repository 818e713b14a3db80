package git

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/argv"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// Push is one destination of a push.
type Push struct {
	Dir      string      // the folder that it is made from
	Checkout gitdir.Repo // the repository that it is made from, if that is known
	Remote   string      // a remote's name, or a URL in its place
	Because  string      // why that remote, and why that URL
	URL      string      // may hold credentials
	// Location has the zero Repo for a local path.
	forge.Location
	// Unknown says why the destination cannot be known. If Repo is set too, it is one of several possibilities.
	Unknown string
	// Branches are the names that are written on the remote; empty if the arguments and the settings do not tell.
	Branches []string
	// Destroys says that it forces, deletes, mirrors or prunes.
	Destroys bool
	// PullRequest says that it only updates a branch which `gh pr checkout` set up, before the call, to push there.
	PullRequest bool

	submodule *invocation // set if git makes this push only when that submodule has commits to send
	redirect  func(remote string) ([]string, []Push)
}

// IsLocal reports whether the push goes to a folder on this machine.
func (p Push) IsLocal() bool { return p.Repo.Host == "" && p.Unknown == "" }

// Happens reports whether git makes the push. For a submodule that costs a question to git, so ask it last.
func (p Push) Happens() bool { return p.submodule == nil || p.submodule.hasUnpushedCommits() }

// Redirect returns the same command with another remote named, and its pushes. It returns nil if there is none.
func (p Push) Redirect(remote string) ([]string, []Push) {
	if p.redirect == nil {
		return nil, nil
	}
	return p.redirect(remote)
}

var pushOptions = argv.Spec{
	Valued: "--repo --recurse-submodules --receive-pack --exec -o/--push-option",
	Plain: "--verbose --quiet --all --branches --mirror --delete --tags --dry-run --porcelain --force " +
		"--force-with-lease --force-if-includes --thin --set-upstream --progress --prune --verify --no-verify " +
		"--follow-tags --signed --atomic --ipv4 --ipv6 --no-recurse-submodules --no-repo --help",
}

// Named is the reason for a remote that the command spells out.
const Named = "the command names it"

// choice is a remote, and the reason for it.
type choice struct{ remote, because, doubt string }

func (g *invocation) push(args []string) {
	parsed := pushOptions.Parse(args)
	if parsed.Has("-h", "--help") {
		return
	}
	named := choice{remote: parsed.Operand(0), because: Named}
	option, _ := parsed.Last("--repo", "--no-repo")
	if len(parsed.Operands) == 0 {
		named = choice{remote: option.Value, because: "--repo names it"}
	}
	refspecs := parsed.Operands[min(1, len(parsed.Operands)):]
	choices := g.pushTo(named)
	if len(choices) == 0 {
		return
	}
	branch, _ := g.branch()
	sent := refspecs
	if len(sent) == 0 && branch != "" && !parsed.HasListed("--all --branches --mirror --tags") {
		sent = []string{branch}
	}
	settings, _ := g.config()
	redirect := g.redirector(args, parsed, sent)
	for i := range g.effect.Pushes {
		push := &g.effect.Pushes[i]
		push.Branches, push.redirect = g.written(push.Remote, branch, sent, len(refspecs) == 0), redirect
		push.Destroys = settings.destroys(push.Remote, parsed, refspecs)
		push.PullRequest = !deletes(parsed, refspecs) && !parsed.Has("--tags") &&
			g.updatesPullRequest(*push, len(refspecs) == 0)
	}
	remote := choices[0].remote
	g.pushSubmodules(parsed, remote, 0)
	reaches := settings.hasRemote(remote) || strings.ContainsAny(remote, ":/.") || !word.Known(remote)
	if reaches && !parsed.Has("-n", "--dry-run") && len(choices) == 1 {
		g.afterPush(remote, branch, refspecs, parsed.Has("-u", "--set-upstream"))
	}
}

// pushTo adds the destinations of a push to a remote, or to the default one, and returns the remotes.
func (g *invocation) pushTo(named choice) []choice {
	at := g.place()
	isURL := named.remote != "" &&
		(strings.ContainsAny(word.Prefix(named.remote), ":") || strings.IndexAny(named.remote, "./") == 0)
	if at.doubt != "" && !isURL {
		return g.unknownPush(named.remote, at.doubt)
	}
	if at.doubt == "" && at.Dir == "" {
		return nil
	}
	settings, err := g.config()
	if err != nil {
		return g.unknownPush(named.remote, err.Error())
	}
	choices := settings.groupMembers(named)
	if named.remote == "" {
		branch, err := g.branch()
		if err != nil {
			return g.unknownPush("", err.Error())
		}
		choices = g.defaultRemotes(settings, branch)
	}
	for _, chosen := range choices {
		for _, route := range settings.pushRoutes(chosen.remote) {
			g.effect.Pushes = append(g.effect.Pushes, g.destination(chosen, route))
		}
	}
	return choices
}

func (g *invocation) unknownPush(remote, why string) []choice {
	g.effect.Pushes = append(g.effect.Pushes, Push{Dir: g.dir, Remote: remote, Unknown: why})
	return nil
}

func (g *invocation) destination(chosen choice, via route) Push {
	push := Push{Dir: g.dir, Remote: chosen.remote, Because: chosen.because, URL: via.url, Unknown: chosen.doubt}
	push.Location, push.Checkout = g.locate(via.url), g.place().Repo
	if strings.HasSuffix(via.source.key, ".pushurl") || via.source.key != "" && via.source.origin == earlierCommand {
		push.Because += "; the URL is " + g.cite(via.source)
	}
	if via.rule.key != "" {
		push.Because += "; the URL is rewritten by " + g.cite(via.rule)
	}
	if !word.Known(push.Repo.Host + push.Repo.Owner) {
		push.Repo, push.Unknown = forge.Repo{}, "its remote is not known before it runs"
	} else if push.Repo == (forge.Repo{}) {
		push.Unknown = ""
	}
	return push
}

// groupMembers returns the remotes in a group, or else the name itself.
func (c config) groupMembers(named choice) []choice {
	var members []choice
	for _, s := range c.all("remotes." + strings.ToLower(named.remote)) {
		for member := range strings.FieldsSeq(s.value) {
			members = append(members, choice{remote: member, because: member + " is in the group " + named.remote})
		}
	}
	if len(members) == 0 || c.hasRemote(named.remote) {
		return append(members, named)
	}
	return members
}

// defaultRemotes returns where a push goes that names no remote. An unknown branch leaves several possibilities.
func (g *invocation) defaultRemotes(settings config, branch string) []choice {
	if !word.Known(branch) {
		return possibleRemotes(settings)
	}
	if s, found := settings.last("branch." + branch + ".pushremote"); found {
		return []choice{{remote: s.value, because: "branch " + branch + " pushes to " + s.value + " (" + g.cite(s) + ")"}}
	}
	if s, found := settings.last("remote.pushdefault"); found {
		return []choice{{remote: s.value, because: "pushes go to " + s.value + " by default (" + g.cite(s) + ")"}}
	}
	if s, found := settings.last("branch." + branch + ".remote"); found {
		return []choice{{remote: s.value, because: "branch " + branch + " tracks " + s.value + " (" + g.cite(s) + ")"}}
	}
	if names := settings.remotes; len(names) == 1 {
		return []choice{{remote: names[0], because: names[0] + " is the only remote"}}
	}
	if settings.hasRemote("origin") {
		return []choice{{remote: "origin", because: "nothing else is configured, so git uses origin"}}
	}
	return nil
}

func possibleRemotes(settings config) []choice {
	names := slices.Clone(settings.remotes)
	pushDefault := settings.value("remote.pushdefault")
	if pushDefault != "" {
		names = []string{pushDefault}
	}
	for _, s := range settings.list {
		if section, _, name := s.parts(); section == "branch" &&
			(name == "pushremote" || name == "remote" && pushDefault == "") {
			names = append(names, s.value)
		}
	}
	slices.Sort(names)
	var choices []choice
	for _, name := range slices.Compact(names) {
		choices = append(choices, choice{name, "a branch may push to " + name, "its branch is not known before it runs"})
	}
	return choices
}

// afterPush records the remote's new branches, and what -u makes the local ones track.
func (g *invocation) afterPush(remote, current string, refspecs []string, tracks bool) {
	if len(refspecs) == 0 {
		refspecs = []string{"HEAD"}
	}
	for _, refspec := range refspecs {
		source, destination, _ := strings.Cut(strings.ReplaceAll(strings.TrimPrefix(refspec, "+"), "refs/heads/", ""), ":")
		if source == "HEAD" || source == "@" {
			source = current
		}
		if source == "" || !word.Known(source) {
			continue
		}
		destination = cmp.Or(destination, source)
		g.record(yes, factBranch, g.place().Common, "refs/remotes/"+remote+"/"+destination)
		if tracks {
			g.track(source, remote, destination)
		}
	}
}

// otherPush covers the commands besides push that send objects to a remote.
func (g *invocation) otherPush(verb string, args []string) {
	spec := argv.Spec{Valued: "-P/--prefix -m/--message -b/--branch --annotate --onto --receive-pack --exec --remote " +
		"--push-option"}
	parsed := spec.Parse(args)
	if parsed.Has("-h", "--help") {
		return
	}
	switch {
	case verb == "send-pack" || verb == "http-push":
		// These take the URL as it is: no remote names, no rewriting.
		if url := parsed.Operand(0); url != "" {
			g.effect.Pushes = append(g.effect.Pushes, g.destination(choice{remote: url, because: Named}, route{url: url}))
		}
	case parsed.Operand(0) == "push" && parsed.Operand(1) != "":
		g.pushTo(choice{remote: parsed.Operand(1), because: Named})
	case verb == "lfs" && word.Listed("lock unlock", parsed.Operand(0)):
		g.pushTo(choice{remote: cmp.Or(parsed.Value("--remote"), parsed.Value("-r")), because: "--remote names it"})
	}
}
