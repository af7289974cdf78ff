package count

import "github.com/tracewalk/tracewalk/model/record"

// The store takes two records with the same trace and span id for one span, unless they
// contradict each other. The rules of identity give ids to input whose ids are missing, or
// unique only within a request. They apply in this order.
//
// While a record is decoded, it gets the id that it lacks:
//
//  1. anonymous.go     a flat record is known by its time and counts, or else by its text
//  2. rowid.go         a CSV row is known by its values, however they are written
//
// Then, in the order of its file:
//
//  3. replay.go        lines that a session copied from another are left out
//  4. rerun.go         a run whose span ids start again is divided into requests
//  5. requestroot.go   a span with no trace id joins a root that has one
//  6. request.go       other spans with no trace id are divided into requests
//  7. requestcopy.go   each of those gets a trace, the same one in every copy of the file
//  8. ownroot.go       and each further root in it gets another
//
// A format applies the first three itself. A FileResolver applies the rest.

// RecordStore is what a Resolver needs of the store that it fills.
type RecordStore interface {
	// Add stores a record, or merges it into the span with its trace and id. It does not keep r.
	Add(r *record.Record)
	// Move takes a span out of one trace and puts it in another.
	Move(from record.Symbol, id record.ID, to record.Symbol)
	// Lookup returns what has been stored of a span.
	Lookup(trace record.Symbol, id record.ID) (record.Record, bool)
	// SeenInFile reports whether a file has already given a record of a span.
	SeenInFile(trace record.Symbol, id record.ID, file uint32) bool
	// Symbols is the table of the records' texts.
	Symbols() *record.Symbols
}

// Resolver decides the trace and span of records whose ids cannot be taken as they are.
// It remembers what all files have shown, so that a copy of a file adds nothing. Only
// one goroutine may use it and its FileResolvers.
type Resolver struct {
	store      RecordStore
	reruns     reruns
	fileTraces fileTraces
	placed     placedSpans
}

// NewResolver returns a Resolver that adds records to store.
func NewResolver(store RecordStore) *Resolver {
	return &Resolver{store: store, reruns: newReruns(), fileTraces: newFileTraces(), placed: placedSpans{}}
}

// FilesWithOwnTraces counts the files that have had a trace named after them.
func (all *Resolver) FilesWithOwnTraces() int { return all.fileTraces.files }

// FileResolver is given the records of one file, in order.
type FileResolver struct {
	all          *Resolver
	path         string
	runs         runPosition
	untraced     untracedPosition
	hasOwnTraces bool
}

// File begins a reading of the file at path from its start.
func (all *Resolver) File(path string) *FileResolver {
	return &FileResolver{all: all, path: path}
}

// AddFlat stores a record that follows no schema, and so may use its span id again.
// RunOnly says that its Trace is only the id of its run. AddFlat leaves in r the trace
// and id under which it was stored.
func (f *FileResolver) AddFlat(r *record.Record, runOnly bool) {
	if runOnly {
		f.moveToRequestOfRun(r)
	}
	f.untraced.noticeNamedRoot(r)
	f.Add(r)
}

// AddFlatLog stores a log line that follows no schema. If it names a run, it belongs to
// the request of that run that the file has reached.
func (f *FileResolver) AddFlatLog(r *record.Record) {
	r.Trace = f.all.traceOfRequest(r.Trace, f.runs.request[r.Trace])
	f.Add(r)
}

// Add stores a record of any format, and first gives it a trace if it has none.
func (f *FileResolver) Add(r *record.Record) {
	if r.Trace == 0 {
		f.addUntraced(r)
		return
	}
	f.all.store.Add(r)
}

func (f *FileResolver) addUntraced(r *record.Record) {
	if name := traceForMadeUpID(r.Flags); name != "" {
		r.Trace = f.all.store.Symbols().Intern(name)
	} else if !f.untraced.joinNamedRoot(r) {
		f.addToRequest(r)
		return
	}
	f.all.store.Add(r)
}

// knownToDiffer reports whether two values are both known, and not the same.
func knownToDiffer[T comparable](a, b T) bool {
	var unknown T
	return a != unknown && b != unknown && a != b
}
