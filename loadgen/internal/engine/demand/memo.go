package demand

import "sync"

// memo keeps what has been worked out for each key. It is safe to share.
type memo[K comparable, V any] struct{ known sync.Map }

// get may work a value out more than once, but returns the same one to all.
func (m *memo[K, V]) get(key K, work func() V) V {
	value, known := m.known.Load(key)
	if !known {
		value, _ = m.known.LoadOrStore(key, work())
	}
	return value.(V)
}
