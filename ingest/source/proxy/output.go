package proxy

import (
	"bytes"
	"encoding/gob"
	"fmt"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// span is a span, or a further part of one.
type span struct {
	Record record.Record
	Detail record.Detail
}

// output collects spans, and hands them to the recording and the pipeline together.
type output struct {
	sink     *pipeline.Sink
	stream   *pipeline.Stream // nil until the first span
	recorder Recorder         // may be nil
	symbols  *record.Symbols  // those of the spans
	spans    []span
	reported map[string]bool // the texts of the problems so far
}

func (o *output) add(r record.Record, detail record.Detail) {
	o.spans = append(o.spans, span{r, detail})
}

func (o *output) flush() {
	spans := o.spans
	o.spans = nil
	if len(spans) == 0 {
		return
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(newBlock(spans, o.symbols)); err != nil {
		o.report(err)
		return
	}
	if o.stream == nil {
		o.stream = o.sink.Open(pipeline.Input{Name: sourceName, Syntax: spanSyntax})
	}
	o.stream.Push(encoded.Bytes())
	o.record(spans)
}

func (o *output) record(spans []span) {
	if o.recorder == nil {
		return
	}
	err := o.recorder.Record(o.symbols, func(yield func(*record.Record, record.Detail) bool) {
		for i := range spans {
			if !yield(&spans[i].Record, spans[i].Detail) {
				return
			}
		}
	})
	if err != nil {
		o.warn(fmt.Errorf("calls are missing from the recording: %w", err))
	}
}

// report lists a problem that may make totals wrong, and warn one that cannot.
func (o *output) report(problem error) { o.reportOnce(o.sink.Report, problem) }
func (o *output) warn(problem error)   { o.reportOnce(o.sink.Warn, problem) }

func (o *output) reportOnce(tell func(string, error), problem error) {
	const maxProblems = 100
	if o.reported[problem.Error()] || len(o.reported) == maxProblems {
		return
	}
	o.reported[problem.Error()] = true
	tell(sourceName, problem)
}

// The pipeline takes bytes, and decodes them again for a span's details. So finished spans
// go to it as blocks of gob.
var (
	spanSyntax = new(gobSyntax)
	spanFormat = &reader.Format{Name: "proxied calls"}
)

type gobSyntax struct{}

// Cut implements reader.Syntax.
func (*gobSyntax) Cut(data []byte, _ int, _ reader.Flow) int { return len(data) }

// Decode implements reader.Syntax.
func (syntax *gobSyntax) Decode(b *reader.Batch, data []byte) reader.Syntax {
	var decoded block
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&decoded); err != nil {
		b.Skip("%v", err)
	}
	decoded.moveTo(b.Symbols())
	spans := decoded.Spans
	b.Format = spanFormat
	for i := range spans {
		s := b.Span()
		s.Record = spans[i].Record
		for _, a := range spans[i].Detail.Attributes {
			s.Detail(a.Key, reader.Value{Text: a.Value, Type: a.Type})
		}
	}
	return syntax
}
