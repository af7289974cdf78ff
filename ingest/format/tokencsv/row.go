package tokencsv

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// row splits lines into cells without allocating, which encoding/csv does for each
// row and which would double the time of a large file.
type row struct {
	cells []string
	// unclosed says that a quote was opened and not closed on the way.
	unclosed bool
	quoted   bool // a cell was
}

// maxQuotedLines bounds a quoted cell, so that a stray quote loses only its own row.
const maxQuotedLines = 200

// maxRow is the length past which a row is taken for a broken one.
const maxRow = 8 << 20

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// lineLength returns the length of the first line, with its end.
func lineLength(data []byte) int {
	for _, end := range [...]byte{'\n', '\r'} {
		if i := bytes.IndexByte(data, end); i >= 0 {
			data = data[:i+1]
		}
	}
	return len(data)
}

// wholeLines returns the length of text up to its last line end.
func wholeLines(text string) int {
	if !strings.Contains(text, "\n") && !strings.Contains(text, "\r") {
		return 0 // found many times faster than by looking backwards
	}
	return strings.LastIndexAny(text, "\r\n") + 1
}

// split reads the first row of data and returns its length, with its line end.
func (r *row) split(data []byte, separator byte) int {
	text := reader.View(data)
	r.unclosed, r.quoted = false, false
	cells, start, spaced := r.cells[:0], 0, false
	for base := 0; base < len(text); base += 64 {
		for marks := marksIn(data[base:], separator); marks != 0; marks &= marks - 1 {
			i := base + bits.TrailingZeros64(marks)
			switch c := text[i]; {
			case c == separator || isLineEnd(c):
				cell := text[start:i]
				if spaced {
					cell, spaced = strings.Trim(cell, " "), false
				}
				if cells, start = append(cells, cell), i+1; c != separator {
					r.cells = cells
					return start
				}
			case c == '"' && strings.TrimLeft(text[start:i], " ") == "":
				cell, length := r.unquote(text[i:], separator)
				if length == 0 {
					continue
				}
				cells, start, spaced = append(cells, cell), i+length+1, false
				if start > len(text) || text[start-1] != separator {
					r.cells = cells
					return min(start, len(text))
				}
				base, marks = start-64, 1 // go on after the cell
			default:
				spaced = true
			}
		}
	}
	cells = append(cells, strings.Trim(text[start:], " "))
	r.cells = cells
	return len(text)
}

// marksIn has a bit for each of the first 64 bytes that may end a cell or need care: the
// separator, quotes, spaces and control characters. Finding them eight bytes at a time,
// apart from the cells, keeps the varying lengths of those from stalling the processor.
func marksIn(data []byte, separator byte) (marks uint64) {
	if len(data) < 64 {
		var padded [64]byte
		copy(padded[:], data)
		return marksIn(padded[:], separator) & (1<<len(data) - 1)
	}
	const ones, low = 0x0101010101010101, 0x7F7F7F7F7F7F7F7F
	separators, window := uint64(separator)*ones, (*[64]byte)(data)
	for at := 0; at < 64; at += 8 {
		word := binary.LittleEndian.Uint64(window[at:])
		// The top bit of each byte is set where it is no separator, and where it is above '"'.
		other, above := (word&low^separators)+low, word&low+(0x7F-'"')*ones
		marks = marks>>8 | (^(other&above|word)&^low*0x0002040810204081)&(0xFF<<56)
	}
	return marks
}

// unquote returns the quoted cell that text begins with, and its length up to the
// separator or line end. That is 0 if the quote is never closed.
func (r *row) unquote(text string, separator byte) (string, int) {
	r.quoted = true
	length := quotedLength(text, separator)
	if length <= 0 {
		r.unclosed = true
		return "", 0
	}
	cell := strings.TrimSpace(strings.ReplaceAll(text[1:length-1], `""`, `"`))
	return cell, len(text) - len(strings.TrimLeft(text[length:], " "))
}

// quotedLength returns the length of the quoted cell that text begins with, or 0
// if no closing quote is found, or -1 if the one that is found does not end a cell.
func quotedLength(text string, separator byte) int {
	lines := 0
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\n':
			if lines++; lines > maxQuotedLines {
				return -1
			}
		case text[i] != '"':
		case i+1 < len(text) && text[i+1] == '"':
			i++
		default:
			if rest := strings.TrimLeft(text[i+1:], " "); rest != "" && rest[0] != separator && !isLineEnd(rest[0]) {
				return -1
			}
			return i + 1
		}
	}
	return 0
}

// Cut implements reader.Syntax. A row ends at a line end outside quotes.
func (l *layout) Cut(data []byte, _ int, flow reader.Flow) int {
	if flow == reader.Ended {
		return len(data)
	}
	text := reader.View(data)
	whole := wholeLines(text)
	if len(text)-whole > maxRow {
		return len(text)
	}
	for at := 0; ; {
		length := strings.IndexByte(text[at:whole], '"')
		if length < 0 {
			return whole
		}
		at += length
		before := strings.TrimRight(text[:at], " ")
		if before != "" && before[len(before)-1] != l.separator && !isLineEnd(before[len(before)-1]) {
			at++
			continue
		}
		if length = quotedLength(text[at:whole], l.separator); length != 0 {
			at += max(length, 1)
			continue
		}
		// The cell is still open. So may be an earlier one of its row, once that is cut.
		whole, at = wholeLines(text[:at]), 0
	}
}
