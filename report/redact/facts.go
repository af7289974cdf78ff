package redact

import (
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// ids begins a span. OTLP demands hex ids, so any other is hashed, and the seal holds it.
func (e *Encoder) ids(r *record.Record) {
	e.item(`{"traceId":"`)
	if e.trace.hex == nil || e.trace.symbol != r.Trace {
		e.spellTrace(r.Trace)
	}
	e.out, e.seal = append(e.out, e.trace.hex...), append(e.seal, e.trace.seal...)
	if r.Flags.Has(record.Attachment) || r.ID == 0 {
		// To other tools, a log is a child of its span rather than a second copy of it.
		e.logs++
		e.raw(`","spanId":"`)
		e.hex(uint64(record.KeyOf(e.trace.text, strconv.Itoa(e.logs), e.salt).ID()))
		e.seal = record.AppendSealID(e.seal, "id", e.id(e.symbols.IDText(r.ID)))
		e.seal = record.AppendSealID(e.seal, "parent", e.id(e.symbols.IDText(r.Parent)))
		e.spanID(`","parentSpanId":"`, "id", r.ID)
	} else {
		e.spanID(`","spanId":"`, "id", r.ID)
		e.spanID(`","parentSpanId":"`, "parent", r.Parent)
	}
	e.raw(`"`)
}

// traceID is the id of the trace that was written last, in each of its spellings.
type traceID struct {
	symbol    record.Symbol
	text      string
	hex, seal []byte
}

func (e *Encoder) spellTrace(symbol record.Symbol) {
	t := &e.trace
	*t = traceID{symbol, e.symbols.Text(symbol), t.hex[:0], t.seal[:0]}
	if len(t.text) == 32 && strings.Trim(t.text, "0123456789abcdef") == "" {
		t.hex = append(t.hex, t.text...)
		return
	}
	t.text = e.id(t.text)
	t.hex = appendHex(appendHex(t.hex, uint64(record.KeyOf("trace", t.text))), uint64(record.KeyOf(t.text, "trace")))
	t.seal = record.AppendSealID(t.seal, "trace", t.text)
}

func (e *Encoder) spanID(opening, name string, id record.ID) {
	if id == 0 {
		return
	}
	if text, ok := e.symbols.TextOf(id); ok {
		text = e.id(text)
		id, e.seal = record.KeyOf(text).ID(), record.AppendSealID(e.seal, name, text)
	}
	e.raw(opening)
	e.hex(uint64(id))
}

func (e *Encoder) hex(value uint64) { e.out = appendHex(e.out, value) }

func appendHex(dst []byte, value uint64) []byte {
	var bytes [8]byte
	binary.BigEndian.PutUint64(bytes[:], value)
	return hex.AppendEncode(dst, bytes[:])
}

var operations = [256]string{
	record.KindChat: "chat", record.KindEmbedding: "embeddings", record.KindTool: "execute_tool",
	record.KindAgent: "invoke_agent", record.KindWorkflow: "invoke_workflow", record.KindRetrieval: "retrieval",
}

// isRestated reports whether facts writes this meaning, whatever key it came under.
func isRestated(m field.Meaning) bool {
	return m.IsFact() && m != field.CallID && m != field.TotalTokens || m == field.ErrorType
}

// facts writes what a record says, under OpenTelemetry's keys where it has some.
func (e *Encoder) facts(r *record.Record) {
	e.text("gen_ai.operation.name", operations[r.Kind])
	e.label("gen_ai.response.model", r.Model)
	e.label("gen_ai.request.model", r.RequestModel)
	e.label("gen_ai.provider.name", r.Provider)
	e.identity("gen_ai.tool.name", r.Tool)
	e.identity("gen_ai.agent.name", r.Agent)
	e.label("error.type", r.ErrorType)
	e.identity("run.id", r.Run)
	e.identity("gen_ai.conversation.id", r.Session)
	if r.User != 0 {
		e.text("user.id", e.privacy.User(e.symbols.Text(r.User)))
	}
	if r.Address != 0 {
		e.text("server.address", e.address(e.symbols.Text(r.Address)))
	}
	e.private("project", field.Project, r.Project)
	e.private("tracewalk.title", field.Title, r.Title)
	if r.Finish != record.FinishNone {
		word := e.symbols.Text(r.FinishWord)
		if word == "" {
			word = r.Finish.String()
		}
		e.key("gen_ai.response.finish_reasons", `"arrayValue":{"values":[{"stringValue":`)
		e.quoted(word)
		e.raw("}]}}}")
	}
	e.measures(r)
}

// identity writes an id or a name, which may turn out to be somebody's address.
func (e *Encoder) identity(key string, symbol record.Symbol) {
	if symbol != 0 {
		e.text(key, e.id(e.symbols.Text(symbol)))
	}
}

// private writes a label that is passed on only if the user asks for it.
func (e *Encoder) private(key string, m field.Meaning, symbol record.Symbol) {
	switch {
	case symbol == 0:
	case e.kept[m]:
		e.label(key, symbol)
		e.note(strings.TrimPrefix(key, "tracewalk."), Kept)
	default:
		e.note(strings.TrimPrefix(key, "tracewalk."), Dropped)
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

func (e *Encoder) measures(r *record.Record) {
	for i, count := range counts(r.Usage) {
		if count != 0 {
			e.whole(countKeys[i], int64(count))
		}
	}
	if r.Cost != 0 {
		e.fraction(costKey, r.Cost, 64)
	}
	for measure, amount := range r.Measures.All() {
		switch measure.Row().Quantity {
		case field.Seconds:
			e.fraction(measure.Key(), float64(amount.Seconds()), 32)
		case field.Count:
			e.whole(measure.Key(), int64(amount.Count()))
		case field.Word:
			e.label(measure.Key(), amount.Word())
		}
	}
}
