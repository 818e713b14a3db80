// Command fakegit stands in for git where none can be installed, as under wine. It answers the guard's questions about
// the version and a repository's own configuration, and prints "ran" for anything else.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	switch args := os.Args[1:]; {
	case slices.Contains(args, "version") || slices.Contains(args, "--version"):
		fmt.Println("git version 2.50.0")
	case slices.Contains(args, "--list"):
		for _, arg := range args {
			if dir, isGitDir := strings.CutPrefix(arg, "--git-dir="); isGitDir {
				list(filepath.ToSlash(filepath.Join(dir, "config")))
			}
		}
	case len(args) == 0 || args[0] != "--no-pager":
		fmt.Println("ran")
	}
}

// list prints a file as `git config --list -z --show-scope --show-origin` does, if it is plainly written.
func list(file string) {
	text, _ := os.ReadFile(file)
	section := ""
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			section = strings.NewReplacer("[", "", "]", "", ` "`, ".", `"`, "").Replace(line)
		} else if key, value, sets := strings.Cut(line, " = "); sets {
			fmt.Printf("local\x00file:%s\x00%s.%s\n%s\x00", file, section, strings.ToLower(key), strings.Trim(value, `"`))
		}
	}
}
