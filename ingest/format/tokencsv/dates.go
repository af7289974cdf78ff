package tokencsv

import (
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/csvscan"
)

// dateOrder is how a spreadsheet wrote dates such as 1/2/2027.
type dateOrder uint8

const (
	unknownOrder dateOrder = iota
	dayFirst
	monthFirst
)

// splitSlashedDate splits a date such as "1/2/2027 10:30", whose year comes last.
func splitSlashedDate(cell string) (first, second, rest string, ok bool) {
	if len(cell) < len("1/2/27") || cell[1] != '/' && cell[2] != '/' {
		return "", "", "", false
	}
	first, rest, _ = strings.Cut(cell, "/")
	second, rest, ok = strings.Cut(rest, "/")
	return first, second, rest, ok
}

// withDateOrder returns l, or a copy that knows the order of its dates if a day past the
// 12th in rows shows that. It uses row as scratch space.
func (l *layout) withDateOrder(row *csvscan.Row, rows []byte) *layout {
	if l.dateOrder != unknownOrder || l.aboveHeader {
		return l
	}
	for len(rows) > 0 {
		rows = rows[row.Split(rows, l.separator):]
		if !l.looksLikeCall(row) {
			continue
		}
		order, hasSlashedDate := l.dateOrderOf(row)
		if !hasSlashedDate {
			break
		}
		if order != unknownOrder {
			ordered := *l
			ordered.dateOrder = order
			return &ordered
		}
	}
	return l
}

func (l *layout) dateOrderOf(row *csvscan.Row) (order dateOrder, hasSlashedDate bool) {
	for i, cell := range l.cellsUnderHeader(row) {
		first, second, _, ok := splitSlashedDate(cell)
		switch {
		case !ok || l.columns[i].cells != momentCells:
			continue
		case cannotBeMonth(first):
			return dayFirst, true
		case cannotBeMonth(second):
			return monthFirst, true
		}
		hasSlashedDate = true
	}
	return unknownOrder, hasSlashedDate
}

func cannotBeMonth(number string) bool { return len(number) == 2 && number > "12" }

// standardDate rewrites what only a spreadsheet writes for a time. A date with slashes
// becomes one with points, in which the day always comes first.
func (l *layout) standardDate(c *column, cell string) string {
	if l.dateOrder != unknownOrder {
		if day, month, rest, ok := splitSlashedDate(cell); ok {
			if l.dateOrder == monthFirst {
				day, month = month, day
			}
			return day + "." + month + "." + rest
		}
	}
	if at, ok := l.serialDate(c, cell); ok {
		return at.Format(time.DateTime)
	}
	return cell
}

// A spreadsheet's serial date counts days from serialEpoch, with the time as a fraction.
// Those from 1982 to 2119 are recognised. As Unix seconds, they would be in 1970's first day.
const (
	firstSerial  = 30_000
	lastSerial   = 80_000
	serialDigits = 5
)

var serialEpoch = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)

// serialDate reads a serial date. A whole number is one only in a column that is called a date.
func (l *layout) serialDate(c *column, cell string) (time.Time, bool) {
	hasFraction := len(cell) > serialDigits && (cell[serialDigits] == '.' || cell[serialDigits] == ',')
	isWholeDay := len(cell) == serialDigits && strings.Contains(plainName(c.Text), "date")
	if !hasFraction && !isWholeDay {
		return time.Time{}, false
	}
	days, ok := scalar.Number(l.standardDecimal(cell))
	if !ok || days <= firstSerial || days >= lastSerial {
		return time.Time{}, false
	}
	return serialEpoch.Add(time.Duration(days * float64(24*time.Hour))).Round(time.Second), true
}
