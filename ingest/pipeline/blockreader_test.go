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
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
)

// loadCounted loads lines with the keys trace and n, and counts how many are decoded. A line with
// the key more only adds text to the span before it, as in a stream.
func loadCounted(t *testing.T, text string) (*model.Snapshot, *atomic.Int64) {
	decoded := new(atomic.Int64)
	syntax := jsontext.New([]*reader.Format{{Name: "counted", Decode: func(b *reader.Batch, record *fastjson.Value) {
		decoded.Add(1)
		s := b.Span()
		if record.Exists("more") && len(b.Drafts) > 1 {
			s.Drop()
			b.AddPiece("more", "+")
			return
		}
		s.SetJSON(field.TraceID, record.Get("trace"))
		s.SetJSON(field.SpanID, record.Get("n"))
		s.DetailJSON("n", record.Get("n"))
		s.DoneSpan()
	}}})
	options := pipeline.Options{Sniffers: []reader.Sniffer{syntax.Sniff}, Details: true}
	return pipeline.Load(t.Context(), options, pipeline.Pipe("input", strings.NewReader(text))).Snapshot, decoded
}

func expectOwnDetails(t *testing.T, snapshot *model.Snapshot) {
	t.Helper()
	details := snapshot.NewDetailReader()
	for trace := range snapshot.Traces() {
		for span := range trace.Spans() {
			if detail, err := details.Read(span); err != nil || detail.FirstUnder("n") != span.ID() {
				t.Fatalf("span %s has %v: %v", span.ID(), detail, err)
			}
		}
	}
}

func paddedLine(trace, n int) string {
	return fmt.Sprintf(`{"trace":%d,"n":%d,"padding":"%1000s"}`, trace, n, "")
}

func TestInterleavedTracesAreNotDecodedAgainForEach(t *testing.T) {
	const traces, spans = 100, 2000
	var text strings.Builder
	for n := range spans {
		text.WriteString(paddedLine(n%traces, n) + "\n")
	}
	snapshot, decoded := loadCounted(t, text.String())
	expectOwnDetails(t, snapshot)
	if times := decoded.Load() / spans; snapshot.Len() != traces || times > 10 {
		t.Errorf("%d traces: each record was decoded %d times", snapshot.Len(), times)
	}
}

func TestOneSpanDoesNotCostItsWholeBlock(t *testing.T) {
	var text strings.Builder
	for n := range 100 {
		text.WriteString(paddedLine(n, n) + "\n")
	}
	snapshot, decoded := loadCounted(t, text.String())
	decoded.Store(0)
	span := snapshot.ByTime()[50].Root()
	if detail, err := span.Detail(); err != nil || detail.FirstUnder("n") != span.ID() || decoded.Load() != 1 {
		t.Errorf("span %s has %v, from %d records: %v", span.ID(), detail, decoded.Load(), err)
	}
}

func TestEachSpanHasItsOwnDetailsHoweverTheRecordsAreLaidOut(t *testing.T) {
	layouts := map[string]string{
		"two on a line":             "%s %s\n",
		"in lists":                  "[%s,\n%s]\n",
		"after text":                "log: %s\nlog: %s\n",
		"with a broken one":         "%s\n{\"n\":\n\n%s\n",
		"with more for the earlier": "%s\n[{\"more\":1},%s]\n",
		"in colour":                 "\x1b[32m%s\x1b[0m\n%s\n",
	}
	for name, layout := range layouts {
		t.Run(name, func(t *testing.T) {
			var text strings.Builder
			for n := 0; n < 40; n += 2 {
				fmt.Fprintf(&text, layout, paddedLine(n, n), paddedLine(n+1, n+1))
			}
			snapshot, _ := loadCounted(t, text.String())
			if snapshot.Len() != 40 {
				t.Errorf("%d traces", snapshot.Len())
			}
			expectOwnDetails(t, snapshot)
		})
	}
}
