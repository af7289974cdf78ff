package html

import (
	"cmp"

	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// cell is a table's cell with what its column says of it.
type cell struct {
	document.Cell
	Column document.Column
}

type table struct {
	Columns []document.Column
	Rows    [][]cell
}

func (drawer) Table(p *document.Page, source document.Table) {
	var t table
	for _, column := range source.Columns {
		column.Title = termtext.Line(cmp.Or(column.LongTitle, column.Title))
		t.Columns = append(t.Columns, column)
	}
	for _, values := range source.Rows {
		row := make([]cell, len(t.Columns))
		for i := range row {
			row[i].Column = t.Columns[i]
			if i < len(values) {
				row[i].Cell = values[i]
				row[i].Text = termtext.Line(values[i].Text)
			}
		}
		t.Rows = append(t.Rows, row)
	}
	draw(p, "table", t)
}

func (d drawer) Breakdown(p *document.Page, breakdown document.Breakdown) {
	d.Table(p, breakdown.Table)
}

func (d drawer) Checklist(p *document.Page, checklist document.Checklist) {
	d.Table(p, *checklist.Table())
	d.Paragraph(p, document.Paragraph{Text: checklist.Tally, Tone: termtext.Strong})
}
