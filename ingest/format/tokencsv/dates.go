package tokencsv

import (
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// dateOrder is how a spreadsheet wrote dates such as 1/2/2027.
type dateOrder uint8

const (
	unknownOrder dateOrder = iota
	dayFirst
	monthFirst
)

// slashed splits a date whose year comes last.
func slashed(cell string) (first, second, rest string, ok bool) {
	if len(cell) < 6 || cell[1] != '/' && cell[2] != '/' {
		return "", "", "", false
	}
	first, rest, _ = strings.Cut(cell, "/")
	second, rest, ok = strings.Cut(rest, "/")
	return first, second, rest, ok
}

// withDateOrder returns l with the order that a day past the 12th in rows settles.
func (l *layout) withDateOrder(r *row, rows []byte) *layout {
	for at := 0; at < len(rows) && l.order == unknownOrder && !l.above; {
		at += r.split(rows[at:], l.separator)
		if !l.looksLikeCall(r) {
			continue
		}
		anySlashed := false
		for i, cell := range r.cells[:min(len(r.cells), len(l.columns))] {
			first, second, _, ok := slashed(cell)
			if !ok || !l.columns[i].Meaning.IsMoment() {
				continue
			}
			anySlashed = true
			settled := *l
			if len(first) == 2 && first > "12" {
				settled.order = dayFirst
			} else if len(second) == 2 && second > "12" {
				settled.order = monthFirst
			}
			if settled.order != unknownOrder {
				return &settled
			}
		}
		if !anySlashed {
			break
		}
	}
	return l
}

// Spreadsheets count days from this one. Their counts for 1982 to 2119 would be the
// first hours of 1970 as seconds.
var spreadsheetEpoch = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)

const firstSerial, lastSerial = 30_000, 80_000

// date rewrites what only a spreadsheet writes for a time.
func (l *layout) date(cell string) string {
	if first, second, rest, ok := slashed(cell); ok && l.order == dayFirst {
		return first + "." + second + "." + rest
	} else if ok && l.order == monthFirst {
		return second + "." + first + "." + rest
	}
	if len(cell) > 5 && (cell[5] == '.' || cell[5] == ',') {
		if days, ok := reader.Number(l.decimal(cell)); ok && days > firstSerial && days < lastSerial {
			return spreadsheetEpoch.Add(time.Duration(days * float64(24*time.Hour))).Round(time.Second).Format(time.DateTime)
		}
	}
	return cell
}
