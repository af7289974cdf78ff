package markdown

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// levelMark shows one level of a tree, since a cell cannot begin with spaces.
const levelMark = "· "

func (drawer) Table(p *document.Page, table document.Table) {
	writeTable(p, table)
	p.Line()
}

func (drawer) Checklist(p *document.Page, list document.Checklist) { writeTable(p, *list.Table()) }

// Breakdown leaves out the rows that have no figure, as well as the columns.
func (drawer) Breakdown(p *document.Page, b document.Breakdown) {
	table := keepColumns(b.Table, func(i int) bool {
		hasFigure := slices.ContainsFunc(b.Rows, func(row []document.Cell) bool { return hasText(row[i]) })
		return i < b.Keys || hasFigure && !b.Columns[i].Bar
	})
	for i, column := range table.Columns {
		table.Columns[i].Title = cmp.Or(column.LongTitle, column.Title)
	}
	table.Rows = slices.DeleteFunc(table.Rows, func(row []document.Cell) bool {
		return !slices.ContainsFunc(row[b.Keys:], hasText)
	})
	writeTable(p, table)
}

func hasText(cell document.Cell) bool { return cell.Text != "" }

func (drawer) Tree(p *document.Page, tree document.Tree) {
	columns := []document.Column{{Title: tree.LabelTitle}, {Title: tree.OutcomeTitle}}
	columns = append(columns, tree.Figures...)
	if tree.ContentTitle != "" {
		columns = append(columns, document.Column{Title: tree.ContentTitle})
	}
	writeTitles(p, columns)
	nodes := tree.Nodes
	p.EachRange(document.Divide(nodes.Len()), func(p *document.Page, r document.Range) {
		var row []document.Cell
		var texts []string
		for position := range tree.Between(r) {
			texts = append(texts[:0], termtext.Style{}.Badges(nodes.Outcome(position)))
			texts = nodes.AppendFigures(texts, position)
			if tree.ContentTitle != "" {
				texts = append(texts, strings.Join(nodes.Content(p, position), "\n"))
			}
			depth := nodes.Depth(position)
			label := document.DepthMark(depth) + nodes.Label(position, document.MaxLabelWidth)
			row = append(row[:0], document.Cell{Text: label, Indent: min(depth, document.MaxIndent)})
			for _, text := range texts {
				row = append(row, document.Cell{Text: text})
			}
			writeRow(p, row)
		}
	})
	p.Line()
}

// keepColumns returns a copy of a table with some of its columns, and no row that lacks a cell.
func keepColumns(table document.Table, keep func(column int) bool) document.Table {
	kept := document.Table{Rows: make([][]document.Cell, len(table.Rows))}
	for i, column := range table.Columns {
		if !keep(i) {
			continue
		}
		kept.Columns = append(kept.Columns, column)
		for number, row := range table.Rows {
			var cell document.Cell
			if i < len(row) {
				cell = row[i]
			}
			kept.Rows[number] = append(kept.Rows[number], cell)
		}
	}
	return kept
}

// writeTable writes a table without its bars.
func writeTable(p *document.Page, table document.Table) {
	plain := keepColumns(table, func(i int) bool { return !table.Columns[i].Bar })
	writeTitles(p, plain.Columns)
	for _, row := range plain.Rows {
		writeRow(p, row)
	}
}

func writeTitles(p *document.Page, columns []document.Column) {
	for _, column := range columns {
		p.Print("| ", escape(strings.TrimSpace(column.Title)), " ")
	}
	p.Line("|")
	for _, column := range columns {
		if column.Right {
			p.Print("| --: ")
		} else {
			p.Print("| --- ")
		}
	}
	p.Line("|")
}

func writeRow(p *document.Page, row []document.Cell) {
	line := p.AvailableBuffer()
	for _, cell := range row {
		text := strings.TrimSpace(strings.Repeat(levelMark, cell.Indent) + cell.Text)
		emphasis := wording.If(cell.Tone == termtext.Strong && text != "", "**")
		line = append(line, "| "...)
		line = append(line, emphasis...)
		line = appendEscaped(line, text)
		line = append(line, emphasis...)
		line = append(line, ' ')
	}
	p.PrintBytes(append(line, "|\n"...))
}
