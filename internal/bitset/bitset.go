// Package bitset keeps a set of small integers at one bit each.
package bitset

import "math/bits"

// Set holds integers from 0 up to the size that it was made with. A nil Set is empty
// and cannot be added to.
type Set []uint64

// WordBits is how many neighbouring integers share a word of memory. Goroutines may
// add to one Set at once if their ranges begin at multiples of it.
const WordBits = 64

// New returns an empty set with room for the integers below size.
func New(size int) Set { return make(Set, size/WordBits+1) }

// Has reports whether i is a member.
func (s Set) Has(i int) bool { return s != nil && s[i/WordBits]>>(i%WordBits)&1 != 0 }

// Add makes i a member.
func (s Set) Add(i int) { s[i/WordBits] |= 1 << (i % WordBits) }

// Next returns the first member in [from, to), or to if there is none.
func (s Set) Next(from, to int) int {
	for ; s != nil && from < to; from += WordBits - from%WordBits {
		if word := s[from/WordBits] >> (from % WordBits); word != 0 {
			return min(from+bits.TrailingZeros64(word), to)
		}
	}
	return to
}

// Previous returns the last member in [from, to), or from-1 if there is none.
func (s Set) Previous(from, to int) int {
	for i := to - 1; s != nil && i >= from; i -= i%WordBits + 1 {
		if word := s[i/WordBits] << (WordBits - 1 - i%WordBits); word != 0 {
			return max(i-bits.LeadingZeros64(word), from-1)
		}
	}
	return from - 1
}

// Count returns the number of members in [from, to).
func (s Set) Count(from, to int) int {
	count := 0
	for ; s != nil && from < to; from += WordBits - from%WordBits {
		word := s[from/WordBits] >> (from % WordBits)
		if to-from < WordBits {
			word &= 1<<(to-from) - 1
		}
		count += bits.OnesCount64(word)
	}
	return count
}

// AddRange adds the members of other in [from, from+size), shifted so that from becomes at.
func (s Set) AddRange(at int, other Set, from, size int) {
	end := from + size
	for i := other.Next(from, end); i < end; i = other.Next(i+1, end) {
		s.Add(at + i - from)
	}
}

// AddCommon adds the members that a and b share. A may be nil; otherwise all three
// sets have the same size.
func (s Set) AddCommon(a, b Set) {
	for i, word := range a {
		s[i] |= word & b[i]
	}
}
