package model

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// nearTraces is with how many earlier traces each is compared. Two of one run arrive together.
const nearTraces = 4

// doubtTracedTwice raises a doubt about the traces that may repeat another.
func (s *Snapshot) doubtTracedTwice() {
	raised := record.RaisedDoubt{Doubt: count.TracedTwice}
	for i, t := range s.trees {
		for _, earlier := range s.trees[max(i-nearTraces, 0):i] {
			if earlier.totals.Input == t.totals.Input && count.MayBeOneRun(s.summary(earlier), s.summary(t)) {
				raised.Count++
				break
			}
		}
	}
	isFromCopy := func(other record.RaisedDoubt) bool { return other.Text == raised.Text }
	if raised.Count > 0 && !slices.ContainsFunc(s.inputDoubts, isFromCopy) {
		s.inputDoubts.Add(raised)
	}
}

func (s *Snapshot) summary(t *tree) count.TraceSummary {
	root := s.labels.At(s.entryAt(t, 0).labels)
	return count.TraceSummary{Input: t.totals.Input, Output: t.totals.Output, Time: t.bounds, Root: root.Name}
}
