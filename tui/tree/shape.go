package tree

import (
	"cmp"
	"iter"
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

// sort orders the positions of some siblings, which come by start.
func (o order) sort(trace model.Trace, positions []int32) {
	if o == byStart || len(positions) < 2 {
		return
	}
	type weighed struct {
		weight   float64
		position int32
	}
	siblings := make([]weighed, len(positions))
	for i, position := range positions {
		siblings[i] = weighed{o.weight(trace.Span(int(position))), position}
	}
	slices.SortFunc(siblings, func(a, b weighed) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.position, b.position))
	})
	for i, sibling := range siblings {
		positions[i] = sibling.position
	}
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
}

// newShape lays out the spans that match, one that is kept anyway, and their ancestors.
func newShape(matches query.Matches, kept model.Span, by order) *shape {
	trace := matches.Trace()
	s := &shape{trace: trace, indexOf: make([]int32, trace.Len()), entries: make([]entry, 0, matches.Len())}
	for i := range s.indexOf {
		s.indexOf[i] = none
	}
	var stack []int32 // the positions to draw, with the next on top
	push := func(siblings iter.Seq[model.Span]) {
		first := len(stack)
		for span := range siblings {
			if matches.Shows(span.Position()) || analysis.Contains(span, kept) {
				stack = append(stack, int32(span.Position()))
			}
		}
		by.sort(trace, stack[first:])
		slices.Reverse(stack[first:])
	}
	for push(trace.Roots()); len(stack) > 0; {
		position, index := stack[len(stack)-1], int32(len(s.entries))
		stack = stack[:len(stack)-1]
		s.entries, s.indexOf[position] = append(s.entries, entry{position, index + 1}), index
		if span := s.span(index); span.HasChildren() {
			push(span.Children())
		}
	}
	for index := int32(len(s.entries)) - 1; index > 0; index-- {
		if parent := s.parent(index); parent != none {
			s.entries[parent].end = max(s.entries[parent].end, s.entries[index].end)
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

// parent is the entry above one, or none.
func (s *shape) parent(index int32) int32 {
	if parent, ok := s.span(index).Parent(); ok {
		return s.indexOf[parent.Position()]
	}
	return none
}

// isLast reports whether an entry that has a parent is the last of its siblings.
func (s *shape) isLast(index int32) bool {
	return s.entries[index].end == s.entries[s.parent(index)].end
}

func (s *shape) hasChildren(index int32) bool { return s.entries[index].end > index+1 }

func (s *shape) contains(outer, inner int32) bool {
	return outer <= inner && inner < s.entries[outer].end
}

func (s *shape) isMatch(index int32) bool {
	_, found := slices.BinarySearch(s.matches, index)
	return found
}
