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
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 {
		return i + 1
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
	*r = row{cells: r.cells[:0]}
	for i := 0; ; i++ {
		for i < len(text) && text[i] == ' ' {
			i++
		}
		start, cell := i, ""
		quoted := i < len(text) && text[i] == '"'
		if quoted {
			r.quoted = true
			if length := quotedLength(text[i:], separator); length > 0 {
				cell, i = strings.TrimSpace(strings.ReplaceAll(text[i+1:i+length-1], `""`, `"`)), i+length
			} else {
				quoted, r.unclosed = false, true
			}
		}
		i = cellEnd(data, i, separator)
		if !quoted {
			end := i
			for end > start && text[end-1] == ' ' {
				end--
			}
			cell = text[start:end]
		}
		r.cells = append(r.cells, cell)
		if i == len(text) {
			return i
		}
		if text[i] != separator {
			return i + 1
		}
	}
}

// cellEnd returns the next separator or line end from i on. It looks at eight bytes
// at once, which most cells fit in.
func cellEnd(data []byte, i int, separator byte) int {
	const ones = 0x0101010101010101
	for ; i+8 <= len(data); i += 8 {
		word := binary.LittleEndian.Uint64(data[i:])
		a, b, c := word^(uint64(separator)*ones), word^('\n'*ones), word^('\r'*ones)
		if zeros := ((a-ones)&^a | (b-ones)&^b | (c-ones)&^c) & (0x80 * ones); zeros != 0 {
			return i + bits.TrailingZeros64(zeros)/8
		}
	}
	for i < len(data) && data[i] != separator && !isLineEnd(data[i]) {
		i++
	}
	return i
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
