package proxy

import (
	"bytes"
	"cmp"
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

// reply is what a response says, as far as it has been read. Its zero value has read nothing.
type reply struct {
	// facts has the model, the counts, the finish reason and any error. Its ids and times are not used.
	facts                record.Record
	detail               record.Detail
	firstToken, lastByte time.Time
	problem              error // the first thing that could not be read

	reducer  reader.Reducer
	received int // bytes of the body, as it came
	decoded  int // bytes of the body, once decompressed
}

// finished reports whether the model's last word has come, even if the body was then cut off.
func (r *reply) finished() bool { return r.facts.Flags.Has(record.Ended) }

// merge adds a part of the response. All its parts are one call, whatever their ids.
func (r *reply) merge(part *record.Record) {
	next := *part
	next.IDIsChecked = true
	r.facts = *count.Merge(&r.facts, &next, nil)
}

// responseSyntax reads whole responses, lines of JSON and server-sent events.
var responseSyntax = jsontext.New([]*reader.Format{responses.Format})

// replyReader reads responses, for one goroutine.
type replyReader struct {
	batch   *reader.Batch
	decoded reader.Decoded
}

// read brings a reply up to date with its exchange. ended says that no more will come.
func (rd *replyReader) read(r *reply, e *exchange, ended bool) {
	outcome := e.currentOutcome()
	packed := e.response.current()
	// Only a stream can be read a part at a time.
	if r.reducer == nil || !outcome.streamed {
		*r = reply{reducer: responses.Format.NewReducer(reader.File{Symbols: rd.batch.Symbols(), States: map[any]any{}})}
		r.facts.Flags = record.Running
	}
	r.received = len(packed.data)
	r.lastByte = packed.timeAt(r.received)
	plain, err := packed.unpacked()
	r.problem = cmp.Or(r.problem, err)

	text := plain.data[min(r.decoded, len(plain.data)):]
	if outcome.streamed && !outcome.complete && !ended {
		text = text[:bytes.LastIndexByte(text, '\n')+1]
	}
	if outcome.streamed && r.firstToken.IsZero() {
		if end, found := rd.endOfFirstToken(text); found {
			r.firstToken = plain.timeAt(r.decoded + end)
		}
	}
	r.decoded += len(text)
	rd.decode(text)
	rd.reduce(r)
	if withholder, ok := r.reducer.(reader.Withholder); ok {
		withholder.Release(r.merge)
	}
}

func (rd *replyReader) decode(text []byte) {
	rd.decoded, _ = rd.batch.Decode(responseSyntax, text, rd.decoded)
}

// reduce adds what was last decoded to a reply.
func (rd *replyReader) reduce(r *reply) {
	for i := range rd.decoded.Drafts {
		r.reducer.Reduce(&rd.decoded.Drafts[i], r.merge)
		r.detail.Merge(rd.decoded.Details[i], nil)
	}
	for _, fault := range rd.decoded.Faults {
		if r.problem == nil && fault.Cause != "" {
			r.problem = errors.New(fault.Cause)
		}
	}
}

// endOfFirstToken returns the end of the first line of a stream that has any of the model's
// output. Servers send other events earlier.
func (rd *replyReader) endOfFirstToken(stream []byte) (end int, found bool) {
	for line := range bytes.Lines(stream) {
		end += len(line)
		// The reader skips the Responses API's deltas, since its last event repeats them.
		if bytes.Contains(line, []byte(`.delta"`)) {
			return end, true
		}
		rd.decode(line)
		if slices.ContainsFunc(rd.decoded.Details, hasOutput) {
			return end, true
		}
	}
	return 0, false
}

func hasOutput(detail record.Detail) bool {
	return slices.ContainsFunc(detail.Attributes, func(a record.Attribute) bool {
		return strings.HasPrefix(a.Key, reader.OutputKey)
	})
}
