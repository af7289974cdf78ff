package receiver_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	collogs "go.opentelemetry.io/proto/otlp/collector/logs/v1"
	common "go.opentelemetry.io/proto/otlp/common/v1"
	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	trace "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/receiver"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/redact"
)

func recordTo(tb testing.TB, path string) receiver.Options {
	recording, err := redact.RecordTo(path, privacy.Policy{})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _, _ = recording.Close() })
	return receiver.Options{Recorder: recording}
}

func TestTheRecordingReopensTheSame(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kept.jsonl")
	r := start(t, recordTo(t, path))
	log := func(records ...*logs.LogRecord) {
		request := &collogs.ExportLogsServiceRequest{ResourceLogs: []*logs.ResourceLogs{{ScopeLogs: []*logs.ScopeLogs{{LogRecords: records}}}}}
		if _, err := collogs.NewLogsServiceClient(r.connection).Export(t.Context(), request); err != nil {
			t.Fatal(err)
		}
	}
	event := func(at uint64, name string, attributes ...*common.KeyValue) *logs.LogRecord {
		return &logs.LogRecord{TimeUnixNano: 1_790_000_000e9 + at*1e9, EventName: name, Attributes: append(attributes, text("session.id", "s1"))}
	}
	// A log comes before its span, with the only finish reason.
	log(&logs.LogRecord{TraceId: traceID(1), SpanId: spanID(2), EventName: "gen_ai.choice", Body: &common.AnyValue{
		Value: &common.AnyValue_KvlistValue{KvlistValue: &common.KeyValueList{Values: []*common.KeyValue{
			text("finish_reason", "length"), text("message", "PRIVATE"),
		}}},
	}}, &logs.LogRecord{TraceId: traceID(1), Body: text("", "PRIVATE").Value})
	// A coding agent has only events, and its call belongs to an earlier request's prompt.
	log(event(1, "claude_code.user_prompt", text("prompt", "PRIVATE")))
	for range 2 {
		log(event(2, "claude_code.api_request", text("model", "claude-sonnet-4-5"), number("input_tokens", 5),
			number("cache_read_tokens", 50), number("output_tokens", 7), number("duration_ms", 900)))
	}
	running, local := call(1, 3, 1), call(2, 1, 0, text("server.address", "192.168.7.7"), text("gen_ai.response.model", "qwen3"))
	running.EndTimeUnixNano, running.Attributes = 0, nil
	local.Status = &trace.Status{Code: trace.Status_STATUS_CODE_ERROR, Message: "PRIVATE"}
	for _, span := range []*trace.Span{call(1, 2, 1, text("gen_ai.prompt", "PRIVATE")), running, call(1, 3, 1), call(1, 3, 1), local, call(1, 1, 0)} {
		if got := r.post("/v1/traces", protobufType, encode(batch(span))); got.status != 200 {
			t.Fatalf("got %+v", got)
		}
	}

	// Nothing has been closed or flushed: this is what a kill would leave.
	reopened := ingesttest.Paths(t, path)
	live := r.finish().Snapshot
	if got := live.Totals(); got.Calls != 4 || got.Input != 355 || got.Truncated != 1 || got.Errors != 1 || got.Local != 1 {
		t.Errorf("received %+v", got)
	}
	if got := reopened.Snapshot.Totals(); got != live.Totals() || reopened.ProblemCount > 0 {
		t.Errorf("reopened as %+v with %v, want %+v", got, reopened.Problems, live.Totals())
	}
	ingesttest.Expect(t, reopened.Snapshot, strings.ReplaceAll(ingesttest.Outline(live), ` "PRIVATE"`, ""))
	if kept, _ := os.ReadFile(path); strings.Contains(string(kept), "PRIVATE") || strings.Contains(string(kept), "192.168") {
		t.Errorf("the recording is not redacted:\n%s", kept)
	}
}

func TestAFullDiskIsAnErrorAndAProblem(t *testing.T) {
	var full atomic.Bool
	full.Store(true)
	r := start(t, receiver.Options{Recorder: recorderFunc(func() error {
		if full.Load() {
			return errors.New("no space left on device")
		}
		return nil
	})})
	_, err := r.export(batch(call(1, 1, 0)))
	if got := r.post("/v1/traces", protobufType, encode(batch(call(2, 1, 0)))); got.status != 503 || status.Code(err) != codes.Unavailable {
		t.Errorf("HTTP got %+v, and gRPC %v", got, err)
	}
	shows := func(u pipeline.Update) bool { return strings.Contains(fmt.Sprint(u.Status), "no space") }
	r.Await("the problem", func(u pipeline.Update) bool { return shows(u) && u.ProblemCount == 1 })
	full.Store(false)
	if _, err := r.export(batch(call(1, 1, 0))); err != nil {
		t.Error(err)
	}
	if last := r.finish(); shows(last) || last.Snapshot.Len() != 1 {
		t.Errorf("afterwards: %v, %d traces", last.Status, last.Snapshot.Len())
	}
}

// BenchmarkSteadyLoad sends 50,000 spans a second for a minute, half over each protocol,
// with the recording on. Run it with -benchtime 1x.
func BenchmarkSteadyLoad(b *testing.B) {
	const rate, perRequest, seconds, senders = 50_000, 500, 60, 4
	const requests = rate * seconds / perRequest
	for b.Loop() {
		path := filepath.Join(b.TempDir(), "kept.jsonl")
		r, began := start(b, recordTo(b, path)), time.Now()
		var sending sync.WaitGroup
		var lags [senders]time.Duration
		for sender := range uint64(senders) {
			sending.Go(func() {
				for n := sender; n < requests && time.Since(began) < 2*seconds*time.Second; n += senders {
					due := began.Add(time.Duration(n) * time.Second * perRequest / rate)
					time.Sleep(time.Until(due))
					r.sendTraces(n*perRequest, perRequest, sender%2 == 0)
					lags[sender] = max(lags[sender], time.Since(due))
				}
			})
		}
		sending.Wait()
		b.ReportMetric(rate*seconds/time.Since(began).Seconds(), "spans/s")
		b.ReportMetric(float64(slices.Max(lags[:]).Milliseconds()), "ms-worst-lag")
		live, reopened := r.finish().Snapshot.Totals(), ingesttest.Paths(b, path).Snapshot.Totals()
		if live.Spans != rate*seconds || reopened != live {
			b.Fatalf("received %+v, recorded %+v", live, reopened)
		}
	}
}

// sendTraces sends spans in traces of ten.
func (r *rig) sendTraces(first, count uint64, overGRPC bool) {
	spans, prompt := make([]*trace.Span, count), text("gen_ai.prompt", strings.Repeat("word ", 40))
	for i := range count {
		spans[i] = call((first+i)/10+1, i%10+1, min(i%10, 1), prompt)
	}
	if overGRPC {
		if _, err := r.export(batch(spans...)); err != nil {
			r.Error(err)
		}
	} else if got := r.post("/v1/traces", protobufType, encode(batch(spans...))); got.status != 200 {
		r.Errorf("got %+v", got)
	}
}
