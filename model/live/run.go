package live

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

// Run is the traces that share a run id, or else a session. A trace with neither is a
// run of its own.
type Run struct {
	ID         record.Symbol
	Start, End int64 // Unix nanoseconds, or 0
	Running    bool
	model.Totals
	newest model.TraceKey // orders runs that have no times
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
	r.End = max(r.End, trace.End())
	r.Running = r.Running || trace.Running()
	r.newest = max(r.newest, trace.Key())
}

// everyRun stands for all runs together.
const everyRun record.Symbol = 0

// selectRun sums the traces of a run, and selects them.
func selectRun(snapshot *model.Snapshot, id record.Symbol) (Run, *query.Selection) {
	run := Run{ID: id}
	var traces []model.Trace
	for trace := range snapshot.Traces() {
		if id == everyRun || RunOf(trace) == id {
			run.add(trace)
			traces = append(traces, trace)
		}
	}
	return run, query.Only(snapshot, traces...)
}

// runsListed is how many runs can be picked from.
const runsListed = 1000

// runsOf lists the runs that have a call, newest first.
func runsOf(snapshot *model.Snapshot) []Run {
	var runs []Run
	indexOf := map[record.Symbol]int{}
	for trace := range snapshot.Traces() {
		id := RunOf(trace)
		index, known := indexOf[id]
		if !known {
			index = len(runs)
			indexOf[id] = index
			runs = append(runs, Run{ID: id})
		}
		runs[index].add(trace)
	}
	runs = slices.DeleteFunc(runs, func(r Run) bool { return r.Calls == 0 })
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.newest, b.newest)) })
	runs = slices.Clone(lastN(runs, runsListed))
	slices.Reverse(runs)
	return runs
}
