// Package csv writes a document's records as CSV that a spreadsheet takes for text and
// numbers only, never for a formula.
package csv

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// Write writes the titles and then the rows.
func Write(w io.Writer, records document.Records) error {
	return document.Write(w, nil, func(p *document.Page) {
		writeRow(p, records.Titles)
		records.Rows(p, writeRow)
	})
}

func writeRow(p *document.Page, cells []string) {
	for i, cell := range cells {
		cells[i] = escape(cell)
	}
	// A csv.Writer that is given a bufio.Writer shares it, so it needs no flush.
	p.Fail(csv.NewWriter(p.Writer).Write(cells))
}

// escape puts an apostrophe before text that would start a formula. A negative number
// stays a number.
func escape(text string) string {
	text = termtext.Line(text)
	if startsFormula(text) && !isNumber(text) {
		return "'" + text
	}
	return text
}

func startsFormula(text string) bool {
	if text == "" || text[0] >= '0' && text[0] <= '9' { // as most cells are
		return false
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, unicode.IsSpace))
	switch first {
	case '=', '+', '-', '@', '＝', '＋', '－', '＠':
		return true
	}
	return false
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && strings.Trim(text, "0123456789.e+-") == ""
}
