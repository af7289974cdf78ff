package live

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// Run is the traces that share a run id, or else a session. A trace with neither is a
// run of its own.
type Run struct {
	ID         record.Symbol
	Start, End int64 // Unix nanoseconds, or 0
	Running    bool
	model.Totals
	newest model.TraceKey
}

// RunOf names the run of a trace.
func RunOf(trace model.Trace) record.Symbol {
	scope := trace.Scope()
	return cmp.Or(scope.Run, scope.Session, trace.IDSymbol())
}

func (r *Run) add(trace model.Trace) {
	totals := trace.Totals()
	r.Add(&totals)
	if start := trace.Start(); start != 0 && (r.Start == 0 || start < r.Start) {
		r.Start = start
	}
	r.End, r.Running, r.newest = max(r.End, trace.End()), r.Running || trace.Running(), max(r.newest, trace.Key())
}

// runsListed is how many runs can be picked from.
const runsListed = 1000

// runsOf lists the runs that have a call, newest first.
func runsOf(snapshot *model.Snapshot) []Run {
	var runs []Run
	places := map[record.Symbol]int{}
	for trace := range snapshot.Traces() {
		id := RunOf(trace)
		place, known := places[id]
		if !known {
			place, places[id], runs = len(runs), len(runs), append(runs, Run{ID: id})
		}
		runs[place].add(trace)
	}
	runs = slices.DeleteFunc(runs, func(r Run) bool { return r.Calls == 0 })
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.newest, b.newest)) })
	runs = slices.Clone(last(runs, runsListed))
	slices.Reverse(runs)
	return runs
}
