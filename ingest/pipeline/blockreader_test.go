package pipeline_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/jsontext"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
)

func TestInterleavedTracesAreNotDecodedAgainForEach(t *testing.T) {
	const traces, spans = 100, 2000
	var decoded atomic.Int64
	syntax := jsontext.New([]*reader.Format{{Name: "counted", Decode: func(b *reader.Batch, record *fastjson.Value) {
		decoded.Add(1)
		s := b.Span()
		s.SetJSON(field.TraceID, record.Get("trace"))
		s.SetJSON(field.SpanID, record.Get("n"))
		s.DetailJSON("n", record.Get("n"))
		s.DoneSpan()
	}}})
	var text strings.Builder
	for n := range spans {
		fmt.Fprintf(&text, `{"trace":%d,"n":%d,"padding":"%1000s"}`+"\n", n%traces, n, "")
	}
	options := pipeline.Options{Sniffers: []reader.Sniffer{syntax.Sniff}, Details: true}
	snapshot := pipeline.Load(t.Context(), options, pipeline.Pipe("input", strings.NewReader(text.String()))).Snapshot
	details := snapshot.NewDetailReader()
	for trace := range snapshot.Traces() {
		for span := range trace.Spans() {
			if detail, err := details.Read(span); err != nil || detail.Attributes[0].Value != span.ID() {
				t.Fatalf("span %s has %v: %v", span.ID(), detail, err)
			}
		}
	}
	if times := decoded.Load() / spans; snapshot.Len() != traces || times > 10 {
		t.Errorf("%d traces: each record was decoded %d times", snapshot.Len(), times)
	}
}
