package text

import (
	"bytes"
	"sync"
	"unicode/utf8"

	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// levelWidth is the cells that each level of a tree is indented by.
const levelWidth = 2

// Tree measures every row before it writes the first. The rows of a small tree are
// kept in between. Those of a large one are made twice, so that they are never all held.
func (d drawer) Tree(p *document.Page, tree document.Tree) {
	t := &treeDrawer{drawer: d, Tree: tree}
	ranges := document.Divide(tree.Nodes.Len())
	if len(ranges) == 1 {
		t.withRows(ranges[0], func(rows *treeRows) {
			t.widths = t.fit(t.measure(rows))
			t.writeRows(p, rows, 0)
		})
		return
	}
	measured := make([]treeWidths, len(ranges))
	p.EachRange(ranges, func(_ *document.Page, r document.Range) {
		t.withRows(r, func(rows *treeRows) { measured[r.Number] = t.measure(rows) })
	})
	if p.Failed() {
		return
	}
	t.widths = t.fit(widest(measured))
	starts := t.guidesBefore(ranges)
	p.EachRange(ranges, func(p *document.Page, r document.Range) {
		t.withRows(r, func(rows *treeRows) { t.writeRows(p, rows, starts[r.Number]) })
	})
}

type treeDrawer struct {
	drawer
	document.Tree
	widths treeWidths
}

// treeRows is the text of a range of rows.
type treeRows struct {
	rows    []treeRow
	figures []string // of each row in turn
}

type treeRow struct {
	position, depth          int
	sign, label, outcome     string // the label is at its widest
	labelWidth, outcomeWidth int
}

var treeRowsPool = sync.Pool{New: func() any { return new(treeRows) }}

// withRows makes the rows of a range. They last until use returns.
func (t *treeDrawer) withRows(r document.Range, use func(*treeRows)) {
	made, _ := treeRowsPool.Get().(*treeRows)
	defer treeRowsPool.Put(made)
	made.rows = made.rows[:0]
	made.figures = made.figures[:0]
	for position := range t.Between(r) {
		label := t.Nodes.Label(position, document.MaxLabelWidth)
		outcome := t.Badges(t.Nodes.Outcome(position))
		made.rows = append(made.rows, treeRow{
			position: position, depth: t.Nodes.Depth(position),
			sign: t.Nodes.Sign(position), label: label, labelWidth: termtext.Width(label),
			outcome: outcome, outcomeWidth: termtext.Width(outcome),
		})
		made.figures = t.Nodes.AppendFigures(made.figures, position)
	}
	use(made)
}

func (t *treeDrawer) figuresOf(rows *treeRows, i int) []string {
	return rows.figures[i*len(t.Figures) : (i+1)*len(t.Figures)]
}

func (t *treeDrawer) writeRows(p *document.Page, rows *treeRows, open guides) {
	for i := 0; i < len(rows.rows) && !p.Failed(); i++ {
		row := &rows.rows[i]
		open.enter(t.Nodes, row.position)
		line := t.appendLabel(p.AvailableBuffer(), row, open)
		if t.widths.outcome > 0 {
			line = appendAll(line, columnGap, row.outcome, termtext.Spaces(t.widths.outcome-row.outcomeWidth))
		}
		line = t.appendFigures(line, t.figuresOf(rows, i))
		line = appendAll(line, columnGap, t.bar(row.position))
		p.PrintBytes(append(bytes.TrimRight(line, " "), '\n'))
		if t.ContentTitle != "" {
			t.writeContent(p, row, open)
		}
	}
}

func (t *treeDrawer) appendLabel(line []byte, row *treeRow, open guides) []byte {
	const narrowestLabel = 8
	room := max(t.widths.label-row.leadWidth(), narrowestLabel)
	label := row.label
	width := row.labelWidth
	if width > room {
		label = t.Nodes.Label(row.position, room)
		width = termtext.Width(label)
	}
	tone := termtext.Plain
	if row.sign != "" {
		label = row.sign + " " + label
		tone = termtext.Strong
	}
	if t.Nodes.IsContext(row.position) {
		tone = termtext.Muted
	}
	indent := open.draw(row.depth, "├ ", "└ ") + document.DepthMark(row.depth)
	return appendAll(line, t.Paint(termtext.Muted, indent), t.Paint(tone, label), termtext.Spaces(room-width))
}

// leadWidth is the cells before a row's label: its indent and its sign.
func (row *treeRow) leadWidth() int {
	const signWidth = 2
	width := levelWidth*min(row.depth, document.MaxIndent) + len(document.DepthMark(row.depth))
	if row.sign != "" {
		width += signWidth
	}
	return width
}

func (t *treeDrawer) appendFigures(line []byte, figures []string) []byte {
	for i, figure := range figures {
		if width := t.widths.figures[i]; width > 0 {
			padding := termtext.Spaces(width - utf8.RuneCountInString(figure))
			line = appendAll(line, columnGap, padding, t.Paint(t.Figures[i].Tone, figure))
		}
	}
	return line
}

func (t *treeDrawer) bar(position int) string {
	bar := t.Nodes.Bar(position)
	drawn := bar.Draw(t.widths.bar)
	if !bar.Critical {
		drawn = chart.OffPath(drawn)
	}
	return t.Paint(bar.Tone, drawn)
}

// writeContent writes what a node said under its row, with the guides going on beside it.
func (t *treeDrawer) writeContent(p *document.Page, row *treeRow, open guides) {
	indent := open.draw(row.depth, guideLine, noGuide)
	if t.Nodes.HasChildren(row.position) {
		indent += guideLine
	} else {
		indent += noGuide
	}
	for _, text := range t.Nodes.Content(p, row.position) {
		for i, line := range t.wrap(text, termtext.Width(indent)+hangingIndent) {
			p.Line(t.Paint(termtext.Muted, indent+hang(i)+line))
		}
	}
}

func appendAll(line []byte, parts ...string) []byte {
	for _, part := range parts {
		line = append(line, part...)
	}
	return line
}
