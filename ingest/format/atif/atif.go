// Package atif reads the Agent Trajectory Interchange Format, which Harbor and its agents write.
package atif

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format is a whole trajectory, with any sub-agents that it embeds.
var Format = &reader.Format{
	Name: "ATIF",
	Keys: []string{"steps"},
	Match: func(v *fastjson.Value) bool {
		return strings.HasPrefix(jsontree.String(v, "schema_version"), "ATIF-")
	},
	Decode: func(b *reader.Batch, v *fastjson.Value) { decode(b, v, 0, 0) },
}

// trajectory is what the steps of one agent share.
type trajectory struct {
	batch *reader.Batch
	trace record.Symbol
	key   record.Key // the ids of its spans are made from this
	model *fastjson.Value
}

// decode reads a trajectory and those embedded in it, which the JSON's own depth limit bounds.
func decode(b *reader.Batch, v *fastjson.Value, trace record.Symbol, parent record.ID) {
	steps := slices.DeleteFunc(slices.Clone(v.GetArray("steps")), func(step *fastjson.Value) bool {
		return step.GetBool("is_copied_context")
	})
	t := trajectory{batch: b, trace: trace, key: keyOf(v, steps), model: v.Get("agent", "model_name")}
	flags := record.CoversChildren | record.HashedID
	if t.trace == 0 {
		id := cmp.Or(jsontree.String(v, "session_id"), jsontree.String(v, "trajectory_id"))
		if id == "" {
			id = strconv.FormatUint(uint64(t.key), 16)
			flags |= record.HashedTrace
		}
		t.trace = b.TraceID(id)
	}

	s := b.Span()
	s.Trace = t.trace
	s.ID = t.key.ID()
	s.Parent = parent
	s.Kind = record.KindAgent
	s.Flags = flags
	s.SetJSON(field.Name, v.Get("agent", "name"))
	s.SetJSON(field.Session, v.Get("session_id"))
	s.DetailJSON("gen_ai.tool.definitions", v.Get("agent", "tool_definitions"))
	// The final sums may include sub-agents in other files, so they are only a last resort.
	if !slices.ContainsFunc(steps, hasMetrics) {
		s.SetJSON(field.Model, t.model)
		setMetrics(s, v.Get("final_metrics"))
	}
	s.Done()

	for i, step := range steps {
		t.decodeStep(step, t.key.With(uint64(i)))
	}
	for _, subAgent := range v.GetArray("subagent_trajectories") {
		decode(b, subAgent, t.trace, t.key.ID())
	}
}

// keyOf tells a trajectory from the others of its session, and stays the same as it grows.
// Runs of one task begin alike, so it covers the steps up to the agent's first.
func keyOf(v *fastjson.Value, steps []*fastjson.Value) record.Key {
	var opening []byte
	for _, step := range steps {
		opening = jsontree.Append(opening, step)
		if isAgent(step) {
			break
		}
	}
	return record.KeyOf(jsontree.String(v, "trajectory_id"), jsontree.String(v, "agent", "name"), bytestring.View(opening))
}

// isAgent reports whether a step is the agent's. No other step has metrics.
func isAgent(step *fastjson.Value) bool {
	return jsontree.String(step, "source") == "agent" || hasMetrics(step)
}

func hasMetrics(step *fastjson.Value) bool { return jsontree.First(step, "metrics") != nil }

// begin starts the draft of a step, or of one of its tools.
func (t *trajectory) begin(step *fastjson.Value, key record.Key, kind record.Kind) *reader.Builder {
	s := t.batch.Span()
	s.Trace = t.trace
	s.ID = key.ID()
	s.Parent = t.key.ID()
	s.Kind = kind
	s.Flags = record.HashedID
	s.SetJSON(field.Start, step.Get("timestamp"))
	s.End = s.Start
	return s
}

func (t *trajectory) decodeStep(step *fastjson.Value, key record.Key) {
	askedNoModel := jsontree.First(step, "llm_call_count") != nil && step.GetInt("llm_call_count") == 0
	switch {
	case !isAgent(step):
		s := t.begin(step, key, record.KindEvent)
		if jsontree.String(step, "source") == "user" {
			s.Kind = record.KindTurn
		}
		s.SetJSON(field.Name, step.Get("source"))
		s.DetailMessage(reader.InputKey, jsontree.String(step, "source"), step.Get("message"))
		s.Done()
	case !askedNoModel:
		s := t.begin(step, key, record.KindChat)
		s.SetJSON(field.Model, cmp.Or(jsontree.First(step, "model_name"), t.model))
		setMetrics(s, step.Get("metrics"))
		if step.GetInt("llm_call_count") > 1 {
			s.Fact("requests", step.Get("llm_call_count"))
		}
		s.DetailMessage(reader.OutputKey, "assistant", step.Get("message"))
		s.Done()
	}
	for i, call := range step.GetArray("tool_calls") {
		s := t.begin(step, key.With(uint64(i)), record.KindTool)
		turns.SetTool(s, jsontree.String(call, "function_name"), call.Get("arguments"))
		s.DetailJSON(reader.ResultKey, resultOf(step, jsontree.String(call, "tool_call_id")))
		s.Done()
	}
}

// resultOf returns what a step observed of the tool call with this id, or nil.
func resultOf(step *fastjson.Value, id string) *fastjson.Value {
	for _, result := range step.GetArray("observation", "results") {
		if jsontree.String(result, "source_call_id") == id {
			return result.Get("content")
		}
	}
	return nil
}

// setMetrics gives the counts and the cost. It leaves out the lists of token ids, which
// spell out the prompt and the reply.
func setMetrics(s *reader.Builder, metrics *fastjson.Value) {
	metrics.GetObject().Visit(func(key []byte, v *fastjson.Value) {
		if v.Type() != fastjson.TypeArray {
			s.AttributeJSON(s.Key("metrics."+string(key)), v)
		}
	})
}
