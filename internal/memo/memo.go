// Package memo remembers the results of a function of short texts.
package memo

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
// repeat endlessly in traces, and this finds them several times faster than a map.
type Memo[T any] struct {
	// Compute returns a lasting copy of text, and its value.
	Compute func(text string) (string, T)

	slots [memoSize + memoProbes]memoSlot[T]
}

type memoSlot[T any] struct {
	first, middle, last uint64
	text                string
	value               T
}

// sketched is the length up to which three words hold all of a text.
const sketched = 24

// Get returns the value of text. That of "" is the zero value. The result lasts
// until the next call.
func (m *Memo[T]) Get(text string) *T {
	var first, middle, last uint64
	bytes, n := unsafe.Slice(unsafe.StringData(text), len(text)), len(text)
	switch order := binary.LittleEndian; {
	case n >= 8:
		first, middle, last = order.Uint64(bytes), order.Uint64(bytes[uint(n)/2-4:]), order.Uint64(bytes[n-8:])
	case n >= 4:
		first, last = uint64(order.Uint32(bytes)), uint64(order.Uint32(bytes[n-4:]))
	case n > 0:
		first, middle, last = uint64(bytes[0]), uint64(bytes[n/2]), uint64(bytes[n-1])
	default:
		return &m.slots[0].value // which stays empty
	}
	high, low := bits.Mul64(first+bits.RotateLeft64(middle, 19)+bits.RotateLeft64(last, 37), 0x9E3779B97F4A7C15)
	hash := high ^ low
	slots := (*[memoProbes]memoSlot[T])(m.slots[1+hash%memoSize:])
	for i := range slots {
		s := &slots[i]
		if (s.first^first)|(s.middle^middle)|(s.last^last)|uint64(len(s.text)^n) == 0 && (n <= sketched || s.text == text) {
			return &s.value
		}
	}
	copy(slots[1:], slots[:])
	s := &slots[0]
	s.first, s.middle, s.last = first, middle, last
	s.text, s.value = m.Compute(text)
	return &s.value
}
