package jsontext

import (
	"errors"
	"io"
	"slices"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// A large document is read as many small ones. Each repeats the document's
// envelope around a few of its records, so no format needs to know.

// pieceSize is about how large the small documents are.
const pieceSize = 192 << 10

// holdsRecords reports whether a key's value may be divided. Anything else is part
// of one record, and stays whole.
func holdsRecords(key string) bool {
	switch key {
	case "resourceSpans", "resource_spans", "batches", "scopeSpans", "scope_spans", "instrumentationLibrarySpans",
		"resourceLogs", "resource_logs", "scopeLogs", "scope_logs", "logRecords", "log_records",
		"trace", "result", "observations", "post", "patch":
		return true
	}
	return slices.Contains(envelopes, key)
}

// LargeStart implements reader.Divider.
func (s *Syntax) LargeStart(data []byte) int {
	// Many small values may share one long line.
	for at := 0; ; {
		start := valueStart(data[at:], len(data)-at)
		if start < 0 {
			return len(data)
		}
		length, err := reader.Extent(reader.View(data[at+start:]))
		if err != nil {
			return at + start
		}
		at += start + length
	}
}

// Divide implements reader.Divider.
func (s *Syntax) Divide(r io.Reader) (reader.Division, error) {
	c := &cursor{source: r, buffer: make([]byte, 0, 256<<10)}
	pieces := c.divide(0)
	if c.err != nil && !errors.Is(c.err, io.EOF) {
		return reader.Division{}, c.err
	}
	if pieces == nil {
		pieces = []reader.Piece{{Parts: []reader.Part{{Length: c.offset()}}}}
	}
	return reader.Division{Pieces: pieces, Length: c.offset(), Lines: c.line(), CutOff: c.cutOff, Unread: c.buffer[c.at:]}, nil
}

// maxEnvelope is how deep the records of a document may lie.
const maxEnvelope = 12

// divide reads one value, and returns its pieces, or nil if it stays whole.
func (c *cursor) divide(depth int) []reader.Piece {
	switch first := c.peek(); {
	case first == '[' && depth < maxEnvelope:
		return c.divideArray(depth)
	case first == '{' && depth < maxEnvelope:
		return c.divideObject(depth)
	}
	c.skipValue()
	return nil
}

func (c *cursor) divideArray(depth int) (pieces []reader.Piece) {
	add := func(line int, parts ...reader.Part) {
		pieces = append(pieces, reader.Piece{Line: line, Parts: slices.Concat([]reader.Part{{Literal: "["}}, parts, []reader.Part{{Literal: "]"}})})
	}
	var run reader.Part // small elements that are in no piece yet
	var runLine int
	flush := func() {
		if run.Length > 0 {
			add(runLine, run)
		}
		run = reader.Part{}
	}
	for c.at++; c.nextItem(); {
		start := c.offset()
		if run.Length == 0 {
			run.Offset, runLine = start, c.line()
		}
		if inner := c.divide(depth + 1); inner != nil {
			flush()
			for _, piece := range inner {
				add(piece.Line, piece.Parts...)
			}
		} else if !c.cutOff {
			if run.Length = c.offset() - run.Offset; run.Length >= pieceSize {
				flush()
			}
		}
	}
	if pieces != nil {
		flush()
	}
	return pieces
}

func (c *cursor) divideObject(depth int) (pieces []reader.Piece) {
	// The object is envelope[0], a divided value, envelope[1], and so on.
	var envelope []reader.Part
	var divided [][]reader.Piece
	from := c.offset()
	for c.at++; c.nextItem(); {
		listsRecords := holdsRecords(c.key())
		start := c.offset()
		if !listsRecords {
			c.skipValue()
		} else if inner := c.divide(depth + 1); inner != nil {
			envelope, divided = append(envelope, reader.Part{Offset: from, Length: start - from}), append(divided, inner)
			from = c.offset()
		}
	}
	if divided == nil {
		return nil
	}
	if envelope = append(envelope, reader.Part{Offset: from, Length: c.offset() - from}); c.cutOff {
		envelope[len(divided)] = reader.Part{Literal: "}"}
	}
	var size int64
	for _, part := range envelope {
		size += part.Length
	}
	if size > 4*pieceSize || len(divided) > maxEnvelope {
		return nil // repeating this much would cost more than dividing saves
	}
	for chosen, inner := range divided {
		for _, piece := range inner {
			parts := []reader.Part{envelope[0]}
			for i := range divided {
				if i == chosen {
					parts = append(parts, piece.Parts...)
				} else {
					parts = append(parts, reader.Part{Literal: "[]"})
				}
				parts = append(parts, envelope[i+1])
			}
			pieces = append(pieces, reader.Piece{Parts: parts, Line: piece.Line})
		}
	}
	return pieces
}
