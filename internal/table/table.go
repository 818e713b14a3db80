// Package table is an immutable map that is cheap to copy, to change and to compare.
// The shell walk forks its variables at every branch, and asks at every join whether two forks are still the same.
package table

import (
	"hash/maphash"
	"iter"
)

var seed = maphash.MakeSeed()

// Table maps strings to values. The zero Table is empty.
type Table[V comparable] struct {
	root   *node[V]
	digest uint64
	size   int
}

// node is a treap node whose priority is the hash of its key.
type node[V comparable] struct {
	key         string
	value       V
	priority    uint64
	hash        uint64
	left, right *node[V]
}

// Digest is equal for tables with the same entries.
func (t Table[V]) Digest() uint64 { return t.digest }

// Len returns the number of entries.
func (t Table[V]) Len() int { return t.size }

// Get returns the value stored under key.
func (t Table[V]) Get(key string) (V, bool) {
	if n := t.find(key); n != nil {
		return n.value, true
	}
	var zero V
	return zero, false
}

func (t Table[V]) find(key string) *node[V] {
	n := t.root
	for n != nil && n.key != key {
		if key < n.key {
			n = n.left
		} else {
			n = n.right
		}
	}
	return n
}

// With returns a table in which key has the given value.
func (t Table[V]) With(key string, value V) Table[V] {
	digest, size := t.digest, t.size+1
	if old := t.find(key); old != nil {
		size--
		if old.value == value {
			return t
		}
		digest -= old.hash
	}
	priority := maphash.String(seed, key)
	hash := maphash.Comparable(seed, [2]uint64{priority, maphash.Comparable(seed, value)})
	return Table[V]{insert(t.root, &node[V]{key: key, value: value, priority: priority, hash: hash}), digest + hash, size}
}

func insert[V comparable](at, fresh *node[V]) *node[V] {
	if at == nil {
		return fresh
	}
	top := *at
	switch {
	case fresh.key == at.key:
		fresh.left, fresh.right = at.left, at.right
		return fresh
	case fresh.key < at.key:
		top.left = insert(at.left, fresh)
		if child := top.left; child.priority > top.priority {
			top.left, child.right = child.right, &top
			return child
		}
	default:
		top.right = insert(at.right, fresh)
		if child := top.right; child.priority > top.priority {
			top.right, child.left = child.left, &top
			return child
		}
	}
	return &top
}

// All yields the entries in key order.
func (t Table[V]) All() iter.Seq2[string, V] {
	return func(yield func(string, V) bool) { t.root.walk(yield) }
}

func (n *node[V]) walk(yield func(string, V) bool) bool {
	return n == nil || n.left.walk(yield) && yield(n.key, n.value) && n.right.walk(yield)
}

// Differences returns the keys that only one of the tables has, or that they give different values.
func (t Table[V]) Differences(other Table[V]) []string {
	var keys []string
	if t.digest != other.digest {
		t.root.missingFrom(other, func(key string, _ bool) { keys = append(keys, key) })
		other.root.missingFrom(t, func(key string, absent bool) {
			if absent {
				keys = append(keys, key)
			}
		})
	}
	return keys
}

// missingFrom skips the subtrees that both tables share, so its cost follows the changes and not the size.
func (n *node[V]) missingFrom(other Table[V], report func(key string, absent bool)) {
	if n == nil {
		return
	}
	twin := other.find(n.key)
	if twin == n {
		return
	}
	if twin == nil || twin.hash != n.hash {
		report(n.key, twin == nil)
	}
	n.left.missingFrom(other, report)
	n.right.missingFrom(other, report)
}
