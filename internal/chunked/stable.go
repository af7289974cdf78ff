// Package chunked holds arrays that grow by fixed chunks, so that growing never copies them.
package chunked

const (
	stableBits   = 13
	stableSize   = 1 << stableBits
	stableChunks = 1 << 14
)

// Stable is an append-only array whose items never move. An item can be read without
// a lock while one goroutine adds others. The zero value is empty.
type Stable[T any] struct {
	chunks [stableChunks]*[stableSize]T
	count  uint32 // last, so that writing it does not take the first chunks from other cores' caches
}

// Len is the number of items. Only the goroutine that adds may call it.
func (s *Stable[T]) Len() uint32 { return s.count }

// At returns the item at an index that Add has returned.
func (s *Stable[T]) At(i uint32) *T { return &s.chunks[i>>stableBits][i%stableSize] }

// Add appends an item and returns its index.
func (s *Stable[T]) Add(item T) uint32 {
	if s.count%stableSize == 0 {
		s.chunks[s.count>>stableBits] = new([stableSize]T)
	}
	*s.At(s.count) = item
	s.count++
	return s.count - 1
}
