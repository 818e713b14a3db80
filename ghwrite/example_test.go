package ghwrite_test

import (
	"context"
	"fmt"

	"github.com/git-guardrails/git-guardrails/ghwrite"
	"github.com/git-guardrails/git-guardrails/resolve"
)

func ExampleFinder_Gh() {
	finder := ghwrite.New(resolve.New(context.Background(), nil, resolve.Owners{}), nil)
	command := resolve.Command{Args: []string{"gh", "issue", "transfer", "7", "bigcorp/engine", "-R", "alice/app"}}
	for _, target := range finder.Gh(ghwrite.Command{Command: command}, 0).Targets {
		fmt.Println(target.Repo, "because", target.Because)
	}
	// Output:
	// github.com/alice/app because -R names it
	// github.com/bigcorp/engine because the command names it
}
