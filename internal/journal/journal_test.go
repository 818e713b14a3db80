package journal

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/git-guardrails/git-guardrails/internal/state"
)

func TestLogIsBoundedAndKeepsTheLatest(t *testing.T) {
	store, start := state.Store{Dir: t.TempDir()}, time.Unix(1e9, 0)
	const count = 200
	for i := range count {
		if err := Append(store, Entry{
			Time: start.Add(time.Duration(i) * time.Second), Tool: strings.Repeat("x", 100_000),
		}); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{current, previous} {
		if info, err := os.Stat(store.Path(name)); err != nil || info.Size() > maxSize+200_000 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
	if entries, err := Read(store, start.Add((count-50)*time.Second)); err != nil || len(entries) != 50 {
		t.Errorf("got %d of the last 50 entries: %v", len(entries), err)
	}
}
