package tree

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report"
)

const none = -1

// order is how siblings are sorted.
type order int

const (
	byStart order = iota
	byCost
	byTokens
	byDuration

	orders
)

func (o order) String() string { return [...]string{"start", "cost", "tokens", "duration"}[o] }

// weight is what the order puts first.
func (o order) weight(span model.Span) float64 {
	if o == byDuration {
		return float64(span.Duration())
	}
	if o == byCost {
		return analysis.Weight(span.Totals())
	}
	return float64(span.Totals().Tokens())
}

// shape is the spans of a trace that pass the filter, in the order that they are
// drawn with nothing folded. It is built off the UI thread and never changes.
type shape struct {
	trace   model.Trace
	entries []entry
	indexOf []int32 // each position's entry, or none
	matches []int32 // entries, in order

	// What the columns need, so that they keep their width as the tree scrolls.
	deepest, widestLabel, widestBadges, widestCost int
}

type entry struct {
	position int32
	end      int32 // the entry after its last descendant
	parent   int32
	last     bool // of its siblings
}

// newShape lays out the spans that match, one that is kept anyway, and their ancestors.
func newShape(matches query.Matches, kept model.Span, by order) *shape {
	trace := matches.Trace()
	s := &shape{trace: trace, indexOf: make([]int32, trace.Len()), entries: make([]entry, 0, matches.Len())}
	for i := range s.indexOf {
		s.indexOf[i] = none
	}
	type pending struct {
		entry
		weight float64
	}
	var stack []pending // the next to draw is on top
	push := func(parent int32, from, to int) {
		first := len(stack)
		for position := from; position < to; position = trace.Span(position).SubtreeEnd() {
			if matches.Shows(position) || analysis.Contains(trace.Span(position), kept) {
				stack = append(stack, pending{entry: entry{position: int32(position), parent: parent}})
			}
		}
		siblings := stack[first:]
		if by != byStart && len(siblings) > 1 {
			for i := range siblings {
				siblings[i].weight = by.weight(trace.Span(int(siblings[i].position)))
			}
			slices.SortFunc(siblings, func(a, b pending) int {
				return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.position, b.position))
			})
		}
		if slices.Reverse(siblings); len(siblings) > 0 {
			siblings[0].last = true
		}
	}
	for push(none, 0, trace.Len()); len(stack) > 0; {
		next, index := stack[len(stack)-1].entry, int32(len(s.entries))
		stack, next.end = stack[:len(stack)-1], index+1
		s.entries, s.indexOf[next.position] = append(s.entries, next), index
		push(index, int(next.position)+1, s.span(index).SubtreeEnd())
	}
	for _, e := range slices.Backward(s.entries) {
		if e.parent != none {
			s.entries[e.parent].end = max(s.entries[e.parent].end, e.end)
		}
	}
	s.measure()
	return s
}

// measure looks at an even sample of a large trace.
func (s *shape) measure() {
	const sample, longestLabel = 2000, 120
	for i := 0; i < len(s.entries); i += len(s.entries)/sample + 1 {
		span := s.span(int32(i))
		s.deepest = max(s.deepest, span.Depth())
		s.widestLabel = max(s.widestLabel, report.Width(report.Label(span, longestLabel)))
		s.widestCost = max(s.widestCost, report.Width(report.SpanCost(span)))
		s.widestBadges = max(s.widestBadges, report.Width(report.Style{}.Badges(badgesOf(nil, span))))
	}
}

func (s *shape) markMatches(matches query.Matches) {
	for span := range matches.Spans() {
		s.matches = append(s.matches, s.indexOf[span.Position()])
	}
	slices.Sort(s.matches)
}

func (s *shape) span(index int32) model.Span { return s.trace.Span(int(s.entries[index].position)) }

func (s *shape) hasChildren(index int32) bool { return s.entries[index].end > index+1 }

func (s *shape) contains(outer, inner int32) bool {
	return outer <= inner && inner < s.entries[outer].end
}

func (s *shape) isMatch(index int32) bool {
	_, found := slices.BinarySearch(s.matches, index)
	return found
}
