package opencode

import (
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// Run reads the events that opencode run --format json prints.
var Run = &reader.Format{
	Name: "OpenCode run", Keys: []string{"sessionID"}, Exclusive: true,
	Match: func(v *fastjson.Value) bool {
		return v.Exists("type") && v.Exists("timestamp") && (v.GetObject("part") != nil || v.GetObject("error") != nil)
	},
	Decode:    decodeEvent,
	NewFolder: newFolder,
}

func decodeEvent(b *reader.Batch, v *fastjson.Value) {
	c := session{batch: b, id: reader.String(v, "sessionID")}
	part, at := v.Get("part"), c.time(v, "timestamp")
	id := reader.String(part, "messageID")
	c.enter("", "")
	switch reader.String(v, "type") {
	case "step_start":
		s := turns.Begin(b, turns.Call, id)
		s.Start, s.Flags = timeOfID(id, at), record.Running
		s.Done()
	case "text", "reasoning":
		s := turns.Begin(b, turns.Call, id)
		addToReply(s, part)
		s.Done()
	case "tool_use":
		c.tool(part)
	case "step_finish":
		s := turns.Begin(b, turns.Call, id)
		c.count(s, part)
		s.End = at
		if last := s.Finish != record.FinishToolCall; s.Done() && last {
			b.Note(answered{})
		}
	case "error":
		s := b.Span()
		s.Note, s.Kind, s.End = gaveUp{}, record.KindChat, at
		s.ID = record.KeyOf(c.id, strconv.FormatInt(at, 10)).ID()
		failCall(s, v.Get("error"))
		s.Done()
	}
}

// timeOfID returns when a message was created, which may be well before its first event.
// Its id has the low 36 bits of that time in milliseconds.
func timeOfID(id string, event int64) int64 {
	const digits, period = 9, 1 << 36
	id = strings.TrimPrefix(id, "msg_")
	low, err := strconv.ParseInt(id[:min(len(id), digits)], 16, 64)
	ago := (event/int64(time.Millisecond) - low) % period
	if err != nil || ago < 0 || ago > time.Hour.Milliseconds() {
		return event
	}
	return event - ago*int64(time.Millisecond)
}
