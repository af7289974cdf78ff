// Package premap allocates memory that is about to be filled. Having the kernel map its pages
// in one call takes half the time of a fault for each, which is a twentieth of a CSV's load.
package premap

import "unsafe"

// ownPages is the size from which an allocation has whole pages to itself.
const ownPages = 32 << 10

// New is the built-in new, for a large T.
func New[T any]() *T {
	value := new(T)
	if size := unsafe.Sizeof(*value); size >= ownPages {
		populate(unsafe.Slice((*byte)(unsafe.Pointer(value)), size))
	}
	return value
}
