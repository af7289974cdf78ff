package report

import (
	"github.com/tracewalk/tracewalk/internal/bitset"
	"github.com/tracewalk/tracewalk/model/analysis"
)

// stepNodes is a tree without the spans that only pass work on. A node hangs under the
// nearest span above it that is kept.
type stepNodes struct {
	*spanNodes
	kept            bitset.Set
	depths          []int32
	hasChildren     bitset.Set
	hasLaterSibling bitset.Set
}

// newStepNodes keeps the steps, and any other span at which a message first appeared.
func newStepNodes(all *spanNodes, steps *analysis.Steps) *stepNodes {
	length := all.Len()
	n := &stepNodes{
		spanNodes: all, kept: bitset.New(length), depths: make([]int32, length),
		hasChildren: bitset.New(length), hasLaterSibling: bitset.New(length),
	}
	var path []int // the last node, after those above it
	for position := range length {
		if !steps.Has(position) && len(all.said[position]) == 0 {
			continue
		}
		depth := len(path)
		for depth > 0 && all.trace.Span(path[depth-1]).SubtreeEnd() <= position {
			depth--
		}
		if depth > 0 {
			n.hasChildren.Add(path[depth-1])
		}
		if depth < len(path) {
			n.hasLaterSibling.Add(path[depth])
		}
		n.kept.Add(position)
		n.depths[position] = int32(depth)
		path = append(path[:depth], position)
	}
	return n
}

func (n *stepNodes) hidden() int                       { return n.Len() - n.kept.Count(0, n.Len()) }
func (n *stepNodes) Depth(position int) int            { return int(n.depths[position]) }
func (n *stepNodes) HasChildren(position int) bool     { return n.hasChildren.Has(position) }
func (n *stepNodes) HasLaterSibling(position int) bool { return n.hasLaterSibling.Has(position) }

func (n *stepNodes) Next(after int) (int, bool) {
	next := n.kept.Next(after+1, n.Len())
	return next, next < n.Len()
}
