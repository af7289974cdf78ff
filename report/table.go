package report

import (
	"bufio"
	"io"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Table is rows of text, to be written aligned, as CSV or as Markdown. Cells may
// hold raw text from a trace: each form escapes them.
type Table struct {
	Columns []Column
	Rows    [][]Cell
}

// Column is the heading and layout of a table's column.
type Column struct {
	Title string
	Right bool // aligned to the right, as numbers are
	// Shrinks lets the column be cut short where plain text would be too wide.
	Shrinks bool
	// Spare lets the column go where plain text would be too wide: the highest first.
	Spare int
}

// Cell is one value in a table.
type Cell struct {
	Text string
	Tone termtext.Tone
}

const (
	columnGap      = "  "
	narrowestCut   = 16
	widestTextCell = 200
)

// Add appends a row of plain cells.
func (t *Table) Add(texts ...string) { t.AddToned(termtext.Plain, texts...) }

// AddToned appends a row whose cells share a tone.
func (t *Table) AddToned(tone termtext.Tone, texts ...string) {
	row := make([]Cell, len(texts))
	for i, text := range texts {
		row[i] = Cell{text, tone}
	}
	t.Rows = append(t.Rows, row)
}

// Write writes the table as CSV, as Markdown, or else as aligned text.
func (t *Table) Write(out Output) error {
	if out.Form == CSV {
		return t.writeCSV(out)
	}
	if out.Form == Markdown {
		text := appendMarkdownHeading(nil, t.Columns)
		for _, row := range t.Rows {
			text = appendMarkdownRow(text, slices.Concat(row, make([]Cell, len(t.Columns)-len(row))))
		}
		_, err := out.Write(text)
		return err
	}
	buffer := bufio.NewWriter(out)
	for _, line := range t.Lines(out.Style) {
		_, _ = buffer.WriteString(line + "\n") // Flush reports the error
	}
	return buffer.Flush()
}

// Lines returns the table as aligned text, heading first. Columns with no values are left out.
func (t *Table) Lines(style termtext.Style) []string {
	widths := t.widths(style.Width)
	lines := make([]string, 0, len(t.Rows)+1)
	for _, row := range t.withHeading() {
		var line strings.Builder
		owed := 0 // spaces are written only once text follows them
		for i, cell := range row {
			if widths[i] == 0 {
				continue
			}
			text := termtext.Clip(cell.Text, widths[i])
			before, after := 0, widths[i]-termtext.Width(text)
			if t.Columns[i].Right {
				before, after = after, before
			}
			if owed += before; text != "" {
				line.WriteString(termtext.Spaces(owed) + style.Paint(cell.Tone, text))
				owed = 0
			}
			owed += after + len(columnGap)
		}
		lines = append(lines, line.String())
	}
	return lines
}

func (t *Table) withHeading() [][]Cell {
	heading := make([]Cell, len(t.Columns))
	for i, column := range t.Columns {
		heading[i] = Cell{column.Title, termtext.Muted}
	}
	return append([][]Cell{heading}, t.Rows...)
}

// widths returns the cells that each column takes in a line of at most limit.
func (t *Table) widths(limit int) []int {
	widths, total := make([]int, len(t.Columns)), -len(columnGap)
	for _, row := range t.Rows {
		for i, cell := range row {
			widths[i] = max(widths[i], termtext.Width(termtext.Clip(cell.Text, widestTextCell)))
		}
	}
	for i, column := range t.Columns {
		if widths[i] > 0 || len(t.Rows) == 0 {
			widths[i] = max(widths[i], termtext.Width(termtext.Line(column.Title)))
			total += widths[i] + len(columnGap)
		}
	}
	for limit > 0 && total-t.slack(widths) > limit {
		spare := -1
		for i, column := range t.Columns {
			if column.Spare > 0 && widths[i] > 0 && (spare < 0 || column.Spare > t.Columns[spare].Spare) {
				spare = i
			}
		}
		if spare < 0 {
			break
		}
		total, widths[spare] = total-widths[spare]-len(columnGap), 0
	}
	for ; limit > 0 && total > limit; total-- {
		widest := -1
		for i, column := range t.Columns {
			if column.Shrinks && widths[i] > narrowestCut && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

// slack is how much the columns that shrink can give up and still read well.
func (t *Table) slack(widths []int) (cells int) {
	for i, column := range t.Columns {
		if column.Shrinks {
			cells += max(widths[i]-narrowestName, 0)
		}
	}
	return cells
}

func (t *Table) writeCSV(w io.Writer) error {
	out := newCSVStream(w)
	for _, row := range t.withHeading() {
		record := make([]string, len(t.Columns))
		for i, cell := range row {
			record[i] = cell.Text
		}
		if err := out.row(record...); err != nil {
			return err
		}
	}
	return out.end()
}

// appendMarkdownHeading appends the two lines that begin a table.
func appendMarkdownHeading(text []byte, columns []Column) []byte {
	for _, column := range columns {
		text = appendMarkdownCell(text, Cell{Text: column.Title})
	}
	text = append(text, "|\n"...)
	for _, column := range columns {
		text = appendAll(text, "| --", wording.If(column.Right, ":"), wording.If(!column.Right, "-"), " ")
	}
	return append(text, "|\n"...)
}

func appendMarkdownRow(text []byte, row []Cell) []byte {
	for _, cell := range row {
		text = appendMarkdownCell(text, cell)
	}
	return append(text, "|\n"...)
}

func appendMarkdownCell(text []byte, cell Cell) []byte {
	value := strings.TrimSpace(cell.Text)
	stars := wording.If(cell.Tone == termtext.Strong && value != "", "**")
	return appendAll(appendMarkdownText(appendAll(text, "| ", stars), value), stars, " ")
}
