package model

import (
	"cmp"
	"iter"
	"runtime"
	"time"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Trace is one request in a snapshot: its spans in depth-first order, with
// siblings by start time. It may have several roots.
type Trace struct {
	snapshot *Snapshot
	tree     *tree
}

// TraceKey names a trace in every snapshot of its store. The zero key is "none".
type TraceKey uint32

// Key returns the trace's lasting name.
func (t Trace) Key() TraceKey { return t.tree.key }

// Snapshot returns the snapshot that the trace is part of.
func (t Trace) Snapshot() *Snapshot { return t.snapshot }

// Same reports whether other is this trace, unchanged, in any snapshot. Positions
// in one are then valid in the other.
func (t Trace) Same(other Trace) bool { return t.tree == other.tree }

// Compare orders traces oldest first. Those with no time come first, in order of arrival.
func (t Trace) Compare(other Trace) int {
	return cmp.Or(cmp.Compare(t.tree.bounds.Start, other.tree.bounds.Start), cmp.Compare(t.tree.key, other.tree.key))
}

// ID is the trace's id as it was written.
func (t Trace) ID() string { return t.snapshot.Label(field.TraceID, t.tree.id) }

// IDSymbol is the trace's ID as a symbol, which outlives the trace.
func (t Trace) IDSymbol() record.Symbol { return t.tree.id }

// Len is the number of spans to show, stand-ins included. Totals counts only the recorded ones.
func (t Trace) Len() int { return len(t.tree.nodes) }

// Span returns the span at a position in depth-first order.
func (t Trace) Span(position int) Span { return Span{t.snapshot, t.tree, int32(position)} }

// PrefetchLength is how many spans Prefetch fetches.
const PrefetchLength = 32

// Prefetch brings the spans from a position on into the processor's cache, for a pass that is about
// to read them. A tree's order is not that of its records, so the pass would wait for each in turn.
func (t Trace) Prefetch(from int) {
	var words uint32
	nodes := t.tree.nodes[from:min(from+PrefetchLength, t.Len())]
	for i := range nodes {
		e := t.snapshot.entries.At(nodes[i].handle.entryIndex())
		words |= uint32(e.start) | e.labels // an entry may lie in two lines of the cache
	}
	runtime.KeepAlive(words)
}

// Root returns the first root.
func (t Trace) Root() Span { return t.Span(0) }

// Spans yields every span, depth first.
func (t Trace) Spans() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for position := range t.tree.nodes {
			if !yield(t.Span(position)) {
				return
			}
		}
	}
}

// Roots yields the spans that have no parent.
func (t Trace) Roots() iter.Seq[Span] { return t.siblings(0, t.Len()) }

// siblings yields the span at from and its later siblings, up to the position to.
func (t Trace) siblings(from, to int) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for position := from; position < to; position = int(t.tree.nodes[position].end) {
			if !yield(t.Span(position)) {
				return
			}
		}
	}
}

// Totals sums the whole trace.
func (t Trace) Totals() Totals { return t.tree.totals }

// Start is the earliest time in the trace, in Unix nanoseconds, or 0 if it has none.
func (t Trace) Start() int64 { return t.tree.bounds.Start }

// End is the latest time in the trace, in Unix nanoseconds, or 0 if it has none.
func (t Trace) End() int64 { return t.tree.bounds.End }

// Duration is the time from Start to End. With no clock times it is the root's
// duration, or else that of its children one after another.
func (t Trace) Duration() time.Duration {
	if t.tree.bounds.Start != 0 {
		return time.Duration(t.tree.bounds.End - t.tree.bounds.Start)
	}
	if own := t.Root().Duration(); own > 0 {
		return own
	}
	var sum time.Duration
	for child := range t.Root().Children() {
		sum += child.Duration()
	}
	return sum
}

// Running reports whether any span has yet to end.
func (t Trace) Running() bool { return t.tree.running }

// Scope says whose work the trace is. It looks just below the root too, which may be
// a stand-in, or leave its ids to the calls under it. It looks no further, so that listing
// a trace costs the same whatever its size.
func (t Trace) Scope() (scope record.Scope) {
	const spansTried = 8
	var previous uint32
	for _, n := range t.tree.nodes[:min(t.Len(), spansTried)] {
		if n.scope != previous {
			next := t.snapshot.scope(n.scope, t.tree.id)
			scope.FillFrom(&next)
			previous = n.scope
		}
	}
	return scope
}
