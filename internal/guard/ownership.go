package guard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-guardrails/git-guardrails/internal/config"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/git"
	"github.com/git-guardrails/git-guardrails/internal/trace"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// The rules of the owner check, as the log names them.
const (
	ruleOwnership     = "ownership"
	ruleNoOwners      = "no-owners"
	ruleUnknownTarget = "unknown-target"
)

const (
	noOtherWay = "Do not reach this repository another way; if the user wants this, they can allow it."
	setOwners  = "git-guardrails install --owners YOUR-LOGIN,YOUR-ORG"
)

func (e *evaluation) checkOwnership() {
	for _, step := range e.Trace.Git {
		for _, push := range step.Pushes {
			if e.Parts&Pushes != 0 {
				e.judgePush(step.Command, push)
			}
		}
	}
	for _, step := range e.Trace.API {
		for _, target := range step.Targets {
			if e.Parts&Writes != 0 {
				e.judgeWrite(step, target)
			}
		}
	}
	for _, code := range e.Trace.Unreadable {
		e.judgeUnreadable(code)
	}
}

// objector says what is wrong with one write in one standing. The zero Finding passes it.
type objector func(standing) Finding

// strongest returns the strongest objection among some standings. Of equals, the last speaks, which is the lock.
func strongest(standings []standing, object objector) Finding {
	var found Finding
	for _, s := range standings {
		if f := object(s); f.Level >= found.Level {
			found = f
		}
	}
	return found
}

// conclude records a write, and the objection to it if there is one.
func (e *evaluation) conclude(write Write, f Finding) {
	const maxWrites = 1000
	write.Verdict = f.Level.String()
	if e.Explains && len(e.Writes) < maxWrites && !slices.Contains(e.Writes, write) {
		e.Writes = append(e.Writes, write)
	}
	if f.Level != Pass {
		f.Dir = write.Folder
		e.add(e.withFaults(f))
	}
}

// refuseAll returns the objection to any write at all, if there is one.
func (s standing) refuseAll(act string, repo forge.Repo, cmd trace.Command) (Finding, bool) {
	if repo.Owner != "" {
		act += " to " + repo.String()
	}
	switch {
	case s.Broken != nil:
		f := s.guard.about(cmd, Deny, "settings-invalid", act+", because a settings file cannot be read")
		f.Advice = "Tell the user. The file may hold a limit, so no write passes until it is mended."
		return f.with("fault", strings.ReplaceAll(s.Broken.Error(), "\n", "; ")), true
	case !s.lacksOwners():
		return Finding{}, false
	}
	f := s.guard.about(cmd, Deny, ruleNoOwners, act+", because no owners are set")
	f.Advice = "Tell the user; only they can say which repositories are theirs."
	if s.lockFile != "" {
		return f.with("locked", s.lockFile+" names none, and only an administrator can change it"), true
	}
	return f.with("to set", "the user runs "+setOwners+" (or sets "+config.AllowedOwners.Variable()+")"), true
}

func (s standing) foreign(act string, repo forge.Repo, because string, cmd trace.Command) Finding {
	name := repo.String()
	if repo.Owner == forge.Self {
		name = "the signed-in account on " + repo.Host
	}
	whose := ", which is not yours"
	if s.limit != nil {
		whose = ", which is outside the limit on " + s.limit.Folder
	}
	f := s.guard.about(cmd, Deny, ruleOwnership, act+" to "+name+whose).with("because", because)
	f.Advice = noOtherWay
	if _, isName := grantFor(repo); isName {
		f.name = name
	}
	var yours []string
	for _, entry := range s.yours {
		yours = append(yours, entry.String())
	}
	if s.limit != nil {
		f = f.with("limit", "under "+s.limit.Folder+" only these are yours: "+cmp.Or(strings.Join(yours, ", "), "none")+
			" (folders in "+s.limit.Source+")")
	} else {
		f = f.with("yours", strings.Join(yours, ", "))
	}
	onGitHub := forge.Location{Repo: forge.Repo{Host: forge.GitHub, Owner: repo.Owner, Name: repo.Name}}
	bare := slices.DeleteFunc(slices.Clone(s.yours), func(entry forge.Entry) bool { return entry.Host != "" })
	if bare.Cover(onGitHub, s.Hosts) {
		f = f.with("host", "a bare owner does not hold on "+repo.Host+", since none of gh, glab and tea is signed in there")
	}
	if s.lockFile != "" {
		f = f.with("locked", s.lockFile+" decides what is yours, and only an administrator can change it")
		f.Advice = "Do not reach this repository another way. Tell the user."
	}
	return f
}

// grantFor returns the entry that opens exactly a repository or an owner, if one can be spelled.
func grantFor(repo forge.Repo) (forge.Entry, bool) {
	entry := forge.EntryFor(repo)
	parsed, err := forge.ParseEntry(entry.String(), forge.GrantEntry)
	return entry, err == nil && parsed == entry && repo.Owner != "" && word.Display(entry.String()) == entry.String()
}

// withGrant adds the narrowest grant under which a refused write would pass, if any would. It tries each.
func withGrant(f Finding, repo forge.Repo, standings []standing, object objector) Finding {
	entry, isName := grantFor(repo)
	if !isName {
		return f
	}
	own := standings[0]
	// To allow, a remote wins over an owner of its name.
	hasOwnersName := func(r git.Remote) bool { return strings.EqualFold(r.Name, entry.Owner) }
	if entry.Host == "" && entry.Name == "" && slices.ContainsFunc(own.remotes(), hasOwnersName) {
		entry.Host = repo.Host
	}
	narrow, whole := own, own
	narrow.contribute, whole.yours = append(slices.Clip(own.contribute), entry), append(slices.Clip(own.yours), entry)
	passes := func(tried standing) bool {
		return strongest(append([]standing{tried}, standings[1:]...), object).Level == Pass
	}
	remedy := Remedy{
		Kind: Allow, Words: []string{"allow", entry.String()},
		Note: "that lasts for this session; with --always it lasts for good",
	}
	switch {
	case passes(narrow):
		remedy.Words = []string{"allow", "--contribute", entry.String()}
	case !passes(whole):
		return f
	}
	if own.limit != nil {
		remedy.Note = "that lasts for this session; no lasting grant holds under a limit"
	}
	// A grant that does not last needs a session to hold it.
	if own.guard.Running && own.guard.Session.ID == "" && own.limit == nil {
		remedy.Words, remedy.Note = slices.Insert(remedy.Words, 1, "--always"), ""
	}
	f.Remedies = append(f.Remedies, remedy)
	return f
}

// unknownTarget refuses what the agent can spell out, and asks about what is in someone's script.
func (g *Guard) unknownTarget(act, why string, cmd trace.Command) Finding {
	f := g.about(cmd, Deny, ruleUnknownTarget, act+" whose target cannot be known").with("because", why)
	f.Advice = "Run the steps before it in a call of their own, or spell out its folder and its target."
	if cmd.Script != "" {
		f.Level = Ask
	}
	return f
}

func (e *evaluation) judgeUnreadable(code trace.Unreadable) {
	mentioned := e.tracer.Mentions(code.Text)
	hold := func(act string, cmd trace.Command) {
		f := e.unknownTarget(act, "it is in shell code that cannot be followed: "+code.Why, cmd)
		f.Advice = "Run it as a plain command."
		e.add(f)
	}
	for _, step := range mentioned.Git {
		if e.Parts&Pushes != 0 && (step.Verb == "push" || step.Verb == "send-pack") {
			hold("a push", step.Command)
		}
	}
	for _, step := range mentioned.API {
		if e.Parts&Writes != 0 && len(step.Targets) > 0 {
			hold("a write", step.Command)
		}
	}
}
