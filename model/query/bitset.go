package query

import "math/bits"

// bitset has a bit for each span of a selection. A nil bitset is empty.
type bitset []uint64

const wordBits = 64

func newBitset(size int) bitset { return make(bitset, size/wordBits+1) }

func (b bitset) has(i int) bool { return b != nil && b[i/wordBits]>>(i%wordBits)&1 != 0 }
func (b bitset) set(i int)      { b[i/wordBits] |= 1 << (i % wordBits) }

// next returns the first member in [from, to), or to.
func (b bitset) next(from, to int) int {
	for ; b != nil && from < to; from += wordBits - from%wordBits {
		if word := b[from/wordBits] >> (from % wordBits); word != 0 {
			return min(from+bits.TrailingZeros64(word), to)
		}
	}
	return to
}

// previous returns the last member in [from, to), or from-1.
func (b bitset) previous(from, to int) int {
	for i := to - 1; b != nil && i >= from; i -= i%wordBits + 1 {
		if word := b[i/wordBits] << (wordBits - 1 - i%wordBits); word != 0 {
			return max(i-bits.LeadingZeros64(word), from-1)
		}
	}
	return from - 1
}

// count is the number of members in [from, to).
func (b bitset) count(from, to int) (n int) {
	for ; b != nil && from < to; from += wordBits - from%wordBits {
		word := b[from/wordBits] >> (from % wordBits)
		if to-from < wordBits {
			word &= 1<<(to-from) - 1
		}
		n += bits.OnesCount64(word)
	}
	return n
}

// copyFrom sets the size bits from at as those of other from its position from.
func (b bitset) copyFrom(at int, other bitset, from, size int) {
	for i := other.next(from, from+size); i < from+size; i = other.next(i+1, from+size) {
		b.set(at + i - from)
	}
}
