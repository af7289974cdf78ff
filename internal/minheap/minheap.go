// Package minheap puts off the first garbage collections. Nearly all that a load allocates is
// kept, so collecting a small heap again and again costs time and frees nothing.
package minheap

import "runtime"

// size is also the most that the peak of memory can rise.
const size = 32 << 20

// Hold makes the collector count the heap as larger than it is, until release is called. The
// added memory is never touched, so it takes up no pages.
func Hold() (release func()) {
	ballast := make([]byte, size)
	return func() { runtime.KeepAlive(ballast) }
}
