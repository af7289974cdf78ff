package record

import (
	"iter"
	"math"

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

// All yields the measures that are known, in the order of the table.
func (m *Measures) All() iter.Seq2[field.Measure, Amount] {
	return func(yield func(field.Measure, Amount) bool) {
		if *m == (Measures{}) {
			return // most records have none, and this is quicker than the loop
		}
		for measure, amount := range m {
			if amount != 0 && !yield(field.Measure(measure), amount) {
				return
			}
		}
	}
}

// Fill takes the measures that m lacks from other.
func (m *Measures) Fill(other *Measures) {
	for measure := range m {
		supply(&m[measure], other[measure])
	}
}
