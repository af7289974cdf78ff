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
	if !csvscan.EndsInOverlongRow(block) {
		return l.decodeRows(b, block)
	}
	whole := csvscan.WholeLines(block)
	next := l.decodeRows(b, block[:whole])
	b.Offset = whole
	b.Skip("a row is longer than %d MiB, the most that tracewalk reads", csvscan.MaxRow>>20)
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
		if !current.aboveHeader && !current.isEmptyOrComment(row) {
			current.decodeRow(b, row, line)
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
		return isSentence && csvscan.AllEmpty(row.Cells[1:])
	}
	return len(row.Cells) != len(l.columns) || row.Cells[l.countColumn] != ""
}

// isEmptyOrComment reports whether a row has nothing in it, or begins with a "#" that is no
// part of a value. It is one in a call of the run "#41", and in a spreadsheet's "#N/A".
func (l *layout) isEmptyOrComment(row *csvscan.Row) bool {
	rest, hasMark := strings.CutPrefix(row.Cells[0], "#")
	if !hasMark {
		return csvscan.AllEmpty(row.Cells)
	}
	hidesNumber := l.columns[0].cells != textCells && startsWithDigit(rest)
	return hidesNumber || strings.HasPrefix(rest, " ") || len(row.Cells) < l.neededCells
}

// decodeRow makes the draft of a row that is no header and no remark, if it can be read.
func (l *layout) decodeRow(b *reader.Batch, row *csvscan.Row, line []byte) {
	faults := len(b.Faults)
	signs := l.sumSignsOf(l.cellsUnderHeader(row))
	if fit := l.checkShape(b, row, line); fit != misfit {
		l.decodeCall(b, row, fit, signs)
	}
	// A spreadsheet's total may be short of cells, or larger than any call can be.
	if signs == labelled|undescribed {
		b.Rewind(len(b.Drafts), faults)
	}
}

// decodeCall makes the draft of a row. With no span id, it is a row of a ledger.
func (l *layout) decodeCall(b *reader.Batch, row *csvscan.Row, fit fit, signs sumSigns) {
	s := b.FlatSpan()
	s.SkipTimesAndScope()
	cells := l.cellsUnderHeader(row)
	var others otherCells
	if l.export == nil {
		others = l.giveCells(b, s, cells, l.separator != ',' || row.Quoted)
	} else {
		others = l.giveExportCells(b, s, cells)
		if l.export.sumsPeriods && !s.HasUsage() {
			s.Drop()
			return
		}
	}
	if fit == mayBeMoved {
		s.Doubt(extraCells)
	}
	if signs != 0 && s.ID == 0 {
		s.Payload = signs
	}
	s.Trace = cmp.Or(s.Trace, s.Run, s.RequestID)
	if s.ID == 0 {
		values := count.RowValues{Timestamp: s.Timestamp, Duration: s.Duration, TotalTokens: s.Total, Cells: others.key}
		s.ID = count.RowID(&s.Record, values, b.Symbols())
		s.Parent = 0
		s.Flags |= record.Anonymous | record.LedgerRow
		if others.hasPrivate {
			s.Flags |= record.HashesText
		}
		if s.LooseKind == record.KindNone {
			s.LooseKind = record.KindChat
		}
	}
	s.Done()
}

// otherCells stands for the cells of a row whose values are not in its record.
type otherCells struct {
	key        record.Key // the sum of their keys
	hasPrivate bool
}

// add takes in a cell. A number counts by its value, however it is written.
func (o *otherCells) add(l *layout, c *column, cell string) {
	if scalar.IsBlank(cell) {
		return
	}
	number, isNumber := l.numberIn(cell)
	if isNumber {
		o.key += c.identity.NumberKey(number)
	} else {
		o.key += c.identity.TextKey(cell)
	}
	isSafeNumber := isNumber && c.hasSafeNumbers
	o.hasPrivate = o.hasPrivate || !isSafeNumber && c.isPrivate(cell)
}

// giveCells gives each cell to the builder.
func (l *layout) giveCells(b *reader.Batch, s *reader.Builder, cells []string, mayHaveCommas bool) (others otherCells) {
	isPlainRow := !mayHaveCommas && !b.Detailed()
	columns := l.columns[:len(cells)]
	for i := range columns {
		c := &columns[i]
		var isUsed bool
		switch {
		case !isPlainRow || !c.isPlain:
			isUsed = l.giveCell(b, s, c, cells[i], mayHaveCommas)
		case c.cells == momentCells:
			isUsed = s.Assign(&c.Key, reader.Text(l.standardDate(c, cells[i])))
		default:
			isUsed = s.Assign(&c.Key, reader.Text(cells[i]))
		}
		if inRecord := isUsed && c.identity.InRecord; !inRecord && !b.DetailsOnly {
			others.add(l, c, cells[i])
		}
	}
	return others
}

// giveCell gives a cell as an attribute, in its standard spelling. It reports whether the
// value went into the record.
func (l *layout) giveCell(b *reader.Batch, s *reader.Builder, c *column, cell string, mayHaveCommas bool) bool {
	detailed := b.Detailed()
	if isShown := detailed && c.Text != ""; !isShown && !c.IsRead() {
		return false
	}
	value := reader.Text(cell)
	if mayHaveCommas || c.cells == momentCells {
		value.Text = l.standardText(c, cell)
		if l.mayHaveThousandsPoint(c, cell) {
			s.Doubt(decimalPoint)
		}
	}
	if detailed && (c.Meaning == field.None || c.cells == countCells) {
		value.Type = scalar.TypeOf(value.Text)
	}
	s.Attribute(&c.Key, value)
	return s.UsedKey(&c.Key)
}
