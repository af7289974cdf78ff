package otlp

import (
	"errors"

	"github.com/goccy/go-json"
)

// These are the parts of a request that are read, as the specification spells them.
// They are decoded into again and again, so whoever reads a field leaves it empty.

// raw is a JSON value as it was written. That spares unescaping content which nobody
// wants, and lets a number come with or without quotes.
type raw = json.RawMessage

type jsonRequest struct {
	otherSpellings
	Spans []jsonResource `json:"resourceSpans"`
	Logs  []jsonResource `json:"resourceLogs"`
}

type jsonResource struct {
	otherSpellings
	Resource struct {
		Attributes []jsonAttribute `json:"attributes"`
	} `json:"resource"`
	Spans []jsonScope `json:"scopeSpans"`
	Logs  []jsonScope `json:"scopeLogs"`
}

type jsonScope struct {
	otherSpellings
	Scope struct {
		Name string `json:"name"`
	} `json:"scope"`
	Spans []jsonSpan `json:"spans"`
	Logs  []jsonLog  `json:"logRecords"`
}

type jsonSpan struct {
	otherSpellings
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
}

type jsonEvent struct {
	otherSpellings
	Name       string          `json:"name"`
	Time       raw             `json:"timeUnixNano"`
	Attributes []jsonAttribute `json:"attributes"`
}

type jsonLink struct {
	otherSpellings
	Trace      string          `json:"traceId"`
	Span       string          `json:"spanId"`
	Attributes []jsonAttribute `json:"attributes"`
}

type jsonLog struct {
	otherSpellings
	Trace      string          `json:"traceId"`
	Span       string          `json:"spanId"`
	Time       raw             `json:"timeUnixNano"`
	Observed   raw             `json:"observedTimeUnixNano"`
	Name       string          `json:"eventName"`
	Severity   string          `json:"severityText"`
	Body       jsonValue       `json:"body"`
	Attributes []jsonAttribute `json:"attributes"`
}

type jsonAttribute struct {
	Key   string    `json:"key"`
	Value jsonValue `json:"value"`
}

type jsonValue struct {
	otherSpellings
	String raw `json:"stringValue"`
	Int    raw `json:"intValue"`
	Double raw `json:"doubleValue"`
	Bool   raw `json:"boolValue"`
	Bytes  raw `json:"bytesValue"`
	Array  raw `json:"arrayValue"`
	Map    raw `json:"kvlistValue"`
}

// otherSpellings are the keys that show a request to need respelling.
type otherSpellings struct {
	ResourceSpans  misspelled `json:"resource_spans"`
	ResourceLogs   misspelled `json:"resource_logs"`
	ScopeSpans     misspelled `json:"scope_spans"`
	ScopeLogs      misspelled `json:"scope_logs"`
	Library        misspelled `json:"instrumentationLibrary"`
	LibrarySpans   misspelled `json:"instrumentationLibrarySpans"`
	LibraryLogs    misspelled `json:"instrumentationLibraryLogs"`
	SnakeLibrary   misspelled `json:"instrumentation_library"`
	SnakeSpans     misspelled `json:"instrumentation_library_spans"`
	Records        misspelled `json:"log_records"`
	EarlyRecords   misspelled `json:"logs"`
	TraceID        misspelled `json:"trace_id"`
	SpanID         misspelled `json:"span_id"`
	ParentID       misspelled `json:"parent_span_id"`
	StartTime      misspelled `json:"start_time_unix_nano"`
	EndTime        misspelled `json:"end_time_unix_nano"`
	EventTime      misspelled `json:"time_unix_nano"`
	ObservedTime   misspelled `json:"observed_time_unix_nano"`
	EventName      misspelled `json:"event_name"`
	SeverityText   misspelled `json:"severity_text"`
	StringValue    misspelled `json:"string_value"`
	IntValue       misspelled `json:"int_value"`
	DoubleValue    misspelled `json:"double_value"`
	BoolValue      misspelled `json:"bool_value"`
	BytesValue     misspelled `json:"bytes_value"`
	ArrayValue     misspelled `json:"array_value"`
	KeyValuesValue misspelled `json:"kvlist_value"`
}

type misspelled struct{}

var errMisspelled = errors.New("a key is not spelled as the specification has it")

// UnmarshalJSON implements json.Unmarshaler.
func (*misspelled) UnmarshalJSON([]byte) error { return errMisspelled }

// drain returns a list that has been decoded into, and leaves it empty with its memory.
func drain[T any, List ~[]T](list *List) List {
	items := *list
	*list = items[:0]
	return items
}

func drainText(text *string) (was string) {
	was, *text = *text, ""
	return was
}
