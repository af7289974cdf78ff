package reader_test

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/jsontext"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
)

var Format = &reader.Format{Name: "Job log", Keys: []string{"job"}, Decode: decode}

func decode(b *reader.Batch, record *fastjson.Value) {
	s := b.Span()
	s.SetJSON(field.TraceID, record.Get("job"))
	s.SetJSON(field.SpanID, record.Get("step"))
	s.SetJSON(field.ParentID, record.Get("under"))
	s.SetJSON(field.Name, record.Get("what"))
	s.Start = b.Time(record.Get("from"), time.Second)
	s.End = b.Time(record.Get("to"), time.Second)
	s.Attributes("", record.Get("facts")) // the field table knows what these keys mean
	s.DoneSpan()
}

// The reader that docs/architecture.md shows.
func ExampleFormat() {
	const log = `{"job": "j1", "step": 1, "what": "answer", "from": 1791200000, "to": 1791200003}
{"job": "j1", "step": 2, "under": 1, "what": "draft", "from": 1791200001, "to": 1791200003, "facts": {"model": "gpt-4o", "prompt_tokens": 812}}
`
	syntax := jsontext.New([]*reader.Format{Format})
	options := pipeline.Options{Sniffers: []reader.Sniffer{syntax.Sniff}}
	update := pipeline.Load(context.Background(), options, pipeline.Pipe("jobs", strings.NewReader(log)))
	fmt.Print(ingesttest.Outline(update.Snapshot))
	// Output:
	// answer [span] 3s
	//   draft [chat] 2s 812>0
}
