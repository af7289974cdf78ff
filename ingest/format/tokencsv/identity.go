package tokencsv

import (
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// cellKey is what a cell adds to the id of its row, if its value is not in the record.
func (l *layout) cellKey(c *column, cell string) record.Key {
	if reader.IsBlank(cell) {
		return 0
	}
	if cell[0]-'0' <= 9 || cell[0] == '-' {
		if number, ok := l.number(cell); ok {
			return c.identity.NumberKey(number)
		}
	}
	return c.identity.TextKey(cell)
}

// number reads a cell that has only a number, with no more digits than a float holds.
func (l *layout) number(cell string) (float64, bool) {
	const digits = 15
	point := false
	for i := range len(cell) {
		switch c := cell[i]; {
		case c == '.' || c == ',':
			point = true
		case c-'0' > 9 && (i > 0 || c != '-'), i > digits && !point:
			return 0, false
		}
	}
	return reader.Number(l.decimal(cell))
}

// describeIdentity sets how each column counts towards the ids of the rows.
func describeIdentity(columns []column) {
	names := make([]string, len(columns))
	fields := make([]field.Field, len(columns))
	for i, c := range columns {
		names[i] = c.Text
		fields[i] = c.Field
	}
	for i, identity := range count.NewRowColumns(names, fields) {
		columns[i].identity = identity
	}
}
