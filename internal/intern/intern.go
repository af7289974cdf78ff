// Package intern numbers distinct values, so that each is kept once.
package intern

import (
	"iter"
	"sync"

	"github.com/tracewalk/tracewalk/internal/chunked"
	"github.com/tracewalk/tracewalk/internal/hashindex"
)

// Table numbers distinct values from 0, which is the zero value. At needs no lock.
type Table[T comparable] struct {
	items chunked.Stable[T] // first, so that what every core reads lies far from what one writes
	mu    sync.Mutex
	index hashindex.Index
	hash  func(*T) uint64
	free  []uint32 // the numbers below Len that have no value, lowest first
}

// New returns a table that holds only the zero value. Every hash that its methods
// are given must be the one that this function gives.
func New[T comparable](hash func(*T) uint64) *Table[T] {
	t := &Table[T]{hash: hash}
	var zero T
	t.Add(zero)
	return t
}

// NewWith returns a table that holds some values under given numbers, which rise from above 0
// and are below limit. Later values get the numbers in between first.
func NewWith[T comparable](hash func(*T) uint64, limit uint32, values iter.Seq2[uint32, T]) *Table[T] {
	t := &Table[T]{hash: hash, index: hashindex.New(limit)}
	var zero T
	t.index.Insert(t.items.Add(zero), hash(&zero))
	for number, value := range values {
		for t.Len() < number {
			t.free = append(t.free, t.items.Add(zero))
		}
		t.items.Add(value)
		t.index.Insert(number, hash(t.At(number)))
	}
	return t
}

// Len is one more than the highest number.
func (t *Table[T]) Len() uint32 { return t.items.Len() }

// At returns the value with a number. It must not be changed.
func (t *Table[T]) At(number uint32) *T { return t.items.At(number) }

// Find returns the number of a value, if the table has it.
func (t *Table[T]) Find(value *T, hash uint64) (uint32, bool) {
	return t.index.Find(hash, func(number uint32) bool { return *t.At(number) == *value })
}

// Add numbers a value that the table does not have yet.
func (t *Table[T]) Add(value T) uint32 {
	if len(t.free) > 0 {
		number := t.free[0]
		t.free = t.free[1:]
		*t.At(number) = value
		t.index.Insert(number, t.hash(t.At(number)))
		return number
	}
	number := t.items.Add(value)
	t.index.Extend(number+1, func(number uint32) uint64 { return t.hash(t.At(number)) })
	return number
}

// Intern returns the number of a value, which it adds if need be. Like Find and Add,
// it is for a caller that has the table to itself.
func (t *Table[T]) Intern(value *T, hash uint64) uint32 {
	if number, ok := t.Find(value, hash); ok {
		return number
	}
	return t.Add(*value)
}

// InternShared is Intern for several goroutines at once.
func (t *Table[T]) InternShared(value *T, hash uint64) uint32 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.Intern(value, hash)
}
