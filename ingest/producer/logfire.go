package producer

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

// logfireClues describe a pending span, which is Logfire's notice that a span has begun.
type logfireClues struct {
	isPending     bool
	pendingParent record.ID // of the span that has begun
}

// addSpanType reads "logfire.span_type", and returns the kind that it suggests.
func (c *logfireClues) addSpanType(spanType string) record.Kind {
	c.isPending = spanType == "pending_span"
	if spanType == "log" {
		return record.KindEvent
	}
	return record.KindNone
}

// adjustLogfire makes a pending span stand for the span that it announces, until that
// one ends. Logfire writes it as a child of that span.
func (s *Span) adjustLogfire() {
	if !s.Clues.logfire.isPending || s.Parent == 0 {
		return
	}
	s.ID = s.Parent
	s.Parent = s.Clues.logfire.pendingParent
	s.End = 0
	s.Flags |= record.Running
}

// isLogfireHistory reports whether v is one of the earlier messages that Logfire lists
// together with a reply.
func isLogfireHistory(v *fastjson.Value) bool {
	name := jsontree.String(v, "event.name")
	return name != "" && name != "gen_ai.choice"
}
