package count

import (
	"fmt"

	"github.com/tracewalk/tracewalk/model/record"
)

// A program may name only its run, and number its spans from 1 again for each request.
// When a record cannot be the span that already has its id, a new request has begun:
//
//	{"run_id": "r", "span_id": 1, "name": "request"}
//	{"run_id": "r", "span_id": 2, "parent_id": 1, "input_tokens": 5}
//	{"run_id": "r", "span_id": 1, "name": "request"}
//	{"run_id": "r", "span_id": 2, "parent_id": 1, "input_tokens": 7}
//
// The first two lines are the trace "r", and the last two are "r (2)". In this file, the
// requests of a run are numbered from 0.
//
// Needed by: programs that write their own spans, with a counter for the id and one run
// id for the whole process.

// reruns is what all files have shown of the later requests of runs: all but the first.
type reruns struct {
	latest  map[record.Symbol]int // by run
	traces  map[requestOfRun]record.Symbol
	request map[spanOfRun]int // the one that each span first came in
}

type requestOfRun struct {
	run     record.Symbol
	request int
}

func newReruns() reruns {
	return reruns{latest: map[record.Symbol]int{}, traces: map[requestOfRun]record.Symbol{}, request: map[spanOfRun]int{}}
}

// traceOfRequest returns the trace of one request of a run.
func (all *Resolver) traceOfRequest(run record.Symbol, request int) record.Symbol {
	if request == 0 {
		return run
	}
	trace, known := all.reruns.traces[requestOfRun{run, request}]
	if !known {
		symbols := all.store.Symbols()
		trace = symbols.Intern(fmt.Sprintf("%s (%d)", symbols.Text(run), request+1))
		all.reruns.traces[requestOfRun{run, request}] = trace
	}
	return trace
}

// begin adds a request to a run, and returns its number.
func (all *reruns) begin(run record.Symbol) int {
	all.latest[run]++
	return all.latest[run]
}

// spanOfRun names a span by what stays the same when it is sent again or updated.
type spanOfRun struct {
	run   record.Symbol
	input uint32
	id    record.ID
	at    int64
}

func newSpanOfRun(run record.Symbol, r *record.Record) spanOfRun {
	if r.Start != 0 {
		return spanOfRun{run: run, id: r.ID, at: r.Start}
	}
	return spanOfRun{run: run, id: r.ID, at: r.End, input: r.Usage.Input}
}

// runPosition is how far one file has come in its runs.
type runPosition struct {
	request map[record.Symbol]int // the latest, by run
	// repeatedRoot is the last line, if it only repeated a root. The next line shows
	// whether it was a copy or the beginning of a request.
	repeatedRoot *record.Record
}

// moveToRequestOfRun replaces the run in r.Trace with the trace of r's request.
func (f *FileResolver) moveToRequestOfRun(r *record.Record) {
	run := r.Trace
	root := f.runs.repeatedRoot
	f.runs.repeatedRoot = nil
	if root != nil && root.Run != run {
		root = nil
	}
	r.Trace = f.all.traceOfRequest(run, f.runs.request[run])
	if r.Flags.Has(record.LoggedCall) {
		return // a log line shares its span id for another reason; see logged.go
	}
	request := f.chooseRequest(run, r, root)
	r.Trace = f.all.traceOfRequest(run, request)
	if request > 0 {
		f.rememberRequest(newSpanOfRun(run, r), request)
	}
}

// chooseRequest returns the request of r, whose Trace is that of the file's latest.
// RepeatedRoot is the line before r if that repeated a root of the run, or else nil.
func (f *FileResolver) chooseRequest(run record.Symbol, r, repeatedRoot *record.Record) int {
	store := f.all.store
	latest := f.runs.request[run]
	stored, found := store.Lookup(r.Trace, r.ID)
	if !found {
		// It may be a copy of a span of another request, which only a time can show.
		if r.Start != 0 || r.End != 0 {
			if request, ok := f.all.requestWithCopy(run, r); ok {
				return request
			}
		}
		return latest
	}
	if !isAnotherSpan(&stored, r, repeatedRoot != nil) {
		if repeatedRoot != nil {
			doubtRepeatedRequest(r, store.Symbols())
		}
		if repeatsRoot(&stored, r) && store.SeenInFile(r.Trace, r.ID, r.Origin.File) {
			f.runs.repeatedRoot = new(*r)
		}
		return latest
	}
	if request, ok := f.all.requestWithCopy(run, r); ok {
		return request
	}
	request := f.all.reruns.begin(run)
	if repeatedRoot != nil {
		repeatedRoot.Trace = f.all.traceOfRequest(run, request)
		store.Add(repeatedRoot)
	}
	return request
}

// rememberRequest records that a span is in a later request, which the file has so reached.
func (f *FileResolver) rememberRequest(span spanOfRun, request int) {
	if f.runs.request == nil {
		f.runs.request = map[record.Symbol]int{}
	}
	f.runs.request[span.run] = max(f.runs.request[span.run], request)
	if _, known := f.all.reruns.request[span]; !known {
		f.all.reruns.request[span] = request
	}
}

// requestWithCopy finds the request of a run that already has a copy of r.
func (all *Resolver) requestWithCopy(run record.Symbol, r *record.Record) (request int, ok bool) {
	span := newSpanOfRun(run, r)
	if inFirst, _ := all.store.Lookup(run, r.ID); newSpanOfRun(run, &inFirst) == span {
		return 0, true
	}
	request, ok = all.reruns.request[span]
	return request, ok
}

// repeatsRoot reports whether r only says again that a root has begun, as the first line
// of a new request would. A line with tokens, or one that ends a running root, says more.
func repeatsRoot(stored, r *record.Record) bool {
	isSameRoot := stored.Parent == 0 && r.Parent == 0 && stored.Name == r.Name
	return isSameRoot && r.Usage.Tokens() == 0 && !stored.Flags.Has(record.Running)
}

// isAnotherSpan reports whether two records with one id cannot be parts, copies or updates
// of one span. If the root line was just repeated, a new request has probably begun, so
// weaker evidence is enough.
func isAnotherSpan(a, b *record.Record, afterRepeatedRoot bool) bool {
	flags := a.Flags | b.Flags
	if flags.Has(record.Attachment) {
		return false
	}
	if a.Start != 0 && b.Start != 0 {
		return a.Start != b.Start && (endsBeforeStartOf(a, b) || endsBeforeStartOf(b, a))
	}

	// Without two starts, only finished calls have enough in them to compare.
	if flags.Has(record.Running) || a.Usage.Input == 0 || b.Usage.Input == 0 {
		return false
	}
	if a.Call != 0 && b.Call != 0 {
		return a.Call != b.Call
	}
	onlyTimestamps := a.Start == 0 && b.Start == 0 && !flags.Has(record.DurationOnly)
	timesDiffer := onlyTimestamps && knownToDiffer(a.End, b.End)
	if a.Usage.Input == b.Usage.Input {
		return afterRepeatedRoot && timesDiffer
	}
	// Another input count alone may be an update, such as a root's growing sum.
	return afterRepeatedRoot || timesDiffer || knownToDiffer(a.Name, b.Name) || knownToDiffer(a.Parent, b.Parent)
}

func endsBeforeStartOf(a, b *record.Record) bool { return a.End != 0 && a.End <= b.Start }
