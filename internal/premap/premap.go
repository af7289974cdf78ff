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
