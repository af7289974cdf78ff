package model

import (
	"github.com/tracewalk/tracewalk/internal/chunked"
	"github.com/tracewalk/tracewalk/internal/intern"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// entry is a stored Record. It is small and has no pointers, so a million of them take
// 80 MB and the garbage collector never reads them.
type entry struct {
	id, parent   record.ID
	start, end   int64
	usage        record.Usage
	block, index uint32 // its first Origin
	labels       uint32 // in tables.labels
	scope        uint32 // in tables.scopes
	trace        TraceKey
	extra        extraIndex
}

// rareParts holds what most entries lack.
type rareParts struct {
	cost      float64
	call      record.Key
	origins   uint32 // the newest of its further Origins, in tables.origins
	measures  measuresIndex
	countedAt Handle   // the span at which this record's call is counted instead
	movedTo   TraceKey // the trace that shows this row, if not its own
}

// extraIndex leads from an entry to its rareParts. Where measures are all that it has of
// those, as in every row of an Ollama ledger, it leads straight to them instead, and has
// the onlyMeasures bit. Zero leads to neither.
type extraIndex uint32

const onlyMeasures extraIndex = 1 << 31

// rareIndex returns the index of the entry's rareParts, or 0, where they are all zero.
func (e *entry) rareIndex() uint32 {
	if e.extra&onlyMeasures != 0 {
		return 0
	}
	return uint32(e.extra)
}

// measuresIndex returns where the entry's measures are, given its rareParts.
func (e *entry) measuresIndex(rare *rareParts) measuresIndex {
	if e.extra&onlyMeasures != 0 {
		return measuresIndex(e.extra &^ onlyMeasures)
	}
	return rare.measures
}

// setNumbers copies the parts of a record that an entry holds as they are.
func (e *entry) setNumbers(r *record.Record) {
	e.id = r.ID
	e.parent = r.Parent
	e.start = r.Start
	e.end = r.End
	e.usage = r.Usage
}

// interval returns the entry's times on the clock, given its flags.
func (e *entry) interval(flags record.Flags) count.Interval {
	return count.OnClock(e.start, e.end, flags)
}

// runIsTrace is stored as the Run of a span whose trace is named after its run,
// so that a ledger of many runs needs only a few Scopes.
const runIsTrace = ^record.Symbol(0)

// tables are the parts of a store whose items never change. Snapshots read them in place.
type tables struct {
	symbols *record.Symbols
	labels  *intern.Table[record.Labels]
	scopes  *intern.Table[record.Scope]
	origins *chunked.Stable[originLink]
}

func (t *tables) flags(e *entry) record.Flags { return t.labels.At(e.labels).Flags }

// scope returns the scope with an index, as it reads for a span of the trace with this id.
func (t *tables) scope(index uint32, traceID record.Symbol) record.Scope {
	scope := *t.scopes.At(index)
	if scope.Run == runIsTrace {
		scope.Run = traceID
	}
	return scope
}

// unpack turns an entry into a record again, but for its Measures and Origin.
func (t *tables) unpack(e *entry, rare *rareParts, traceID record.Symbol) record.Record {
	return record.Record{
		Trace: traceID, ID: e.id, Parent: e.parent, Start: e.start, End: e.end,
		Labels: *t.labels.At(e.labels), Scope: t.scope(e.scope, traceID),
		Usage: e.usage, Cost: rare.cost, Call: rare.call,
	}
}
