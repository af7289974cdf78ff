package jsontext

import (
	"errors"
	"io"
	"slices"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// A large document is read as many small ones, the pieces. Each piece repeats the
// document's surrounding text around a few of its records, so no format needs to know.

const (
	// pieceSize is about how large a piece is.
	pieceSize = 192 << 10
	// maxSurrounding is how much text of one object may be repeated in each piece.
	maxSurrounding = 4 * pieceSize
	// maxRecordDepth is how deep the records of a document may lie.
	maxRecordDepth = 12
	// maxDividedMembers is how many members of one object may be divided.
	maxDividedMembers = 12
	cursorBufferSize  = 256 << 10
)

// holdsRecords reports whether the value of a key may be divided. Any other value is part
// of one record, and stays whole.
func holdsRecords(key string) bool {
	switch key {
	case "resourceSpans", "resource_spans", "batches", "scopeSpans", "scope_spans", "instrumentationLibrarySpans",
		"resourceLogs", "resource_logs", "scopeLogs", "scope_logs", "logRecords", "log_records",
		"trace", "result", "observations", "post", "patch":
		return true
	}
	return slices.Contains(listKeys, key)
}

// LargeStart implements reader.Divider.
func (s *Syntax) LargeStart(data []byte) int {
	// Many small values may share one long line, so it skips those that are complete.
	for at := 0; ; {
		start := valueStart(data[at:], len(data)-at)
		if start < 0 {
			return len(data)
		}
		at += start
		length, err := jsontree.Extent(bytestring.View(data[at:]))
		if err != nil {
			return at
		}
		at += length
	}
}

// Divide implements reader.Divider.
func (s *Syntax) Divide(r io.Reader) (reader.Division, error) {
	c := &cursor{source: r, buffer: make([]byte, 0, cursorBufferSize)}
	pieces := c.divideValue(0)
	if c.err != nil && !errors.Is(c.err, io.EOF) {
		return reader.Division{}, c.err
	}
	if pieces == nil {
		pieces = []reader.Piece{{Parts: []reader.Part{c.partFrom(0)}}}
	}
	return reader.Division{Pieces: pieces, Length: c.offset(), Lines: c.line(), CutOff: c.cutOff, Unread: c.buffer[c.at:]}, nil
}

// partFrom returns the text from an offset up to the cursor.
func (c *cursor) partFrom(offset int64) reader.Part {
	return reader.Part{Offset: offset, Length: c.offset() - offset}
}

// divideValue moves past one value, and returns its pieces, or nil if it stays whole.
func (c *cursor) divideValue(depth int) []reader.Piece {
	switch first := c.peek(); {
	case first == '[' && depth < maxRecordDepth:
		return c.divideArray(depth)
	case first == '{' && depth < maxRecordDepth:
		return c.divideObject(depth)
	}
	c.skipValue()
	return nil
}

// divideArray makes a piece of each run of small elements, and of each piece of a large one.
func (c *cursor) divideArray(depth int) (pieces []reader.Piece) {
	addInBrackets := func(line int, parts ...reader.Part) {
		parts = slices.Concat([]reader.Part{{Literal: "["}}, parts, []reader.Part{{Literal: "]"}})
		pieces = append(pieces, reader.Piece{Line: line, Parts: parts})
	}
	var run reader.Part // the small elements that are in no piece yet
	var runLine int
	endRun := func() {
		if run.Length > 0 {
			addInBrackets(runLine, run)
		}
		run = reader.Part{}
	}
	c.at++
	items := 0
	for ; c.nextItem(); items++ {
		if run.Length == 0 {
			run.Offset = c.offset()
			runLine = c.line()
		}
		if inner := c.divideValue(depth + 1); inner != nil {
			endRun()
			for _, piece := range inner {
				addInBrackets(piece.Line, piece.Parts...)
			}
		} else if !c.cutOff {
			run = c.partFrom(run.Offset)
			if run.Length >= pieceSize {
				endRun()
			}
		}
	}
	if pieces != nil {
		endRun()
		pieces[0].ListLength = items
	}
	return pieces
}

// divideObject makes a piece of each piece of the members that hold records.
func (c *cursor) divideObject(depth int) []reader.Piece {
	// The object's text is surrounding[0], divided[0], surrounding[1], and so on.
	var surrounding []reader.Part
	var divided [][]reader.Piece
	from := c.offset()
	c.at++
	for c.nextItem() {
		if !holdsRecords(c.readKey()) {
			c.skipValue()
			continue
		}
		before := c.partFrom(from)
		if inner := c.divideValue(depth + 1); inner != nil {
			surrounding = append(surrounding, before)
			divided = append(divided, inner)
			from = c.offset()
		}
	}
	if divided == nil {
		return nil
	}
	end := c.partFrom(from)
	if c.cutOff {
		end = reader.Part{Literal: "}"}
	}
	surrounding = append(surrounding, end)

	var size int64
	for _, part := range surrounding {
		size += part.Length
	}
	if size > maxSurrounding || len(divided) > maxDividedMembers {
		return nil // repeating this much would cost more than dividing saves
	}
	return surround(divided, surrounding)
}

// surround puts an object's surrounding text around each piece of each divided member. The
// other divided members are empty in that piece.
func surround(divided [][]reader.Piece, surrounding []reader.Part) (pieces []reader.Piece) {
	for member, inner := range divided {
		for _, piece := range inner {
			parts := []reader.Part{surrounding[0]}
			for i := range divided {
				if i == member {
					parts = append(parts, piece.Parts...)
				} else {
					parts = append(parts, reader.Part{Literal: "[]"})
				}
				parts = append(parts, surrounding[i+1])
			}
			pieces = append(pieces, reader.Piece{Parts: parts, Line: piece.Line, ListLength: piece.ListLength})
		}
	}
	return pieces
}
