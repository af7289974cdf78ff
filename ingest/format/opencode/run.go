package opencode

import (
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

// Run reads the events that opencode run --format json prints.
var Run = &reader.Format{
	Name:      "OpenCode run",
	Keys:      []string{"sessionID"},
	Exclusive: true,
	Match: func(v *fastjson.Value) bool {
		return v.Exists("type") && v.Exists("timestamp") && (v.GetObject("part") != nil || v.GetObject("error") != nil)
	},
	Decode:     decodeEvent,
	NewReducer: newReducer,
}

func decodeEvent(b *reader.Batch, v *fastjson.Value) {
	dec := decoder{batch: b, session: jsontree.String(v, "sessionID")}
	part := v.Get("part")
	at := dec.time(v, "timestamp")
	id := jsontree.String(part, "messageID")
	dec.announceSession("", "")
	switch jsontree.String(v, "type") {
	case "step_start":
		s := turns.Begin(b, turns.Call, id)
		s.Start = timeOfID(id, at)
		s.Flags = record.Running
		s.Done()
	case "text", "reasoning":
		s := turns.Begin(b, turns.Call, id)
		addToReply(s, part)
		s.Done()
	case "tool_use":
		dec.decodeTool(part)
	case "step_finish":
		s := turns.Begin(b, turns.Call, id)
		dec.setCounts(s, part)
		s.End = at
		endsTurn := s.Finish != record.FinishToolCall
		kept := s.Done()
		if kept && endsTurn {
			b.AddPayload(turnAnswered{})
		}
	case "error":
		s := b.Span()
		s.Payload = callFailed{}
		s.Kind = record.KindChat
		s.End = at
		s.ID = record.KeyOf(dec.session, strconv.FormatInt(at, 10)).ID()
		setCallError(s, v.Get("error"))
		s.Done()
	}
}

// timeOfID returns when a message was created, which may be well before its first event.
// Its id has the low 36 bits of that time in milliseconds.
func timeOfID(id string, event int64) int64 {
	const (
		digits = 9
		period = 1 << (4 * digits)
	)
	id = strings.TrimPrefix(id, "msg_")
	low, err := strconv.ParseInt(id[:min(len(id), digits)], 16, 64)
	ago := (event/int64(time.Millisecond) - low) % period
	if err != nil || ago < 0 || ago > time.Hour.Milliseconds() {
		return event
	}
	return event - ago*int64(time.Millisecond)
}
