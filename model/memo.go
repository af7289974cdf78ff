package model

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

const (
	memoSize   = 1024
	memoProbes = 4
)

// Memo remembers what a function gave for the texts it saw last. Keys and names
// repeat endlessly in traces, mostly in the same order, and this finds them several
// times faster than a map.
type Memo[T any] struct {
	// Compute returns a lasting copy of text, and its value.
	Compute func(text string) (string, T)

	last  uint32 // the slot that was asked for last
	slots [memoSize]memoSlot[T]
}

type memoSlot[T any] struct {
	text  string
	next  uint32 // the slot that was asked for after this one
	value T
}

// Get returns the value of text. That of "" is the zero value. The result lasts
// until the next call.
func (m *Memo[T]) Get(text string) *T {
	previous := &m.slots[m.last%memoSize]
	if m.last = previous.next; m.slots[m.last%memoSize].text != text {
		m.last = m.find(text)
		previous.next = m.last
	}
	return &m.slots[m.last%memoSize].value
}

// find returns the slot of text, filling one if need be. Slot 0 stays empty, for "".
func (m *Memo[T]) find(text string) uint32 {
	if text == "" {
		return 0
	}
	first := 1 + uint32(sketch(text)>>32*(memoSize-memoProbes)>>32)
	slots := m.slots[first:][:memoProbes]
	for i := range slots {
		if slots[i].text == text {
			return first + uint32(i)
		}
	}
	copy(slots[1:], slots)
	slots[0].text, slots[0].value = m.Compute(text)
	return first
}

// sketch hashes the length, the ends and the middle of text.
func sketch(text string) uint64 {
	bytes, n := unsafe.Slice(unsafe.StringData(text), len(text)), len(text)
	hash := uint64(n)
	switch order := binary.LittleEndian; {
	case n >= 8:
		hash += order.Uint64(bytes) + bits.RotateLeft64(order.Uint64(bytes[n/2-4:]), 19) + bits.RotateLeft64(order.Uint64(bytes[n-8:]), 37)
		hash ^= hash >> 31
	case n >= 4:
		hash += uint64(order.Uint32(bytes))<<3 + uint64(order.Uint32(bytes[n-4:]))<<29
	case n > 0:
		hash += uint64(bytes[0])<<8 | uint64(bytes[n/2])<<16 | uint64(bytes[n-1])<<24
	}
	return hash * 0x9E3779B97F4A7C15
}
