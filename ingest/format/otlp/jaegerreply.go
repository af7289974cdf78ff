package otlp

import (
	"github.com/tracewalk/tracewalk/ingest/jsontext"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// jaegerReply is the format of a request under the key "result", as Jaeger's API v3 answers.
// The traces of a search are mixed in one such request, or spread over several.
var jaegerReply = &reader.Format{
	Name:        jsonName,
	MayReuseIDs: true,
	NewReducer:  func(reader.File) reader.Reducer { return traceCounter{} },
}

// traceCounter finds out whether a saved search has reached its limit.
type traceCounter map[record.Symbol]struct{}

// Reduce implements reader.Reducer.
func (c traceCounter) Reduce(d *reader.Draft, emit func(*record.Record)) {
	if len(c) <= jsontext.LargestUsualLimit {
		c[d.Trace] = struct{}{}
	}
	emit(&d.Record)
}

// Review implements reader.Reviewer.
func (c traceCounter) Review() record.Doubt {
	if jsontext.IsUsualLimit(len(c)) {
		return jsontext.FullSearch
	}
	return record.Doubt{}
}
