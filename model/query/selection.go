package query

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/tracewalk/tracewalk/internal/bitset"
	"github.com/tracewalk/tracewalk/model"
)

// Selection is a set of spans in one snapshot, at a bit each. It never changes, and is
// safe for concurrent use.
type Selection struct {
	*numbering
	allTraces bool // the numbering covers every trace of the snapshot

	// The rest is set by Where. Without a filter, every numbered span is selected.
	matched  bitset.Set
	hidden   bitset.Set // matched by hidden content alone
	shown    bitset.Set // matched, or above a match
	filter   *Filter
	applied  *Filter           // that filter, and those of the selections that it narrowed
	narrowed bool              // the filter was applied to the result of another
	lookups  []attributeLookup // one for each term of the filter
	unread   error

	countOnce sync.Once
	counts    selectionCounts
}

type selectionCounts struct{ spans, hidden, traces int }

// All selects every span of a snapshot.
func All(snapshot *model.Snapshot) *Selection {
	traces := slices.AppendSeq(make([]model.Trace, 0, snapshot.Len()), snapshot.Traces())
	return &Selection{numbering: newNumbering(snapshot, traces), allTraces: true}
}

// Only selects every span of some traces of a snapshot.
func Only(snapshot *model.Snapshot, traces ...model.Trace) *Selection {
	return &Selection{numbering: newNumbering(snapshot, traces)}
}

// Snapshot returns the snapshot that the spans are in.
func (s *Selection) Snapshot() *model.Snapshot { return s.snapshot }

// Filtered reports whether a filter chose the spans, so that a trace may be selected
// only in part.
func (s *Selection) Filtered() bool { return s.matched != nil }

// IsEverything reports whether the selection is the whole snapshot, unfiltered.
func (s *Selection) IsEverything() bool { return s.allTraces && !s.Filtered() }

// Unread says why the attributes of some spans could not be searched, or is nil.
func (s *Selection) Unread() error { return s.unread }

// Len returns the number of selected spans.
func (s *Selection) Len() int { return s.count().spans }

// HiddenLen returns the number of spans that only hidden content selected.
func (s *Selection) HiddenLen() int { return s.count().hidden }

// TraceLen returns the number of traces with a selected span.
func (s *Selection) TraceLen() int { return s.count().traces }

func (s *Selection) count() selectionCounts {
	s.countOnce.Do(func() {
		s.counts.hidden = s.hidden.Count(0, s.size())
		for matches := range s.Matches() {
			s.counts.spans += matches.Len()
			s.counts.traces++
		}
	})
	return s.counts
}

// EveryTrace yields the selected spans of each trace that was searched, even if there are none.
func (s *Selection) EveryTrace() iter.Seq[Matches] {
	return func(yield func(Matches) bool) {
		for index, trace := range s.traces {
			start, end := s.bounds(index)
			if !yield(Matches{selection: s, trace: trace, start: start, size: end - start}) {
				return
			}
		}
	}
}

// Matches yields the selected spans of each trace that has any.
func (s *Selection) Matches() iter.Seq[Matches] {
	return func(yield func(Matches) bool) {
		for matches := range s.EveryTrace() {
			if matches.Any() && !yield(matches) {
				return
			}
		}
	}
}

// Traces lists the traces with a selected span, oldest first.
func (s *Selection) Traces() []model.Trace {
	traces := make([]model.Trace, 0, s.TraceLen())
	for matches := range s.Matches() {
		traces = append(traces, matches.trace)
	}
	slices.SortFunc(traces, model.Trace.Compare)
	return traces
}

// Totals sums the selected spans.
func (s *Selection) Totals() model.Totals {
	var sum model.Totals
	for matches := range s.Matches() {
		sum.Add(new(matches.Totals()))
	}
	return sum
}

// In returns the selected spans of one trace. A trace from another snapshot has none,
// unless it is the same in both.
func (s *Selection) In(trace model.Trace) Matches {
	if start, ok := s.startOf(trace); ok {
		return Matches{selection: s, trace: trace, start: start, size: trace.Len()}
	}
	return Matches{selection: s, trace: trace}
}

// Has reports whether span is selected.
func (s *Selection) Has(span model.Span) bool { return s.In(span.Trace()).Has(span.Position()) }

// HasNumber is Has for a span's number, as a Visitor is given it.
func (s *Selection) HasNumber(number int) bool { return s.matched == nil || s.matched.Has(number) }

// Walk visits the selected spans in order, until ctx ends.
func (s *Selection) Walk(ctx context.Context, visit Visitor) {
	s.walk(ctx, s.matched, 0, s.size(), visit)
}

// WalkParts splits the selected spans into consecutive parts, and walks these at the
// same time, each with a visitor of its own. A trace may straddle two parts. It fails
// only when ctx ends.
func (s *Selection) WalkParts(ctx context.Context, newVisitor func(part int) Visitor) error {
	return s.walkParts(ctx, s.matched, newVisitor)
}

// Words lists the bare words and phrases that the spans were chosen by.
func (s *Selection) Words() []string { return s.applied.Words() }
