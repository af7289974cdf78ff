package text

import (
	"cmp"
	"strings"

	"github.com/tracewalk/tracewalk/report/columns"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
)

const (
	columnGap = "  "
	// A column that shrinks is cut to readableName before another column is left out,
	// and to narrowestName after all have been.
	readableName  = 24
	narrowestName = 16
	widestCell    = 200
)

func (d drawer) Table(p *document.Page, table document.Table) {
	if !table.Minor {
		printLines(p, "", d.tableLines(table))
		return
	}
	const indent = "  "
	printLines(p, indent, d.narrower(indent).tableLines(table)[1:])
}

// Breakdown shows every figure that fits, beside the whole of the names.
func (d drawer) Breakdown(p *document.Page, b document.Breakdown) {
	wanted := measure(b.Table)
	for i, column := range b.Columns {
		wanted[i].Readable = cmp.Or(column.Readable, wanted[i].Width)
		wanted[i].Least = min(wanted[i].Least, wanted[i].Readable)
	}
	line := columns.Line{Width: d.Width, Gap: len(columnGap), Backfill: true}
	printLines(p, "", d.align(b.Table, line.Fit(wanted)))
}

// tableLines returns a table's lines, the titles first.
func (d drawer) tableLines(table document.Table) []string {
	line := columns.Line{Width: d.Width, Gap: len(columnGap)}
	return d.align(table, line.Fit(measure(table)))
}

// measure returns the room that each column wants. One with no values wants none,
// unless the table has no rows.
func measure(table document.Table) []columns.Column {
	wanted := make([]columns.Column, len(table.Columns))
	for _, row := range table.Rows {
		for i, cell := range row {
			wanted[i].Width = max(wanted[i].Width, termtext.Width(cellText(cell, widestCell)))
		}
	}
	for i, column := range table.Columns {
		if wanted[i].Width > 0 || len(table.Rows) == 0 {
			wanted[i].Width = max(wanted[i].Width, termtext.Width(termtext.Line(column.Title)))
		}
		wanted[i].Rank = column.Rank
		if column.Shrinks {
			wanted[i].Least = narrowestName
			wanted[i].Readable = readableName
		}
	}
	return wanted
}

func cellText(cell document.Cell, width int) string {
	return termtext.Clip(termtext.Spaces(levelWidth*cell.Indent)+cell.Text, width)
}

func (d drawer) align(table document.Table, widths []int) []string {
	titles := make([]document.Cell, len(table.Columns))
	for i, column := range table.Columns {
		titles[i] = document.Cell{Text: column.Title, Tone: termtext.Muted}
	}
	lines := []string{d.alignRow(titles, table.Columns, widths)}
	for _, row := range table.Rows {
		lines = append(lines, d.alignRow(row, table.Columns, widths))
	}
	return lines
}

func (d drawer) alignRow(row []document.Cell, declared []document.Column, widths []int) string {
	var line strings.Builder
	pending := 0 // spaces, which are written only once text follows them
	for i, cell := range row {
		if widths[i] == 0 {
			continue
		}
		text := cellText(cell, widths[i])
		padding := widths[i] - termtext.Width(text)
		if declared[i].Right {
			pending += padding
			padding = 0
		}
		if text != "" {
			line.WriteString(termtext.Spaces(pending))
			line.WriteString(d.Paint(cell.Tone, text))
			pending = 0
		}
		pending += padding + len(columnGap)
	}
	return line.String()
}
