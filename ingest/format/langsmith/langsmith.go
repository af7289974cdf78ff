// Package langsmith reads LangSmith runs: exported, nested, or as the SDK sends them.
package langsmith

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format is a run, or a batch of the posts that begin runs and the patches that end them.
var Format = &reader.Format{
	Name:       "LangSmith",
	Keys:       []string{"run_type", "dotted_order", "post", "patch", "operation"},
	Match:      match,
	Decode:     decode,
	NewReducer: func(reader.File) reader.Reducer { return &openRuns{} },
}

func match(v *fastjson.Value) bool {
	firstPatch := v.Get("patch", "0")
	isBatch := isRun(v.Get("post", "0")) || isRun(firstPatch) || firstPatch.Exists("outputs")
	return isRun(v) || isBatch
}

func isRun(v *fastjson.Value) bool {
	switch {
	case !v.Exists("id"):
		return false
	case v.Exists("dotted_order"), v.Exists("run_type") && v.Exists("start_time"):
		return true
	}
	return jsontree.String(v, "operation") == "patch" && v.Exists("end_time")
}

func decode(b *reader.Batch, v *fastjson.Value) {
	if v.Exists("id") {
		decodeRun(b, v, 0, 0)
	}
	for _, key := range [...]string{"post", "patch"} {
		for _, run := range v.GetArray(key) {
			decodeRun(b, run, 0, 0)
		}
	}
}

// decodeRun reads a run and those nested in it, which the JSON's own depth limit bounds.
func decodeRun(b *reader.Batch, run *fastjson.Value, trace record.Symbol, parent record.ID) {
	s := b.Span()
	id := jsontree.String(run, "id")
	rootByOrder, parentByOrder := ancestors(jsontree.String(run, "dotted_order"))
	s.ID = b.SpanID(id)
	s.Parent = cmp.Or(b.SpanID(cmp.Or(jsontree.String(run, "parent_run_id"), parentByOrder)), parent)
	s.Trace = cmp.Or(b.TraceID(cmp.Or(jsontree.String(run, "trace_id"), rootByOrder)), trace)
	if s.Trace == 0 && s.Parent == 0 {
		s.Trace = b.TraceID(id)
	}
	if s.ID == 0 {
		s.DoneSpan() // it reports the missing id
		return
	}
	readRunFields(b, s, run)
	trace = s.Trace
	parent = s.ID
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
		root = cmp.Or(root, id)
		parent = last
		last = id
	}
	return root, parent
}

// absentCalls is the doubt about a root run that spent tokens. A call below the run settles it.
var absentCalls = record.Doubt{
	Kind:    record.Incomplete,
	Figures: record.OnUsage,
	Text:    "{run has|runs have} tokens but no model calls in the input, so totals are too low; export the child runs too",
}

func readRunFields(b *reader.Batch, s *reader.Builder, run *fastjson.Value) {
	s.SetJSON(field.Name, run.Get("name"))
	s.SetJSON(field.Kind, run.Get("run_type"))
	s.SetJSON(field.Start, run.Get("start_time"))
	s.SetJSON(field.End, run.Get("end_time"))
	s.SetJSON(field.Project, run.Get("session_name")) // its "session" is the project
	failure := jsontree.String(run, "error")
	s.Status(failure != "" || jsontree.String(run, "status") == "error", failure)
	s.DetailJSON("inputs", nonEmpty(run.Get("inputs")))
	isPatch := jsontree.First(run, "run_type") == nil
	if isPatch {
		s.Payload = patch{}
	}
	outputs := nonEmpty(run.Get("outputs"))
	// A chain's counts and outputs repeat those of the calls below it.
	if isPatch || s.Kind.IsCall() {
		s.AttributeJSON(s.Key("outputs"), outputs)
		setUsage(s, run, outputs)
	} else {
		s.DetailJSON("outputs", outputs)
		if s.Parent == 0 && run.GetFloat64("total_tokens") > 0 {
			s.Doubt(absentCalls)
		}
	}
	run.GetObject("extra", "metadata").Visit(func(key []byte, v *fastjson.Value) {
		if string(key) != "usage_metadata" {
			s.AttributeJSON(s.Key("metadata."+string(key)), v)
		}
	})
	if b.Detailed() {
		s.Attributes("llm.invocation_parameters.", run.Get("extra", "invocation_params"))
		s.DetailJSON("tags", nonEmpty(run.Get("tags")))
	}
	s.Events(run.Get("events"))
	run.GetObject("feedback_stats").Visit(func(name []byte, stats *fastjson.Value) { addFeedback(b, s, string(name), stats) })
}

// maxVotes bounds the scores that one count of a label stands for.
const maxVotes = 1000

// addFeedback reads what a run says of its feedback under one name: the average of the
// numbers, or else each label as often as it was given.
func addFeedback(b *reader.Batch, s *reader.Builder, name string, stats *fastjson.Value) {
	if stats.GetInt("errors") > 0 {
		b.SkipScore("a judge failed, and gave no score")
	}
	score := reader.Score{Name: name, Comment: jsontree.String(stats, "comments", "0"), IsAverage: true}
	if average := reader.Scalar(stats.Get("avg")); average != "" {
		score.Value = average
		score.ID = "average"
		if labels := stats.GetObject("values"); labels != nil && labels.Len() == 1 {
			labels.Visit(func(label []byte, _ *fastjson.Value) { score.Label = string(label) })
		}
		s.AddScore(score)
		return
	}
	stats.GetObject("values").Visit(func(label []byte, count *fastjson.Value) {
		votes := int(count.GetFloat64())
		if votes > maxVotes {
			b.SkipScore("a run has one label more than " + strconv.Itoa(maxVotes) + " times; open the saved feedback too")
		}
		score.Label = string(label)
		for vote := range min(votes, maxVotes) {
			score.ID = score.Label + "." + strconv.Itoa(vote)
			s.AddScore(score)
		}
	})
}

// nonEmpty returns v, or nil if it is an empty object or list.
func nonEmpty(v *fastjson.Value) *fastjson.Value {
	if object := v.GetObject(); object != nil && object.Len() == 0 {
		return nil
	}
	if v != nil && v.Type() == fastjson.TypeArray && len(v.GetArray()) == 0 {
		return nil
	}
	return v
}

// setUsage gives a call its tokens, cost, model and id, which each integration keeps in another place.
func setUsage(s *reader.Builder, run, outputs *fastjson.Value) {
	message := outputs.Get("generations", "0", "0", "message")
	message = cmp.Or(message.Get("kwargs"), message)
	summary := jsontree.First(outputs, "llm_output", "llmOutput")
	usage := cmp.Or(
		jsontree.First(outputs, "usage_metadata"),
		jsontree.First(message, "usage_metadata"),
		jsontree.First(run.Get("extra", "metadata"), "usage_metadata"),
		jsontree.First(summary, "token_usage", "tokenUsage", "usage"),
		jsontree.First(outputs, "usage"),
	)
	s.Attributes("usage.", usage)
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
		s.SetJSON(field.Model, jsontree.First(reply, "model_name", "model"))
		s.SetJSON(field.CallID, reply.Get("id"))
		s.Fact("service_tier", reply.Get("service_tier"))
		s.Billing(jsontree.First(reply, "usage", "token_usage"))
	}
}

// patch is the payload of a draft that does not say what kind of run it ends.
type patch struct{}

// openRuns remembers the runs that have begun, until they end. A patch is read as if it
// ended a model call, and only the run's post can say whether it does.
type openRuns map[record.ID]openRun

type openRun struct {
	trace  record.Symbol
	isCall bool
}

// Reduce implements reader.Reducer.
func (runs openRuns) Reduce(d *reader.Draft, emit func(*record.Record)) {
	if run, found := runs[d.ID]; found && d.Payload == (patch{}) {
		d.Trace = cmp.Or(run.trace, d.Trace)
		if !run.isCall {
			forgetCall(&d.Record)
		}
	}
	if d.Flags.Has(record.Running) {
		runs[d.ID] = openRun{trace: d.Trace, isCall: d.Kind.IsCall()}
	} else if d.End != 0 {
		delete(runs, d.ID)
	}
	emit(&d.Record)
}

// Forget implements reader.Forgetter.
func (runs *openRuns) Forget(window *count.Window) {
	count.Forget(window, (*map[record.ID]openRun)(runs))
}

// forgetCall clears what a chain's patch repeats of the calls below it.
func forgetCall(r *record.Record) {
	r.Usage = record.Usage{}
	r.Cost = 0
	r.Call = 0
	r.Finish = record.FinishNone
	r.Kind = record.KindNone
}
