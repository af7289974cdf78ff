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

// numbering gives the spans of some traces consecutive numbers, depth first and one
// trace after another, so that a bit or an array element can stand for each span.
//
// Where a method takes a set of these numbers, nil means every span.
type numbering struct {
	snapshot *model.Snapshot
	traces   []model.Trace
	starts   []int32 // the number of each trace's first span, and last the count of all
	// indexes returns a table, by trace key, of each trace's index in traces plus one.
	indexes func() []int32
}

func newNumbering(snapshot *model.Snapshot, traces []model.Trace) *numbering {
	starts := make([]int32, len(traces)+1)
	var lastKey model.TraceKey
	for i, trace := range traces {
		starts[i+1] = starts[i] + int32(trace.Len())
		lastKey = max(lastKey, trace.Key())
	}
	indexes := sync.OnceValue(func() []int32 {
		table := make([]int32, lastKey+1)
		for i, trace := range traces {
			table[trace.Key()] = int32(i + 1)
		}
		return table
	})
	return &numbering{snapshot: snapshot, traces: traces, starts: starts, indexes: indexes}
}

func (n *numbering) size() int { return int(n.starts[len(n.traces)]) }

// bounds returns the numbers [start, end) of the spans of the trace at an index.
func (n *numbering) bounds(index int) (start, end int) {
	return int(n.starts[index]), int(n.starts[index+1])
}

// startOf returns the number of the first span of trace, if the trace is here unchanged.
func (n *numbering) startOf(trace model.Trace) (int, bool) {
	indexes := n.indexes()
	if int(trace.Key()) >= len(indexes) || indexes[trace.Key()] == 0 {
		return 0, false
	}
	index := indexes[trace.Key()] - 1
	return int(n.starts[index]), n.traces[index].Same(trace)
}

// Visitor is given spans in order, each with its number in the selection. Within a
// trace, numbers differ by as much as positions do.
type Visitor func(number int, span model.Span)

const (
	// stride is how many spans are visited between checks of the context. Parts begin at
	// multiples of it, so goroutines never write to the same word of a bit set.
	stride = 64 * bitset.WordBits
	// smallestPart is the fewest spans that are worth a goroutine.
	smallestPart = 8 * stride
)

// walk visits the members of among in [from, to), until ctx ends.
func (n *numbering) walk(ctx context.Context, among bitset.Set, from, to int, visit Visitor) {
	index, isStart := slices.BinarySearch(n.starts, int32(from))
	if !isStart {
		index--
	}
	for number := from; number < to; index++ {
		trace := n.traces[index]
		start, end := n.bounds(index)
		for ; number < min(end, to); number++ {
			if number%stride == 0 && ctx.Err() != nil {
				return
			}
			position := number - start
			if among == nil && position%model.PrefetchLength == 0 {
				trace.Prefetch(position)
			}
			if among == nil || among.Has(number) {
				visit(number, trace.Span(position))
			}
		}
	}
}

// Parts returns how many goroutines WalkParts uses.
func (n *numbering) Parts() int { return min(parallel.Cores(), n.size()/smallestPart+1) }

// walkParts is walk over all spans, split into parts that are walked at the same time.
func (n *numbering) walkParts(ctx context.Context, among bitset.Set, newVisitor func(part int) Visitor) error {
	parts := n.Parts()
	partSize := (n.size()/parts/stride + 1) * stride
	parallel.Run(parts, func(part int) {
		from := part * partSize
		n.walk(ctx, among, from, min(from+partSize, n.size()), newVisitor(part))
	})
	return ctx.Err()
}

// withAncestors returns members together with every span above one of them.
func (n *numbering) withAncestors(members bitset.Set) bitset.Set {
	if members == nil {
		return nil
	}
	result := slices.Clone(members)
	for index, trace := range n.traces {
		start, end := n.bounds(index)
		for number := members.Next(start, end); number < end; number = members.Next(number+1, end) {
			above, ok := trace.Span(number - start).Parent()
			for ok && !result.Has(start+above.Position()) {
				result.Add(start + above.Position())
				above, ok = above.Parent()
			}
		}
	}
	return result
}

// readDetails calls visit, from several goroutines, with the details of each member of among.
func (n *numbering) readDetails(ctx context.Context, among bitset.Set, visit func(number int, detail record.Detail)) error {
	list := n.list(ctx, among)
	return n.snapshot.ScanDetails(ctx, len(list.members), list.span, func(i int, detail record.Detail) { visit(list.number(i), detail) })
}

// searchDetails calls visit, from several goroutines, for each member of among that has a hit.
func (n *numbering) searchDetails(ctx context.Context, among bitset.Set, search *record.Search, visit func(number int, hits []record.Hit)) error {
	list := n.list(ctx, among)
	return n.snapshot.SearchDetails(ctx, len(list.members), list.span, search, func(i int, hits []record.Hit) { visit(list.number(i), hits) })
}

// spanList is some spans of a numbering, in order.
type spanList struct {
	*numbering
	members []member
}

// member is a span, by the index of its trace and its position there.
type member struct{ index, position int32 }

func (l spanList) span(i int) model.Span {
	return l.traces[l.members[i].index].Span(int(l.members[i].position))
}

func (l spanList) number(i int) int { return int(l.starts[l.members[i].index] + l.members[i].position) }

func (n *numbering) list(ctx context.Context, among bitset.Set) spanList {
	count := n.size()
	if among != nil {
		count = among.Count(0, n.size())
	}
	members := make([]member, 0, count)
	var index int32
	n.walk(ctx, among, 0, n.size(), func(number int, span model.Span) {
		for number >= int(n.starts[index+1]) {
			index++
		}
		members = append(members, member{index: index, position: int32(span.Position())})
	})
	return spanList{numbering: n, members: members}
}

// inherit gives each member of among whose value is zero the value of its parent. Among
// must hold the ancestors of its members.
func inherit[T comparable](ctx context.Context, n *numbering, among bitset.Set, values []T) {
	var zero T
	n.walk(ctx, among, 0, n.size(), func(number int, span model.Span) {
		if parent, ok := span.Parent(); ok && values[number] == zero {
			values[number] = values[number-span.Position()+parent.Position()]
		}
	})
}
