// Package codex reads the rollout files of the Codex CLI.
package codex

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format reads rollouts.
var Format = &reader.Format{
	Name: "Codex", Keys: []string{"payload"}, Exclusive: true,
	Match: func(v *fastjson.Value) bool {
		switch reader.String(v, "type") {
		case "session_meta", "event_msg", "response_item", "turn_context", "compacted", "token_usage_record":
			return v.GetObject("payload") != nil
		}
		return false
	},
	Decode: func(b *reader.Batch, v *fastjson.Value) {
		l := line{batch: b, Value: v.Get("payload"), note: note{at: b.Time(v.Get("timestamp"), 0), ordinal: v.GetInt64("ordinal")}}
		l.decode(reader.String(v, "type"))
	},
	NewFolder: func(file reader.File) reader.Folder { return &folder{file: file} },
}

// Earliest reads the first rollouts, whose items have no envelope, time or usage.
var Earliest = &reader.Format{
	Name: "early Codex", Keys: []string{"instructions", "call_id", "role", "summary"},
	Match: func(v *fastjson.Value) bool {
		switch reader.String(v, "type") {
		case "":
			return v.Exists("instructions") && v.Exists("id") && v.Exists("timestamp") && v.GetObject().Len() <= 4 && !reader.IsFlat(v)
		case "message":
			return strings.HasSuffix(reader.String(v, "content", "0", "type"), "put_text") && !reader.IsFlat(v)
		case "reasoning", "function_call", "function_call_output", "local_shell_call":
			return !v.Exists("usage") && !reader.IsFlat(v)
		}
		return false
	},
	Decode: func(b *reader.Batch, v *fastjson.Value) {
		l := line{batch: b, Value: v}
		switch text := turns.Text(v.Get("content")); {
		case !v.Exists("type"):
			l.session()
		case reader.String(v, "role") != "user":
			l.item()
		case !strings.HasPrefix(text, "<"): // context that the CLI adds
			l.prompt(text, v.Get("content"))
		}
	},
	NewFolder: func(file reader.File) reader.Folder { return &folder{file: file, bare: true} },
}

// event is what a line says.
type event uint8

const (
	sessionBegan event = iota
	turnBegan
	prompted
	modelChosen
	replied // an item that the model wrote
	toolCalled
	toolEnded
	commandRan
	compacted
	counted  // a token_count event
	recorded // a token_usage_record
	turnEnded
)

// note is the Note of every draft.
type note struct {
	event   event
	at      int64
	ordinal int64
	began   int64 // when a turn or session really began, which a copy keeps
	total   total
	session *inherited // of a sessionBegan
}

// total is the running count of a session's tokens.
type total struct{ input, output uint64 }

// inherited is what a session has from another.
type inherited struct {
	parent record.Symbol // the thread that spawned it
	path   record.Symbol // its name there
	copied bool          // it opens with a copy of another's history
	linked bool          // its history is in another file
	own    int64         // the ordinal of its first own line
}

// line is the payload of a line.
type line struct {
	*fastjson.Value
	batch *reader.Batch
	note
}

func (l *line) text(path ...string) string { return reader.String(l.Value, path...) }

func (l *line) begin(e event) *reader.Builder {
	s := l.batch.Span()
	l.event = e
	s.Note = new(l.note)
	return s
}

func (l *line) decode(kind string) {
	switch kind {
	case "session_meta":
		l.session()
	case "turn_context":
		s := l.begin(modelChosen)
		s.SetJSON(field.Model, l.Get("model"))
		s.Done()
	case "response_item":
		l.item()
	case "event_msg":
		l.message()
	case "compacted":
		s := l.begin(compacted)
		s.ID, s.Kind, s.Name = record.KeyOf("compaction", strconv.FormatInt(l.at, 10)).ID(), record.KindEvent, l.batch.Symbol("compaction")
		s.Start, s.End = l.at, l.at
		s.Message(reader.OutputKey, "assistant", l.Get("message"))
		s.Done()
	case "token_usage_record":
		s := l.begin(recorded)
		s.Call = record.KeyOf(l.text("response_id"))
		setUsage(s, l.Get("usage"))
		s.Done()
	}
}

func (l *line) session() {
	b, spawn := l.batch, l.Get("source", "subagent", "thread_spawn")
	l.began = cmp.Or(b.Time(l.Get("timestamp"), 0), l.at)
	l.note.session = &inherited{
		parent: b.Symbol(cmp.Or(reader.String(spawn, "parent_thread_id"), l.text("parent_thread_id"))),
		path:   b.Symbol(reader.String(spawn, "agent_path")),
		copied: l.text("forked_from_id") != "",
		linked: reader.First(l.Value, "history_base") != nil,
		own:    l.GetInt64("subagent_history_start_ordinal"),
	}
	s := l.begin(sessionBegan)
	s.Session, s.Project, s.Provider = b.Symbol(l.text("id")), b.Symbol(l.text("cwd")), b.Symbol(l.text("model_provider"))
	if s.Agent = b.Symbol("codex"); l.Exists("source", "subagent") {
		s.Agent = b.Symbol(cmp.Or(reader.String(spawn, "agent_role"), l.text("source", "subagent"), "subagent"))
	}
	s.Done()
}

func (l *line) message() {
	switch l.text("type") {
	case "task_started", "turn_started":
		id := l.text("turn_id")
		l.began = timeOfUUID(id)
		// The id, where it agrees, is exact. Otherwise take the latest that the second can mean.
		if second := l.batch.Time(l.Get("started_at"), time.Second); second != 0 && l.began/1e9 != second/1e9 {
			l.began = second + 1e9 - 1
		}
		l.begin(turnBegan).Trace = l.batch.TraceID(id)
	case "user_message":
		l.prompt(l.text("message"), l.Get("message"))
	case "item_completed":
		l.completed(l.Get("item"))
	case "token_count":
		if l.GetObject("info") != nil {
			sum := l.Get("info", "total_token_usage")
			l.total = total{sum.GetUint64("input_tokens"), sum.GetUint64("output_tokens")}
			s := l.begin(counted)
			setUsage(s, l.Get("info", "last_token_usage"))
			s.Done()
		}
	case "task_complete", "turn_complete":
		s := l.begin(turnEnded)
		if cause := reader.First(l.Value, "error"); cause != nil {
			turns.Fail(s, errorType(cause), cmp.Or(reader.String(cause, "message"), reader.String(cause)))
		}
		s.Message(reader.OutputKey, "assistant", reader.First(l.Value, "last_agent_message"))
		s.DetailJSON("time_to_first_token_ms", l.Get("time_to_first_token_ms"))
		s.Done()
	case "turn_aborted":
		s := l.begin(turnEnded)
		s.Event("interrupted", l.at, func() { s.DetailJSON("reason", l.Get("reason")) })
		s.Done()
	}
}

func errorType(cause *fastjson.Value) string {
	if word := reader.String(cause, "codex_error_info"); word != "" && word != "other" {
		return word
	}
	return turns.APIError
}

// timeOfUUID returns the time in a UUID of version 7, or 0.
func timeOfUUID(id string) int64 {
	if len(id) != 36 || id[14] != '7' {
		return 0
	}
	milliseconds, _ := strconv.ParseInt(id[:8]+id[9:13], 16, 44)
	return milliseconds * int64(time.Millisecond)
}

func (l *line) prompt(title string, content *fastjson.Value) {
	s := l.begin(prompted)
	turns.SetPrompt(s, title, content)
	s.Done()
}

func setUsage(s *reader.Builder, usage *fastjson.Value) {
	s.SetJSON(field.InputTokens, usage.Get("input_tokens"))
	s.SetJSON(field.OutputTokens, usage.Get("output_tokens"))
	s.SetJSON(field.CacheRead, usage.Get("cached_input_tokens"))
	s.SetJSON(field.CacheWrite, usage.Get("cache_write_input_tokens"))
	s.SetJSON(field.Reasoning, usage.Get("reasoning_output_tokens"))
}
