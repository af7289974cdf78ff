package record

import "math/bits"

// The store interns every span's Labels and Scope, so their hashes are spelled out here:
// maphash.Comparable takes three times as long. A field that is left out of a hash only
// makes look-ups slower, never wrong.

// Hash returns a hash of the labels, for an intern.Table.
func (l *Labels) Hash() uint64 {
	kindAndFinish := Symbol(l.Kind)<<24 | Symbol(l.Finish)<<16
	return hashWords(
		pack(l.Name^l.Doubts<<16, l.Title),
		pack(l.Model, l.RequestModel),
		pack(l.Provider^l.Address<<16, l.Tool^l.Service<<16),
		pack(l.FinishWord^l.ErrorType<<16, kindAndFinish)^uint64(l.Flags))
}

// Hash returns a hash of the scope, for an intern.Table.
func (s *Scope) Hash() uint64 {
	return hashWords(pack(s.Agent, s.Run), pack(s.Session, s.Project), uint64(s.User), 0)
}

func pack(high, low Symbol) uint64 { return uint64(high)<<32 | uint64(low) }

func hashWords(a, b, c, d uint64) uint64 {
	// These keep a word of zero from wiping out the word that it is multiplied by.
	const saltB, saltC = 0xE7037ED1A0B428DB, 0x8EBC6AF09C88C6E3
	return multiplyHalves(a^goldenRatio, b^saltB) ^ multiplyHalves(c^saltC, d^goldenRatio)
}

// multiplyHalves returns the two halves of a 128-bit product, combined.
func multiplyHalves(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}
