package otlp

import (
	"errors"

	"github.com/goccy/go-json"
)

// These are the parts of a request that are read, as the specification spells them.
// Their memory is used again for each request; see jsonreuse.go.

// raw is a JSON value as it was written. That spares unescaping content which nobody
// wants, and lets a number come with or without quotes.
type raw = json.RawMessage

type jsonRequest struct {
	Spans []jsonResource `json:"resourceSpans"`
	Logs  []jsonResource `json:"resourceLogs"`

	SnakeResourceSpans misspelled `json:"resource_spans"`
	SnakeResourceLogs  misspelled `json:"resource_logs"`
}

type jsonResource struct {
	Resource struct {
		Attributes []jsonAttribute `json:"attributes"`
	} `json:"resource"`
	Spans []jsonScope `json:"scopeSpans"`
	Logs  []jsonScope `json:"scopeLogs"`

	SnakeScopeSpans   misspelled `json:"scope_spans"`
	SnakeScopeLogs    misspelled `json:"scope_logs"`
	EarlyLibrarySpans misspelled `json:"instrumentationLibrarySpans"`
	SnakeLibrarySpans misspelled `json:"instrumentation_library_spans"`
	EarlyLibraryLogs  misspelled `json:"instrumentationLibraryLogs"`
}

type jsonScope struct {
	Scope struct {
		Name string `json:"name"`
	} `json:"scope"`
	Spans []jsonSpan `json:"spans"`
	Logs  []jsonLog  `json:"logRecords"`

	EarlyLibrary    misspelled `json:"instrumentationLibrary"`
	SnakeLibrary    misspelled `json:"instrumentation_library"`
	SnakeLogRecords misspelled `json:"log_records"`
	EarlyLogs       misspelled `json:"logs"`
}

type jsonSpan struct {
	Trace      string          `json:"traceId"`
	ID         string          `json:"spanId"`
	Parent     string          `json:"parentSpanId"`
	Name       string          `json:"name"`
	Start      raw             `json:"startTimeUnixNano"`
	End        raw             `json:"endTimeUnixNano"`
	Attributes []jsonAttribute `json:"attributes"`
	Events     []jsonEvent     `json:"events"`
	Links      []jsonLink      `json:"links"`
	Status     struct {
		Code    raw    `json:"code"`
		Message string `json:"message"`
	} `json:"status"`

	SnakeTraceID      misspelled `json:"trace_id"`
	SnakeSpanID       misspelled `json:"span_id"`
	SnakeParentSpanID misspelled `json:"parent_span_id"`
	SnakeStartTime    misspelled `json:"start_time_unix_nano"`
	SnakeEndTime      misspelled `json:"end_time_unix_nano"`
}

type jsonEvent struct {
	Name       string          `json:"name"`
	Time       raw             `json:"timeUnixNano"`
	Attributes []jsonAttribute `json:"attributes"`

	SnakeTime misspelled `json:"time_unix_nano"`
}

type jsonLink struct {
	Trace      string          `json:"traceId"`
	Span       string          `json:"spanId"`
	Attributes []jsonAttribute `json:"attributes"`

	SnakeTraceID misspelled `json:"trace_id"`
	SnakeSpanID  misspelled `json:"span_id"`
}

type jsonLog struct {
	Trace      string          `json:"traceId"`
	Span       string          `json:"spanId"`
	Time       raw             `json:"timeUnixNano"`
	Observed   raw             `json:"observedTimeUnixNano"`
	Name       string          `json:"eventName"`
	Severity   string          `json:"severityText"`
	Body       raw             `json:"body"`
	Attributes []jsonAttribute `json:"attributes"`

	SnakeTraceID      misspelled `json:"trace_id"`
	SnakeSpanID       misspelled `json:"span_id"`
	SnakeTime         misspelled `json:"time_unix_nano"`
	SnakeObservedTime misspelled `json:"observed_time_unix_nano"`
	SnakeEventName    misspelled `json:"event_name"`
	SnakeSeverityText misspelled `json:"severity_text"`
}

type jsonAttribute struct {
	Key   string `json:"key"`
	Value raw    `json:"value"` // an AnyValue; see jsonvalue.go
}

// misspelled is the type of a field whose key shows that the request must be respelled.
// Decoding it fails.
type misspelled struct{}

var errMisspelled = errors.New("a key is not spelled as the specification has it")

// UnmarshalJSON implements json.Unmarshaler.
func (*misspelled) UnmarshalJSON([]byte) error { return errMisspelled }
