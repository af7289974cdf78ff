package otlp

import "google.golang.org/protobuf/encoding/protowire"

// tag is what stands before a field on the wire: its number and its wire type.
type tag uint64

// A tag is the field's number times byNumber, plus its wire type.
const (
	byNumber  tag = 8
	varint        = tag(protowire.VarintType)
	fixed64       = tag(protowire.Fixed64Type)
	delimited     = tag(protowire.BytesType)
)

func (t tag) wireType() tag { return t % byNumber }

// The fields that are read, from the files of opentelemetry-proto. Each is named after
// its message and itself. Spans and logs have the same fields down to their records.
const (
	requestResources = 1*byNumber + delimited

	// ResourceSpans and ResourceLogs
	resourcesResource     = 1*byNumber + delimited
	resourcesScopes       = 2*byNumber + delimited
	resourcesSchemaURL    = 3*byNumber + delimited
	resourcesLegacyScopes = 1000*byNumber + delimited
	resourceAttributes    = 1*byNumber + delimited

	// ScopeSpans and ScopeLogs
	scopesScope     = 1*byNumber + delimited
	scopesRecords   = 2*byNumber + delimited
	scopeName       = 1*byNumber + delimited
	scopeAttributes = 3*byNumber + delimited

	spanTraceID    = 1*byNumber + delimited
	spanID         = 2*byNumber + delimited
	spanParentID   = 4*byNumber + delimited
	spanName       = 5*byNumber + delimited
	spanKind       = 6*byNumber + varint
	spanStart      = 7*byNumber + fixed64
	spanEnd        = 8*byNumber + fixed64
	spanAttributes = 9*byNumber + delimited
	spanEvents     = 11*byNumber + delimited
	spanLinks      = 13*byNumber + delimited
	spanStatus     = 15*byNumber + delimited

	eventTime       = 1*byNumber + fixed64
	eventName       = 2*byNumber + delimited
	eventAttributes = 3*byNumber + delimited

	linkTraceID    = 1*byNumber + delimited
	linkSpanID     = 2*byNumber + delimited
	linkAttributes = 4*byNumber + delimited

	statusMessage = 2*byNumber + delimited
	statusCode    = 3*byNumber + varint

	logTime         = 1*byNumber + fixed64
	logSeverityText = 3*byNumber + delimited
	logBody         = 5*byNumber + delimited
	logAttributes   = 6*byNumber + delimited
	logTraceID      = 9*byNumber + delimited
	logSpanID       = 10*byNumber + delimited
	logObservedTime = 11*byNumber + fixed64
	logEventName    = 12*byNumber + delimited

	metricName = 1*byNumber + delimited

	// KeyValue
	pairKey   = 1*byNumber + delimited
	pairValue = 2*byNumber + delimited

	// AnyValue
	stringValue = 1*byNumber + delimited
	boolValue   = 2*byNumber + varint
	intValue    = 3*byNumber + varint
	doubleValue = 4*byNumber + fixed64
	arrayValue  = 5*byNumber + delimited
	kvlistValue = 6*byNumber + delimited
	bytesValue  = 7*byNumber + delimited

	// ArrayValue and KeyValueList
	listValues = 1*byNumber + delimited
)

// protoStatusError is the status code of a span that failed.
const protoStatusError = 2
