package query

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/tracewalk/tracewalk/internal/bitset"
	"github.com/tracewalk/tracewalk/model"
)

// Selection is a set of spans in one snapshot, at a bit each. It never changes,
// and is safe for concurrent use.
type Selection struct {
	*numbering
	whole   bool       // the layout has every trace of the snapshot
	matched bitset.Set // nil when every span in the layout is selected
	hidden  bitset.Set // matched by hidden content alone
	shown   bitset.Set // matched, or above a match

	filter   *Filter // what chose matched from whole traces, if one filter did
	doubts   []doubt
	unread   error
	counting sync.Once
	counts   struct{ spans, hidden, traces int }
}

// All selects every span of a snapshot.
func All(snapshot *model.Snapshot) *Selection {
	s := Only(snapshot, slices.AppendSeq(make([]model.Trace, 0, snapshot.Len()), snapshot.Traces())...)
	s.whole = true
	return s
}

// Only selects every span of some traces of a snapshot.
func Only(snapshot *model.Snapshot, traces ...model.Trace) *Selection {
	return &Selection{numbering: newLayout(snapshot, traces)}
}

// Snapshot returns the snapshot that the spans are in.
func (s *Selection) Snapshot() *model.Snapshot { return s.snapshot }

// Filtered reports whether a filter chose the spans, so that a trace may be
// selected only in part.
func (s *Selection) Filtered() bool { return s.matched != nil }

// Len is the number of selected spans.
func (s *Selection) Len() int { s.counting.Do(s.count); return s.counts.spans }

// HiddenLen is the number of spans that only hidden content selected.
func (s *Selection) HiddenLen() int { s.counting.Do(s.count); return s.counts.hidden }

// TraceLen is the number of traces with a selected span.
func (s *Selection) TraceLen() int { s.counting.Do(s.count); return s.counts.traces }

func (s *Selection) count() {
	s.counts.hidden = s.hidden.Count(0, s.size())
	for matches := range s.Matches() {
		s.counts.spans += matches.Len()
		s.counts.traces++
	}
}

// Unread says why the attributes of some spans could not be searched, or is nil.
func (s *Selection) Unread() error { return s.unread }

// Matches yields the selected spans of each trace that has any.
func (s *Selection) Matches() iter.Seq[Matches] {
	return func(yield func(Matches) bool) {
		for place := range s.traces {
			if m := s.matchesAt(place); m.Any() && !yield(m) {
				return
			}
		}
	}
}

func (s *Selection) matchesAt(place int) Matches {
	return Matches{s, s.traces[place], int(s.starts[place]), int(s.starts[place+1] - s.starts[place])}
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
func (s *Selection) Totals() (sum model.Totals) {
	for matches := range s.Matches() {
		sum.Add(new(matches.Totals()))
	}
	return sum
}

// In returns the selected spans of one trace. A trace from another snapshot has
// none unless it is the same in both.
func (s *Selection) In(trace model.Trace) Matches {
	if start, ok := s.startOf(trace); ok {
		return Matches{s, trace, start, trace.Len()}
	}
	return Matches{selection: s, trace: trace}
}

// Has reports whether span is selected.
func (s *Selection) Has(span model.Span) bool { return s.In(span.Trace()).Has(span.Position()) }

// IsEverything reports whether the selection is the whole snapshot, unfiltered.
func (s *Selection) IsEverything() bool { return s.whole && !s.Filtered() }

// EveryTrace is Matches with the traces in which the filter selected nothing too.
func (s *Selection) EveryTrace() iter.Seq[Matches] {
	return func(yield func(Matches) bool) {
		for place := range s.traces {
			if !yield(s.matchesAt(place)) {
				return
			}
		}
	}
}

// HasNumber reports whether the span with this number is selected.
func (s *Selection) HasNumber(number int) bool { return s.matched == nil || s.matched.Has(number) }

// Walk visits the selected spans in order, until ctx ends.
func (s *Selection) Walk(ctx context.Context, visit Visitor) {
	s.walk(ctx, s.matched, 0, s.size(), visit)
}

// WalkParts is Walk on every core.
func (s *Selection) WalkParts(ctx context.Context, newVisitor func(part int) Visitor) error {
	return s.walkParts(ctx, s.matched, newVisitor)
}
