package scores

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/csvscan"
)

var csvFormat = &reader.Format{Name: "scores CSV"}

// unnamed is the name of the scores in a file that has no column of names.
const unnamed = "overall"

// layout is the reader.Syntax of a CSV under one header.
type layout struct {
	separator byte
	columns   []column
	// aboveHeader says that the header is known from a look ahead, and has yet to be decoded.
	aboveHeader bool
}

// Sniff accepts text that has a header of scores near its top.
func Sniff(head []byte, flow reader.Flow) reader.Syntax {
	if flow != reader.Ended {
		head = head[:csvscan.WholeLines(head)]
	}
	for line := range csvscan.HeaderCandidates(head) {
		if header := parseHeader(line); header != nil {
			header.aboveHeader = true
			return header
		}
	}
	return nil
}

// parseHeader returns the layout that a line declares, or nil if it is no header of scores.
func parseHeader(line []byte) *layout {
	for separator, names := range csvscan.Splits(line) {
		l := &layout{separator: separator}
		var has columnSet
		for _, name := range names {
			c := columnNamed(strings.TrimSpace(name))
			l.columns = append(l.columns, c)
			has[c] = true
		}
		hasValue := has[valueColumn] || has[labelColumn] || has[bareValueColumn] && has[nameColumn]
		if has.namesSubject() && hasValue {
			return l
		}
	}
	return nil
}

// Cut implements reader.Syntax. A row ends at a line end outside quotes.
func (l *layout) Cut(data []byte, _ int, flow reader.Flow) int {
	if flow == reader.Ended || csvscan.EndsInOverlongRow(data) {
		return len(data)
	}
	return csvscan.WholeRows(data, l.separator)
}

// Decode implements reader.Syntax. A header may come again, or change, at any row.
func (l *layout) Decode(b *reader.Batch, block []byte) reader.Syntax {
	b.Format = csvFormat
	cells := reader.State[csvscan.Row](b)
	current := l
	for at := 0; at < len(block); {
		b.Offset = at
		length := cells.Split(block[at:], current.separator)
		line := block[at : at+length]
		at += length
		// Nearly every row has a digit, and a header seldom does.
		mayBeHeader := current.aboveHeader || !bytes.ContainsAny(line, "123456789")
		if mayBeHeader {
			if header := parseHeader(line); header != nil {
				current = header
				continue
			}
		}
		if !current.aboveHeader && !isBlankOrRemark(cells.Cells) {
			current.decodeRow(b, cells)
		}
	}
	return current
}

// isBlankOrRemark reports whether a row is empty, or has only a sentence, a "#" comment or
// the fence of a block in Markdown.
func isBlankOrRemark(cells []string) bool {
	isRemark := cells[0] == "" || strings.Contains(cells[0], " ") || strings.HasPrefix(cells[0], "```")
	return isRemark && csvscan.AllEmpty(cells[1:]) || strings.HasPrefix(cells[0], "# ")
}

// summaryWords begin the row in which a spreadsheet sums up the others.
var summaryWords = []string{"total", "sum", "average", "mean"}

var decimalComma = regexp.MustCompile(`^[-+]?\d*,\d+( ?%|[eE][-+]?\d+)?$`)

func (l *layout) decodeRow(b *reader.Batch, cells *csvscan.Row) {
	if cells.Unclosed {
		b.SkipScore("a quote is never closed")
		return
	}
	kept := cells.Cells[:min(len(cells.Cells), len(l.columns))]
	if !csvscan.AllEmpty(cells.Cells[len(kept):]) {
		b.SkipScore(fmt.Sprintf("the row has %d cells where the header has %d; put quotes around a cell with %q in it",
			len(cells.Cells), len(l.columns), l.separator))
		return
	}
	var r row
	for i, cell := range kept {
		c := l.columns[i]
		if (c == valueColumn || c == bareValueColumn) && strings.Contains(cell, ",") && decimalComma.MatchString(cell) {
			cell = strings.Replace(cell, ",", ".", 1)
		}
		r.set(c, strings.TrimSpace(cell))
	}
	if slices.Contains(summaryWords, strings.ToLower(kept[0])) && l.columns[0] != nameColumn {
		return
	}
	if !slices.Contains(l.columns, nameColumn) {
		r[nameColumn] = unnamed
	}
	r.add(b)
}
