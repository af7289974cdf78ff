package tree

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// none stands for no node, and for no position.
const none = -1

// hierarchy is the spans of a trace that are drawn, in their order with nothing folded.
// A span hangs under the nearest one above it that is drawn. A hierarchy is built off the
// UI thread and never changes.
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
	parent   int32 // a node, or none
	depth    int32
	end      int32 // the node after its last descendant
}

// newHierarchy holds the spans that match, one more to keep, and their ancestors. Of
// those, it leaves out the ones that isSkipped reports, but not the spans below them.
func newHierarchy(matches query.Matches, keep model.Span, by order, isSkipped func(position int) bool) *hierarchy {
	trace := matches.Trace()
	h := &hierarchy{
		source: trace,
		nodes:  make([]nodeInfo, 0, matches.Len()),
		nodeAt: slices.Repeat([]int32{none}, trace.Len()),
	}
	// A trace may be too deep to recurse on, so this holds the positions to visit, the next on top.
	var stack []int32
	pushSiblings := func(from, to int) {
		first := len(stack)
		for position := from; position < to; {
			span := trace.Span(position)
			isWanted := matches.Shows(position) || analysis.Contains(span, keep)
			if isWanted && span != keep && isSkipped(position) {
				position++
				continue
			}
			if isWanted {
				stack = append(stack, int32(position))
			}
			position = span.SubtreeEnd()
		}
		by.sort(trace, stack[first:])
		slices.Reverse(stack[first:])
	}
	pushSiblings(0, trace.Len())
	for len(stack) > 0 {
		span := trace.Span(int(stack[len(stack)-1]))
		stack = stack[:len(stack)-1]
		h.add(span)
		pushSiblings(span.Position()+1, span.SubtreeEnd())
	}
	h.extendEnds()
	h.measureColumns()
	return h
}

// add appends a span. Its parent is the last node, or one above that, if any holds it.
func (h *hierarchy) add(span model.Span) {
	node := int32(len(h.nodes))
	info := nodeInfo{position: int32(span.Position()), parent: node - 1, end: node + 1}
	for info.parent != none && !analysis.Contains(h.span(info.parent), span) {
		info.parent = h.parent(info.parent)
	}
	if info.parent != none {
		info.depth = h.nodes[info.parent].depth + 1
	}
	h.nodes = append(h.nodes, info)
	h.nodeAt[info.position] = node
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
		h.maxDepth = max(h.maxDepth, h.depth(int32(node)))
		h.widestLabel = max(h.widestLabel, termtext.Width(signOf(span)+wording.Label(span, maxLabelWidth)))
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
func (h *hierarchy) parent(node int32) int32 { return h.nodes[node].parent }

func (h *hierarchy) depth(node int32) int { return int(h.nodes[node].depth) }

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
