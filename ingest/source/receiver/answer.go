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

// signal is one of the kinds of data that OTLP carries: traces, logs or metrics.
type signal struct {
	path        string        // over HTTP
	service     string        // over gRPC
	protobuf    reader.Syntax // nil if the signal is accepted and dropped
	rejectedKey string        // the JSON key of the count of rejected records
}

var signals = []signal{
	{"/v1/traces", "opentelemetry.proto.collector.trace.v1.TraceService", otlp.ProtoTraces, "rejectedSpans"},
	{"/v1/logs", "opentelemetry.proto.collector.logs.v1.LogsService", otlp.ProtoLogs, "rejectedLogRecords"},
	{"/v1/metrics", "opentelemetry.proto.collector.metrics.v1.MetricsService", nil, ""},
}

// receipt is the answer to a request that was accepted, though perhaps not all of it.
type receipt struct {
	rejected int    // how many records could not be read
	cause    string // the first problem, or empty if there was none
}

// The protobuf field numbers of Export*ServiceResponse and of its Export*PartialSuccess.
const (
	partialSuccessField = 1
	rejectedField       = 1
	errorMessageField   = 2
)

// protobuf encodes an Export*ServiceResponse, which is alike for every signal. Their
// generated packages would bring grpc-gateway into every start of the program.
func (r receipt) protobuf() []byte {
	if r.cause == "" {
		return nil
	}
	partial := protowire.AppendTag(nil, rejectedField, protowire.VarintType)
	partial = protowire.AppendVarint(partial, uint64(r.rejected))
	partial = protowire.AppendTag(partial, errorMessageField, protowire.BytesType)
	partial = protowire.AppendString(partial, r.cause)
	response := protowire.AppendTag(nil, partialSuccessField, protowire.BytesType)
	return protowire.AppendBytes(response, partial)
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

// code returns the gRPC code that corresponds to the HTTP status.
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
