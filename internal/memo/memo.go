// Package memo remembers the results of a function of short texts. Keys and names repeat
// endlessly in traces, and a Memo finds them several times faster than a map does.
package memo

import (
	"encoding/binary"
	"math/bits"

	"github.com/tracewalk/tracewalk/internal/bytestring"
)

const (
	// positions is the number of places that a hash can point to.
	positions = 1024
	// probes is how many slots are searched from there.
	probes = 4
	// wholeInSample is the length up to which a sample holds all of a text.
	wholeInSample = 24
)

// Memo is a cache of fixed size for the values of recent texts. It is for one goroutine.
type Memo[T any] struct {
	// Compute is called for a text that is not in the cache. It returns a copy of the text
	// that will never change, and the text's value.
	Compute func(text string) (string, T)

	// The first slot is never filled: it has the value of "".
	slots [1 + positions + probes - 1]slot[T]
}

type slot[T any] struct {
	// first, middle and last are a sample of the text: up to eight bytes from each place.
	first, middle, last uint64
	text                string
	value               T
}

// Get returns the value of text. That of "" is the zero value. The pointer is valid until
// the next call.
func (m *Memo[T]) Get(text string) *T {
	length := len(text)
	if length == 0 {
		return &m.slots[0].value
	}
	first, middle, last, hash := sample(text)
	slots := (*[probes]slot[T])(m.slots[1+hash%positions:])
	for i := range slots {
		s := &slots[i]
		// One test of all differences together is quicker than four branches.
		differences := (s.first ^ first) | (s.middle ^ middle) | (s.last ^ last) | uint64(len(s.text)^length)
		if differences == 0 && (length <= wholeInSample || s.text == text) {
			return &s.value
		}
	}
	// The new text takes the first of the slots, and the text in the last one is forgotten.
	copy(slots[1:], slots[:])
	s := &slots[0]
	*s = slot[T]{first: first, middle: middle, last: last}
	s.text, s.value = m.Compute(text)
	return &s.value
}

// sample returns up to eight bytes from each of three places in a text that is not empty,
// and their hash.
func sample(text string) (first, middle, last, hash uint64) {
	bytes := bytestring.Bytes(text)
	switch length := len(bytes); {
	case length >= 8:
		first = binary.LittleEndian.Uint64(bytes)
		middle = binary.LittleEndian.Uint64(bytes[uint(length)/2-4:])
		last = binary.LittleEndian.Uint64(bytes[length-8:])
	case length >= 4:
		first = uint64(binary.LittleEndian.Uint32(bytes))
		last = uint64(binary.LittleEndian.Uint32(bytes[length-4:]))
	default:
		first = uint64(bytes[0])
		middle = uint64(bytes[length/2])
		last = uint64(bytes[length-1])
	}
	const goldenRatio = 0x9E3779B97F4A7C15
	high, low := bits.Mul64(first+bits.RotateLeft64(middle, 19)+bits.RotateLeft64(last, 37), goldenRatio)
	return first, middle, last, high ^ low
}
