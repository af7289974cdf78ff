// Package langsmith reads LangSmith runs: exported, nested, or as the SDK sends them.
package langsmith

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format is a run, or a batch of the posts that begin runs and the patches that end them.
var Format = &reader.Format{
	Name: "LangSmith",
	Keys: []string{"run_type", "dotted_order", "post", "patch", "operation"},
	Match: func(record *fastjson.Value) bool {
		return isRun(record) || isRun(record.Get("post", "0")) || isRun(record.Get("patch", "0")) || record.Exists("patch", "0", "outputs")
	},
	Decode:    decode,
	NewFolder: func(reader.File) reader.Folder { return posts{} },
}

func isRun(v *fastjson.Value) bool {
	return v.Exists("id") && (v.Exists("dotted_order") || v.Exists("run_type") && v.Exists("start_time") ||
		reader.String(v, "operation") == "patch" && v.Exists("end_time"))
}

func decode(b *reader.Batch, record *fastjson.Value) {
	if record.Exists("id") {
		decodeRun(b, record, 0, 0)
	}
	for _, key := range [...]string{"post", "patch"} {
		for _, run := range record.GetArray(key) {
			decodeRun(b, run, 0, 0)
		}
	}
}

// decodeRun reads a run and those nested in it, which the JSON's own depth limit bounds.
func decodeRun(b *reader.Batch, run *fastjson.Value, trace record.Symbol, parent record.ID) {
	s := b.Span()
	id := reader.String(run, "id")
	root, above := ancestors(reader.String(run, "dotted_order"))
	s.ID = b.SpanID(id)
	s.Parent = cmp.Or(b.SpanID(cmp.Or(reader.String(run, "parent_run_id"), above)), parent)
	s.Trace = cmp.Or(b.TraceID(cmp.Or(reader.String(run, "trace_id"), root)), trace)
	if s.Trace == 0 && s.Parent == 0 {
		s.Trace = b.TraceID(id)
	}
	if s.ID == 0 {
		s.DoneSpan()
		return
	}
	describe(b, s, run)
	trace, parent = s.Trace, s.ID
	s.AwaitEnd()
	s.Done()
	for _, child := range run.GetArray("child_runs") {
		decodeRun(b, child, trace, parent)
	}
}

// ancestors reads a dotted order, whose parts are each a time, "Z" and a run's id.
func ancestors(order string) (root, parent string) {
	last := ""
	for part := range strings.SplitSeq(order, ".") {
		_, id, _ := strings.Cut(part, "Z")
		root, parent, last = cmp.Or(root, id), last, id
	}
	return root, parent
}

func describe(b *reader.Batch, s *reader.Builder, run *fastjson.Value) {
	s.SetJSON(field.Name, run.Get("name"))
	s.SetJSON(field.Kind, run.Get("run_type"))
	s.SetJSON(field.Start, run.Get("start_time"))
	s.SetJSON(field.End, run.Get("end_time"))
	s.SetJSON(field.Project, run.Get("session_name")) // its "session" is the project
	failure := reader.String(run, "error")
	s.Status(failure != "" || reader.String(run, "status") == "error", failure)
	s.DetailJSON("inputs", filled(run.Get("inputs")))
	isPatch := reader.First(run, "run_type") == nil
	if isPatch {
		s.Note = patch{}
	}
	// A chain's counts and outputs repeat those of the calls below it.
	if outputs := filled(run.Get("outputs")); isPatch || s.Kind.IsCall() {
		s.JSON("outputs", outputs)
		spend(s, run, outputs)
	} else {
		s.DetailJSON("outputs", outputs)
	}
	run.GetObject("extra", "metadata").Visit(func(key []byte, v *fastjson.Value) {
		if string(key) != "usage_metadata" {
			s.JSON("metadata."+string(key), v)
		}
	})
	if b.Detailed() {
		s.Members("llm.invocation_parameters.", run.Get("extra", "invocation_params"))
		s.DetailJSON("tags", filled(run.Get("tags")))
	}
	s.Events(run.Get("events"))
}

// filled returns nil for an empty object or list.
func filled(v *fastjson.Value) *fastjson.Value {
	if object := v.GetObject(); object != nil && object.Len() == 0 || v != nil && v.Type() == fastjson.TypeArray && !v.Exists("0") {
		return nil
	}
	return v
}

func spend(s *reader.Builder, run, outputs *fastjson.Value) {
	message := outputs.Get("generations", "0", "0", "message")
	message = cmp.Or(message.Get("kwargs"), message)
	summary := reader.First(outputs, "llm_output", "llmOutput")
	s.Members("usage.", cmp.Or(
		reader.First(outputs, "usage_metadata"), reader.First(message, "usage_metadata"),
		reader.First(run.Get("extra", "metadata"), "usage_metadata"),
		reader.First(summary, "token_usage", "tokenUsage", "usage"), reader.First(outputs, "usage")))
	if !s.HasUsage() && (run.GetFloat64("prompt_tokens") != 0 || run.GetFloat64("completion_tokens") != 0) {
		s.SetJSON(field.InputTokens, run.Get("prompt_tokens"))
		s.SetJSON(field.OutputTokens, run.Get("completion_tokens"))
		s.SetJSON(field.CacheRead, run.Get("prompt_token_details", "cache_read"))
	}
	s.SetJSON(field.Cost, run.Get("total_cost"))
	if !s.HasUsage() {
		return
	}
	for _, reply := range [...]*fastjson.Value{message.Get("response_metadata"), summary, outputs} {
		s.SetJSON(field.Model, reader.First(reply, "model_name", "model"))
		s.SetJSON(field.CallID, reply.Get("id"))
	}
}

// patch marks a draft that does not say what kind of run it ends.
type patch struct{}

// posts remembers the runs that have begun, until they end.
type posts map[record.ID]post

type post struct {
	trace  record.Symbol
	isCall bool
}

// Fold implements reader.Folder.
func (p posts) Fold(d *reader.Draft, emit func(*record.Record)) {
	if began, ok := p[d.ID]; ok && d.Note != nil {
		d.Trace = cmp.Or(began.trace, d.Trace)
		if !began.isCall {
			d.Usage, d.Cost, d.Call, d.Finish, d.Kind = record.Usage{}, 0, 0, record.FinishNone, record.KindNone
		}
	}
	if d.Flags.Has(record.Running) {
		p[d.ID] = post{d.Trace, d.Kind.IsCall()}
	} else if d.End != 0 {
		delete(p, d.ID)
	}
	emit(&d.Record)
}
