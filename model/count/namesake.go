package count

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// Rule: a record that contradicts the span with its id gets an id that is made from its start.
//
// Such spans are called namesakes. The made-up id does not depend on the order of the records,
// so each copy of a namesake finds it again. A child that names their id goes under the
// namesake that ran when it did.

// maxNamesakesTried is how many of the latest namesakes may take a record that has no start.
const maxNamesakesTried = 16

// NamesakeID returns the id under which to store r, whose own id is taken. Namesakes are the ids
// that have been made up for that one. Find returns the span of r's trace with an id.
func NamesakeID(r *record.Record, namesakes []record.ID, find func(record.ID) (record.Record, bool), symbols *record.Symbols) record.ID {
	if r.Start == 0 && !r.Flags.Has(record.Attachment) {
		for _, id := range slices.Backward(namesakes[max(len(namesakes)-maxNamesakesTried, 0):]) {
			span, _ := find(id)
			awaitsEnd := span.Start != 0 && span.End == 0
			endsThen := isSameMoment(span.End, r.End)
			if (awaitsEnd || endsThen) && !contradicts(&span, r, symbols) {
				return id
			}
		}
	}
	id := r.ID
	for {
		span, found := find(id)
		if !found || !contradicts(&span, r, symbols) {
			return id
		}
		if id == r.ID && r.Start != 0 {
			id = record.Key(id).With(uint64(r.Start)).ID()
		} else {
			id = r.Call.With(uint64(id), uint64(r.End), joinHalves(r.Usage.Input, r.Usage.Output)).ID()
		}
	}
}

// Namesake is one of the spans that were recorded with one id.
type Namesake struct {
	ID   record.ID
	Time Interval
	File uint32
}

// Parents chooses among namesakes for the spans that name their id as a parent.
type Parents struct {
	byTime Timeline[record.ID]
	byFile map[uint32]record.ID
}

// NewParents takes all the spans that were recorded with one id.
func NewParents(namesakes []Namesake) Parents {
	var timed []Timed[record.ID]
	byFile := map[uint32]record.ID{}
	for _, span := range slices.Backward(namesakes) {
		byFile[span.File] = span.ID
		if span.Time.Time() != 0 {
			timed = append(timed, Timed[record.ID]{span.ID, span.Time.Bounds()})
		}
	}
	return Parents{NewTimeline(timed), byFile}
}

// Of returns the parent that is nearest in time to a child, or else the first in its file, or 0.
func (p Parents) Of(child Interval, file uint32) record.ID {
	if child.Time() == 0 || len(p.byTime) == 0 {
		return p.byFile[file]
	}
	bounds := child.Bounds()
	return p.byTime.Nearest(bounds.Start + (bounds.End-bounds.Start)/2)
}
