package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"syscall"

	"github.com/git-guardrails/git-guardrails/internal/environ"
	"github.com/git-guardrails/git-guardrails/internal/forge"
	"github.com/git-guardrails/git-guardrails/internal/jsondoc"
	"github.com/git-guardrails/git-guardrails/internal/state"
	"github.com/git-guardrails/git-guardrails/internal/textfile"
	"github.com/git-guardrails/git-guardrails/internal/word"
)

const maxFile = 1 << 20

// keyOf reads a key as users type it, which may be as its variable is.
func keyOf(name string) Key {
	name = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
	return Key(strings.TrimPrefix(name, strings.ToLower(Prefix)))
}

// openFile parses a settings file. One that is missing is nil.
func openFile(path string) (*jsondoc.Document, error) {
	data, err := textfile.Bytes(path, maxFile)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	doc, err := jsondoc.Parse(data)
	if err != nil && strings.Contains(err.Error(), "invalid literal") && strings.Contains(err.Error(), `\`) {
		err = fmt.Errorf(`%w (in JSON a path's backslash is written twice, or as /)`, err)
	}
	return doc, err
}

func readFile(path string, env environ.Env) layer {
	l := layer{source: env.Abbreviate(path)}
	doc, err := openFile(path)
	if doc != nil && err == nil {
		err = l.read(doc.Root())
	}
	if err != nil {
		return layer{source: l.source, broken: fmt.Errorf("%s: %w", l.source, err)}
	}
	return l
}

func (l *layer) read(root jsondoc.Node) error {
	l.values = map[Key][]string{}
	table, names := Table(), root.Keys()
	for i, name := range names {
		if slices.Index(names, name) < i {
			continue
		}
		// A key that is given twice would otherwise lose its first half.
		for _, node := range root.All(name) {
			if err := l.readKey(table, name, node); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *layer) readKey(table []Setting, name string, node jsondoc.Node) error {
	key := keyOf(name)
	at := slices.IndexFunc(table, func(s Setting) bool { return s.Key == key })
	switch {
	case node.Kind() == 'n' || strings.HasPrefix(name, "$"):
	case key == locked:
		value := strings.ToLower(strings.TrimSpace(node.Text()))
		l.locked = value == "true"
		if !word.Listed("true false", value) {
			return fmt.Errorf("line %d: %s must be true or false", node.Line(), name)
		}
	case key == Folders && node.Kind() != '{':
		return fmt.Errorf("line %d: %s must be an object that gives each folder its owners", node.Line(), name)
	case key == Folders:
		for _, path := range node.Keys() {
			owners, err := itemsOf(node.Get(path), path)
			if err != nil {
				return err
			}
			l.folders = append(l.folders, folder{path, owners})
		}
	case at < 0:
		l.unknown = append(l.unknown, fmt.Sprintf("%q on line %d of %s", name, node.Line(), l.source))
	default:
		items, err := itemsOf(node, name)
		if table[at].Merged {
			items = append(l.values[key], items...)
		}
		l.values[key] = items
		return err
	}
	return nil
}

// itemsOf reads a list, or one string that is typed as a variable is.
func itemsOf(node jsondoc.Node, name string) ([]string, error) {
	nodes := node.Items()
	if node.Kind() != '[' {
		nodes = []jsondoc.Node{node}
	}
	var items []string
	for _, item := range nodes {
		if item.Kind() == '{' || item.Kind() == '[' {
			return nil, fmt.Errorf("line %d: %s must be text, or a list of texts", item.Line(), name)
		}
		items = append(items, forge.SplitItem(item.Text())...)
	}
	return items, nil
}

// File is the user's file, open for a change. Its comments, order and unknown keys are kept.
type File struct {
	root jsondoc.Node
	env  environ.Env
}

// Draft returns the user's file as it would be after a change, and whether that differs from what is there.
func Draft(env environ.Env, change func(File)) (text []byte, differs bool, err error) {
	path := UserFile(env)
	if path == "" {
		return nil, false, errors.New("HOME is not set, so the settings file has no place")
	}
	doc, err := openFile(path)
	if doc == nil && err == nil {
		doc, err = jsondoc.Parse(nil)
	}
	if err == nil {
		err = new(layer).read(doc.Root())
	}
	if err != nil {
		return nil, false, fmt.Errorf("%s: %w", path, err)
	}
	before := doc.Bytes()
	change(File{doc.Root(), env})
	return doc.Bytes(), !slices.Equal(before, doc.Bytes()), nil
}

// Edit changes the user's file in one step, and reports whether anything changed. A broken file is left alone.
func Edit(env environ.Env, change func(File)) (changed bool, err error) {
	err = state.Open(env).Locked("config", func() error {
		text, differs, err := Draft(env, change)
		changed = differs
		if !differs {
			return err
		}
		return textfile.Write(UserFile(env), text)
	})
	return changed && err == nil, err
}

// name returns a key as the file spells it.
func (f File) name(key Key) string {
	for _, name := range slices.Backward(f.root.Keys()) {
		if keyOf(name) == key {
			return name
		}
	}
	return string(key)
}

// Get returns a setting's items, and whether the file has it.
func (f File) Get(key Key) ([]string, bool) {
	node := f.root.Get(f.name(key))
	items, _ := itemsOf(node, "")
	return items, node.Kind() != 'n'
}

// Set replaces a setting.
func (f File) Set(key Key, items []string) {
	old, isSet := f.Get(key)
	switch {
	case isSet && slices.Equal(old, items):
	case key == Switches:
		f.root.Set(f.name(key), jsondoc.Encode(strings.Join(items, ", ")))
	default:
		editList(f.root, f.name(key), func(item string) bool { return !slices.Contains(items, item) }, items)
	}
}

// Add puts entries at the end of a list that lacks them.
func (f File) Add(key Key, entries forge.Entries) {
	old, _ := f.Get(key)
	had, _ := forge.ParseEntries(old, forge.GrantEntry)
	var added []string
	for _, entry := range entries {
		if !slices.Contains(had, entry) {
			added = append(added, entry.String())
		}
	}
	editList(f.root, f.name(key), func(string) bool { return false }, added)
}

// Remove takes entries out of a list, however they are spelled there.
func (f File) Remove(key Key, entries forge.Entries) {
	for _, name := range f.root.Keys() {
		if keyOf(name) == key {
			editList(f.root, name, isAmong(entries), nil)
		}
	}
}

// isAmong takes an entry that names GitHub for the bare one too, since people do not tell them apart.
func isAmong(entries forge.Entries) func(item string) bool {
	return func(item string) bool {
		entry, err := forge.ParseEntry(item, forge.GrantEntry)
		entry.Host = cmp.Or(entry.Host, forge.GitHub)
		return err == nil && slices.ContainsFunc(entries, func(e forge.Entry) bool {
			e.Host = cmp.Or(e.Host, forge.GitHub)
			return e == entry
		})
	}
}

// editList removes some items from a key's list, and adds those that it lacks. A list that is one string stays one.
func editList(object jsondoc.Node, name string, unwanted func(item string) bool, wanted []string) {
	node := object.Get(name)
	old, _ := itemsOf(node, name)
	kept := slices.DeleteFunc(slices.Clone(old), unwanted)
	added := slices.DeleteFunc(slices.Clone(wanted), func(item string) bool { return slices.Contains(kept, item) })
	switch {
	case len(kept) == len(old) && len(added) == 0 && (wanted == nil || node.Kind() != 'n'):
		return
	case node.Kind() == '"':
		object.Set(name, jsondoc.Encode(strings.Join(append(kept, added...), ", ")))
		return
	case node.Kind() != '[':
		object.Set(name, jsondoc.Encode(append(append([]string{}, kept...), added...)))
		return
	}
	node.DeleteItems(func(item jsondoc.Node) bool {
		parts := forge.SplitItem(item.Text())
		if !slices.ContainsFunc(parts, unwanted) {
			return false
		}
		added = append(slices.DeleteFunc(parts, unwanted), added...)
		return true
	})
	for _, item := range added {
		node.Append(jsondoc.Encode(item))
	}
}
