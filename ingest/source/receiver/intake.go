package receiver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/tracewalk/tracewalk/ingest/format/otlp"
	"github.com/tracewalk/tracewalk/ingest/jsontext"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// maxInFlight bounds the bytes of the requests that are being read or wait for their turn.
const maxInFlight = 2 * otlp.MaxRequest

// jsonSyntax reads OTLP alone: a sender must not be able to use the other formats.
var jsonSyntax = jsontext.New([]*reader.Format{otlp.JSON})

// intake takes requests one at a time, so the recording and the store see one order.
type intake struct {
	sink     *pipeline.Sink
	recorder Recorder
	patience time.Duration
	inFlight *semaphore.Weighted
	turn     *semaphore.Weighted

	first      chan struct{} // closed when something has come
	noteFirst  func()
	complaints chan string

	// These belong to whoever has the turn.
	batch   *reader.Batch
	decoded reader.Decoded
	lanes   map[reader.Syntax]*lane
	failing bool // the recorder did
}

// lane is the requests of one Syntax, which are read as one file.
type lane struct {
	stream  *pipeline.Stream
	folders map[*reader.Format]reader.Folder // the recording's own
	states  map[any]any
}

func newIntake(sink *pipeline.Sink, options Options) *intake {
	in := &intake{
		sink: sink, recorder: options.Recorder, patience: cmp.Or(options.Patience, defaultPatience),
		inFlight: semaphore.NewWeighted(maxInFlight), turn: semaphore.NewWeighted(1),
		first: make(chan struct{}), complaints: make(chan string, 100), lanes: map[reader.Syntax]*lane{},
	}
	in.noteFirst = sync.OnceFunc(func() { close(in.first) })
	return in
}

// close waits for the request that has the turn, and lets no other have it.
func (in *intake) close() { _ = in.turn.Acquire(context.Background(), 1) }

// await takes one of something scarce, unless that takes too long.
func (in *intake) await(ctx context.Context, scarce *semaphore.Weighted) bool {
	ctx, cancel := context.WithTimeout(ctx, in.patience)
	defer cancel()
	return scarce.Acquire(ctx, 1) == nil
}

// complain lets the user know of a refusal too, as SDKs tend to keep quiet about one.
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
		if cause := recover(); cause != nil {
			in.batch, in.decoded = nil, reader.Decoded{}
			taken, refused = receipt{}, badRequest("tracewalk failed on it: %v", cause)
		}
	}()

	if refused := checkWhole(syntax, body); refused != nil {
		return receipt{}, refused
	}
	if in.batch == nil {
		in.batch = reader.NewBatch(in.sink.Symbols(), in.recorder != nil)
	}
	in.decoded, _ = in.batch.Decode(syntax, body, in.decoded)
	for _, fault := range in.decoded.Faults {
		if taken.cause = cmp.Or(taken.cause, strings.ToValidUTF8(fault.Cause, "")); fault.Skipped {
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

// checkWhole refuses what the readers, being made for files, would salvage.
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

func (in *intake) keep(syntax reader.Syntax, body []byte) *refusal {
	l := in.lanes[syntax]
	if l == nil {
		l = &lane{in.sink.Open(pipeline.Input{Name: name, Syntax: syntax}), map[*reader.Format]reader.Folder{}, map[any]any{}}
		in.lanes[syntax] = l
	}
	if err := in.record(l); err != nil {
		return &refusal{http.StatusServiceUnavailable, "tracewalk cannot write its recording, so it takes nothing for now"}
	}
	l.stream.Push(body)
	in.noteFirst()
	return nil
}

// record writes what was decoded, and shows a failure for as long as it lasts.
func (in *intake) record(l *lane) error {
	if in.recorder == nil {
		return nil
	}
	symbols := in.sink.Symbols()
	err := in.recorder.Record(symbols, func(yield func(*record.Record, record.Detail) bool) {
		wanted := true
		var detail record.Detail
		emit := func(r *record.Record) { wanted = wanted && yield(r, detail) }
		for i := range in.decoded.Drafts {
			d := &in.decoded.Drafts[i]
			if detail = in.decoded.Details[i]; d.Format.NewFolder == nil {
				emit(&d.Record)
				continue
			}
			if l.folders[d.Format] == nil {
				l.folders[d.Format] = d.Format.NewFolder(reader.File{Path: name, Symbols: symbols, States: l.states})
			}
			l.folders[d.Format].Fold(d, emit)
		}
	})
	switch {
	case err != nil && !in.failing:
		in.sink.Report(name, err)
		in.sink.SetStatus(name, "REFUSING spans: "+err.Error())
	case err == nil && in.failing:
		in.sink.SetStatus(name, "")
	}
	in.failing = err != nil
	return err
}
