package model

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// matchRun pairs the rows of one run with its spans, surest evidence first.
func matchRun(rows, spans []side) {
	alike := func(row, span *side) bool {
		return agree(row.model, span.model) &&
			(row.agent == span.agent && row.agent != 0 || span.isCall && agree(row.agent, span.agent))
	}
	lacksCounts := func(span *side) bool { return span.in == 0 && span.out == 0 }
	hasCounts := func(_, span *side) bool { return span.isCall && !lacksCounts(span) }

	pair(rows, spans, byCounts, func(row, span *side) bool { return hasCounts(row, span) && endsTogether(row, span) })
	pair(rows, spans, byCounts, hasCounts)
	pair(rows, spans, inOrder, func(row, span *side) bool { return span.isCall && alike(row, span) && endsTogether(row, span) })
	pair(rows, spans, inOrder, func(row, span *side) bool {
		return span.isCall && alike(row, span) && (lacksCounts(span) || row.end == 0 || span.end == 0)
	})
	pair(rows, spans, inOrder, func(row, span *side) bool { return !span.isCall && alike(row, span) && endsTogether(row, span) })
	pair(rows, spans, inOrder, func(row, span *side) bool { return !span.isCall && alike(row, span) })
}

func byCounts(s *side) uint64 { return uint64(s.in)<<32 | uint64(s.out) }
func inOrder(*side) uint64    { return 0 }

func agree(a, b record.Symbol) bool { return a == b || a == 0 || b == 0 }

func endsTogether(row, span *side) bool {
	return row.end != 0 && span.end != 0 && max(row.end-span.end, span.end-row.end) <= clockSlop
}

// lookAhead bounds the spans tried for one row, which keeps a huge run linear.
const lookAhead = 256

// pair gives each free row, in time order, the first free span of its group that fits.
func pair(rows, spans []side, group func(*side) uint64, fits func(row, span *side) bool) {
	free := func(sides []side) (list []*side) {
		for i := range sides {
			if sides[i].match == 0 {
				list = append(list, &sides[i])
			}
		}
		slices.SortFunc(list, func(a, b *side) int {
			return cmp.Or(cmp.Compare(group(a), group(b)), cmp.Compare(a.end, b.end), cmp.Compare(a.handle, b.handle))
		})
		return list
	}
	left := free(spans)
	for _, row := range free(rows) {
		for len(left) > 0 && (left[0].match != 0 || group(left[0]) < group(row) || outOfReach(left, row, group)) {
			left = left[1:]
		}
		for _, span := range left[:min(len(left), lookAhead)] {
			if group(span) != group(row) {
				break
			}
			if span.match == 0 && fits(row, span) {
				row.match, span.match = span.handle, row.handle
				break
			}
		}
	}
}

// outOfReach reports whether the first span should make way: half of the look-ahead
// ended well before the row did.
func outOfReach(spans []*side, row *side, group func(*side) uint64) bool {
	if len(spans) <= lookAhead {
		return false
	}
	middle := spans[lookAhead/2]
	return group(middle) == group(row) && (middle.match != 0 || middle.end != 0 && middle.end < row.end-clockSlop)
}
