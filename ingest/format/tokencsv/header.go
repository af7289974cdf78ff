// Package tokencsv reads a token ledger: a CSV with a row for each model call.
package tokencsv

import (
	"bytes"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/field"
)

// Format names the rows that this package reads.
var Format = &reader.Format{Name: "token CSV"}

// layout is the syntax of a CSV under one header.
type layout struct {
	above     bool // the header has yet to come
	bare      bool // its counts stand under words such as "input", which may head anything
	separator byte
	columns   []column
	counts    int // the first column with a count of input, output or total tokens
	needed    int // the cells that a row must have: up to its last token count
	order     dateOrder
}

type column struct {
	reader.Key
	identity count.RowColumn
	measures bool // it has counts, times or amounts
}

func newColumn(name string, f field.Field) column {
	m := f.Meaning
	return column{reader.Key{Text: strings.Clone(name), Field: f}, count.RowColumn{}, m.IsCount() || m.IsMoment() || m.IsAmount()}
}

// maxTitleLines is how many lines may stand above the header.
const maxTitleLines = 30

// Sniff accepts text that has a header with a token column near its top.
func Sniff(head []byte, flow reader.Flow) reader.Syntax {
	lines := 0
	for rest := head; len(rest) > 0 && lines < maxTitleLines; {
		length := lineLength(rest)
		line := bytes.TrimSpace(rest[:length])
		if rest = rest[length:]; len(line) == 0 {
			continue
		}
		if lines++; line[0] == '{' || len(rest) == 0 && !isLineEnd(head[len(head)-1]) && flow != reader.Ended {
			break
		}
		if header := parseHeader(line); header != nil && (!header.bare || header.holdsCounts(rest, flow)) {
			header.above = true
			return header
		}
	}
	return nil
}

// maxHeader bounds the bytes of a header.
const maxHeader = 16 << 10

// parseHeader returns the layout that a line declares, or nil if it is no header.
func parseHeader(line []byte) (best *layout) {
	if len(line) > maxHeader {
		return nil
	}
	line = bytes.TrimPrefix(line, []byte("\ufeff"))
	for _, separator := range []byte(",;\t|") {
		l := &layout{separator: separator, counts: -1}
		var row row
		row.split(line, separator)
		l.bare = namesBareCounts(row.cells)
		known, named := 0, false
		for i, cell := range row.cells {
			c := newColumn(cell, columnField(cell))
			if l.bare && bareField(cell).Meaning.IsCount() {
				c = newColumn(countsPrefix+cell, bareField(cell))
			}
			if l.counts < 0 && c.Meaning.IsWholeCount() {
				l.counts = i
			}
			if c.Meaning.IsCount() {
				l.needed = i + 1
			}
			if c.Meaning != field.None {
				known++
				// These two also stand in a row of units.
				named = named || !strings.EqualFold(cell, "tokens") && !strings.EqualFold(cell, "usd")
			}
			l.columns = append(l.columns, c)
		}
		if l.counts >= 0 && known > 1 && named && (best == nil || len(l.columns) > len(best.columns)) {
			best = l
			describeIdentity(l.columns)
		}
	}
	return best
}

func columnField(name string) field.Field {
	if strings.ContainsAny(name, "=:{") {
		return field.Field{}
	}
	return field.Lookup(name)
}

const countsPrefix = "tokens."

// bareField is what a column means if its header leaves out the word for tokens. A
// model's reasoning is as likely to be text, and a total to be dollars.
func bareField(name string) field.Field {
	if f := columnField(countsPrefix + name); f.Meaning != field.Reasoning && f.Meaning != field.TotalTokens {
		return f
	}
	return field.Field{}
}

// namesBareCounts reports whether a header has no token column, but has the likes of
// "input" and "output" beside an agent, or a model with a time or a run. With a model
// alone it may as well be a price list.
func namesBareCounts(names []string) bool {
	var has [field.Meanings]bool
	for _, name := range names {
		if columnField(name).Meaning.IsWholeCount() {
			return false
		}
		has[bareField(name).Meaning], has[columnField(name).Meaning] = true, true
	}
	timed := has[field.Timestamp] || has[field.Start] || has[field.End]
	return has[field.InputTokens] && has[field.OutputTokens] &&
		(has[field.Agent] || (has[field.Model] || has[field.RequestModel]) && (timed || has[field.Run]))
}

// holdsCounts reports whether the first rows have whole numbers as their input and
// output, but for the odd one. Those of a list of prompts or of prices have not.
func (l *layout) holdsCounts(rows []byte, flow reader.Flow) bool {
	const sample, oneIn = 100, 10
	var r row
	good, bad := 0, 0
	for rows = rows[:l.Cut(rows, 0, flow)]; len(rows) > 0 && good+bad < sample; {
		rows = rows[r.split(rows, l.separator):]
		for i, cell := range r.cells[:min(len(r.cells), len(l.columns))] {
			if cell == "" || !l.columns[i].Meaning.IsWholeCount() || countsPrefix+cell == l.columns[i].Text {
				continue
			}
			if _, err := reader.Count(cell); err == nil {
				good++
			} else {
				bad++
			}
		}
	}
	return good > 0 && bad*oneIn <= good+bad
}
