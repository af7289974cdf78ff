package producer

import "strings"

var codex = &CodingAgent{
	isService:         func(name string) bool { return strings.HasPrefix(name, "codex") },
	eventPrefix:       "codex.",
	matchesByCounts:   true,
	matchesByToolCall: true,
}

// EventName returns the name of a log record, which is its own or else that in its
// attributes. Codex's logging library puts a place in the source code in the record's own.
func EventName(own string, attributes Attributes) string {
	if name := attributes.Get("event.name"); own == "" || strings.HasPrefix(name, codex.eventPrefix) {
		return name
	}
	return own
}

// isCodexUsage reports whether an event of a streamed response is the last, which has the counts.
func isCodexUsage(attributes Attributes) bool {
	return attributes.Get("event.kind") == "response.completed" && attributes.Get("input_token_count") != ""
}
