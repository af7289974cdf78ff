package reader

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format is one kind of record. Only Name is needed if the records are not JSON.
type Format struct {
	Name string
	// Keys are top-level keys, one of which every record of the format has. They spare
	// other records the call to Match. A format without any is always tried.
	Keys []string
	// Match reports whether a JSON object is of this format. Nil accepts any.
	Match func(record *fastjson.Value) bool
	// Decode adds the record's drafts to b. It reports faults through b.Skip and b.Warn.
	Decode func(b *Batch, record *fastjson.Value)
	// DecodeText, if set, is offered the text of an object or an array before that is
	// parsed. It decodes only records that Match would accept, and reports whether it did.
	DecodeText func(b *Batch, text []byte) bool
	// NewReducer is set by a format that needs state. It is called once for each file.
	NewReducer func(file File) Reducer
	// MayReuseIDs says that the Reducer passes on a user's own ids, which different spans may share.
	MayReuseIDs bool
	// Fallback marks a format that accepts almost any record.
	Fallback bool
	// Exclusive marks a format whose files hold nothing else. What a fallback format
	// finds in such a file is a stray line, and is left out, unless it is a log line that
	// names a trace.
	Exclusive bool
	// WrittenAlone marks an Exclusive format whose files no other program prints to. A line with
	// token counts that is left out of one raises UnknownLine.
	WrittenAlone bool
}

// FormatSet has a bit for each position in a list of up to MaxFormats formats.
type FormatSet uint64

// MaxFormats is how many formats a FormatSet has room for.
const MaxFormats = 64

// Draft is a decoded record. If its format has no Reducer, it goes to the store as it is.
// If it has no Trace, it joins one that is named after its file.
type Draft struct {
	record.Record
	Format *Format
	// Payload is any data for the format's Reducer. It must not point into the JSON or the block.
	Payload any
	// RunOnly says that Trace is only the id of a run, within which span ids may start again.
	RunOnly bool
	// SideCall numbers, from 1, a call that the provider made on behalf of the draft before,
	// such as one to an advisor. It has the Payload of that draft.
	SideCall uint32
	// OnlyScores says that the draft is no span, and only carries Scores.
	OnlyScores bool
	Scores     []record.Score
}

// IsFlat reports whether an object has a key that makes it a flat record: an id that
// places it in a trace, or a token count. A format whose own keys are common words uses
// it in Match, to leave such records to the flat format.
func IsFlat(v *fastjson.Value) (flat bool) {
	v.GetObject().Visit(func(key []byte, _ *fastjson.Value) {
		switch m := field.Lookup(bytestring.View(key)).Meaning; m {
		case field.TraceID, field.SpanID, field.RequestID, field.Run:
			flat = true
		default:
			flat = flat || m.IsCount()
		}
	})
	return flat
}
