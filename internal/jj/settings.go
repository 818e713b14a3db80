package jj

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/git-guardrails/git-guardrails/internal/gitdir"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

// layer is one of the places that jj's settings come from, weakest first.
type layer string

const (
	userLayer      layer = "--user"
	repoLayer      layer = "--repo"
	workspaceLayer layer = "--workspace"
)

// table is the part of a settings file that bears on a push.
type table struct {
	Git    struct{ Push *string } `toml:"git"`
	Gerrit struct {
		Remote *string `toml:"default-remote"`
	} `toml:"gerrit"`
	Aliases map[string][]string `toml:"aliases"`
	When    condition           `toml:"--when"`
	Scopes  []table             `toml:"--scope"`
}

type condition struct {
	Repositories, Workspaces, Commands, Hostnames, Platforms []string
}

// setting returns the words of a key's strongest value, or nil.
func (j *invocation) setting(key string) []string {
	var value []string
	take := func(text string) {
		var settings table
		_, _ = toml.Decode(text, &settings) // jj refuses to run with a broken file.
		if found := j.valueIn(settings, key); found != nil {
			value = found
		}
	}
	for _, in := range []layer{userLayer, repoLayer, workspaceLayer} {
		for _, file := range j.files(in) {
			take(contents(file))
		}
		if edited, isEdited := j.git.Recall(j.plan.World, j.note(in, key)); isEdited {
			take(assignment(key, edited))
		}
	}
	for _, option := range j.parsed.Options {
		name, text, _ := strings.Cut(option.Value, "=")
		switch {
		case option.Name == "--config-file":
			take(contents(word.Path(j.cmd.Dir, option.Value)))
		case option.Name == "--config" && name == key:
			take(assignment(key, text))
		case option.Name == "--config" && !word.Known(name) && !strings.HasPrefix(key, "aliases."):
			value = []string{word.Unknown}
		}
	}
	return value
}

func contents(file string) string {
	const maxSize = 1 << 20
	text, _ := textfile.Read(file, maxSize)
	return string(text)
}

// assignment returns a line of TOML for a value as a command line gives it: TOML, or else bare text.
func assignment(key, value string) string {
	if strings.IndexAny(value, `"'[`) == 0 {
		return key + " = " + value
	}
	return key + " = '''" + value + "'''"
}

func (j *invocation) valueIn(settings table, key string) []string {
	if !j.meets(settings.When) {
		return nil
	}
	var value []string
	switch name, isAlias := strings.CutPrefix(key, "aliases."); {
	case isAlias:
		value = settings.Aliases[name]
	case key == "git.push" && settings.Git.Push != nil:
		value = []string{*settings.Git.Push}
	case key == "gerrit.default-remote" && settings.Gerrit.Remote != nil:
		value = []string{*settings.Gerrit.Remote}
	}
	for _, scope := range settings.Scopes {
		if found := j.valueIn(scope, key); found != nil {
			value = found
		}
	}
	return value
}

func (j *invocation) meets(when condition) bool {
	holds := func(list []string, fits func(string) bool) bool {
		return list == nil || slices.ContainsFunc(list, fits)
	}
	above := func(path string) func(string) bool {
		return func(prefix string) bool {
			if rest, underHome := strings.CutPrefix(prefix, "~"); underHome {
				prefix = gitdir.Real(j.home()) + rest
			}
			return slices.Contains(slices.Collect(gitdir.Upward(path)), filepath.Clean(prefix))
		}
	}
	host, _ := os.Hostname()
	command := strings.Join(j.parsed.Operands, " ") + " "
	system := strings.Replace(runtime.GOOS, "darwin", "macos", 1)
	return holds(when.Repositories, above(j.place.repo)) && holds(when.Workspaces, above(j.place.root)) &&
		holds(when.Commands, func(start string) bool { return strings.HasPrefix(command, start+" ") }) &&
		holds(when.Hostnames, func(name string) bool { return name == host }) &&
		holds(when.Platforms, func(name string) bool { return name == system || name == "unix" && system != "windows" })
}

func (j *invocation) home() string { return cmp.Or(j.cmd.Getenv("HOME"), j.cmd.Getenv("USERPROFILE")) }

// files returns the files of one layer, weakest first. A repository's settings lie outside it, under an id.
func (j *invocation) files(in layer) []string {
	folder := filepath.Join(cmp.Or(j.cmd.Getenv("XDG_CONFIG_HOME"), filepath.Join(j.home(), ".config")), "jj")
	if runtime.GOOS == "windows" {
		folder = filepath.Join(j.cmd.Getenv("APPDATA"), "jj")
	}
	byID := func(idFile, kind, older string) []string {
		if id := pointer(idFile); id != "" {
			return []string{filepath.Join(folder, kind, id, "config.toml")}
		}
		return []string{older}
	}
	own := filepath.Join(j.place.root, ".jj")
	switch {
	case in != userLayer && j.place.repo == "":
		return nil
	case in == repoLayer:
		return byID(filepath.Join(j.place.repo, "config-id"), "repos", filepath.Join(j.place.repo, "config.toml"))
	case in == workspaceLayer:
		return byID(filepath.Join(own, "workspace-config-id"), "workspaces", filepath.Join(own, "workspace-config.toml"))
	}
	places := []string{
		filepath.Join(j.home(), ".jjconfig.toml"), filepath.Join(folder, "config.toml"), filepath.Join(folder, "conf.d"),
	}
	if chosen, isSet := j.cmd.LookupEnv("JJ_CONFIG"); isSet {
		places = filepath.SplitList(chosen)
	}
	var files []string
	for _, place := range places {
		inside, _ := filepath.Glob(filepath.Join(place, "*.toml"))
		files = append(append(files, place), inside...)
	}
	return files
}

// note names what an earlier command has done to a setting.
func (j *invocation) note(in layer, key string) string {
	place := map[layer]string{repoLayer: cmp.Or(j.place.repo, j.place.root), workspaceLayer: j.place.root}[in]
	return strings.Join([]string{"jj", string(in), place, key}, " ")
}

// editSetting follows `jj config`. After an unset or an editor, the value is unknown.
func (j *invocation) editSetting(action string) {
	option, _ := j.parsed.Last(string(userLayer), string(repoLayer), string(workspaceLayer))
	remember := func(key, value string) {
		j.plan.World, j.plan.Writes = j.git.Remember(j.plan.World, j.note(layer(option.Name), key), value), true
	}
	switch key := j.parsed.Operand(2); {
	case word.Listed("set s", action) && word.Known(key):
		remember(key, j.parsed.Operand(3))
	case word.Listed("unset u", action) && word.Known(key):
		remember(key, word.Unknown)
	case word.Listed("set s unset u edit e", action):
		remember("git.push", word.Unknown)
	}
}
