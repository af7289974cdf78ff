package model

import (
	"iter"
	"slices"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Snapshot is a store at one moment. It is safe for concurrent use.
type Snapshot struct {
	view // reads the stored records as they were at that moment

	options     Options
	tariffs     *tariffCache
	trees       []*tree                 // those with spans, in order of arrival
	byKey       []*tree                 // by TraceKey, the tree that shows each stored trace
	logOnly     map[record.Symbol]*tree // the trees that have only logs, by trace id
	subAgentIDs []traceID               // of the stored traces that show in another's tree, in order of key
	totals      Totals
	dropped     Totals

	mask     *record.Mask // nil unless the snapshot is to be passed on
	unmasked *Snapshot    // set with mask

	inputDoubts   record.Doubts
	sessionTitles map[string]record.SessionTitle
	hasScores     bool
}

// Len is the number of traces.
func (s *Snapshot) Len() int { return len(s.trees) }

// Trace returns the ith trace in order of arrival.
func (s *Snapshot) Trace(i int) Trace { return Trace{s, s.trees[i]} }

// Traces yields the traces in order of arrival.
func (s *Snapshot) Traces() iter.Seq[Trace] {
	return func(yield func(Trace) bool) {
		for _, t := range s.trees {
			if !yield(Trace{s, t}) {
				return
			}
		}
	}
}

// ByTime lists the traces oldest first.
func (s *Snapshot) ByTime() []Trace {
	traces := slices.AppendSeq(make([]Trace, 0, s.Len()), s.Traces())
	slices.SortFunc(traces, Trace.Compare)
	return traces
}

// ChangedSince yields the traces that are new or different since an earlier
// snapshot of the same store, or all of them if that is nil.
func (s *Snapshot) ChangedSince(earlier *Snapshot) iter.Seq[Trace] {
	return func(yield func(Trace) bool) {
		for _, t := range s.trees {
			isChanged := earlier == nil || earlier.treeOf(t.key) != t
			if isChanged && !yield(Trace{s, t}) {
				return
			}
		}
	}
}

// Totals sums everything that was read, dropped spans included.
func (s *Snapshot) Totals() Totals { return s.totals }

// Dropped sums the spans that turnovers have dropped. Its Traces are those that are gone whole.
func (s *Snapshot) Dropped() Totals { return s.dropped }

// Text returns the text of a symbol in a span's Labels or Scope.
func (s *Snapshot) Text(symbol record.Symbol) string { return s.Label(field.None, symbol) }

// Symbols is the table that the snapshot's records take their symbols from. Its texts
// are never masked.
func (s *Snapshot) Symbols() *record.Symbols { return s.symbols }

// IDOf is the ID of a recorded span, also of one that no longer shows.
func (s *Snapshot) IDOf(h Handle) string { return s.idText(s.entries.At(h).id) }

func (s *Snapshot) idText(id record.ID) string {
	if s.options.Live {
		return s.mask.Value(field.SpanID, s.symbols.IndexedIDText(id))
	}
	return s.mask.Value(field.SpanID, s.symbols.IDText(id))
}

// treeOf returns the tree that shows a stored trace, or nil if it has no spans.
func (s *Snapshot) treeOf(key TraceKey) *tree {
	if int(key) >= len(s.byKey) || s.byKey[key] == nil || len(s.byKey[key].nodes) == 0 {
		return nil
	}
	return s.byKey[key]
}

// TraceByKey returns a trace of an earlier snapshot as it stands in this one. If it
// has since been found to be a sub-agent's, that is the trace which started it.
func (s *Snapshot) TraceByKey(key TraceKey) (Trace, bool) {
	t := s.treeOf(key)
	return Trace{s, t}, t != nil
}
