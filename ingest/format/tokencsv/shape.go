package tokencsv

import (
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/csvscan"
	"github.com/tracewalk/tracewalk/model/record"
)

// fit says how the cells of a row stand to its header.
type fit uint8

const (
	misfit     fit = iota
	fits           // each named column has its own cell
	mayBeMoved     // they seem to, but a stray separator would give the same row
)

var extraCells = record.Doubt{
	Kind:    record.Assumed,
	Figures: record.OnEverything,
	Text:    "{row has|rows have} more cells than the header, taken to be columns that were added at the end",
}

// checkShape returns the fit of a row, and skips it if it is a misfit. Cells after the counts
// may be missing, unless the row is cut off.
func (l *layout) checkShape(b *reader.Batch, row *csvscan.Row, line []byte) fit {
	if row.Unclosed {
		b.Skip("a quote is never closed")
		return misfit
	}
	cells := len(row.Cells)
	result := fits
	switch {
	case cells > len(l.columns):
		result = l.fitOfLongRow(row.Cells)
	case cells == len(l.columns):
	case cells <= l.neededCells || !csvscan.IsLineEnd(line[len(line)-1]):
		result = misfit
	}
	if result == misfit {
		b.Skip("the row has %d cells where the header has %d", cells, len(l.columns))
	}
	return result
}

// fitOfLongRow judges a row with more cells than the header. Either its logger has gained a
// last column, or a separator inside a value has moved the cells after it. The last column of
// numbers tells which, if only one of its two possible cells holds such a number.
func (l *layout) fitOfLongRow(cells []string) fit {
	if csvscan.AllEmpty(cells[len(l.columns):]) {
		return fits
	}
	lastNumeric := 0
	for i := range l.columns {
		c := &l.columns[i]
		if c.cells == textCells {
			continue
		}
		if !l.suits(c, cells[i]) {
			return misfit
		}
		lastNumeric = i
	}
	// Nothing shows whether a column of text after that has been moved.
	for _, c := range l.columns[min(lastNumeric+2, len(l.columns)):] {
		if c.Meaning.IsStored() {
			return mayBeMoved
		}
	}
	for _, moved := range cells[lastNumeric+1:][:len(cells)-len(l.columns)] {
		if moved != "" && l.suits(&l.columns[lastNumeric], moved) {
			return mayBeMoved
		}
	}
	return fits
}

// suits reports whether a cell could be in a column of numbers or times.
func (l *layout) suits(c *column, cell string) bool {
	text := l.standardText(c, cell)
	switch {
	case scalar.IsBlank(cell):
		return true
	case c.cells == countCells:
		_, err := scalar.Count(text)
		return err == nil
	case c.cells == decimalCells:
		_, isNumber := scalar.Number(text)
		return isNumber
	}
	return hasDigit(cell)
}
