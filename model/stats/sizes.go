package stats

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
)

// Size is the input tokens of the calls at some places in their traces, from the First
// place to the Last, counting from 1.
type Size struct {
	First, Last int
	Calls       int
	Sum, Max    int64
}

// Mean returns the average input of a call.
func (s Size) Mean() float64 { return ratio(float64(s.Sum), float64(s.Calls)) }

// add adds the calls of the same or a later place.
func (s *Size) add(other Size) {
	s.Last = other.Last
	s.Calls += other.Calls
	s.Sum += other.Sum
	s.Max = max(s.Max, other.Max)
}

// inputSizes gathers the input of calls by their place in their trace. The calls must
// come one trace after another.
type inputSizes struct {
	trace   model.TraceKey
	current []callInput // the calls of that trace
	byPlace []Size      // of the traces before it
	// singles has every trace's only call, for as long as no trace has two.
	singles []callInput
}

type callInput struct {
	at     int64
	tokens uint32
}

func (s *inputSizes) add(call model.Span) {
	if key := call.Trace().Key(); key != s.trace {
		s.endTrace()
		s.trace = key
	}
	if tokens := call.Usage().Input; tokens > 0 {
		s.current = append(s.current, callInput{at: call.Time(), tokens: tokens})
	}
}

func (s *inputSizes) endTrace() {
	s.byPlace = addByPlace(s.byPlace, s.current)
	if len(s.byPlace) == 1 {
		s.singles = append(s.singles, s.current...)
	}
	s.current = s.current[:0]
}

// addByPlace sorts calls by time, and adds the ith call to the ith size.
func addByPlace(sizes []Size, calls []callInput) []Size {
	slices.SortStableFunc(calls, func(a, b callInput) int { return cmp.Compare(a.at, b.at) })
	sizes = slices.Grow(sizes, max(len(calls)-len(sizes), 0))
	for i, call := range calls {
		place := i + 1
		if i == len(sizes) {
			sizes = append(sizes, Size{First: place})
		}
		sizes[i].add(Size{Last: place, Calls: 1, Sum: int64(call.tokens), Max: int64(call.tokens)})
	}
	return sizes
}

// sizes returns Charts.Sizes and Charts.ByPlace. It joins neighbouring places until
// there are no more than most.
func (s *inputSizes) sizes(most int) (sizes []Size, byPlace bool) {
	s.endTrace()
	places := s.byPlace
	byPlace = len(places) > 1
	if !byPlace {
		places = addByPlace(nil, s.singles)
	}
	for neighbours := range slices.Chunk(places, perPoint(len(places), most)) {
		size := Size{First: neighbours[0].First}
		for _, place := range neighbours {
			size.add(place)
		}
		sizes = append(sizes, size)
	}
	return sizes, byPlace
}
