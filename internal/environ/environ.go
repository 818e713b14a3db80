// Package environ is a process environment as a value, so that no other package reads the real one.
package environ

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Env holds NAME=VALUE entries. The last entry for a name counts.
type Env []string

// Lookup returns a variable's value, and whether it is set.
func (e Env) Lookup(name string) (string, bool) {
	for _, entry := range slices.Backward(e) {
		if sets(entry, name) {
			return entry[len(name)+1:], true
		}
	}
	return "", false
}

func sets(entry, name string) bool {
	if len(entry) <= len(name) || entry[len(name)] != '=' {
		return false
	}
	return entry[:len(name)] == name || runtime.GOOS == "windows" && strings.EqualFold(entry[:len(name)], name)
}

// Get returns a variable's value, or "".
func (e Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// With returns a copy in which name has the given value.
func (e Env) With(name, value string) Env { return append(e.Without(name), name+"="+value) }

// Without returns a copy in which name is not set.
func (e Env) Without(name string) Env {
	return slices.DeleteFunc(slices.Clone(e), func(entry string) bool { return sets(entry, name) })
}

// WithoutPrefix returns a copy with no variable whose name has the prefix.
func (e Env) WithoutPrefix(prefix string) Env {
	return slices.DeleteFunc(slices.Clone(e), func(entry string) bool { return strings.HasPrefix(entry, prefix) })
}

// Home returns the user's home folder, or "".
func (e Env) Home() string {
	if profile := e.Get("USERPROFILE"); runtime.GOOS == "windows" && profile != "" {
		return profile
	}
	return e.Get("HOME")
}

// Folder returns the folder that a variable names, or else a folder under the home, or else "".
func (e Env) Folder(variable, underHome string) string {
	if dir := e.Get(variable); filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	if home := e.Home(); home != "" {
		return filepath.Join(home, underHome)
	}
	return ""
}

// Abbreviate writes the home folder at the start of a path as a tilde.
func (e Env) Abbreviate(path string) string {
	if rest, found := strings.CutPrefix(path, e.Home()+string(filepath.Separator)); found && len(e.Home()) > 1 {
		return "~" + string(filepath.Separator) + rest
	}
	return path
}
