package record

import (
	"iter"
	"math"
	"math/bits"

	"github.com/tracewalk/tracewalk/model/field"
)

// Measures holds a value for each field.Measure. Zero means that the record lacks it.
type Measures [field.MeasureCount]Amount

// Amount is the value of one measure. Its field.Quantity says which method reads it.
type Amount uint32

// SecondsAmount returns the Amount of a length of time.
func SecondsAmount(seconds float32) Amount { return Amount(math.Float32bits(seconds)) }

// Seconds reads a length of time.
func (a Amount) Seconds() float32 { return math.Float32frombits(uint32(a)) }

// Count reads a whole number.
func (a Amount) Count() uint32 { return uint32(a) }

// Word reads a word.
func (a Amount) Word() Symbol { return Symbol(a) }

// MeasureSet has a bit for each of some measures.
type MeasureSet uint32

// This does not compile if a MeasureSet has too few bits for all the measures.
const _ = MeasureSet(1<<field.MeasureCount - 1)

// Has reports whether the set has a measure.
func (s MeasureSet) Has(measure field.Measure) bool { return s&(1<<measure) != 0 }

// CountBefore returns how many of the set's measures come before one in the table.
func (s MeasureSet) CountBefore(measure field.Measure) int {
	return bits.OnesCount32(uint32(s) & (1<<measure - 1))
}

// All yields the measures of the set, in the order of the table.
func (s MeasureSet) All() iter.Seq[field.Measure] {
	return func(yield func(field.Measure) bool) {
		for rest := s; rest != 0; rest &= rest - 1 {
			if !yield(field.Measure(bits.TrailingZeros32(uint32(rest)))) {
				return
			}
		}
	}
}

// Known returns the set of the measures that have a value.
func (m *Measures) Known() MeasureSet {
	var known MeasureSet
	end := field.MeasureCount
	// Nearly all records lack the billing facts, and one comparison is quicker than a loop.
	if *(*billingAmounts)(m[field.ServiceTier:]) == (billingAmounts{}) {
		end = field.ServiceTier
	}
	for measure, amount := range m[:end] {
		if amount != 0 {
			known |= 1 << measure
		}
	}
	return known
}

// billingAmounts is the end of a Measures, from its first billing fact on.
type billingAmounts [field.MeasureCount - field.ServiceTier]Amount

// All yields the measures that are known, in the order of the table.
func (m *Measures) All() iter.Seq2[field.Measure, Amount] {
	return func(yield func(field.Measure, Amount) bool) {
		for measure := range m.Known().All() {
			if !yield(measure, m[measure]) {
				return
			}
		}
	}
}

// Fill takes the measures that m lacks from other.
func (m *Measures) Fill(other *Measures) {
	if *other == (Measures{}) {
		return
	}
	for measure := range m {
		supply(&m[measure], other[measure])
	}
}
