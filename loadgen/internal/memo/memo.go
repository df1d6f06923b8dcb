// Package memo keeps what has been worked out.
package memo

import "sync"

// Map holds a value for each key that has been asked for. It is safe to share.
type Map[K comparable, V any] struct{ known sync.Map }

// Get may work a value out more than once, but returns the same one to all.
func (m *Map[K, V]) Get(key K, work func() V) V {
	value, known := m.known.Load(key)
	if !known {
		value, _ = m.known.LoadOrStore(key, work())
	}
	return value.(V)
}
