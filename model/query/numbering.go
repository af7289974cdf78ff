package query

import (
	"context"
	"slices"
	"sync"

	"github.com/tracewalk/tracewalk/internal/bitset"
	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// numbering numbers the spans of some traces, one trace after another, so that a
// bit or an array item can stand for each.
type numbering struct {
	snapshot *model.Snapshot
	traces   []model.Trace
	starts   []int32 // the number of each trace's first span, then the count of all
	// places gives each trace's place in traces, plus one, by its key.
	places func() []int32
}

func newLayout(snapshot *model.Snapshot, traces []model.Trace) *numbering {
	starts := make([]int32, len(traces)+1)
	var lastKey model.TraceKey
	for i, trace := range traces {
		starts[i+1] = starts[i] + int32(trace.Len())
		lastKey = max(lastKey, trace.Key())
	}
	return &numbering{snapshot, traces, starts, sync.OnceValue(func() []int32 {
		places := make([]int32, lastKey+1)
		for i, trace := range traces {
			places[trace.Key()] = int32(i + 1)
		}
		return places
	})}
}

func (l *numbering) size() int { return int(l.starts[len(l.traces)]) }

// startOf returns the number of the first span of trace, if it is here unchanged.
func (l *numbering) startOf(trace model.Trace) (int, bool) {
	places := l.places()
	if int(trace.Key()) >= len(places) || places[trace.Key()] == 0 {
		return 0, false
	}
	i := places[trace.Key()] - 1
	return int(l.starts[i]), l.traces[i].Same(trace)
}

// A Visitor is given spans in order, each with its number.
type Visitor func(number int, span model.Span)

const (
	// stride is how many spans are visited between looks at the context. As a
	// multiple of wordBits, it keeps goroutines out of each other's words.
	stride = 1 << 12
	// partSize is the fewest spans that are worth a goroutine.
	partSize = 8 * stride
	// lookAhead is how many spans are fetched together.
	lookAhead = 128
)

// walk visits the members of among in [from, to), or every span if among is nil.
func (l *numbering) walk(ctx context.Context, among bitset.Set, from, to int, visit Visitor) {
	place, exact := slices.BinarySearch(l.starts, int32(from))
	if !exact {
		place--
	}
	for from < to && ctx.Err() == nil {
		for pause := min(from+stride, to); from < pause; {
			trace, start, end := l.traces[place], int(l.starts[place]), int(l.starts[place+1])
			stop := min(end, pause, from+lookAhead)
			if among == nil {
				fetch(trace, from-start, stop-start)
			}
			for ; from < stop; from++ {
				if among == nil || among.Has(from) {
					visit(from, trace.Span(from-start))
				}
			}
			if from == end {
				place++
			}
		}
	}
}

// fetch brings spans into the processor's cache. They are stored as they arrived,
// not depth first, and in a loop this tight the waits for memory overlap.
//
//go:noinline
func fetch(trace model.Trace, from, to int) (flags record.Flags) {
	for position := from; position < to; position++ {
		flags |= trace.Span(position).Labels().Flags
	}
	return flags
}

// Parts is how many goroutines walkParts uses.
func (l *numbering) Parts() int { return min(parallel.Cores(), l.size()/partSize+1) }

// walkParts is walk on every core. Each part is a run of spans with a visitor of its own.
func (l *numbering) walkParts(ctx context.Context, among bitset.Set, newVisitor func(part int) Visitor) error {
	parts := l.Parts()
	share := (l.size()/parts/stride + 1) * stride
	parallel.Run(parts, func(part int) {
		l.walk(ctx, among, part*share, min((part+1)*share, l.size()), newVisitor(part))
	})
	return ctx.Err()
}

// withAncestors returns members together with every span above one.
func (l *numbering) withAncestors(members bitset.Set) bitset.Set {
	if members == nil {
		return nil
	}
	kept := slices.Clone(members)
	for place, trace := range l.traces {
		start, end := int(l.starts[place]), int(l.starts[place+1])
		for i := members.Next(start, end); i < end; i = members.Next(i+1, end) {
			above, ok := trace.Span(i - start).Parent()
			for ; ok && !kept.Has(start+above.Position()); above, ok = above.Parent() {
				kept.Add(start + above.Position())
			}
		}
	}
	return kept
}

// readDetails calls visit, from several goroutines, with the details of each member
// of among, or of every span if that is nil.
func (l *numbering) readDetails(ctx context.Context, among bitset.Set, visit func(number int, detail record.Detail)) error {
	count := l.size()
	if among != nil {
		count = among.Count(0, count)
	}
	type member struct{ place, position int32 }
	members, place := make([]member, 0, count), int32(0)
	l.walk(ctx, among, 0, l.size(), func(number int, span model.Span) {
		for number >= int(l.starts[place+1]) {
			place++
		}
		members = append(members, member{place, int32(span.Position())})
	})
	span := func(i int) model.Span { return l.traces[members[i].place].Span(int(members[i].position)) }
	return l.snapshot.ScanDetails(ctx, len(members), span, func(i int, detail record.Detail) {
		visit(int(l.starts[members[i].place]+members[i].position), detail)
	})
}

// inherit gives each member of among whose value is zero that of its parent.
// Among must hold the ancestors of its members.
func inherit[T comparable](ctx context.Context, l *numbering, among bitset.Set, values []T) {
	var none T
	l.walk(ctx, among, 0, l.size(), func(number int, span model.Span) {
		if parent, ok := span.Parent(); ok && values[number] == none {
			values[number] = values[number-span.Position()+parent.Position()]
		}
	})
}
