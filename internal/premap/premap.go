// Package premap allocates memory that is about to be filled. Having the kernel map its pages
// in one call is quicker than a fault for each.
package premap

import "unsafe"

// ownPages is the size from which an allocation has whole pages to itself.
const ownPages = 32 << 10

// New is the built-in new, for a large T.
func New[T any]() *T {
	value := new(T)
	memory := unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
	if len(memory) >= ownPages {
		populate(memory)
	} else {
		// Go's check for nil reads the first byte. A page that is read before it is written is
		// mapped twice, and the second time interrupts the other cores.
		memory[0] = 0
	}
	return value
}

// slabItems is how many items a Slab allocates at a time.
const slabItems = 4096

// Slab makes many short slices out of a few large allocations. Each slice keeps the whole of its
// allocation from being freed. The zero value is ready for one goroutine.
type Slab[T any] struct {
	rest []T
}

// Make is the built-in make, for a slice.
func (s *Slab[T]) Make(length int) []T {
	// A long slice could leave much of an allocation unused.
	if length > slabItems/16 {
		return make([]T, length)
	}
	if length > len(s.rest) {
		s.rest = New[[slabItems]T]()[:]
	}
	made := s.rest[:length:length]
	s.rest = s.rest[length:]
	return made
}
