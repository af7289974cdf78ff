package model

import (
	"slices"
	"unsafe"
)

const (
	versionedBits = 10
	versionedSize = 1 << versionedBits
)

// versioned is an array in fixed chunks, so growing it never copies it. A chunk
// that a snapshot can see is copied before its first change. Index 0 is the zero
// value, which stands for "none".
type versioned[T any] struct {
	chunks frozen[T]
	shared []bool
	count  uint32
	// published is the count at the last snapshot: later items are ours alone.
	published uint32
}

// frozen is a snapshot's view of a versioned array.
type frozen[T any] []*[versionedSize]T

func (f frozen[T]) at(i uint32) *T { return &f[i>>versionedBits][i%versionedSize] }

func newVersioned[T any]() versioned[T] {
	var v versioned[T]
	v.add()
	return v
}

func (v *versioned[T]) at(i uint32) *T { return v.chunks.at(i) }

func (v *versioned[T]) add() (uint32, *T) {
	if v.count%versionedSize == 0 {
		v.chunks = append(v.chunks, (*[versionedSize]T)(fresh[T](versionedSize)))
		v.shared = append(v.shared, false)
	}
	v.count++
	return v.count - 1, v.at(v.count - 1)
}

func (v *versioned[T]) edit(i uint32) *T {
	if chunk := i >> versionedBits; v.shared[chunk] && i < v.published {
		own := *v.chunks[chunk]
		v.chunks[chunk], v.shared[chunk] = &own, false
	}
	return v.at(i)
}

func (v *versioned[T]) freeze() frozen[T] {
	for i := range v.shared {
		v.shared[i] = true
	}
	v.published = v.count
	return slices.Clone(v.chunks)
}

// ownPages is the size from which an allocation has whole pages to itself.
const ownPages = 32 << 10

// fresh is make for memory that is about to be filled.
func fresh[T any](count int) []T {
	items := make([]T, count)
	if size := uintptr(count) * unsafe.Sizeof(items[0]); size >= ownPages {
		populate(unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), size))
	}
	return items
}
