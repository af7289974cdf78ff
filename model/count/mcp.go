package count

import (
	"strings"

	"github.com/tracewalk/tracewalk/model/record"
)

// Rule: the spans of one MCP tool call are one run of the tool, and one failure.
//
// OpenTelemetry's conventions have both the client and the server record a tool call, one
// below the other, and an agent framework may put its own span above those. The outermost
// is the tool's. The others become plain steps.

// RepeatsTool reports whether an MCP span is another view of the tool call around it. A
// framework may put the server's name before the tool's.
func RepeatsTool(inner, outer *record.Labels, symbols *record.Symbols) bool {
	if inner.Kind != record.KindTool || outer.Kind != record.KindTool {
		return false
	}
	return strings.HasSuffix(symbols.Text(outer.Tool), symbols.Text(inner.Tool))
}

// AsStepOfTool turns such a span into a plain step. It stays failed only if the tool's
// span is not, as when a second attempt succeeded.
func AsStepOfTool(inner, outer *record.Labels) {
	inner.Kind = record.KindNone
	inner.Tool = 0
	inner.Flags &^= outer.Flags & record.Failed
}
