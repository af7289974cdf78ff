package document

import (
	"iter"
	"strconv"

	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// Tree is a table whose rows form a tree. There may be millions, so a form asks for
// them as it draws.
type Tree struct {
	LabelTitle   string
	OutcomeTitle string
	// Figures are the columns of numbers. One with a Rank gives way to the waterfall.
	Figures []Column
	// ContentTitle is "" unless the nodes have Content to show.
	ContentTitle string
	// HasWaterfall says that the nodes have a Bar to show.
	HasWaterfall bool
	Nodes        Nodes
}

// Nodes are the rows of a Tree. A node is known by its position, and comes just before
// those below it. Several goroutines may call the methods at once.
type Nodes interface {
	// Len is the number of positions, not all of which need have a node.
	Len() int
	// Next returns the first node after a position, which may be -1.
	Next(after int) (position int, ok bool)

	Depth(position int) int
	HasChildren(position int) bool
	HasLaterSibling(position int) bool
	// IsContext marks a node that is there only for the sake of those below it.
	IsContext(position int) bool

	// Sign is one cell that marks a node as one of those that matter most, or "".
	Sign(position int) string
	// Label names the node in at most width cells.
	Label(position, width int) string
	Outcome(position int) []termtext.Badge
	// AppendFigures appends a text for each of the tree's Figures. Each of its
	// characters takes one cell.
	AppendFigures(figures []string, position int) []string
	Bar(position int) Bar
	// Content is what the node said, as texts that may have several lines.
	Content(p *Page, position int) []string
}

// Bar is a node's part of a waterfall.
type Bar struct {
	chart.Interval
	Critical bool // on the critical path
	Tone     termtext.Tone
}

// Between yields the positions of the nodes in a range.
func (t *Tree) Between(r Range) iter.Seq[int] {
	return func(yield func(int) bool) {
		position, ok := t.Nodes.Next(r.From - 1)
		for ok && position < r.To && yield(position) {
			position, ok = t.Nodes.Next(position)
		}
	}
}

const (
	// MaxIndent is the most levels that a row is indented by, which keeps the output
	// linear in a chain of any depth.
	MaxIndent = 12
	// MaxLabelWidth is the most cells that a node's label takes.
	MaxLabelWidth = 72
)

// DepthMark gives the depth of a node that is too deep for its indent to show it.
func DepthMark(depth int) string {
	if depth <= MaxIndent {
		return ""
	}
	return "[" + strconv.Itoa(depth) + "] "
}
