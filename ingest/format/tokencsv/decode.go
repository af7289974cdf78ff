package tokencsv

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/csvscan"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Decode implements reader.Syntax. A header may come again, or change, at any row.
func (l *layout) Decode(b *reader.Batch, block []byte) reader.Syntax {
	b.Format = Format
	if !endsInOverlongRow(block) {
		return l.decodeRows(b, block)
	}
	whole := csvscan.WholeLines(block)
	next := l.decodeRows(b, block[:whole])
	b.Offset = whole
	b.Skip("a row is longer than %d MiB, the most that tracewalk reads", maxRow>>20)
	return next
}

// decodeRows decodes a block, and returns the layout that holds at its end.
func (l *layout) decodeRows(b *reader.Batch, block []byte) *layout {
	row := reader.State[csvscan.Row](b)
	current := l.withDateOrder(row, block)
	for at := 0; at < len(block); {
		if csvscan.IsLineEnd(block[at]) {
			at++
			continue
		}
		b.Offset = at
		length := row.Split(block[at:], current.separator)
		line := block[at : at+length]
		at += length
		if !current.looksLikeCall(row) {
			if header := parseHeader(line); header != nil {
				if current.aboveHeader || !header.hasColumnsOf(current) {
					current = header.withDateOrder(row, block[at:])
				}
				continue
			}
			if current.isProse(row, line) {
				continue
			}
		}
		if !current.aboveHeader && !isEmptyCommentOrTotal(row) && current.checkShape(b, row, line) {
			current.decodeCall(b, row)
		}
	}
	return current
}

func (l *layout) hasColumnsOf(other *layout) bool {
	return l.separator == other.separator && slices.Equal(l.columns, other.columns)
}

// looksLikeCall is a quick test that spares nearly every row the test for being a header.
func (l *layout) looksLikeCall(row *csvscan.Row) bool {
	return len(row.Cells) > l.countColumn && startsWithDigit(row.Cells[l.countColumn])
}

// isProse reports whether a row is words alone, such as a row of units or a footer, and
// not a call that lacks its counts.
func (l *layout) isProse(row *csvscan.Row, line []byte) bool {
	if bytes.ContainsAny(line, "0123456789") {
		isSentence := strings.Contains(row.Cells[0], " ") && !startsWithDigit(row.Cells[0])
		return isSentence && allEmpty(row.Cells[1:])
	}
	return len(row.Cells) != len(l.columns) || row.Cells[l.countColumn] != ""
}

func allEmpty(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}

// isEmptyCommentOrTotal goes by the first cell that is not empty.
func isEmptyCommentOrTotal(row *csvscan.Row) bool {
	for _, cell := range row.Cells {
		if cell != "" {
			return cell[0] == '#' || isTotal(cell)
		}
	}
	return true
}

// isTotal reports whether a cell labels a spreadsheet's sum of the other rows.
func isTotal(cell string) bool {
	cell = strings.TrimSuffix(cell, ":")
	for _, label := range [...]string{"total", "totals", "sum", "subtotal", "grand total"} {
		if len(cell) == len(label) && strings.EqualFold(cell, label) {
			return true
		}
	}
	return false
}

// checkShape reports whether the cells of a row fit the header, and skips the row if not.
// Cells after the counts may be missing, unless the row is cut off. Extra ones must be empty.
func (l *layout) checkShape(b *reader.Batch, row *csvscan.Row, line []byte) bool {
	if row.Unclosed {
		b.Skip("a quote is never closed")
		return false
	}
	cells := len(row.Cells)
	fits := true
	if cells < len(l.columns) {
		fits = cells > l.neededCells && csvscan.IsLineEnd(line[len(line)-1])
	} else if cells > len(l.columns) {
		fits = allEmpty(row.Cells[len(l.columns):])
	}
	if !fits {
		b.Skip("the row has %d cells where the header has %d", cells, len(l.columns))
	}
	return fits
}

// decodeCall makes the draft of a row. With no span id, it is a row of a ledger.
func (l *layout) decodeCall(b *reader.Batch, row *csvscan.Row) {
	s := b.FlatSpan()
	s.SkipTimesAndScope()
	otherCells := l.giveCells(b, s, row)
	s.Trace = cmp.Or(s.Trace, s.Run, s.RequestID)
	if s.ID == 0 {
		values := count.RowValues{Timestamp: s.Timestamp, Duration: s.Duration, TotalTokens: s.Total, Cells: otherCells}
		s.ID = count.RowID(&s.Record, values, b.Symbols())
		s.Parent = 0
		s.Flags |= record.Anonymous | record.LedgerRow
		if s.LooseKind == record.KindNone {
			s.LooseKind = record.KindChat
		}
	}
	s.Done()
}

// giveCells gives each cell to the builder. It returns the sum of the keys of those whose
// values are not in the record.
func (l *layout) giveCells(b *reader.Batch, s *reader.Builder, row *csvscan.Row) (otherCells record.Key) {
	mayHaveCommas := l.separator != ',' || row.Quoted
	detailed := b.Detailed()
	for i, cell := range l.cellsUnderHeader(row) {
		c := &l.columns[i]
		value := reader.Text(cell)
		if mayHaveCommas || c.cells == momentCells {
			value.Text = l.standardText(c.cells, cell)
		}
		if detailed && (c.Meaning == field.None || c.cells == countCells) {
			value.Type = scalar.TypeOf(value.Text)
		}
		if c.IsRead() || detailed && c.Text != "" {
			s.Attribute(&c.Key, value)
		}
		inRecord := c.identity.InRecord && s.UsedKey(&c.Key)
		if !inRecord && !b.DetailsOnly {
			otherCells += l.cellKey(c, cell)
		}
	}
	return otherCells
}
