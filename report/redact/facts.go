package redact

import (
	"cmp"
	"iter"
	"strings"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// operations are OpenTelemetry's names for the kinds of span.
var operations = [256]string{
	record.KindChat: "chat", record.KindEmbedding: "embeddings", record.KindTool: "execute_tool",
	record.KindAgent: "invoke_agent", record.KindWorkflow: "invoke_workflow", record.KindRetrieval: "retrieval",
}

// isRestated reports whether writeFacts writes this meaning, whatever key it came under.
func isRestated(m field.Meaning) bool {
	return m.IsFact() && m != field.CallID && m != field.TotalTokens || m == field.ErrorType
}

// writeFacts writes what a record says, under OpenTelemetry's keys where it has some.
func (e *Encoder) writeFacts(r *record.Record) {
	e.writeText("gen_ai.operation.name", operations[r.Kind])
	e.writeLabel("gen_ai.response.model", field.Model, r.Model)
	e.writeLabel("gen_ai.request.model", field.RequestModel, r.RequestModel)
	e.writeLabel("gen_ai.provider.name", field.Provider, r.Provider)
	e.writeLabel("gen_ai.tool.name", field.Tool, r.Tool)
	e.writeLabel("gen_ai.agent.name", field.Agent, r.Agent)
	e.writeLabel("error.type", field.ErrorType, r.ErrorType)
	e.writeLabel("run.id", field.Run, r.Run)
	e.writeLabel("gen_ai.conversation.id", field.Session, r.Session)
	e.writeLabel("user.id", field.User, r.User)
	if r.Address != 0 {
		e.writeText("server.address", e.safeAddress(e.symbols.Text(r.Address)))
	}
	e.writePrivate("project", field.Project, r.Project)
	e.writePrivate("tracewalk.title", field.Title, r.Title)
	if r.Finish != record.FinishNone {
		e.writeListOfOne("gen_ai.response.finish_reasons", cmp.Or(e.mask.Symbol(e.symbols, field.Finish, r.FinishWord), r.Finish.String()))
	}
	e.writeAmounts(r)
}

// writeLabel writes what may be passed on of a name, an id or a model.
func (e *Encoder) writeLabel(key string, m field.Meaning, symbol record.Symbol) {
	if symbol != 0 {
		e.writeText(key, e.mask.Symbol(e.symbols, m, symbol))
	}
}

// writePrivate writes a label that is passed on only if the user asks for it.
func (e *Encoder) writePrivate(key string, m field.Meaning, symbol record.Symbol) {
	switch {
	case symbol == 0:
	case e.mask.Keeps(m):
		e.writeLabel(key, m, symbol)
		e.count(strings.TrimPrefix(key, "tracewalk."), Kept)
	default:
		e.count(strings.TrimPrefix(key, "tracewalk."), Dropped)
	}
}

const costKey = "gen_ai.usage.cost"

const cacheReadKey = "gen_ai.usage.cache_read.input_tokens"

// counts yields the key and value of each count of tokens that a record has.
func counts(r *record.Record) iter.Seq2[string, uint32] {
	return func(yield func(string, uint32) bool) {
		for _, c := range [...]struct {
			key   string
			count uint32
		}{
			{"gen_ai.usage.input_tokens", r.Usage.Input},
			{"gen_ai.usage.output_tokens", r.Usage.Output},
			{cacheReadKey, r.Usage.CacheRead},
			{"gen_ai.usage.cache_write.input_tokens", r.Usage.CacheWrite},
			{"gen_ai.usage.cache_write_1h.input_tokens", r.Usage.CacheWriteHour},
			{"gen_ai.usage.reasoning.output_tokens", r.Usage.Reasoning},
		} {
			isRecorded := c.count != 0 || c.key == cacheReadKey && r.Flags.Has(record.NoCacheRead)
			if isRecorded && !yield(c.key, c.count) {
				return
			}
		}
	}
}

// writeAmounts writes the counts, the cost and the measures that a record has.
func (e *Encoder) writeAmounts(r *record.Record) {
	for key, count := range counts(r) {
		e.writeWhole(key, int64(count))
	}
	if r.Cost != 0 {
		e.writeFraction(costKey, r.Cost, 64)
	}
	for measure, amount := range r.Measures.All() {
		switch measure.Row().Quantity {
		case field.Seconds:
			e.writeFraction(measure.Key(), float64(amount.Seconds()), 32)
		case field.Count:
			e.writeWhole(measure.Key(), int64(amount.Count()))
		case field.Word:
			e.writeLabel(measure.Key(), field.Measured, amount.Word())
		}
	}
}
