package reader

import (
	"strings"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Doubt raises a doubt about the input as a whole, at the record being decoded.
func (b *Batch) Doubt(doubt record.Doubt) {
	b.Faults = append(b.Faults, Fault{Offset: b.Offset, Doubt: doubt})
}

// DoubtLeftOut is Doubt for a record that a fallback format has left out. It is raised only if
// the file's spans come from that format.
func (b *Batch) DoubtLeftOut(doubt record.Doubt) {
	b.Faults = append(b.Faults, Fault{Offset: b.Offset, Doubt: doubt, OfFallback: true})
}

// Doubt raises a doubt about the draft's span. It shows only where that span is selected.
func (s *Builder) Doubt(doubt record.Doubt) {
	if s.batch.DetailsOnly {
		return
	}
	// Spans repeat their doubts, and putting one into words is slow.
	added := addedDoubt{to: s.Doubts, doubt: doubt}
	known := s.batch.addedDoubts
	if known[added] == 0 {
		s.AddDoubt(s.batch.symbols, doubt)
		known[added] = s.Doubts
	}
	s.Doubts = known[added]
}

// raiseCopiedDoubts raises again the doubts that a redacted copy has from its original.
func (s *Builder) raiseCopiedDoubts(handling field.Handling, lines string) {
	b := s.batch
	lines = strings.Clone(lines) // the doubts outlive the record's text
	if handling == field.SpanDoubts {
		for doubt := range record.ParseDoubts(lines) {
			s.Doubt(doubt)
		}
		return
	}
	for _, raised := range record.ParseRaisedDoubts(lines) {
		b.Faults = append(b.Faults, Fault{Offset: b.Offset, Doubt: raised.Doubt, TimesInOriginal: raised.Count})
	}
}

// addedDoubt is a doubt, and the doubts that a span had before it.
type addedDoubt struct {
	to    record.Symbol
	doubt record.Doubt
}

// SkippedRecord is the doubt that Skip raises.
var SkippedRecord = record.Doubt{Kind: record.Skipped, Figures: record.OnEverything, Text: "{record was|records were} skipped"}

var partlyRead = record.Doubt{Kind: record.Incomplete, Figures: record.OnEverything, Text: "{record was|records were} read only in part"}

// lacksOneCount reports whether the draft is a finished call that has just one of its input
// and its output, though it must have had both. Every call has input, but only an empty value
// shows that there should be output.
func (s *Builder) lacksOneCount() bool {
	hasOnlyOutput := s.isFlat && s.Usage.Input == 0 && s.Usage.Output > 0
	if !s.hasBlankCount && !hasOnlyOutput || s.Flags.Has(record.Failed|record.Running) {
		return false
	}
	lacksInput := s.lacks(field.InputTokens)
	if lacksInput == s.lacks(field.OutputTokens) {
		return false
	}
	return lacksInput || !strings.Contains(s.batch.Text(s.Model), "embed")
}

// leftOut returns the doubt about a value that could not be read.
func leftOut(figures record.Figures) record.Doubt {
	return record.Doubt{Kind: record.Incomplete, Figures: figures, Text: "{value|values} could not be read"}
}
