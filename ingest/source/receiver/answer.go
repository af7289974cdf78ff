package receiver

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tracewalk/tracewalk/ingest/format/otlp"
	"github.com/tracewalk/tracewalk/ingest/reader"
)

// signal is one of the things that OTLP carries.
type signal struct {
	path, service string
	protobuf      reader.Syntax // nil if the signal is accepted and dropped
	rejectedKey   string
}

var signals = []signal{
	{"/v1/traces", "opentelemetry.proto.collector.trace.v1.TraceService", otlp.ProtoTraces, "rejectedSpans"},
	{"/v1/logs", "opentelemetry.proto.collector.logs.v1.LogsService", otlp.ProtoLogs, "rejectedLogRecords"},
	{"/v1/metrics", "opentelemetry.proto.collector.metrics.v1.MetricsService", nil, ""},
}

// receipt is the answer to a request that was taken, though perhaps not all of it.
type receipt struct {
	rejected int
	cause    string
}

// protobuf encodes an Export*ServiceResponse, which is alike for every signal. Their
// generated packages would bring grpc-gateway into every start of the program.
func (r receipt) protobuf() []byte {
	if r.cause == "" {
		return nil
	}
	partial := protowire.AppendVarint(protowire.AppendTag(nil, 1, protowire.VarintType), uint64(r.rejected))
	partial = protowire.AppendString(protowire.AppendTag(partial, 2, protowire.BytesType), r.cause)
	return protowire.AppendBytes(protowire.AppendTag(nil, 1, protowire.BytesType), partial)
}

func (r receipt) json(s signal) []byte {
	response := map[string]any{}
	if r.cause != "" {
		response["partialSuccess"] = map[string]any{s.rejectedKey: fmt.Sprint(r.rejected), "errorMessage": r.cause}
	}
	text, _ := json.Marshal(response) // strings always encode
	return text
}

// refusal is the answer to a request of which nothing was kept.
type refusal struct {
	status int // of HTTP
	cause  string
}

// retryDelay is how long a sender is asked to wait before it tries again.
const retryDelay = time.Second

var (
	overloaded = &refusal{http.StatusServiceUnavailable, "tracewalk is busy; try again"}
	tooLarge   = &refusal{
		http.StatusRequestEntityTooLarge,
		"the request is larger than 64 MiB after decompression, the most that tracewalk takes; send smaller batches",
	}
)

func badRequest(format string, args ...any) *refusal {
	return &refusal{http.StatusBadRequest, fmt.Sprintf(format, args...)}
}

func (r *refusal) Error() string { return r.cause }

func (r *refusal) code() codes.Code {
	switch r.status {
	case http.StatusServiceUnavailable:
		return codes.Unavailable
	case http.StatusRequestEntityTooLarge:
		return codes.ResourceExhausted
	case http.StatusForbidden:
		return codes.PermissionDenied
	case http.StatusNotFound, http.StatusMethodNotAllowed:
		return codes.Unimplemented
	}
	return codes.InvalidArgument
}
