package pipeline

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// Some doubts are shown only by a whole file, and a later block may answer them. So they wait
// until the reading has caught up.

// review works out the doubt that stands if a file ends with this block.
func (w *writer) review(j *job) {
	f := j.file
	if f.wasDoubted {
		return
	}
	f.checkRunningTotals(j.decoded.Drafts)
	var doubt record.Doubt
	if f.runningTotals.AreLikely() && !f.excludesLoose {
		doubt = count.MayBeRunningTotals
	}
	for _, reducer := range f.reducers {
		if reviewer, ok := reducer.(reader.Reviewer); ok {
			doubt = cmp.Or(doubt, reviewer.Review())
		}
	}
	if doubt == (record.Doubt{}) {
		delete(w.waitingDoubts, f)
	} else {
		w.waitingDoubts[f] = doubt
	}
}

// checkRunningTotals examines the records that a user's own code wrote, until that is decided.
func (f *file) checkRunningTotals(drafts []reader.Draft) {
	for i := 0; i < len(drafts) && !f.runningTotals.IsDecided(); i++ {
		draft := &drafts[i]
		if !draft.Format.Fallback && !draft.Flags.Has(record.LedgerRow) {
			return
		}
		f.runningTotals.Add(&draft.Record)
	}
}

// raiseWaitingDoubts raises the doubts that review has left, in the order of their files.
func (w *writer) raiseWaitingDoubts() {
	byNumber := func(a, b *file) int { return cmp.Compare(a.number, b.number) }
	for _, f := range slices.SortedFunc(maps.Keys(w.waitingDoubts), byNumber) {
		w.raise(Problem{Path: f.Name, Doubt: w.waitingDoubts[f]})
		f.wasDoubted = true
	}
	clear(w.waitingDoubts)
}
