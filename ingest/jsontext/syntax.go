// Package jsontext reads text that holds JSON values: one document, one a line, or
// indented ones back to back, with any other output between them.
package jsontext

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// Syntax hands each JSON object to the first format that matches it, so one file
// may mix formats.
type Syntax struct {
	formats []*reader.Format
	always  uint64           // the formats that have no Keys
	byText  []*reader.Format // those that have DecodeText
	lines   []LineFormat

	decorated *decorated
}

// LineFormat reads a line that is not JSON, such as one of key=value pairs.
type LineFormat struct {
	Match  func(line []byte) bool
	Decode func(b *reader.Batch, line []byte)
}

// New returns the syntax of up to 63 formats, which are tried in order.
func New(formats []*reader.Format, lines ...LineFormat) *Syntax {
	s := &Syntax{formats: formats, lines: lines}
	s.decorated = &decorated{s}
	for i, format := range formats {
		if len(format.Keys) == 0 {
			s.always |= 1 << i
		}
		if format.DecodeText != nil {
			s.byText = append(s.byText, format)
		}
	}
	return s
}

// sniffLimit is how much plain text settles that a file has no header of another syntax.
const sniffLimit = 64 << 10

// Sniff accepts any text, as soon as it shows a record or has gone on for long enough.
func (s *Syntax) Sniff(head []byte, flow reader.Flow) reader.Syntax {
	head = head[:min(len(head), sniffLimit)]
	if bytes.IndexByte(head[:min(len(head), 512)], 0) >= 0 {
		return nil
	}
	plain, end, found := undecorated(head), 0, false
	for line := range bytes.Lines(plain) {
		found = valueStart(plain[end:], len(line)) >= 0 || s.lineFormat(line) != nil
		if end += len(line); found {
			break
		}
	}
	switch {
	case !found && flow != reader.Ended && len(head) < sniffLimit:
		return nil
	case bytes.Equal(plain[:end], head[:end]):
		return s
	}
	return s.decorated
}

func (s *Syntax) lineFormat(line []byte) *LineFormat {
	if i := slices.IndexFunc(s.lines, func(format LineFormat) bool { return format.Match(line) }); i >= 0 {
		return &s.lines[i]
	}
	return nil
}

// decoder is one goroutine's state.
type decoder struct {
	syntax     *Syntax
	batch      *reader.Batch
	parser     reader.Parser
	signatures []uint64 // by the number of a key; 0 until that is first seen
}

// Decode implements reader.Syntax.
func (s *Syntax) Decode(b *reader.Batch, block []byte) reader.Syntax {
	d := reader.State[decoder](b)
	if d.syntax != s {
		*d = decoder{syntax: s, batch: b}
	}
	for start := 0; start < len(block); {
		end := segmentEnd(block, start)
		d.segment(block, start, end)
		start = end
	}
	if len(block) > retainLimit {
		d.parser = reader.Parser{}
	}
	return s
}

// retainLimit is the largest block whose parse is kept for reuse.
const retainLimit = 8 << 20

// signature returns the formats that a top-level key points to.
func (d *decoder) signature(key *reader.Key) uint64 {
	formats := uint64(known)
	for i, format := range d.syntax.formats {
		if slices.Contains(format.Keys, key.Text) {
			formats |= 1 << i
		}
	}
	if n := key.Number(); n > 0 {
		d.signatures = append(d.signatures, make([]uint64, max(n+1-len(d.signatures), 0))...)
		d.signatures[n] = formats
	}
	return formats
}

// known is a bit that no format has.
const known = 1 << 63

func (d *decoder) segment(block []byte, start, end int) {
	start = skipSpace(block, start)
	if start >= end {
		return
	}
	if text := block[start:end]; text[0] == '{' || text[0] == '[' {
		if d.batch.Offset = start; d.text(text) {
			return
		}
		if v, err := d.parser.Parse(reader.View(text)); err == nil {
			d.value(v)
			return
		}
	}
	d.salvage(block[:end], start)
}

// text reports whether a format has taken a record without its tree.
func (d *decoder) text(text []byte) bool {
	for _, format := range d.syntax.byText {
		if d.batch.Format = format; format.DecodeText(d.batch, text) {
			return true
		}
	}
	return false
}

// envelopes are the keys under which a page or a dump may hold a list of records.
var envelopes = []string{
	"data", "traces", "records", "items", "results", "runs", "rows", "calls", "spans",
	"trace", "logs", "entries", "steps", "llm_calls", "model_calls", "turns", "events", "requests", "iterations",
}

// value decodes an object, or each element of an array. Any other value is ignored.
func (d *decoder) value(v *fastjson.Value) {
	object := v.GetObject()
	if object == nil {
		for _, element := range v.GetArray() {
			d.value(element)
		}
		return
	}
	b, candidates := d.batch, d.syntax.always
	for _, member := range b.List(object) {
		if n := member.Key.Number(); n < len(d.signatures) && d.signatures[n] != 0 {
			candidates |= d.signatures[n]
		} else {
			candidates |= d.signature(member.Key)
		}
	}
	for candidates &^= known; candidates != 0; candidates &= candidates - 1 {
		format := d.syntax.formats[bits.TrailingZeros64(candidates)]
		if format.Match != nil && !format.Match(v) {
			continue
		}
		drafts, faults := len(b.Drafts), len(b.Faults)
		b.Format = format
		if format.Decode(b, v); !format.Loose || len(b.Drafts) > drafts || len(b.Faults) > faults {
			if b.Witness != nil && len(b.Drafts) == drafts+1 {
				b.Witness(v)
			}
			return
		}
	}
	for _, key := range envelopes {
		if list := v.Get(key); list != nil {
			d.value(list)
		}
	}
}
