package record

import (
	"encoding/binary"
	"encoding/hex"

	"github.com/cespare/xxhash/v2"
)

// ID names a span within its trace. An id of 16 hex digits is its own value, and any
// other is its hash. The zero ID is "none".
type ID uint64

func hashID(text string) ID { return KeyOf(text).ID() }

// IDText returns id as it was written.
func (t *Symbols) IDText(id ID) string {
	text, _ := t.TextOf(id)
	return id.spelled(text)
}

// spelled returns the text of an id, or its digits if it has none.
func (id ID) spelled(text string) string {
	if text != "" || id == 0 {
		return text
	}
	return hex.EncodeToString(binary.BigEndian.AppendUint64(nil, uint64(id)))
}

// HexID returns the ID of 16 lower-case hex digits.
func HexID(text string) (ID, bool) {
	if len(text) != 16 {
		return 0, false
	}
	high, highOK := hex8(binary.BigEndian.Uint64([]byte(text[:8])))
	low, lowOK := hex8(binary.BigEndian.Uint64([]byte(text[8:])))
	return ID(high<<32 | low), highOK && lowOK
}

// hex8 reads eight hex digits at once, one in each byte of word.
func hex8(word uint64) (uint64, bool) {
	const ones = 0x0101010101010101
	value := (word&(15*ones) + word>>6&ones*9) & (15 * ones)
	isLetter := (value + 6*ones) >> 4 & ones
	ok := value+'0'*ones+isLetter*('a'-'0'-10) == word
	value = (value | value>>4) & 0x00FF00FF00FF00FF
	value = (value | value>>8) & 0x0000FFFF0000FFFF
	return (value | value>>16) & 0xFFFFFFFF, ok
}

// Key identifies something across traces, such as a call by its response id.
// It is the same in every run of the program. The zero Key is "none".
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
	for _, n := range numbers {
		k = Key(mix(mix(uint64(k)) + n))
	}
	return k | 1
}

// ID makes a span id out of the key, for a record that has none.
func (k Key) ID() ID { return ID(k) }

// Next is the id of the following identical record.
func (id ID) Next() ID { return Key(mix(uint64(id)+1) | 1).ID() }

func mix(x uint64) uint64 {
	x = (x ^ x>>32) * 0x9E3779B97F4A7C15
	return x ^ x>>29
}

// ServerSideID turns the id that a client and a server share into the server's, and back.
func (id ID) ServerSideID() ID { return id ^ 0x5A5A<<32 }

// Hash spreads the bits of an id, for an index.
func (id ID) Hash() uint64 { return mix(uint64(id)) }
