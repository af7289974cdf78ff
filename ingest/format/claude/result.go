package claude

import (
	"strings"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/model/record"
)

// A stream's assistant lines have only an early count of the output, and leave some
// calls out. The line that ends a turn has the true sums, so the rest is added then.

// result is the Note of that line. Its draft has the main thread's usage.
type result struct {
	id     record.Symbol
	models []modelUsage // running totals, with sub-agents and side calls
}

type modelUsage struct {
	name  record.Symbol
	usage record.Usage
}

// baseModel drops the "[1m]" that marks a long context.
func baseModel(name string) string {
	base, _, _ := strings.Cut(name, "[")
	return base
}

func (f *stream) finish(note *result, r *record.Record, emit turns.Emit) {
	if f.main.Turn() == 0 && !f.copied {
		f.fold(turns.Prompt, &record.Record{Trace: note.id, Scope: r.Scope}, emit)
	}
	last := f.latest[0]
	if last != nil {
		last.Usage.Output += f.missing(r.Usage, func(call *record.Record) bool { return call.Run == 0 }).Output
		if last.Finish == record.FinishNone && !last.Flags.Has(record.Failed) {
			last.Finish, last.FinishWord = r.Finish, r.FinishWord
		}
		if !f.copied {
			f.restate(last, emit)
		}
		if last.Flags.Has(record.Failed) {
			r.Flags, r.ErrorType = r.Flags&^record.Failed, 0 // one failure, told twice
		}
	}
	if len(note.models) == 0 && last == nil {
		note.models = []modelUsage{{usage: r.Usage}}
	}
	f.addUnlogged(note, r, emit)
	r.Usage, r.Finish, r.FinishWord = record.Usage{}, record.FinishNone, 0
	f.fold(turns.End, r, emit)
	for id := range f.latest {
		switch {
		case f.copied:
		case id == 0:
			f.main.Settle()
		default:
			f.sub(id).Settle()
		}
	}
	f.leave(emit)
}

// addUnlogged adds, for each model, what its total holds beyond the turn's calls.
func (f *stream) addUnlogged(note *result, r *record.Record, emit turns.Emit) {
	before := f.totals
	if f.session != r.Session {
		before = nil
	}
	f.totals, f.session = map[record.Symbol]record.Usage{}, r.Session
	for _, m := range note.models {
		f.totals[m.name] = m.usage
	}
	if f.copied || before == nil && f.carriedOver() {
		return
	}
	symbols := f.file.Symbols
	for _, m := range note.models {
		if earlier := before[m.name]; earlier.Input <= m.usage.Input {
			m.usage = minus(m.usage, earlier)
		}
		rest := f.missing(m.usage, func(call *record.Record) bool { return call.Model == m.name })
		if rest.Tokens() > 0 {
			f.fold(turns.Call, &record.Record{
				ID:     record.KeyOf(symbols.Text(note.id), symbols.Text(m.name)).ID(),
				Labels: record.Labels{Name: symbols.Intern("unlogged usage"), Model: m.name, Kind: record.KindChat},
				Scope:  r.Scope, Usage: rest,
			}, emit)
		}
	}
}

// carriedOver reports whether the totals include a session that this one resumed: the
// main model has input that neither a sub-agent nor a compaction can account for.
func (f *stream) carriedOver() bool {
	last := f.latest[0]
	if last == nil || f.hidden {
		return false
	}
	for _, call := range f.calls {
		if call.Run != 0 && call.Model == last.Model {
			return false
		}
	}
	rest := f.missing(f.totals[last.Model], func(call *record.Record) bool { return call.Model == last.Model })
	return rest.CacheRead+rest.CacheWrite > 0 // side calls use no cache
}

// missing returns what a sum holds beyond some of the turn's calls.
func (f *stream) missing(sum record.Usage, covers func(*record.Record) bool) record.Usage {
	for _, call := range f.calls {
		if covers(call) {
			sum = minus(sum, call.Usage)
		}
	}
	return sum
}

func minus(a, b record.Usage) record.Usage {
	less := func(x, y uint32) uint32 { return x - min(x, y) }
	u := record.Usage{Output: less(a.Output, b.Output), CacheRead: less(a.CacheRead, b.CacheRead), CacheWrite: less(a.CacheWrite, b.CacheWrite)}
	u.Input = less(a.NewInput(), b.NewInput()) + u.CacheRead + u.CacheWrite
	return u
}
