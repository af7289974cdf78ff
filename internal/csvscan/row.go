// Package csvscan splits CSV into rows and cells without allocating. encoding/csv allocates
// for each row, which would double the time of a large file. It is also lenient: spaces
// around a cell are dropped, a line may end in CR alone, and a stray quote spoils only its row.
package csvscan

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/internal/bytestring"
)

// maxQuotedLines bounds the lines of a quoted cell. Past it, the quote is taken for a stray one.
const maxQuotedLines = 200

// Row is the row that was last split. Its cells share the memory of the data.
type Row struct {
	Cells    []string
	Quoted   bool // some cell began with a quote
	Unclosed bool // such a quote was not closed
}

// Split reads the first row of data and returns its length, with one byte of line end.
func (r *Row) Split(data []byte, separator byte) int {
	text := bytestring.View(data)
	r.Quoted = false
	r.Unclosed = false
	cells := r.Cells[:0]
	cellStart := 0
	mayHaveSpaces := false
	for window := 0; window < len(text); {
		nextWindow := window + windowSize
		marks := specialBytes(data[window:], separator)
		if !mayHaveSpaces {
			cells, cellStart, marks = appendPlainCells(cells, text, cellStart, window, marks, separator)
		}
		for ; marks != 0; marks &= marks - 1 {
			i := window + bits.TrailingZeros64(marks)
			if c := text[i]; c == separator || IsLineEnd(c) {
				cell := text[cellStart:i]
				if mayHaveSpaces {
					cell = strings.Trim(cell, " ")
					mayHaveSpaces = false
				}
				cells = append(cells, cell)
				cellStart = i + 1
				if c != separator {
					r.Cells = cells
					return cellStart
				}
				continue
			}
			if text[i] != '"' || strings.TrimLeft(text[cellStart:i], " ") != "" {
				mayHaveSpaces = true
				continue
			}
			cell, length := r.unquote(text[i:], separator)
			if length == 0 {
				continue
			}
			cells = append(cells, cell)
			end := i + length
			if end == len(text) || text[end] != separator {
				r.Cells = cells
				return min(end+1, len(text))
			}
			cellStart = end + 1
			mayHaveSpaces = false
			nextWindow = cellStart // the remaining marks may lie inside the cell
			break
		}
		window = nextWindow
	}
	cells = append(cells, strings.Trim(text[cellStart:], " "))
	r.Cells = cells
	return len(text)
}

// appendPlainCells appends the cells that end at the first marks of a window, as long as those
// are separators and cells has room. It returns where the next cell starts, and the other marks.
// Since it calls nothing, its loop stays in registers, which halves the time of a split.
func appendPlainCells(cells []string, text string, start, window int, marks uint64, separator byte) ([]string, int, uint64) {
	for ; marks != 0 && len(cells) < cap(cells); marks &= marks - 1 {
		end := window + bits.TrailingZeros64(marks)
		if text[end] != separator {
			break
		}
		cells = cells[:len(cells)+1]
		cells[len(cells)-1] = text[start:end]
		start = end + 1
	}
	return cells, start, marks
}

// unquote returns the quoted cell that text begins with, and its length up to the
// separator or line end. That is 0 if the quote is never closed.
func (r *Row) unquote(text string, separator byte) (cell string, length int) {
	r.Quoted = true
	length, state := scanQuoted(text, separator)
	if state != closedQuote {
		r.Unclosed = true
		return "", 0
	}
	cell = strings.TrimSpace(strings.ReplaceAll(text[1:length-1], `""`, `"`))
	afterSpaces := strings.TrimLeft(text[length:], " ")
	return cell, len(text) - len(afterSpaces)
}

// quoteState is what became of a quote at the start of a cell.
type quoteState uint8

const (
	closedQuote quoteState = iota
	openQuote              // the text ended first, so more of it may close the quote
	strayQuote             // the next quote does not end a cell, or is too far away
)

// scanQuoted looks for the end of the quoted cell that text begins with. If the quote is
// closed, length includes both quotes.
func scanQuoted(text string, separator byte) (length int, state quoteState) {
	lines := 0
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\n':
			lines++
			if lines > maxQuotedLines {
				return 0, strayQuote
			}
		case '"':
			if strings.HasPrefix(text[i:], `""`) {
				i++
				continue
			}
			rest := strings.TrimLeft(text[i+1:], " ")
			if rest != "" && !endsCell(rest[0], separator) {
				return 0, strayQuote
			}
			return i + 1, closedQuote
		}
	}
	return 0, openQuote
}

func endsCell(c, separator byte) bool { return c == separator || IsLineEnd(c) }

// AllEmpty reports whether no cell has any text.
func AllEmpty(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}
