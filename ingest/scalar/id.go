package scalar

import (
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/tracewalk/tracewalk/internal/digits"
)

// The sizes of OpenTelemetry's ids, in bytes.
const (
	traceIDSize = 16
	spanIDSize  = 8
)

// TraceID returns the one spelling of a trace id: lower-case hex if it is written in hex
// or base64, "" if it is all zeros, and otherwise the text as it is.
func TraceID(text string) string { return canonicalID(text, traceIDSize) }

// SpanID is TraceID for the id of a span.
func SpanID(text string) string { return canonicalID(text, spanIDSize) }

func canonicalID(text string, size int) string {
	// Hex is also valid base64, so only the length and the padding tell them apart.
	if len(text) == base64.StdEncoding.EncodedLen(size) && strings.HasSuffix(text, "=") {
		if raw, err := base64.StdEncoding.DecodeString(text); err == nil && len(raw) == size {
			text = hex.EncodeToString(raw)
		}
	}
	number := strings.TrimPrefix(text, "0x")
	if len(number) != hex.EncodedLen(spanIDSize) && len(number) != hex.EncodedLen(traceIDSize) {
		return text
	}
	switch digits.ClassifyHex(number) {
	case digits.AllZeros:
		return ""
	case digits.LowerHex:
		return number
	case digits.UpperHex:
		return strings.ToLower(number)
	}
	return text
}
