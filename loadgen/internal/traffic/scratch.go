package traffic

// Scratch returns an empty buffer that is rewritten for every operation. One grown from nil would be so small as to
// share a cache line with another key's, and the two cores would then wait for each other.
func Scratch[T any]() []T { return make([]T, 0, 128) }
