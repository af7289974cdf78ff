package claude

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/responses"
	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Stream reads what claude -p prints with --output-format stream-json or json.
var Stream = &reader.Format{
	Name: "Claude Code stream", Keys: []string{"subtype", "parent_tool_use_id", "session_id"}, Exclusive: true,
	Match:  matchStream,
	Decode: decodeStream,
	NewFolder: func(file reader.File) reader.Folder {
		return &stream{threads: newThreads(file), latest: map[record.Symbol]*record.Record{}}
	},
}

func matchStream(v *fastjson.Value) bool {
	switch reader.String(v, "type") {
	case "assistant", "user":
		return v.Exists("session_id") && v.Exists("message", "content")
	case "system", "result":
		return v.Exists("session_id") && v.Exists("subtype")
	case "stream_event":
		return v.Exists("session_id") && v.Exists("event", "type")
	}
	return false
}

// opened is the Note of the line that names the working directory.
type opened struct{}

// task is a note of a sub-agent's id, by which the session's files know it too.
type task struct{ id, tool record.Symbol }

func decodeStream(b *reader.Batch, v *fastjson.Value) {
	l := line{Value: v, batch: b}
	l.read("session_id")
	l.scope.Session, l.thread = b.Symbol(l.session), b.Symbol(reader.String(v, "parent_tool_use_id"))
	switch kind := l.kind; {
	case kind == "result":
		l.result()
	case kind == "stream_event":
		l.event(v.Get("event"))
	case kind == "system" && reader.String(v, "subtype") == "init":
		s := l.own(b.Span())
		s.Note, s.Project = opened{}, b.Symbol(l.cwd)
		s.Done()
	case kind == "system" && reader.String(v, "subtype") == "task_started":
		b.Note(task{b.Symbol(reader.String(v, "task_id")), b.Symbol(reader.String(v, "tool_use_id"))})
	default:
		l.decode()
	}
}

// event reads the raw events of a call, the last of which has its true output count.
func (l *line) event(event *fastjson.Value) {
	switch reader.String(event, "type") {
	case "message_start":
		s := l.begin(turns.Call, reader.String(event, "message", "id"))
		responses.AnthropicMessage(s, event.Get("message"))
		s.Done()
	case "message_delta":
		s := l.own(l.batch.Span())
		s.Note = responses.AnthropicDelta(s, event)
		s.Done()
	}
}

func (l *line) result() {
	s := l.own(l.batch.Span())
	note := &result{id: l.batch.Symbol(cmp.Or(l.uuid(), l.session))}
	s.Note = note
	responses.AnthropicUsage(s, l.Get("usage"))
	s.SetJSON(field.Finish, l.Get("stop_reason"))
	if duration := l.GetInt64("duration_ms"); duration > 0 {
		s.End, s.Flags = duration*1e6, record.DurationOnly
	}
	if subtype := reader.String(l.Value, "subtype"); l.GetBool("is_error") {
		if subtype == "success" {
			subtype = turns.APIError
		}
		turns.Fail(s, subtype, cmp.Or(reader.String(l.Value, "result"), reader.String(l.Value, "errors", "0")))
	} else {
		s.Message(reader.OutputKey, "assistant", l.Get("result"))
	}
	s.DetailJSON("client_estimate_usd", l.Get("total_cost_usd"))
	l.GetObject("modelUsage").Visit(func(name []byte, v *fastjson.Value) {
		var u record.Usage
		s.Add(&u.Output, v, "outputTokens")
		s.Add(&u.CacheRead, v, "cacheReadInputTokens")
		s.Add(&u.CacheWrite, v, "cacheCreationInputTokens")
		u.Input = u.CacheRead + u.CacheWrite
		s.Add(&u.Input, v, "inputTokens")
		note.models = append(note.models, modelUsage{l.batch.Symbol(baseModel(reader.View(name))), u})
	})
	s.Done()
}

// stream is the Folder of one stream.
type stream struct {
	*threads
	calls   []*record.Record                 // of the turn so far, each with its thread as Run
	latest  map[record.Symbol]*record.Record // the last call of each thread
	totals  map[record.Symbol]record.Usage   // by model, as of the last result
	session record.Symbol                    // of those totals
	hidden  bool                             // a compaction or a sub-agent has made a call that no line shows
	copied  bool                             // another log has the turn's calls
}

// Fold implements reader.Folder.
func (f *stream) Fold(d *reader.Draft, emit turns.Emit) {
	r := &d.Record
	switch note := d.Note.(type) {
	case opened:
		if r.Session != f.main.Scope.Session {
			f.leave(emit)
		}
		f.main.Scope.Session, f.main.Scope.Project = r.Session, r.Project
	case task:
		f.sub(note.tool).trace, f.hidden = cmp.Or(note.id, note.tool), true
	case responses.Revision:
		if call := f.latest[r.Run]; call != nil {
			call.Usage, call.Finish, call.FinishWord = note.Apply(call.Usage, r.Usage), r.Finish, r.FinishWord
			f.restate(call, emit)
		}
	case *result:
		f.finish(note, r, emit)
	case turns.Step:
		if f.hidden = f.hidden || r.Kind == record.KindEvent; note == turns.Call {
			f.remember(r)
		}
		f.fold(note, r, emit)
		copied := f.main.LastCallIsCopy()
		f.copied = f.copied || copied
	}
}

func (f *stream) remember(r *record.Record) {
	switch call := f.latest[r.Run]; {
	case call == nil || call.ID != r.ID:
		call = new(*r)
		call.Origin = record.Origin{}
		f.latest[r.Run], f.calls = call, append(f.calls, call)
	case r.Usage.Tokens() > call.Usage.Tokens():
		call.Usage = r.Usage
	}
}

func (f *stream) restate(call *record.Record, emit turns.Emit) { f.fold(turns.Call, new(*call), emit) }

func (f *stream) leave(emit turns.Emit) {
	f.main.Leave(emit)
	f.calls, f.hidden, f.copied = nil, false, false
	clear(f.latest)
}
