package receiver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/tracewalk/tracewalk/ingest/format/otlp"
	"github.com/tracewalk/tracewalk/ingest/jsontext"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// maxInFlight bounds the bytes of the requests that are being read or wait for their turn.
const maxInFlight = 2 * otlp.MaxRequest

// maxComplaints is how many different refusals the user is told of.
const maxComplaints = 100

// jsonSyntax reads OTLP alone: a sender must not be able to use the other formats.
var jsonSyntax = jsontext.New([]*reader.Format{otlp.JSON})

// intake takes requests one at a time, so the recording and the store see one order.
type intake struct {
	sink     *pipeline.Sink
	recorder Recorder
	patience time.Duration       // how long a request may wait for its turn
	inFlight *semaphore.Weighted // counts bytes, up to maxInFlight
	turn     *semaphore.Weighted // held by the one request that is being accepted

	first      chan struct{} // closed when the first request has been kept
	noteFirst  func()        // closes first, once
	complaints chan string   // refusals to tell the user of

	// These belong to whoever has the turn.
	symbols         *record.Symbols
	reducerSymbols  record.Symbols // the same, at an address that stays
	window          count.Window
	batch           *reader.Batch
	decoded         reader.Decoded
	streams         map[reader.Syntax]*syntaxStream
	recorderFailing bool // the recorder's last write failed
}

// syntaxStream is the requests of one Syntax, which are read as one file.
type syntaxStream struct {
	stream *pipeline.Stream
	// The recording reduces drafts to records by itself, apart from the pipeline, with this state.
	reducers map[*reader.Format]reader.Reducer
	states   map[any]any
}

func newIntake(sink *pipeline.Sink, options Options) *intake {
	in := &intake{
		sink:       sink,
		recorder:   options.Recorder,
		patience:   cmp.Or(options.Patience, defaultPatience),
		inFlight:   semaphore.NewWeighted(maxInFlight),
		turn:       semaphore.NewWeighted(1),
		first:      make(chan struct{}),
		complaints: make(chan string, maxComplaints),
		streams:    map[reader.Syntax]*syntaxStream{},
	}
	in.useSymbols(record.NewSymbols())
	in.noteFirst = sync.OnceFunc(func() { close(in.first) })
	return in
}

// close waits for the request that has the turn, and lets no other have it.
func (in *intake) close() { _ = in.turn.Acquire(context.Background(), 1) }

// await acquires one unit of a semaphore, and reports whether it did so within the patience.
func (in *intake) await(ctx context.Context, limit *semaphore.Weighted) bool {
	ctx, cancel := context.WithTimeout(ctx, in.patience)
	defer cancel()
	return limit.Acquire(ctx, 1) == nil
}

// complain tells the user of a refusal, since SDKs rarely do. It leaves out those
// that the sender will retry.
func (in *intake) complain(r *refusal) {
	if r.status == http.StatusServiceUnavailable {
		return
	}
	select {
	case in.complaints <- "refused a request: " + r.cause:
	default:
	}
}

// accept returns once a body is recorded and on its way to the store, or refused whole.
func (in *intake) accept(ctx context.Context, syntax reader.Syntax, body []byte) (taken receipt, refused *refusal) {
	if len(body) == 0 {
		return receipt{}, nil
	}
	if !in.await(ctx, in.turn) {
		return receipt{}, overloaded
	}
	defer in.turn.Release(1)
	defer func() {
		// A panic refuses this request alone. The decoder may be half way through it, so it is dropped.
		if cause := recover(); cause != nil {
			in.batch = nil
			in.decoded = reader.Decoded{}
			taken = receipt{}
			refused = badRequest("tracewalk failed on it: %v", cause)
		}
	}()

	if refused := checkWhole(syntax, body); refused != nil {
		return receipt{}, refused
	}
	if in.symbols.Size() > maxSymbolBytes {
		in.renewSymbols()
	}
	if in.batch == nil {
		in.batch = reader.NewBatch(in.symbols, in.recorder != nil)
	}
	in.decoded, _ = in.batch.Decode(syntax, body, in.decoded)
	for _, fault := range in.decoded.Faults {
		taken.cause = cmp.Or(taken.cause, strings.ToValidUTF8(fault.Cause, ""))
		if fault.Skipped() {
			taken.rejected++
		}
	}
	switch {
	case len(in.decoded.Drafts) > 0:
		return taken, in.keep(syntax, body)
	case taken.rejected > 0:
		return receipt{}, badRequest("%s", taken.cause)
	}
	return taken, nil
}

// checkWhole refuses a damaged body. The readers are made for files, and would keep part of it.
func checkWhole(syntax reader.Syntax, body []byte) *refusal {
	if syntax != jsonSyntax {
		if err := otlp.Check(syntax, body); err != nil {
			return badRequest("the protobuf body cannot be read: %v", err)
		}
	} else if !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) || !json.Valid(body) {
		return badRequest("the body is not one JSON object")
	}
	return nil
}

// keep records the decoded request, and then hands its body to the pipeline.
func (in *intake) keep(syntax reader.Syntax, body []byte) *refusal {
	requests := in.streams[syntax]
	if requests == nil {
		requests = &syntaxStream{
			stream:   in.sink.Open(pipeline.Input{Name: sourceName, Syntax: syntax}),
			reducers: map[*reader.Format]reader.Reducer{},
			states:   map[any]any{},
		}
		in.streams[syntax] = requests
	}
	if err := in.record(requests); err != nil {
		return &refusal{http.StatusServiceUnavailable, "tracewalk cannot write its recording, so it takes nothing for now"}
	}
	requests.stream.Push(body)
	in.noteFirst()
	return nil
}

// record writes what was decoded, and shows a failure for as long as it lasts.
func (in *intake) record(requests *syntaxStream) error {
	if in.recorder == nil {
		return nil
	}
	records := func(yield func(*record.Record, record.Detail) bool) {
		wanted := true
		var detail record.Detail
		doubts := doubtsOf(in.decoded.Faults)
		emit := func(r *record.Record) {
			// The first record carries the doubts about the request.
			withDoubts := detail
			withDoubts.Attributes = append(slices.Clip(detail.Attributes), doubts...)
			wanted = wanted && yield(r, withDoubts)
			doubts = nil
		}
		for i := range in.decoded.Drafts {
			d := &in.decoded.Drafts[i]
			detail = in.decoded.Details[i]
			detail.Scores = d.Scores
			if d.Format.NewReducer == nil || d.OnlyScores {
				emit(&d.Record)
				continue
			}
			if requests.reducers[d.Format] == nil {
				requests.reducers[d.Format] = d.Format.NewReducer(reader.File{
					Path: sourceName, Symbols: &in.reducerSymbols, States: requests.states,
					Doubt: func(record.Doubt) {}, // the pipeline raises it, when it reads the same request
				})
			}
			requests.reducers[d.Format].Reduce(d, emit)
		}
	}
	err := in.recorder.Record(in.symbols, records)
	switch {
	case err != nil && !in.recorderFailing:
		in.sink.Report(sourceName, err)
		in.sink.SetStatus(sourceName, "REFUSING spans: "+err.Error())
	case err == nil && in.recorderFailing:
		in.sink.SetStatus(sourceName, "")
	}
	in.recorderFailing = err != nil
	return err
}

// doubtsOf returns the attribute in which a recording keeps the doubts that some faults raise, or none.
func doubtsOf(faults []reader.Fault) []record.Attribute {
	var doubts record.Doubts
	for _, fault := range faults {
		if fault.Doubt != (record.Doubt{}) {
			doubts.Add(record.RaisedDoubt{Doubt: fault.Doubt, Count: max(fault.TimesInOriginal, 1)})
		}
	}
	if len(doubts) == 0 {
		return nil
	}
	return []record.Attribute{{Key: field.InputDoubtsKey, Value: doubts.Lines()}}
}
