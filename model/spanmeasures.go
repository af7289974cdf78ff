package model

import (
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// SpanMeasures reads the measures of one span where they are stored. It is for a pass over
// many spans, in which Span.Measures would spend most of its time on those that they lack.
type SpanMeasures struct {
	// Known is the set of the measures that the span has.
	Known record.MeasureSet

	words  *measureWords
	first  measuresIndex
	filled *record.Measures // set instead, if other reports have filled the span in
}

// StoredMeasures returns the span's measures without copying them.
func (s Span) StoredMeasures() SpanMeasures {
	if s.node().marks.has(markFilled) {
		filled := &s.tree.fillAt(s.position).measures
		return SpanMeasures{Known: filled.Known(), filled: filled}
	}
	e := s.entry()
	if e.extra == 0 {
		return SpanMeasures{}
	}
	words := &s.snapshot.measures
	first := e.measuresIndex(s.snapshot.rare.At(e.rareIndex()))
	return SpanMeasures{Known: record.MeasureSet(*words.At(first)), words: words, first: first}
}

// Get returns the amount of a measure, or 0 if the span lacks it.
func (m SpanMeasures) Get(measure field.Measure) record.Amount {
	switch {
	case !m.Known.Has(measure):
		return 0
	case m.filled != nil:
		return m.filled[measure]
	}
	return record.Amount(*m.words.At(m.first + 1 + measuresIndex(m.Known.CountBefore(measure))))
}
