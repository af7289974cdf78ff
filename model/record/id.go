package record

import (
	"github.com/cespare/xxhash/v2"

	"github.com/tracewalk/tracewalk/internal/hex64"
)

// ID names a span within its trace. An id of 16 hex digits is its own value, and any
// other is its hash. The zero ID is "none".
type ID uint64

// HexID returns the ID of 16 lower-case hex digits.
func HexID(text string) (ID, bool) {
	value, ok := hex64.Parse(text)
	return ID(value), ok
}

func hashID(text string) ID { return KeyOf(text).ID() }

// Next returns an id that follows from this one, for a further record that would have
// the same id.
func (id ID) Next() ID { return ID(mix(uint64(id)+1) | 1) }

// ServerSideID turns the id that a Zipkin client and server share into the server's, and back.
func (id ID) ServerSideID() ID {
	const flippedBits = 0x5A5A << 32
	return id ^ flippedBits
}

// Hash spreads the bits of an id, for an index.
func (id ID) Hash() uint64 { return mix(uint64(id)) }

// Key identifies something across traces, such as a call by its response id. It is the
// same in every run of the program, and recordings store it. The zero Key is "none",
// and every other is odd.
type Key uint64

// KeyOf hashes parts into a Key. It is zero when all of them are empty.
func KeyOf(parts ...string) Key {
	var key Key
	for _, part := range parts {
		if part != "" || key != 0 {
			key = Key(mix(uint64(key))^xxhash.Sum64String(part)) | 1
		}
	}
	return key
}

// With returns a key that also depends on some numbers.
func (k Key) With(numbers ...uint64) Key {
	for _, number := range numbers {
		k = Key(mix(mix(uint64(k)) + number))
	}
	return k | 1
}

// ID makes a span id out of the key, for a record that has none.
func (k Key) ID() ID { return ID(k) }

// goldenRatio is 2^64 divided by the golden ratio: a multiplier that spreads bits evenly.
const goldenRatio = 0x9E3779B97F4A7C15

// mix scrambles a number, so that each bit of the result depends on all bits of x.
func mix(x uint64) uint64 {
	x = (x ^ x>>32) * goldenRatio
	return x ^ x>>29
}
