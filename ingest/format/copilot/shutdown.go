package copilot

import (
	"slices"
	"strconv"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// shutdown is the payload of the draft of the CLI's exit.
type shutdown struct{ models []modelTotals }

// modelTotals are a session's totals for one model, with those of its sub-agents.
type modelTotals struct {
	model    record.Symbol
	requests int
	usage    record.Usage
}

// waitingCall is a reply whose input is not known yet.
type waitingCall struct {
	trace  record.Symbol // 0 once the store has dropped it
	id     record.ID
	model  record.Symbol
	output uint32
	isCopy bool // it was first read in another session, whose totals it is in
}

var sharedInput = record.Doubt{
	Kind:    record.Assumed,
	Figures: record.OnUsage &^ record.OnOutput,
	Text:    "{call has|calls have} an even share of the input, which Copilot CLI logs only for a whole session; a session's totals are exact",
}

func (e *event) decodeShutdown() {
	b := e.batch
	var models []modelTotals
	e.GetObject("modelMetrics").Visit(func(model []byte, metrics *fastjson.Value) {
		call, ok := b.DecodeApart(func(b *reader.Batch) {
			s := b.Span()
			setUsage(s, metrics.Get("usage"))
			s.Done()
		})
		if !ok {
			b.Skip("the totals of a session cannot be read")
			return
		}
		models = append(models, modelTotals{model: b.Symbol(string(model)), requests: metrics.GetInt("requests", "count"), usage: call.Usage})
	})
	s := b.Span()
	s.Payload = shutdown{models}
	s.End = e.at
	s.Done()
}

// await remembers a reply that has been emitted, or adds a further part to the last.
func (rd *reducer) await(reply *record.Record, isCopy bool) {
	if last := len(rd.waiting) - 1; last >= 0 && rd.waiting[last].id == reply.ID {
		rd.waiting[last].output = max(rd.waiting[last].output, reply.Usage.Output)
		return
	}
	rd.waiting = append(rd.waiting, waitingCall{trace: reply.Trace, id: reply.ID, model: reply.Model, output: reply.Usage.Output, isCopy: isCopy})
}

// shareTotals gives what each model's totals have risen by to the calls that await it.
func (rd *reducer) shareTotals(exit shutdown, at int64, emit turns.Emit) {
	before := rd.totals
	rd.totals = map[record.Symbol]modelTotals{}
	for _, totals := range exit.models {
		rd.totals[totals.model] = totals
	}
	for _, totals := range exit.models {
		// Older versions do not name the model of a reply.
		calls := slices.DeleteFunc(slices.Clone(rd.waiting), func(call waitingCall) bool {
			_, hasOwnTotals := rd.totals[call.model]
			return hasOwnTotals && call.model != totals.model
		})
		rise := totals.since(before[totals.model], calls)
		if rise.usage.Tokens() == 0 {
			continue
		}
		// Totals leave out the calls that were rewound, or made before a crash. Those are the oldest.
		if rise.requests > 0 && rise.requests < len(calls) {
			calls = calls[len(calls)-rise.requests:]
		}
		rd.share(rise, calls, at, emit)
		served := map[record.ID]bool{}
		for _, call := range calls {
			served[call.id] = true
		}
		rd.waiting = slices.DeleteFunc(rd.waiting, func(call waitingCall) bool { return served[call.id] })
	}
	rd.waiting = nil
	rd.readTitle()
}

// since returns the rise from the totals of an earlier exit, after which some calls were made.
// Totals that have fallen, or are just those of the calls, were counted afresh when the session was resumed.
func (m modelTotals) since(earlier modelTotals, calls []waitingCall) modelTotals {
	output := outputOf(calls)
	areOfCallsAlone := len(calls) > 0 && m.requests == len(calls) && (output == 0 || output == m.usage.Output)
	if areOfCallsAlone || m.usage.Input < earlier.usage.Input {
		return m
	}
	m.requests -= earlier.requests
	m.usage = m.usage.Less(earlier.usage)
	return m
}

func outputOf(calls []waitingCall) (output uint32) {
	for _, call := range calls {
		output += call.output
	}
	return output
}

// share divides a rise evenly among its requests. What is not of a call in the store goes to
// one further call.
func (rd *reducer) share(rise modelTotals, calls []waitingCall, at int64, emit turns.Emit) {
	symbols := rd.file.Symbols
	requests := max(rise.requests, len(calls), 1)
	labels := record.Labels{Model: rise.model, Kind: record.KindChat}
	if requests > 1 {
		labels.Flags = record.Summed
		labels.AddDoubt(symbols, sharedInput)
	}
	left := rise.usage.Less(record.Usage{Output: outputOf(calls)})
	outputLeft := outputOf(calls)
	for i, call := range calls {
		part := evenPart(left, uint32(requests-i))
		if call.output > 0 && requests > len(calls) {
			part.Output = 0 // what is left over is that of the other requests
		}
		// Reasoning is a part of the output, so it goes with that.
		if outputLeft > 0 {
			part.Reasoning = uint32(uint64(left.Reasoning) * uint64(call.output) / uint64(outputLeft))
		}
		part.Reasoning = min(part.Reasoning, part.Output+call.output)
		outputLeft -= call.output
		if call.trace == 0 {
			continue
		}
		left = left.Less(part)
		part.Output += call.output
		if !call.isCopy {
			emit(&record.Record{Trace: call.trace, ID: call.id, Labels: labels, Usage: part})
		}
	}
	if left.Tokens() > 0 {
		id := record.KeyOf(symbols.Text(rise.model), strconv.FormatInt(at, 10)).ID()
		unlogged := &record.Record{ID: id, Start: at, End: at, Labels: labels, Usage: left}
		unlogged.Name = symbols.Intern("unlogged usage")
		unlogged.Usage.Reasoning = min(left.Reasoning, left.Output)
		rd.threads.Main.Add(turns.Call, unlogged, emit)
	}
}

// evenPart returns one of so many equal parts of usage.
func evenPart(usage record.Usage, parts uint32) record.Usage {
	part := record.Usage{
		CacheRead: usage.CacheRead / parts, CacheWrite: usage.CacheWrite / parts,
		Output: usage.Output / parts, Reasoning: usage.Reasoning / parts,
	}
	part.Input = usage.NewInput()/parts + part.CacheRead + part.CacheWrite
	return part
}
