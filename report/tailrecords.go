package report

import (
	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model/live"
)

// appendTailJSON appends a line for each change. A line keeps the ids that its span
// first had, for as long as it is updated.
func appendTailJSON(lines []byte, changes []live.Change) []byte {
	b := jsonwrite.Buffer(lines)
	row := new(spanRow)
	for _, c := range changes {
		span := c.Span
		withdrawn := c.News == live.Withdrawn
		firstTraceID, firstID := c.IDs()
		row.moveTo(span)
		row.id = firstID

		b.BeginObject()
		b.Key("trace_id").Text(firstTraceID)
		if withdrawn {
			row.writeWithdrawnJSON(&b)
		} else {
			row.writeJSON(&b)
		}
		writeUnlessZero(&b, "end", timeValue(span.End()))
		writeUnlessZero(&b, "run", textValue(span.Run()))
		b.Key("call").Bool(span.IsCall() && !withdrawn)
		writeUnlessZero(&b, "update", flagValue(c.News != live.Landed))
		writeUnlessZero(&b, "withdrawn", flagValue(withdrawn))
		if span.Trace().ID() != firstTraceID || span.ID() != firstID {
			writeObject(b.Key("now"), []member{{"trace_id", textValue(span.Trace().ID())}, {"id", textValue(span.ID())}})
		}
		b.Append("}\n")
	}
	return b
}
