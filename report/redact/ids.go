package redact

import (
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// writeIDs writes the ids of a span. OTLP demands hex ids, so any other is hashed, and
// its text goes into the seal.
func (e *Encoder) writeIDs(r *record.Record) {
	e.out.Key("traceId").Append(`"`)
	e.out = append(e.out, e.trace.hex...)
	e.out.Append(`"`)
	e.seal = append(e.seal, e.trace.seal...)
	if !r.Flags.Has(record.Attachment) && r.ID != 0 {
		e.writeSpanID("spanId", "id", r.ID)
		e.writeSpanID("parentSpanId", "parent", r.Parent)
		return
	}
	// A log gets an id of its own, so that other tools take it for a child of its span
	// rather than a second copy of it.
	e.logs++
	e.writeHex("spanId", record.KeyOf(e.trace.text, strconv.Itoa(e.logs), e.salt).ID())
	e.seal = record.AppendSealID(e.seal, "id", e.mask.Value(field.SpanID, e.symbols.IDText(r.ID)))
	e.seal = record.AppendSealID(e.seal, "parent", e.mask.Value(field.SpanID, e.symbols.IDText(r.Parent)))
	e.writeSpanID("parentSpanId", "id", r.ID)
}

// traceID is the id of the trace that was written last, in each of its spellings.
type traceID struct {
	symbol    record.Symbol
	text      string
	hex, seal []byte
}

// setTrace prepares the id of a record's trace. One that is a hash of private text becomes a
// pseudonym, and the record then loses its mark.
func (e *Encoder) setTrace(r *record.Record) {
	const hexDigits = 32
	isHidden := e.mask.HidesTrace(r.Flags)
	if isHidden {
		r.Flags &^= record.HashedTrace
	}
	t := &e.trace
	if t.hex != nil && t.symbol == r.Trace {
		return
	}
	*t = traceID{symbol: r.Trace, text: e.symbols.Text(r.Trace), hex: t.hex[:0], seal: t.seal[:0]}
	if isHidden {
		t.text = field.Pseudonym(t.text)
	}
	if len(t.text) == hexDigits && strings.Trim(t.text, "0123456789abcdef") == "" {
		t.hex = append(t.hex, t.text...)
		return
	}
	t.text = e.mask.Value(field.TraceID, t.text)
	t.hex = appendHex(t.hex, uint64(record.KeyOf("trace", t.text)))
	t.hex = appendHex(t.hex, uint64(record.KeyOf(t.text, "trace")))
	t.seal = record.AppendSealID(t.seal, "trace", t.text)
}

// writeSpanID writes an id under a key, and if it is not hex, its text under a word of the seal.
func (e *Encoder) writeSpanID(key, sealWord string, id record.ID) {
	if id == 0 {
		return
	}
	if text, ok := e.symbols.TextOf(id); ok {
		text = e.mask.Value(field.SpanID, text)
		id = record.KeyOf(text).ID()
		e.seal = record.AppendSealID(e.seal, sealWord, text)
	}
	e.writeHex(key, id)
}

func (e *Encoder) writeHex(key string, id record.ID) {
	e.out.Key(key).Append(`"`)
	e.out = appendHex(e.out, uint64(id))
	e.out.Append(`"`)
}

func appendHex(dst []byte, value uint64) []byte {
	var bytes [8]byte
	binary.BigEndian.PutUint64(bytes[:], value)
	return hex.AppendEncode(dst, bytes[:])
}
