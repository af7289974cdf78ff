// Package recent caches values by key in a table of fixed size.
package recent

const (
	indexBits = 9
	// spread is 2^64 divided by the golden ratio. Multiplying by it scatters
	// neighbouring hashes over the table.
	spread = 0x9E3779B97F4A7C15
)

// Cache keeps the values of some recent keys. A key has one possible slot, and evicts
// whatever was there. The zero Cache is empty. It is for one goroutine.
type Cache[K comparable, V any] struct {
	slots [1 << indexBits]struct {
		key   K
		used  bool
		value V
	}
}

// Slot returns where the value of key is kept. If cached is false, the caller must
// store the value there. Equal keys must be given equal hashes.
func (c *Cache[K, V]) Slot(key K, hash uint64) (value *V, cached bool) {
	slot := &c.slots[hash*spread>>(64-indexBits)]
	cached = slot.used && slot.key == key
	slot.key = key
	slot.used = true
	return &slot.value, cached
}
