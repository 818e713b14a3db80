package config

import (
	"strings"
	"testing"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/switches"
	"github.com/git-guardrails/git-guardrails/resolve"
)

func TestOwnersAsUsersTypeThem(t *testing.T) {
	for _, text := range []string{"alice acme", "Alice,ACME", " alice , acme,\r\n", "\uFEFFacme", "@acme", "https://github.com/acme/", "github.com/acme", `"acme"`} {
		o := Read(environ.Env{AllowedOwners + "=" + text})
		if owners := o.Yours(nil); o.Faults != nil || !owners.Owns(resolve.NewRepo("github.com", "acme/site")) || owners.Owns(resolve.NewRepo("github.com", "acmecorp/site")) {
			t.Errorf("%q is misread: %v", text, o.Faults)
		}
	}
}

func TestValuesAsUsersTypeThem(t *testing.T) {
	o := Read(environ.Env{AllowedOwners + "=a", ForkParent + "= ALL\r", IDWrites + "='Checkout'", Switches + "=Local, remote", IdleAfter + "=1H 30M"})
	if o.Faults != nil || o.ForkParent != "all" || o.IDWrites != "checkout" || o.Start != switches.Both() || o.IdleAfter != 90*time.Minute {
		t.Errorf("got %+v", o)
	}
}

func TestMeaninglessValuesAreNamedAndStrict(t *testing.T) {
	env := environ.Env{AllowedOwners + "=a *", AllowedRepos + "=b", ForkParent + "=some", IDWrites + "=yes", Switches + "=off", IdleAfter + "=5"}
	o := Read(env)
	for _, entry := range env {
		if name, _, _ := strings.Cut(entry, "="); !strings.Contains(strings.Join(o.Faults, "\n"), name+":") {
			t.Errorf("%s is not named in %q", name, o.Faults)
		}
	}
	if o.ForkParent != "none" || o.IDWrites != "ask" || o.Start != switches.Both() || o.Yours(nil).Owns(resolve.NewRepo("github.com", "b/c")) {
		t.Errorf("got %+v", o)
	}
}
