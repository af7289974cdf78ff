package otlp_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	metrics "go.opentelemetry.io/proto/otlp/metrics/v1"
	"google.golang.org/protobuf/proto"

	"github.com/tracewalk/tracewalk/ingest/format/otlp"
	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestMetricsAreSkippedQuietly(t *testing.T) {
	gauge := &metrics.Metric{Name: "sixteen letters!", Description: "8 of 'em", Data: &metrics.Metric_Gauge{Gauge: &metrics.Gauge{}}}
	measures := &metrics.MetricsData{ResourceMetrics: []*metrics.ResourceMetrics{{
		Resource: from("shop"), ScopeMetrics: []*metrics.ScopeMetrics{{Metrics: []*metrics.Metric{gauge}}},
	}}}
	inEachEncoding(t, func(t *testing.T, encode func(proto.Message) string) {
		update := ingesttest.Text(t, encode(measures)+encode(request()))
		ingesttest.Expect(t, update.Snapshot, requestOutline)
		if len(update.Problems) > 0 {
			t.Error(update.Problems)
		}
	})
}

func TestLargeFilesAreCutBetweenRequests(t *testing.T) {
	const requests = 300
	for _, encode := range []func(proto.Message) string{encodings["protobuf"], encodings["framed"]} {
		var file strings.Builder
		for n := range uint32(requests) {
			call := span(1, 0, "call", 0, 1, "input_tokens", 2, "number", int(n), "padding", strings.Repeat("\n", 4000))
			call.TraceId = traceID(n)
			file.WriteString(encode(spansOf("shop", call)))
		}
		update := ingesttest.Text(t, file.String())
		if totals := update.Snapshot.Totals(); totals.Input != 2*requests || len(update.Problems) > 0 {
			t.Fatalf("%+v, %v", totals, update.Problems)
		}
		ingesttest.ExpectDetails(t, update.Snapshot.Trace(requests-1).Span(0), fmt.Sprint("number=", requests-1))
	}
}

func TestBrokenFilesSayWhereAndKeepTheRest(t *testing.T) {
	plain := asProto(request())
	framed := frame(plain)
	for _, c := range []struct{ good, bad, cause string }{
		{plain, plain[:len(plain)/2], "the OTLP protobuf message is cut off"},
		{plain, "\x0a\xff\xff\xff\xff\x7f", "an OTLP request is larger than 64 MiB"},
		{plain, "\x07garbage", "this is not OTLP protobuf"},
		{framed, framed[:2], "the OTLP protobuf message is cut off"},
		{framed, "\x7f\xff\xff\xff" + strings.Repeat("x", 1<<20), "an OTLP request is larger than 64 MiB"},
		{framed, frame("\x0a\x05\x12\x7fabc") + framed, "broken OTLP protobuf: a field runs past"},
		{framed, frame(packed(plain)[:20]) + framed, "a zstd frame is broken"},
		{framed, frame(packed(strings.Repeat("\x00", otlp.MaxRequest+1))), "an OTLP request is larger than 64 MiB"},
		{framed, frame(packed(`{"resourceSpans":[{}],"more":[`+strings.Repeat("0,", 4_000_000)+"0]}")) + framed, "one JSON record holds more than 4 million values"},
	} {
		update := ingesttest.Text(t, c.good+c.bad)
		ingesttest.Expect(t, update.Snapshot, requestOutline)
		ingesttest.ExpectProblem(t, update, 0, fmt.Sprintf("at byte %d: %s", len(c.good), c.cause))
	}
}

func TestDeepValuesAreCutShort(t *testing.T) {
	var deep any = "bottom"
	for range 400 {
		deep = []any{deep}
	}
	snapshot := ingesttest.Text(t, asProto(spansOf("shop", span(1, 0, "deep", 0, 1, "nest", deep)))).Snapshot
	ingesttest.ExpectDetails(t, snapshot.Trace(0).Span(0), "nest="+strings.Repeat("[", 256)+`"a value is nested more than 256 levels deep"`+strings.Repeat("]", 256))
}

// A span's details are found by its place among the drafts, so no damage may make
// the two readings of a block differ.
func TestDamagedBytesGiveTheSameDraftsWithDetails(t *testing.T) {
	random, symbols := rand.New(rand.NewPCG(3, 4)), record.NewSymbols()
	loading, detailed := reader.NewBatch(symbols, false), reader.NewBatch(symbols, true)
	whole := asProto(request()) + asProto(chatLogs())
	syntax := otlp.Sniff([]byte(whole), reader.Ended)
	for range 5000 {
		damaged := []byte(whole)
		for range 1 + random.IntN(3) {
			damaged[random.IntN(len(damaged))] = byte(random.Uint32())
		}
		first, _ := loading.Decode(syntax, damaged, reader.Decoded{})
		second, _ := detailed.Decode(syntax, damaged, reader.Decoded{})
		if len(first.Drafts) != len(second.Drafts) || len(second.Details) != len(second.Drafts) {
			t.Fatalf("%d drafts, then %d, of %q", len(first.Drafts), len(second.Drafts), damaged)
		}
	}
}

func TestSpansAreReadWithoutAllocating(t *testing.T) {
	block, batch := []byte(asProto(request())), reader.NewBatch(record.NewSymbols(), false)
	var spare reader.Decoded
	if n := testing.AllocsPerRun(10, func() { spare, _ = batch.Decode(otlp.ProtoTraces, block, spare) }); n > 0 || len(spare.Drafts) != 2 {
		t.Errorf("%v allocations for %d spans", n, len(spare.Drafts))
	}
}
