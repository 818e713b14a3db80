package branchwarn_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/git-guardrails/git-guardrails/branchwarn"
)

func ExampleFind() {
	tree, _ := os.MkdirTemp("", "tree")
	defer os.RemoveAll(tree)
	if err := exec.Command("git", "init", "--quiet", "--initial-branch=release/2", tree).Run(); err != nil {
		fmt.Println(err)
	}
	edit, protected := branchwarn.Find(context.Background(), os.Environ(),
		filepath.Join(tree, "new.go"), []string{"release/*"})
	fmt.Println(edit.Branch, protected)
	// Output: release/2 true
}
