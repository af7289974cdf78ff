package jsontext

import (
	"math/bits"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// decoder is one goroutine's state.
type decoder struct {
	syntax *Syntax
	batch  *reader.Batch
	parser jsontree.Parser
}

// maxRetainedBlock is the largest block after which the parser's memory is kept for reuse.
const maxRetainedBlock = 8 << 20

// Decode implements reader.Syntax.
func (s *Syntax) Decode(b *reader.Batch, block []byte) reader.Syntax {
	d := reader.State[decoder](b)
	if d.syntax != s {
		*d = decoder{syntax: s, batch: b}
		b.ResetKeys(s.formatsByKey)
	}
	for start := 0; start < len(block); {
		end := segmentEnd(block, start)
		d.decodeSegment(block[:end], start)
		start = end
	}
	if len(block) > maxRetainedBlock {
		d.parser = jsontree.Parser{}
	}
	return s
}

// decodeSegment decodes data[start:]. What lies before start is earlier text of the block.
func (d *decoder) decodeSegment(data []byte, start int) {
	start = skipSpace(data, start)
	if start == len(data) {
		return
	}
	if text := data[start:]; text[0] == '{' || text[0] == '[' {
		d.batch.Offset = start
		if d.decodeUnparsed(text) {
			return
		}
		if v, err := d.parser.Parse(bytestring.View(text)); err == nil {
			d.decodeValue(v)
			return
		}
	}
	d.salvage(data, start)
}

// decodeUnparsed offers text to the formats that need no tree, and reports whether one took it.
func (d *decoder) decodeUnparsed(text []byte) bool {
	for _, format := range d.syntax.textFormats {
		d.batch.Format = format
		if format.DecodeText(d.batch, text) {
			return true
		}
	}
	return false
}

// listKeys are the keys under which a page of an API, or a dump, may hold a list of records.
var listKeys = []string{
	"data", "traces", "records", "items", "results", "runs", "rows", "calls", "spans",
	"trace", "logs", "entries", "steps", "llm_calls", "model_calls", "turns", "events", "requests", "iterations",
}

// IsPage reports whether an object has a key under which records are looked for, if no format reads it.
func IsPage(object *fastjson.Value) bool { return jsontree.First(object, listKeys...) != nil }

// decodeValue decodes an object, or each element of an array. If no format reads an
// object, it looks for records inside it. Any other value is ignored.
func (d *decoder) decodeValue(v *fastjson.Value) {
	object := v.GetObject()
	if object == nil {
		d.doubtFullSearch(v.GetArray())
		for _, element := range v.GetArray() {
			d.decodeValue(element)
		}
		return
	}
	_, withKnownKey := d.batch.ListMembers(object)
	for candidates := withKnownKey | d.syntax.keyless; candidates != 0; {
		first := bits.TrailingZeros64(uint64(candidates))
		if d.decodeAs(d.syntax.formats[first], v) {
			return
		}
		candidates &^= 1 << first
	}
	draftsBefore := len(d.batch.Drafts)
	for _, key := range listKeys {
		if list := v.Get(key); list != nil {
			d.decodeValue(list)
		}
	}
	if len(d.batch.Drafts) > draftsBefore {
		d.doubtPartialReply(v)
	}
}

// decodeAs decodes a record if it is of this format, and reports whether it is. A fallback
// format shows that by making a draft or a fault of it.
func (d *decoder) decodeAs(format *reader.Format, record *fastjson.Value) bool {
	if format.Match != nil && !format.Match(record) {
		return false
	}
	b := d.batch
	draftsBefore := len(b.Drafts)
	faultsBefore := len(b.Faults)
	b.Format = format
	format.Decode(b, record)
	if b.OnRecord != nil && len(b.Drafts) == draftsBefore+1 {
		b.OnRecord(record)
	}
	return !format.Fallback || len(b.Drafts) > draftsBefore || len(b.Faults) > faultsBefore
}
