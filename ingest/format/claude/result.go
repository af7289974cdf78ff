package claude

import (
	"slices"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// A stream's assistant lines have only an early count of the output, and leave some
// calls out. The result line that ends a turn has the true sums, so the rest is added then:
//
//   - Output that the main thread's calls lack goes to the last of them.
//   - What a model's total then still holds becomes one call, named "unlogged usage". If the
//     turn has no other call to that model, this one has the cost that the result gives.
//   - If another log has given the turn's calls or a sub-agent's, it has their true counts. Only
//     what neither log shows is then added. A log that comes later adds nothing to these sums.
//   - Nothing is added from a session's first totals if they include a session that it resumed.

// endTurn adds what the result line r knows beyond the turn's calls, and ends the turn.
func (rd *streamReducer) endTurn(result *turnResult, r *record.Record, emit turns.Emit) {
	if rd.threads.main.Turn() == 0 && !rd.isCopy {
		// With --output-format json, the result is the only line.
		rd.threads.add(turns.Prompt, &record.Record{Trace: result.id, Scope: r.Scope}, emit)
	}
	if last := rd.latest[mainThread]; last != nil {
		rd.completeLastCall(last, r, emit)
	} else if len(result.models) == 0 {
		result.models = []modelUsage{{usage: r.Usage, cost: result.cost}}
	}
	rd.takeSubAgentCalls()
	rd.addUnloggedUsage(result, r.Scope, emit)

	// The calls now have all of these.
	r.Usage = record.Usage{}
	r.Measures = record.Measures{}
	r.Finish = record.FinishNone
	r.FinishWord = 0
	rd.threads.add(turns.End, r, emit)
	rd.settle()
	rd.leaveTurn(emit)
}

// completeLastCall gives the main thread's last call the output, searches and finish reason that only the result has.
func (rd *streamReducer) completeLastCall(last, result *record.Record, emit turns.Emit) {
	inMainThread := func(call *record.Record) bool { return call.Run == mainThread }
	last.Usage.Output += rd.usageBeyond(result.Usage, inMainThread).Output
	last.Measures[field.WebSearches] += rd.searchesBeyond(result.Measures[field.WebSearches].Count(), inMainThread)
	if last.Flags.Has(record.Failed) {
		// The result tells of the same failure, which must count once.
		result.Flags &^= record.Failed
		result.ErrorType = 0
	} else if last.Finish == record.FinishNone {
		last.Finish = result.Finish
		last.FinishWord = result.FinishWord
	}
	if !rd.isCopy && !rd.lostCalls {
		rd.emitAgain(last, emit)
	}
}

// settle tells other logs of this run that the turn's tokens are complete.
func (rd *streamReducer) settle() {
	if rd.lostCalls {
		return
	}
	if rd.latest[mainThread] != nil && !rd.isCopy {
		rd.threads.main.Settle()
	}
	for _, trace := range rd.subAgents {
		rd.threads.main.SettleSubAgent(trace, rd.calls)
	}
}

// addUnloggedUsage adds, for each model, the rise in its total that the turn's calls do not explain.
func (rd *streamReducer) addUnloggedUsage(result *turnResult, scope record.Scope, emit turns.Emit) {
	before := rd.replaceTotals(result, scope.Session)
	if rd.lostCalls || before == nil && rd.totalsIncludeEarlierSession() {
		return
	}
	symbols := rd.threads.file.Symbols
	for _, total := range result.models {
		rise := total.since(before[total.model])
		rd.keepSurplus(total.model, rise.usage)
		toModel := callsTo(total.model)
		unlogged := &record.Record{
			ID:     record.KeyOf(symbols.Text(result.id), symbols.Text(total.model)).ID(),
			Labels: record.Labels{Name: symbols.Intern("unlogged usage"), Model: total.model, Kind: record.KindChat, Flags: record.Summed},
			Scope:  scope,
			Usage:  rd.usageBeyond(rise.usage, toModel),
		}
		if unlogged.Usage.Tokens() == 0 {
			continue
		}
		unlogged.Measures[field.WebSearches] = rd.searchesBeyond(rise.webSearches, toModel)
		if i := slices.IndexFunc(rd.calls, toModel); i >= 0 {
			unlogged.Measures[field.ServiceTier] = rd.calls[i].Measures[field.ServiceTier]
			unlogged.Measures[field.Region] = rd.calls[i].Measures[field.Region]
		} else {
			unlogged.Cost = rise.cost
		}
		rd.threads.add(turns.Call, unlogged, emit)
	}
}

// since returns the rise from an earlier total. A total that has fallen was started afresh.
func (m modelUsage) since(earlier modelUsage) modelUsage {
	if earlier.usage.Input <= m.usage.Input {
		m.usage = m.usage.Less(earlier.usage)
		m.webSearches = minus(m.webSearches, earlier.webSearches)
		m.cost = max(m.cost-earlier.cost, 0)
	}
	return m
}

// replaceTotals keeps a result's totals. It returns those of the session's previous result, or nil.
func (rd *streamReducer) replaceTotals(result *turnResult, session record.Symbol) (before map[record.Symbol]modelUsage) {
	if rd.totalsSession == session {
		before = rd.totals
	}
	rd.totalsSession = session
	rd.totals = map[record.Symbol]modelUsage{}
	for _, total := range result.models {
		rd.totals[total.model] = total
	}
	return before
}

// totalsIncludeEarlierSession reports whether the main model has cached input that neither
// the turn's calls, a sub-agent nor a compaction can account for. Side calls, such as the
// one that names the session, use no cache, so it must be from a session that this one resumed.
func (rd *streamReducer) totalsIncludeEarlierSession() bool {
	last := rd.latest[mainThread]
	if last == nil || rd.hasHiddenCalls {
		return false
	}
	for _, call := range rd.calls {
		if call.Run != mainThread && call.Model == last.Model {
			return false
		}
	}
	rest := rd.usageBeyond(rd.totals[last.Model].usage, callsTo(last.Model))
	return rest.CacheRead+rest.CacheWrite > 0
}

func callsTo(model record.Symbol) func(*record.Record) bool {
	return func(call *record.Record) bool { return call.Model == model }
}

// usageBeyond returns what a sum holds beyond those of the turn's calls that it covers.
func (rd *streamReducer) usageBeyond(sum record.Usage, covers func(*record.Record) bool) record.Usage {
	for _, call := range rd.calls {
		if covers(call) {
			sum = sum.Less(call.Usage)
		}
	}
	return sum
}

// searchesBeyond is usageBeyond for a count of web searches.
func (rd *streamReducer) searchesBeyond(sum uint32, covers func(*record.Record) bool) record.Amount {
	for _, call := range rd.calls {
		if covers(call) {
			sum = minus(sum, call.Measures[field.WebSearches].Count())
		}
	}
	return record.Amount(sum)
}

func minus(x, y uint32) uint32 { return x - min(x, y) }
