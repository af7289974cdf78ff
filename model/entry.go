package model

import (
	"github.com/tracewalk/tracewalk/internal/chunked"
	"github.com/tracewalk/tracewalk/internal/intern"
	"github.com/tracewalk/tracewalk/model/record"
)

// Handle names a span for as long as its store lives, whatever arrives later.
// The zero Handle is "none".
type Handle uint32

// Spans that stand in for a parent are not stored. Their handles point at
// something that is.
const (
	parentOfTag Handle = 1 << 31 // the parent of the stored span in the low bits
	rootOfTag   Handle = 1 << 30 // the made-up root of the trace in the low bits
	handleTags         = parentOfTag | rootOfTag
)

func (h Handle) stored() bool { return h&handleTags == 0 }

// entry is a stored Record. It is small and has no pointers, so a million of
// them take 88 MB and the garbage collector never reads them.
type entry struct {
	id, parent    record.ID
	start, end    int64
	usage         record.Usage
	block, index  uint32 // its first Origin
	labels, scope uint32
	trace         uint32
	rare          uint32
	measures      uint32
}

// rareParts holds what most entries lack.
type rareParts struct {
	cost    float64
	call    record.Key
	origins uint32 // the newest of its further Origins
	twin    Handle // the span where this record's call is counted instead
	movedTo uint32 // the trace that shows this row, if not its own
}

// originLink is a list of Origins that only grows at its head, so snapshots share it.
type originLink struct {
	block, index uint32
	older        uint32
}

// runIsTrace is stored as the Run of a span whose trace is named after its run,
// so that a ledger of many runs needs only a few Scopes.
const runIsTrace = ^record.Symbol(0)

// tables are the parts of a store that only grow. Snapshots read them in place.
type tables struct {
	symbols  *record.Symbols
	labels   *intern.Table[record.Labels]
	scopes   *intern.Table[record.Scope]
	origins  *chunked.Stable[originLink]
	measures *measureTable
}

func (t *tables) scope(i uint32, trace record.Symbol) record.Scope {
	scope := *t.scopes.At(i)
	if scope.Run == runIsTrace {
		scope.Run = trace
	}
	return scope
}

func (t *tables) unpack(e *entry, rare *rareParts, trace record.Symbol) record.Record {
	return record.Record{
		Trace: trace, ID: e.id, Parent: e.parent, Start: e.start, End: e.end,
		Labels: *t.labels.At(e.labels), Scope: t.scope(e.scope, trace),
		Usage: e.usage, Measures: t.measures.at(e.measures),
		Cost: rare.cost, Call: rare.call,
	}
}

func (e *entry) setMeasures(r *record.Record) {
	e.id, e.parent, e.start, e.end = r.ID, r.Parent, r.Start, r.End
	e.usage = r.Usage
}

// times returns the start and end on the clock, where 0 is unknown.
func (e *entry) times(flags record.Flags) (start, end int64) {
	if flags.Has(record.DurationOnly) {
		return 0, 0
	}
	return e.start, e.end
}
