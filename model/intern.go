package model

import (
	"hash/maphash"
	"sync"
	"unsafe"
)

var hashSeed = maphash.MakeSeed()

// interner numbers distinct values. The zero value is number 0.
type interner[T comparable] struct {
	mu    sync.Mutex
	index slots
	items stable[T]
}

func newInterner[T comparable]() *interner[T] {
	in := new(interner[T])
	in.add(*new(T))
	return in
}

func (in *interner[T]) at(i uint32) *T { return in.items.at(i) }

func (in *interner[T]) find(value T) (uint32, bool) {
	return in.index.find(maphash.Comparable(hashSeed, value), func(i uint32) bool { return *in.at(i) == value })
}

func (in *interner[T]) add(value T) uint32 {
	i := in.items.add(value)
	in.index.extend(i+1, func(i uint32) uint64 { return maphash.Comparable(hashSeed, *in.at(i)) })
	return i
}

// intern is for a caller that has the interner to itself.
func (in *interner[T]) intern(value T) uint32 {
	if i, ok := in.find(value); ok {
		return i
	}
	return in.add(value)
}

func (in *interner[T]) internShared(value T) uint32 {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.intern(value)
}

// Symbol stands for a text in a Symbols table. The zero Symbol is "".
type Symbol uint32

// Symbols keeps one copy of each name and id. It is safe for concurrent use.
type Symbols struct {
	texts *interner[string]
	arena []byte
}

const arenaSize = 64 << 10

// NewSymbols returns an empty table.
func NewSymbols() *Symbols { return &Symbols{texts: newInterner[string]()} }

// Intern returns the symbol of text, which it copies.
func (t *Symbols) Intern(text string) Symbol {
	if text == "" {
		return 0
	}
	t.texts.mu.Lock()
	defer t.texts.mu.Unlock()
	if i, ok := t.texts.find(text); ok {
		return Symbol(i)
	}
	if len(text) > cap(t.arena)-len(t.arena) {
		t.arena = make([]byte, 0, max(arenaSize, len(text)))
	}
	t.arena = append(t.arena, text...)
	return Symbol(t.texts.add(unsafe.String(&t.arena[len(t.arena)-len(text)], len(text))))
}

// Text returns the text that s stands for.
func (t *Symbols) Text(s Symbol) string { return *t.texts.at(uint32(s)) }
