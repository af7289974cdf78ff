package query

// memo remembers recent answers in a table of fixed size. It is for one goroutine.
type memo[K comparable, V any] struct {
	slots [1 << memoBits]struct {
		key   K
		used  bool
		value V
	}
}

const memoBits = 9

// slot returns where the answer for key belongs, and whether it is there already.
func (m *memo[K, V]) slot(key K, hash uint64) (*V, bool) {
	s := &m.slots[hash*0x9E3779B97F4A7C15>>(64-memoBits)]
	known := s.used && s.key == key
	s.key, s.used = key, true
	return &s.value, known
}
