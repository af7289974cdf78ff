// Package codex reads the rollout files of the Codex CLI.
//
// A rollout gives its model calls no ids. It lists the items that the model wrote, and
// now and then a count of tokens, so the calls have to be put together in file order.
//
//   - line.go has what every draft tells the reducer. events.go decodes the session's
//     header and events, and items.go what the model wrote and what its tools returned.
//   - reducer.go begins sessions and leaves out copied history. session.go makes the turns
//     and tools of one session, and calls.go its model calls.
//   - counter.go tells the count of a new call from a repeated one.
//   - limits.go reads the account's rate limits, which come with those counts.
//   - names.go reads the names of sessions, which are kept in a file of their own.
package codex

import (
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

const service = "codex"

// Format reads rollouts.
var Format = &reader.Format{
	Name:       "Codex",
	Keys:       []string{"payload"},
	Exclusive:  true,
	Match:      match,
	Decode:     decode,
	NewReducer: func(file reader.File) reader.Reducer { return &reducer{file: file} },
}

func match(v *fastjson.Value) bool {
	switch jsontree.String(v, "type") {
	case "session_meta", "event_msg", "response_item", "turn_context", "compacted", "token_usage_record":
		return v.GetObject("payload") != nil
	}
	return false
}

func decode(b *reader.Batch, v *fastjson.Value) {
	l := line{Value: v.Get("payload"), batch: b}
	l.at = b.Time(v.Get("timestamp"), 0)
	l.ordinal = v.GetInt64("ordinal")
	switch jsontree.String(v, "type") {
	case "session_meta":
		l.decodeHeader()
	case "turn_context":
		s := l.begin(modelChosen)
		s.SetJSON(field.Model, l.Get("model"))
		s.Fact("service_tier", l.Get("service_tier"))
		s.Done()
	case "response_item":
		l.decodeItem()
	case "event_msg":
		l.decodeEvent()
	case "compacted":
		l.decodeCompaction()
	case "token_usage_record":
		s := l.begin(usageRecorded)
		s.Call = record.KeyOf(l.text("response_id"))
		setUsage(s, l.Get("usage"))
		s.Done()
	}
}

// Earliest reads the first rollouts, whose items have no envelope, time or usage.
var Earliest = &reader.Format{
	Name:       "early Codex",
	Keys:       []string{"instructions", "call_id", "role", "summary"},
	Match:      matchEarliest,
	Decode:     decodeEarliest,
	NewReducer: func(file reader.File) reader.Reducer { return &reducer{file: file, earliest: true} },
}

func matchEarliest(v *fastjson.Value) bool {
	switch jsontree.String(v, "type") {
	case "":
		const mostKeys = 4 // these three, and "git"
		isHeader := v.Exists("instructions") && v.Exists("id") && v.Exists("timestamp")
		return isHeader && v.GetObject().Len() <= mostKeys && !reader.IsFlat(v)
	case "message":
		// Its parts are of type input_text or output_text.
		return strings.HasSuffix(jsontree.String(v, "content", "0", "type"), "put_text") && !reader.IsFlat(v)
	case "reasoning", "function_call", "function_call_output", "local_shell_call":
		return !v.Exists("usage") && !reader.IsFlat(v)
	}
	return false
}

func decodeEarliest(b *reader.Batch, v *fastjson.Value) {
	l := line{Value: v, batch: b}
	switch {
	case !v.Exists("type"):
		l.decodeHeader()
	case l.text("role") != "user":
		l.decodeItem()
	default:
		// What begins with a tag is context that the CLI added.
		if text := turns.Text(v.Get("content")); !strings.HasPrefix(text, "<") {
			l.decodePrompt(text, v.Get("content"))
		}
	}
}
