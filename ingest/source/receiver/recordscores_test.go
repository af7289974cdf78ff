package receiver_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	collogs "go.opentelemetry.io/proto/otlp/collector/logs/v1"
	common "go.opentelemetry.io/proto/otlp/common/v1"
	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	trace "go.opentelemetry.io/proto/otlp/trace/v1"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model/field"
)

func TestTheRecordingKeepsScoresWithoutTheirComments(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kept.jsonl")
	r := start(t, recordTo(t, path))
	failing := func(name string, more ...*common.KeyValue) []*common.KeyValue {
		return append(more, text(field.EvaluationNameKey, name), text(field.EvaluationLabelKey, "fail"), text(field.EvaluationCommentKey, "PRIVATE"))
	}
	request := &collogs.ExportLogsServiceRequest{ResourceLogs: []*logs.ResourceLogs{{ScopeLogs: []*logs.ScopeLogs{{LogRecords: []*logs.LogRecord{
		{EventName: field.EvaluationEvent, TraceId: traceID(1), Attributes: failing("a")},
		{EventName: field.EvaluationEvent, TraceId: traceID(1), SpanId: spanID(1), Attributes: failing("b")},
		{EventName: field.EvaluationEvent, Attributes: failing("c", text("gen_ai.response.id", "resp-1"))},
	}}}}}}
	r.post("/v1/logs", protobufType, encode(request))
	span := call(1, 1, 0, text("gen_ai.response.id", "resp-1"))
	span.Name = "chat"
	span.Events = []*trace.Span_Event{{Name: field.EvaluationEvent, Attributes: failing("d")}}
	r.post("/v1/traces", protobufType, encode(batch(span)))

	reopened := ingesttest.Paths(t, path).Snapshot
	want := []string{"trace: a fail FAILS", "chat: b fail FAILS", "chat: c fail FAILS", "chat: d fail FAILS"}
	ingesttest.ExpectScores(t, reopened, want...)
	ingesttest.ExpectDoubt(t, "the recording", reopened, "")
	for i := range want {
		want[i] += ` "PRIVATE"`
	}
	ingesttest.ExpectScores(t, r.finish().Snapshot, want...)
	if kept, _ := os.ReadFile(path); strings.Contains(string(kept), "PRIVATE") || reopened.Len() != 1 {
		t.Errorf("the recording has a comment, or %d traces:\n%s", reopened.Len(), kept)
	}
}
