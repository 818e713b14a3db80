package config

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/session"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

const userFile = ".config/git-guardrails/config.json"

var both = session.Position{Local: true, Remote: true}

func owns(c *Config, path string) bool {
	return c.Yours().Cover(forge.Location{Repo: forge.NewRepo("github.com", path)}, c.Hosts)
}

func set(key Key, value string) string { return key.Variable() + "=" + value }

func TestOwnersAsUsersTypeThem(t *testing.T) {
	for _, text := range []string{
		"alice acme", "Alice,ACME", " alice , acme,\r\n", "\uFEFFacme", "@acme",
		"https://github.com/acme/", "github.com/acme", `"acme"`,
	} {
		c := Load(environ.Env{set(AllowedOwners, text)})
		if c.Faults != nil || !owns(c, "acme/site") || owns(c, "acmecorp/site") {
			t.Errorf("%q is misread: %v", text, c.Faults)
		}
	}
}

func TestValuesAsUsersTypeThem(t *testing.T) {
	c := Load(environ.Env{
		set(AllowedOwners, "a"), set(ForkParent, " ALL\r"), set(IDWrites, "'Checkout'"),
		set(Switches, "Local, remote"), set(IdleAfter, "1H 30M"),
	})
	if c.Faults != nil || c.ForkParent != All || c.IDWrites != Checkout || c.Start != both ||
		c.IdleAfter != 90*time.Minute {
		t.Errorf("got %+v", c)
	}
}

func TestMeaninglessValuesAreNamedAndStrict(t *testing.T) {
	env := environ.Env{
		set(AllowedOwners, "a *"), set(AllowedRepos, "b"), set(ForkParent, "some"), set(IDWrites, "yes"),
		set(PRBranches, "no"), set(Switches, "off"), set(IdleAfter, "5"),
	}
	c := Load(env)
	for _, entry := range env {
		name, _, _ := strings.Cut(entry, "=")
		if !slices.ContainsFunc(c.Faults, func(f Fault) bool { return strings.HasPrefix(f.Text, name+":") }) {
			t.Errorf("%s is not named in %q", name, c.Faults)
		}
	}
	if c.ForkParent != None || c.IDWrites != Ask || c.PRBranches != Deny || c.Start != both || owns(c, "b/c") {
		t.Errorf("got %+v", c)
	}
}

func TestEachSettingHasItsOwnSource(t *testing.T) {
	h := testkit.NewHome(t)
	systemFolder = h.Path("etc")
	t.Cleanup(func() { systemFolder = "" })
	h.Write("etc/git-guardrails/config.json", `{"allowed_owners": ["team"], "id_writes": "checkout", "grants": ["a/b"]}`)
	h.Write(".claude/settings.json",
		`{"env": {"GIT_GUARDRAILS_ALLOWED_OWNERS": "old", "GIT_GUARDRAILS_IDLE_AFTER": "9m"}}`)
	h.Write(userFile, `{"allowed_owners": ["alice"], "fork_parent": "all", "grants": ["c/d"]}`)
	c := Load(h.Env.With(ForkParent.Variable(), "none"))
	for key, want := range map[Key]string{
		ForkParent: FromEnvironment, AllowedOwners: userFile, IdleAfter: "settings.json",
		IDWrites: "etc", PRBranches: FromDefault,
	} {
		if got := strings.ReplaceAll(c.Value(key).Source, `\`, "/"); !strings.Contains(got, want) {
			t.Errorf("%s comes from %s, want %s", key, got, want)
		}
	}
	if !owns(c, "alice/x") || !owns(c, "a/b") || !owns(c, "c/d") || owns(c, "team/x") || owns(c, "old/x") {
		t.Errorf("yours: %v", c.Yours())
	}
}

func TestFilesAsUsersSaveThem(t *testing.T) {
	for _, text := range []string{
		"\uFEFF{\r\n\"allowed_owners\": [\"Acme\",],\r\n}\r\n", `{"Allowed-Owners": "alice, acme"} // mine`,
		`{"GIT_GUARDRAILS_ALLOWED_OWNERS": ["alice acme"]}`,
		"\xff\xfe{\x00\"\x00g\x00r\x00a\x00n\x00t\x00s\x00\"\x00:\x00\"\x00a\x00c\x00m\x00e\x00\"\x00}\x00",
	} {
		h := testkit.NewHome(t)
		h.Write(userFile, text)
		if c := Load(h.Env); c.Broken != nil || c.Faults != nil || !owns(c, "acme/site") {
			t.Errorf("%q is misread: %v %v", text, c.Broken, c.Faults)
		}
	}
}

func TestEditKeepsWhatTheUserWrote(t *testing.T) {
	h := testkit.NewHome(t)
	const before = "{\n  // Why.\n  \"later\": 1,\n  \"grants\": [\n    \"a/b\" // one\n  ],\n}\n"
	h.Write(userFile, before)
	added, _ := forge.ParseEntries([]string{"c/d"}, forge.GrantEntry)
	if _, err := Edit(h.Env, func(f File) { f.Add(Grants, added) }); err != nil || !owns(Load(h.Env), "c/d") {
		t.Fatalf("%v: %s", err, h.Read(userFile))
	}
	if _, err := Edit(h.Env, func(f File) { f.Remove(Grants, added) }); err != nil || h.Read(userFile) != before {
		t.Errorf("%v: %s", err, h.Read(userFile))
	}
}

func TestBrokenFileIsLeftAlone(t *testing.T) {
	h := testkit.NewHome(t)
	const broken = "{\n\"grants\": [\n\"a/b\"\n\"c/d\"]}"
	h.Write(userFile, broken)
	_, err := Edit(h.Env, func(f File) { f.Set(AllowedOwners, []string{"alice"}) })
	if err == nil || !strings.Contains(err.Error(), "line 4") || h.Read(userFile) != broken || Load(h.Env).Broken == nil {
		t.Errorf("%v: %s", err, h.Read(userFile))
	}
}
