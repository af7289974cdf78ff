package redact

import (
	"cmp"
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
	e.writeSymbol("gen_ai.response.model", r.Model)
	e.writeSymbol("gen_ai.request.model", r.RequestModel)
	e.writeSymbol("gen_ai.provider.name", r.Provider)
	e.writeName("gen_ai.tool.name", r.Tool)
	e.writeName("gen_ai.agent.name", r.Agent)
	e.writeSymbol("error.type", r.ErrorType)
	e.writeName("run.id", r.Run)
	e.writeName("gen_ai.conversation.id", r.Session)
	if r.User != 0 {
		e.writeText("user.id", e.policy.User(e.symbols.Text(r.User)))
	}
	if r.Address != 0 {
		e.writeText("server.address", e.safeAddress(e.symbols.Text(r.Address)))
	}
	e.writePrivate("project", field.Project, r.Project)
	e.writePrivate("tracewalk.title", field.Title, r.Title)
	if r.Finish != record.FinishNone {
		e.writeListOfOne("gen_ai.response.finish_reasons", cmp.Or(e.symbols.Text(r.FinishWord), r.Finish.String()))
	}
	e.writeAmounts(r)
}

// writeName writes an id or a name, which may turn out to be somebody's address.
func (e *Encoder) writeName(key string, symbol record.Symbol) {
	if symbol != 0 {
		e.writeText(key, e.safeID(e.symbols.Text(symbol)))
	}
}

// writePrivate writes a label that is passed on only if the user asks for it.
func (e *Encoder) writePrivate(key string, m field.Meaning, symbol record.Symbol) {
	switch {
	case symbol == 0:
	case e.kept[m]:
		e.writeSymbol(key, symbol)
		e.count(strings.TrimPrefix(key, "tracewalk."), Kept)
	default:
		e.count(strings.TrimPrefix(key, "tracewalk."), Dropped)
	}
}

const costKey = "gen_ai.usage.cost"

var countKeys = [...]string{
	"gen_ai.usage.input_tokens", "gen_ai.usage.output_tokens", "gen_ai.usage.cache_read.input_tokens",
	"gen_ai.usage.cache_write.input_tokens", "gen_ai.usage.cache_write_1h.input_tokens", "gen_ai.usage.reasoning.output_tokens",
}

// counts are in the order of countKeys.
func counts(u record.Usage) [len(countKeys)]uint32 {
	return [...]uint32{u.Input, u.Output, u.CacheRead, u.CacheWrite, u.CacheWriteHour, u.Reasoning}
}

// writeAmounts writes the counts, the cost and the measures that a record has.
func (e *Encoder) writeAmounts(r *record.Record) {
	for i, count := range counts(r.Usage) {
		if count != 0 {
			e.writeWhole(countKeys[i], int64(count))
		}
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
			e.writeSymbol(measure.Key(), amount.Word())
		}
	}
}
