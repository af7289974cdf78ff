package tree

import (
	"iter"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// none stands for no node, and for no position.
const none = -1

// hierarchy is the spans of a trace that pass the filter, in the order that they are
// drawn with nothing folded. It is built off the UI thread and never changes.
//
// A span has up to three numbers. Its position is its place in the trace, its node is
// its place here, and its row is its place in an outline.
type hierarchy struct {
	source  model.Trace
	nodes   []nodeInfo
	nodeAt  []int32 // the node of each position, or none
	matches []int32 // the nodes that the filter selects, in order

	// What the columns need, so that they keep their width as the tree scrolls.
	maxDepth, widestLabel, widestBadges, widestCost int
}

type nodeInfo struct {
	position int32
	end      int32 // the node after its last descendant
}

// newHierarchy holds the spans that match, one more to keep, and their ancestors.
func newHierarchy(matches query.Matches, keep model.Span, by order) *hierarchy {
	trace := matches.Trace()
	h := &hierarchy{
		source: trace,
		nodes:  make([]nodeInfo, 0, matches.Len()),
		nodeAt: slices.Repeat([]int32{none}, trace.Len()),
	}
	// A trace may be too deep to recurse on, so this holds the positions to visit, the next on top.
	var stack []int32
	push := func(siblings iter.Seq[model.Span]) {
		first := len(stack)
		for span := range siblings {
			if matches.Shows(span.Position()) || analysis.Contains(span, keep) {
				stack = append(stack, int32(span.Position()))
			}
		}
		by.sort(trace, stack[first:])
		slices.Reverse(stack[first:])
	}
	push(trace.Roots())
	for len(stack) > 0 {
		position := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		node := int32(len(h.nodes))
		h.nodes = append(h.nodes, nodeInfo{position: position, end: node + 1})
		h.nodeAt[position] = node
		if span := h.span(node); span.HasChildren() {
			push(span.Children())
		}
	}
	h.extendEnds()
	h.measureColumns()
	return h
}

// extendEnds makes each node's end cover its descendants. It works backwards, so that a
// node is complete before its parent is looked at.
func (h *hierarchy) extendEnds() {
	for node := int32(len(h.nodes)) - 1; node > 0; node-- {
		if parent := h.parent(node); parent != none {
			h.nodes[parent].end = max(h.nodes[parent].end, h.nodes[node].end)
		}
	}
}

// measureColumns finds what the columns need. Of a large trace it takes an even sample.
func (h *hierarchy) measureColumns() {
	const (
		sampleSize    = 2000
		maxLabelWidth = 120
	)
	stride := len(h.nodes)/sampleSize + 1
	for node := 0; node < len(h.nodes); node += stride {
		span := h.span(int32(node))
		badges := termtext.Style{}.Badges(badgesOf(nil, span))
		h.maxDepth = max(h.maxDepth, span.Depth())
		h.widestLabel = max(h.widestLabel, termtext.Width(wording.Label(span, maxLabelWidth)))
		h.widestCost = max(h.widestCost, termtext.Width(wording.SpanCost(span)))
		h.widestBadges = max(h.widestBadges, termtext.Width(badges))
	}
}

func (h *hierarchy) markMatches(matches query.Matches) {
	for span := range matches.Spans() {
		h.matches = append(h.matches, h.nodeAt[span.Position()])
	}
	slices.Sort(h.matches)
}

func (h *hierarchy) span(node int32) model.Span { return h.source.Span(int(h.nodes[node].position)) }

// parent is the node above one, or none.
func (h *hierarchy) parent(node int32) int32 {
	if parent, ok := h.span(node).Parent(); ok {
		return h.nodeAt[parent.Position()]
	}
	return none
}

// isLastChild reports whether a node that has a parent is the last of its siblings.
func (h *hierarchy) isLastChild(node int32) bool {
	return h.nodes[node].end == h.nodes[h.parent(node)].end
}

func (h *hierarchy) hasChildren(node int32) bool { return h.nodes[node].end > node+1 }

// contains reports whether inner is outer or one of its descendants.
func (h *hierarchy) contains(outer, inner int32) bool {
	return outer <= inner && inner < h.nodes[outer].end
}

func (h *hierarchy) isMatch(node int32) bool {
	_, found := slices.BinarySearch(h.matches, node)
	return found
}

// adjacentMatch returns the nearest match after a node, or before it.
func (h *hierarchy) adjacentMatch(node int32, after bool) (match int32, ok bool) {
	i, isMatch := slices.BinarySearch(h.matches, node)
	switch {
	case !after:
		i--
	case isMatch:
		i++
	}
	if i < 0 || i >= len(h.matches) {
		return none, false
	}
	return h.matches[i], true
}
