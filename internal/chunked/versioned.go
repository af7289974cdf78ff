package chunked

import (
	"slices"

	"github.com/tracewalk/tracewalk/internal/premap"
)

// VersionedChunk is the number of items in each chunk of a Versioned array.
const VersionedChunk = 1 << 10

// Versioned is an array with one writer, of which readers can be given versions that never
// change. Versions share chunks with the array: a chunk that one can see is copied before
// its first change. Index 0 holds the zero value, so that it can stand for "none".
type Versioned[I ~uint32, T any] struct {
	chunks Version[I, T]
	shared []bool // by chunk: a frozen version has it too
	count  I
	frozen I // the count at the last Freeze; no version reads the items from there on
}

// Version is a view of a Versioned array, for reading.
type Version[I ~uint32, T any] []*[VersionedChunk]T

// At returns an item, which must not be changed.
func (v Version[I, T]) At(i I) *T { return &v[i/VersionedChunk][i%VersionedChunk] }

// Reaches reports whether At may be called with an index.
func (v Version[I, T]) Reaches(i I) bool { return int(i/VersionedChunk) < len(v) }

// NewVersioned returns an array with only the zero value, at index 0.
func NewVersioned[I ~uint32, T any]() Versioned[I, T] {
	var v Versioned[I, T]
	v.Add()
	return v
}

// Len is the number of items, with the one at index 0.
func (v *Versioned[I, T]) Len() I { return v.count }

// At returns an item. It may be changed through the result only if the array is never frozen.
func (v *Versioned[I, T]) At(i I) *T { return &v.chunks[i/VersionedChunk][i%VersionedChunk] }

// Add appends a zero item, and returns its index and the item, to be filled in.
func (v *Versioned[I, T]) Add() (I, *T) {
	i := v.count
	if i%VersionedChunk == 0 {
		v.chunks = append(v.chunks, premap.New[[VersionedChunk]T]())
		v.shared = append(v.shared, false)
	}
	v.count++
	return i, v.At(i)
}

// Edit returns an item to be changed. Earlier results of At may be stale afterwards.
func (v *Versioned[I, T]) Edit(i I) *T {
	chunk := i / VersionedChunk
	if v.shared[chunk] && i < v.frozen {
		own := *v.chunks[chunk]
		v.chunks[chunk] = &own
		v.shared[chunk] = false
	}
	return v.At(i)
}

// Current returns the array as it stands, which is valid only until its next change.
func (v *Versioned[I, T]) Current() Version[I, T] { return v.chunks }

// Freeze returns a version whose items never change. Any goroutine may read it.
func (v *Versioned[I, T]) Freeze() Version[I, T] {
	for chunk := range v.shared {
		v.shared[chunk] = true
	}
	v.frozen = v.count
	return slices.Clone(v.chunks)
}
