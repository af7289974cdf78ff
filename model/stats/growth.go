package stats

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
)

// growth gathers the input of calls by their place in their trace.
type growth struct {
	trace   model.TraceKey
	pending []sizedCall // those of trace
	firsts  []sizedCall // of each trace, while none has a second
	places  []Size
}

type sizedCall struct {
	at    int64
	input uint32
}

func sortCalls(calls []sizedCall) {
	slices.SortStableFunc(calls, func(a, b sizedCall) int { return cmp.Compare(a.at, b.at) })
}

func (g *growth) add(span model.Span) {
	if key := span.Trace().Key(); key != g.trace {
		g.flush()
		g.trace = key
	}
	if input := span.Usage().Input; input > 0 {
		g.pending = append(g.pending, sizedCall{span.Time(), input})
	}
}

func (g *growth) flush() {
	sortCalls(g.pending)
	g.places = placed(g.places, g.pending)
	if len(g.places) == 1 {
		g.firsts = append(g.firsts, g.pending...)
	}
	g.pending = g.pending[:0]
}

// placed adds each call to the size at its own place.
func placed(places []Size, calls []sizedCall) []Size {
	places = slices.Grow(places, max(len(calls)-len(places), 0))
	for i, call := range calls {
		if i == len(places) {
			places = append(places, Size{First: i + 1})
		}
		places[i].add(Size{Last: i + 1, Calls: 1, Sum: int64(call.input), Max: int64(call.input)})
	}
	return places
}

func (s *Size) add(other Size) {
	s.Last, s.Calls, s.Sum, s.Max = other.Last, s.Calls+other.Calls, s.Sum+other.Sum, max(s.Max, other.Max)
}

func (g *growth) sizes(most int) (sizes []Size, byPlace bool) {
	g.flush()
	if byPlace = len(g.places) > 1; !byPlace {
		sortCalls(g.firsts)
		g.places = placed(nil, g.firsts)
	}
	for run := range slices.Chunk(g.places, (max(len(g.places), 1)-1)/most+1) {
		size := Size{First: run[0].First}
		for _, place := range run {
			size.add(place)
		}
		sizes = append(sizes, size)
	}
	return sizes, byPlace
}
