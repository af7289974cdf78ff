package html

import (
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

const (
	// maxTreeRows keeps a page quick to open. Rows with a problem are shown beyond it, up to as many again.
	maxTreeRows = 3000
	// maxOpenRows is the size of the largest tree that starts unfolded. A larger one
	// opens only down to its problems.
	maxOpenRows = 80
)

// node is a row of a tree, with the rows that fold under it.
type node struct {
	Label     string
	Indent    int
	IsContext bool
	Outcome   []termtext.Badge
	Figures   []string
	Bar       document.Bar
	Width     float64 // of the bar, where 1 is the whole trace
	Content   []string

	Open     bool
	Children []*node
}

type tree struct {
	document.Tree
	Roots []*node
}

// Tree nests its rows only as deep as they are indented, since browsers limit nesting.
func (d drawer) Tree(p *document.Page, source document.Tree) {
	t := tree{Tree: source}
	var ancestors []*node // of the next row, outermost first
	var shown, omitted int
	for position := range source.Between(document.Range{To: source.Nodes.Len()}) {
		depth := min(source.Nodes.Depth(position), document.MaxIndent)
		ancestors = ancestors[:min(depth, len(ancestors))]
		isProblem := hasProblem(source.Nodes.Bar(position).Tone)
		if shown >= 2*maxTreeRows || shown >= maxTreeRows && !isProblem {
			omitted++
			continue
		}
		shown++
		n := newNode(p, &source, position)
		n.Indent = depth
		n.Open = depth == 0 || source.Nodes.Len() <= maxOpenRows
		if len(ancestors) == 0 {
			t.Roots = append(t.Roots, n)
		} else {
			parent := ancestors[len(ancestors)-1]
			parent.Children = append(parent.Children, n)
		}
		for _, ancestor := range ancestors {
			ancestor.Open = ancestor.Open || isProblem
		}
		ancestors = append(ancestors, n)
	}
	draw(p, "tree", t)
	if omitted > 0 {
		note := wording.Plural(omitted, "more span") + " did not fit on this page. The totals include them."
		d.Paragraph(p, document.Paragraph{Text: note, Tone: termtext.Muted})
	}
}

func hasProblem(tone termtext.Tone) bool { return tone == termtext.Error || tone == termtext.Warning }

func newNode(p *document.Page, t *document.Tree, position int) *node {
	n := &node{
		Label:     document.DepthMark(t.Nodes.Depth(position)) + t.Nodes.Label(position, document.MaxLabelWidth),
		IsContext: t.Nodes.IsContext(position),
		Outcome:   t.Nodes.Outcome(position),
		Figures:   t.Nodes.AppendFigures(nil, position),
	}
	if t.HasWaterfall {
		n.Bar = t.Nodes.Bar(position)
		n.Width = n.Bar.To - n.Bar.From
	}
	if t.ContentTitle != "" {
		n.Content = t.Nodes.Content(p, position)
	}
	return n
}
