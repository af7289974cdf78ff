package tokencsv

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Decode implements reader.Syntax. A header may come again, or change, at any row.
func (l *layout) Decode(b *reader.Batch, block []byte) reader.Syntax {
	b.Format = Format
	r := reader.State[row](b)
	if len(block) > maxRow {
		if whole := wholeLines(reader.View(block)); len(block)-whole > maxRow {
			defer func() {
				b.Offset = whole
				b.Skip("a row is longer than %d MiB, the most that tracewalk reads", maxRow>>20)
			}()
			block = block[:whole]
		}
	}
	l = l.withDateOrder(r, block)
	for at := 0; at < len(block); {
		if isLineEnd(block[at]) {
			at++
			continue
		}
		b.Offset = at
		line := block[at : at+r.split(block[at:], l.separator)]
		at += len(line)
		if !l.looksLikeCall(r) {
			if header := parseHeader(line); header != nil {
				if l.above || header.separator != l.separator || !slices.Equal(header.columns, l.columns) {
					l = header.withDateOrder(r, block[at:])
				}
				continue
			}
			if l.isNote(r, line) {
				continue
			}
		}
		if !l.above && !isRemark(r) {
			l.decodeRow(b, r, line)
		}
	}
	return l
}

// looksLikeCall spares nearly every row the test for being a header.
func (l *layout) looksLikeCall(r *row) bool {
	return len(r.cells) > l.counts && r.cells[l.counts] != "" && r.cells[l.counts][0]-'0' <= 9
}

// isNote reports whether a row is words alone, such as a row of units or a footer,
// and not a call that lacks its counts.
func (l *layout) isNote(r *row, line []byte) bool {
	if bytes.ContainsAny(line, "0123456789") {
		sentence := strings.Contains(r.cells[0], " ") && r.cells[0][0]-'0' > 9
		return sentence && strings.Join(r.cells[1:], "") == ""
	}
	return len(r.cells) != len(l.columns) || r.cells[l.counts] != ""
}

// isRemark reports whether a row is empty, a comment, or a spreadsheet's sum of the others.
func isRemark(r *row) bool {
	for _, cell := range r.cells {
		if cell != "" {
			first := cell[0] | 0x20
			return cell[0] == '#' || (first == 't' || first == 's' || first == 'g') && isTotal(cell)
		}
	}
	return true
}

func isTotal(cell string) bool {
	cell = strings.ToLower(strings.TrimSuffix(cell, ":"))
	return cell == "total" || cell == "totals" || cell == "sum" || cell == "subtotal" || cell == "grand total"
}

func (l *layout) decodeRow(b *reader.Batch, r *row, line []byte) {
	switch cells := len(r.cells); {
	case r.unclosed:
		b.Skip("a quote is never closed")
		return
	case cells < len(l.columns) && (cells <= l.needed || !isLineEnd(line[len(line)-1])),
		cells > len(l.columns) && strings.Join(r.cells[len(l.columns):], "") != "":
		b.Skip("the row has %d cells where the header has %d", cells, len(l.columns))
		return
	}
	s := b.FlatSpan()
	s.Certain()
	plain := l.separator == ',' && !r.quoted // no cell can hold a comma
	detailed := b.Detailed()
	var cells record.Key
	columns := l.columns[:min(len(r.cells), len(l.columns))]
	for i, cell := range r.cells[:len(columns)] {
		c := &columns[i]
		value := reader.Text(cell)
		if c.measures && (!plain || c.Meaning.IsMoment()) {
			value.Text = l.measure(c.Meaning, cell)
		}
		if detailed && (c.Meaning == field.None || c.Meaning.IsCount()) {
			value.Type = reader.TypeOf(value.Text)
		}
		if c.Meaning.IsStored() || detailed && c.Text != "" {
			s.Field(&c.Key, value)
		}
		if (!c.identity.InRecord || !s.Took(&c.Key)) && !b.DetailsOnly {
			cells += l.cellKey(c, cell)
		}
	}
	if s.Trace = cmp.Or(s.Trace, s.Run, s.RequestID); s.ID == 0 {
		values := count.RowValues{Timestamp: s.Timestamp, Duration: s.Duration, TotalTokens: s.Total, Cells: cells}
		s.ID = count.RowID(&s.Record, values, b.Symbols())
		s.Parent = 0
		s.Flags |= record.Anonymous | record.Row
		if s.LooseKind == record.KindNone {
			s.LooseKind = record.KindChat
		}
	}
	s.Done()
}

// measure rewrites a count, a time or an amount from the way that a spreadsheet writes it.
func (l *layout) measure(m field.Meaning, cell string) string {
	switch {
	case m.IsMoment():
		return l.date(cell)
	case m.IsAmount():
		return l.decimal(cell)
	// Where a comma may be the decimal mark, 2.000 is two thousand.
	case l.separator == ';' && strings.HasSuffix(cell, ".000"):
		return strings.ReplaceAll(cell, ".", "")
	}
	return cell
}

// decimal rewrites a number that has commas so that it has only a decimal point.
func (l *layout) decimal(cell string) string {
	comma := strings.LastIndexByte(cell, ',')
	if comma < 0 {
		return cell
	}
	marksThousands := l.separator == ',' && len(cell)-comma == 4 && cell[0] != '0'
	if marksThousands || strings.LastIndexByte(cell, '.') > comma || strings.IndexByte(cell, ',') < comma {
		return strings.ReplaceAll(cell, ",", "")
	}
	return strings.ReplaceAll(cell[:comma], ".", "") + "." + cell[comma+1:]
}
