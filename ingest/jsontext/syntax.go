// Package jsontext reads text that holds JSON values: one document, one value a line, or
// indented values back to back, with any other output between them.
//
// cut.go splits the text into segments, each of which is usually one value. decode.go
// hands each object to its format, and salvage.go finds the values in a segment that is
// more or less than one. terminal.go first removes colours and line prefixes. divide.go
// takes apart a document that is too large to parse, with the scanner in cursor.go.
package jsontext

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// Syntax hands each JSON object to the first format that matches it, so one file may mix
// formats.
type Syntax struct {
	formats      []*reader.Format
	formatsByKey map[string]reader.FormatSet // those that list a key in their Keys
	keyless      reader.FormatSet            // those that have no Keys
	textFormats  []*reader.Format            // those that have DecodeText
	lineFormats  []LineFormat
	terminal     *terminalSyntax
}

// LineFormat reads a line that is not JSON, such as one of key=value pairs.
type LineFormat struct {
	Match  func(line []byte) bool
	Decode func(b *reader.Batch, line []byte)
}

// New returns the syntax of up to reader.MaxFormats formats, which are tried in order.
func New(formats []*reader.Format, lineFormats ...LineFormat) *Syntax {
	if len(formats) > reader.MaxFormats {
		panic(fmt.Sprintf("jsontext: more than %d formats", reader.MaxFormats))
	}
	s := &Syntax{formats: formats, formatsByKey: map[string]reader.FormatSet{}, lineFormats: lineFormats}
	s.terminal = &terminalSyntax{s}
	for i, format := range formats {
		for _, key := range format.Keys {
			s.formatsByKey[key] |= 1 << i
		}
		if len(format.Keys) == 0 {
			s.keyless |= 1 << i
		}
		if format.DecodeText != nil {
			s.textFormats = append(s.textFormats, format)
		}
	}
	return s
}

const (
	// sniffLimit is how much plain text shows that a file has no header of another syntax.
	sniffLimit = 64 << 10
	// binaryLimit is how far into a file a zero byte shows that it is not text.
	binaryLimit = 512
)

// Sniff is a reader.Sniffer. It accepts any text, as soon as that shows a record or has
// gone on for long enough.
func (s *Syntax) Sniff(head []byte, flow reader.Flow) reader.Syntax {
	head = head[:min(len(head), sniffLimit)]
	if bytes.IndexByte(head[:min(len(head), binaryLimit)], 0) >= 0 {
		return nil
	}
	plain := withoutDecoration(head)
	end, found := s.firstRecordLine(plain)
	switch {
	case !found && flow != reader.Ended && len(head) < sniffLimit:
		return nil
	case bytes.Equal(plain[:end], head[:end]):
		return s
	}
	return s.terminal
}

// firstRecordLine returns the end of the first line in which a record begins, or else that of text.
func (s *Syntax) firstRecordLine(text []byte) (end int, found bool) {
	for line := range bytes.Lines(text) {
		if valueStart(text[end:], len(line)) >= 0 || s.lineFormatOf(line) != nil {
			return end + len(line), true
		}
		end += len(line)
	}
	return end, false
}

// lineFormatOf returns the first line format that matches, or nil.
func (s *Syntax) lineFormatOf(line []byte) *LineFormat {
	if i := slices.IndexFunc(s.lineFormats, func(format LineFormat) bool { return format.Match(line) }); i >= 0 {
		return &s.lineFormats[i]
	}
	return nil
}
