package proxy

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/ingest/format/responses"
	"github.com/tracewalk/tracewalk/ingest/jsontext"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// reply is what a response says, as far as it has come.
type reply struct {
	// facts has the model, the counts, the finish reason and any error. Its ids and times are not used.
	facts  record.Record
	detail record.Detail
	// finished says that the model's last word has come, even if the body was then cut off.
	finished bool

	size                 int // of the body that it was read from, as that came
	firstToken, lastByte time.Time
}

// responseSyntax reads whole responses, lines of JSON and server-sent events.
var responseSyntax = jsontext.New([]*reader.Format{responses.Format})

// replyReader reads responses, for one goroutine.
type replyReader struct {
	batch   *reader.Batch
	decoded reader.Decoded
}

// read returns all that can be read of a response, and the first problem with the rest.
func (rd *replyReader) read(e *exchange) (reply, error) {
	packed := e.response.current()
	r := reply{size: len(packed.data), lastByte: packed.timeAt(len(packed.data))}
	plain, err := packed.unpacked()
	if e.currentOutcome().streamed {
		r.firstToken = plain.timeAt(rd.endOfFirstToken(plain.data))
	}
	rd.decode(plain.data)
	rd.reduce(&r)
	for _, fault := range rd.decoded.Faults {
		if err == nil && fault.Cause != "" {
			err = errors.New(fault.Cause)
		}
	}
	return r, err
}

func (rd *replyReader) decode(data []byte) {
	rd.decoded, _ = rd.batch.Decode(responseSyntax, data, rd.decoded)
}

// reduce merges the drafts of a response into a reply. They are one call, whatever their ids.
func (rd *replyReader) reduce(r *reply) {
	merged := &record.Record{Labels: record.Labels{Flags: record.Running}}
	merge := func(part *record.Record) { merged = count.Merge(merged, new(*part)) }
	reducer := responses.Format.NewReducer(reader.File{Symbols: rd.batch.Symbols(), States: map[any]any{}})
	for i := range rd.decoded.Drafts {
		reducer.Reduce(&rd.decoded.Drafts[i], merge)
		r.detail.Merge(rd.decoded.Details[i], nil)
	}
	if withholder, ok := reducer.(reader.Withholder); ok {
		withholder.Release(merge)
	}
	r.facts = *merged
	r.finished = !merged.Flags.Has(record.Running)
}

// endOfFirstToken returns the end of the first line of a stream that has any of the model's
// output, or a length beyond the stream if there is none. Servers send other events earlier.
func (rd *replyReader) endOfFirstToken(stream []byte) int {
	end := 0
	for line := range bytes.Lines(stream) {
		end += len(line)
		// The reader skips the Responses API's deltas, since its last event repeats them.
		if bytes.Contains(line, []byte(`.delta"`)) {
			return end
		}
		rd.decode(line)
		if slices.ContainsFunc(rd.decoded.Details, hasOutput) {
			return end
		}
	}
	return end + 1
}

func hasOutput(detail record.Detail) bool {
	return slices.ContainsFunc(detail.Attributes, func(a record.Attribute) bool {
		return strings.HasPrefix(a.Key, reader.OutputKey)
	})
}
