package traffic

import "sync"

// memo keeps what has been worked out for each key. It is safe to share.
type memo[K comparable, V any] struct{ known sync.Map }

func (m *memo[K, V]) get(key K, find func() V) V {
	value, ok := m.known.Load(key)
	if !ok {
		value, _ = m.known.LoadOrStore(key, find())
	}
	return value.(V)
}
