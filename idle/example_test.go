package idle_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/git-guardrails/git-guardrails/idle"
	"github.com/git-guardrails/git-guardrails/internal/testkit"
)

func ExampleClock_Return() {
	dir, _ := os.MkdirTemp("", "clock")
	defer os.RemoveAll(dir)
	clock, noon := idle.Clock{Dir: dir}, time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)
	for _, minutes := range []int{0, 2, 30} {
		fmt.Println(clock.Return("/work/app", noon.Add(time.Duration(minutes)*time.Minute), 5*time.Minute))
	}
	// Output:
	// 0s
	// 0s
	// 28m0s
}

func TestCountingRunsNoFilter(t *testing.T) {
	h := testkit.NewHome(t)
	h.Must("", "git", "init", "-q", "app")
	h.Write("app/.gitattributes", "*.bin filter=store\n")
	h.Write("app/a.bin", "one")
	h.Must("app", "git", "add", ".")
	h.Must("app", "git", "commit", "-qm", "first")
	h.Must("app", "git", "config", "filter.store.clean", "touch .git/filtered; cat")
	h.Must("app", "git", "config", "filter.store.required", "true")
	h.Write("app/a.bin", "two")
	count, err := idle.Uncommitted(t.Context(), h.Env, h.Path("app"))
	if _, missing := os.Stat(h.Path("app/.git/filtered")); count != 1 || err != nil || missing == nil {
		t.Errorf("%d files (%v), and the filter's mark: %v", count, err, missing)
	}
}
