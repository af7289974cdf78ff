package model

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

const (
	memoBits   = 10
	memoSize   = 1 << memoBits
	memoProbes = 4
)

// Memo remembers what a function gave for the texts it saw last. Keys and names
// repeat endlessly in traces, and this finds them several times faster than a map.
type Memo[T any] struct {
	// Compute returns a lasting copy of text, and its value.
	Compute func(text string) (string, T)

	slots [memoSize + memoProbes]memoSlot[T]
}

type memoSlot[T any] struct {
	text  string
	value T
}

// Get returns the value of text. That of "" is the zero value. The result lasts
// until the next call.
func (m *Memo[T]) Get(text string) *T {
	if text == "" {
		return &m.slots[0].value // which stays empty
	}
	slots := m.slots[1+sketch(text)>>(64-memoBits):][:memoProbes]
	for i := range slots {
		if slots[i].text == text {
			return &slots[i].value
		}
	}
	copy(slots[1:], slots)
	slots[0].text, slots[0].value = m.Compute(text)
	return &slots[0].value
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
