// Package tokencsv reads a token ledger: a CSV with a row for each model call.
//
// header.go finds the header, which gives the file's layout. decode.go tells the rows that
// are calls from the others, and makes their drafts; shape.go checks their cells against the
// header, and sums.go leaves out their totals. cells.go and dates.go undo the ways in which
// spreadsheets write numbers and times. exports.go knows vendors' usage exports. The id of a
// row is made by count.RowID.
package tokencsv

import (
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/csvscan"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/field"
)

// Format names the rows that this package reads.
var Format = &reader.Format{Name: "token CSV", NewReducer: newSumReducer, MayReuseIDs: true}

// layout is the reader.Syntax of a CSV under one header.
type layout struct {
	separator   byte
	columns     []column
	countColumn int // the first with a count of input, output or total tokens
	neededCells int // how many a row must have: up to its last token count
	dateOrder   dateOrder
	// labelColumns are those of texts and times, where a word such as "total" may stand.
	labelColumns []int
	// plainCallColumns are those of them that isPlainCall looks at: every time, and each text
	// that is not a name in the record.
	plainCallColumns []int
	// aboveHeader says that the header is known from a look ahead, and has yet to be decoded.
	aboveHeader bool
	// bareCounts says that the counts stand under words such as "input", which may head anything.
	bareCounts bool
	// describesCalls says that there is a column for a time or a model, and namesCalls that
	// there is one for any text that goes into a record.
	describesCalls, namesCalls bool

	export       *export        // nil for a file of the user's own
	columnByName map[string]int // of an export, by plainName
}

type column struct {
	reader.Key
	cells    cellKind
	identity count.RowColumn
	// isPlain says that a load may give its cells straight to reader.Builder.Assign.
	isPlain bool

	traits         *field.Traits
	hasSafeNumbers bool // which spares the test of each
}

// isPrivate reports whether a redacted copy would lack a cell that is not blank, or some of it.
func (c *column) isPrivate(cell string) bool {
	return c.traits.Classify(cell, scalar.TypeOf(cell)) != field.Safe || field.MaskName(cell) != cell
}

func (c *column) namesModel() bool {
	return c.Meaning == field.Model || c.Meaning == field.RequestModel
}

// Cut implements reader.Syntax. A row ends at a line end outside quotes.
func (l *layout) Cut(data []byte, _ int, flow reader.Flow) int {
	if flow == reader.Ended || csvscan.EndsInOverlongRow(data) {
		return len(data)
	}
	return csvscan.WholeRows(data, l.separator)
}
