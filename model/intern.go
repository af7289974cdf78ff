package model

import (
	"hash/maphash"
	"sync"
	"unsafe"
)

// interner numbers distinct values. The zero value is number 0.
type interner[T comparable] struct {
	mu    sync.Mutex
	index slots
	hash  func(T) uint64
	items stable[T]
}

func newInterner[T comparable](hash func(T) uint64) *interner[T] {
	in := &interner[T]{hash: hash}
	in.add(*new(T))
	return in
}

func (in *interner[T]) at(i uint32) *T { return in.items.at(i) }

func (in *interner[T]) find(value T) (uint32, bool) {
	return in.index.find(in.hash(value), func(i uint32) bool { return *in.at(i) == value })
}

func (in *interner[T]) add(value T) uint32 {
	i := in.items.add(value)
	in.index.extend(i+1, func(i uint32) uint64 { return in.hash(*in.at(i)) })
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
func NewSymbols() *Symbols {
	seed := maphash.MakeSeed()
	return &Symbols{texts: newInterner(func(text string) uint64 { return maphash.String(seed, text) })}
}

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

// Every span's Labels and Scope are interned, so these hashes are spelled out: the
// general one takes three times as long.

func (l Labels) hash() uint64 {
	return hashWords(
		pack(l.Name, l.Title), pack(l.Model, l.RequestModel), pack(l.Provider^l.Address<<16, l.Tool^l.Service<<16),
		pack(l.FinishWord^l.ErrorType<<16, Symbol(l.Kind)<<24|Symbol(l.Finish)<<16|Symbol(l.Flags)))
}

func (s Scope) hash() uint64 {
	return hashWords(pack(s.Agent, s.Run), pack(s.Session, s.Project), uint64(s.User), 0)
}

func pack(a, b Symbol) uint64 { return uint64(a)<<32 | uint64(b) }

func hashWords(a, b, c, d uint64) uint64 { return mix(mix(a^mix(b)) + mix(c^mix(d+1))) }
