package reader

import (
	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/model/record"
)

// TraceID returns the symbol of a trace id in hex, base64 or any other text. An
// id of zeros is none.
func (b *Batch) TraceID(text string) record.Symbol {
	return *b.traces.Get(text)
}

// SpanID returns the ID of a span id in hex, base64 or any other text. An id of
// zeros is none.
func (b *Batch) SpanID(text string) record.ID {
	if id, ok := record.HexID(text); ok {
		return id
	}
	return b.IDs.ID(scalar.SpanID(text))
}
