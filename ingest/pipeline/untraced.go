package pipeline

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"path/filepath"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// Span ids that come without a trace id may be unique only within one request. So
// such spans get a trace named after their file, and a new one when the ids start again.

// requests is what all files have shown of such spans. A history is the hash of a
// file's spans up to one of them: a copy has the same ones, and so finds the same traces.
type requests struct {
	seed    maphash.Seed
	traceAt map[record.Key]record.Symbol // by history
	latest  map[record.Symbol]record.Key // the longest history in each trace
	names   map[string]int               // how many traces are named after each file name
	open    map[string]*request          // by path
}

// request is the one that a file is in the middle of.
type request struct {
	trace   record.Symbol
	history record.Key
	spans   map[record.ID]sighting
	awaited map[record.ID]bool // parents that have yet to come
	copied  []record.Record    // its spans, while they are all another file's too
	again   []record.Record    // the last lines, which were repeats, unless a new request began with them
	over    bool

	// Some programs name the trace on its root alone.
	root   model.Ref
	owners map[record.ID]record.Symbol
}

// sighting is enough of a span to tell whether another with its id is the same.
type sighting struct{ content, start, end, input uint32 }

// maxAgain bounds the identical lines that a request may begin with.
const maxAgain = 1024

// noteRoot is shown each root that names its trace. One whose children have come
// without that name joins them.
func (q *request) noteRoot(r *record.Record) {
	switch {
	case q.awaited[r.ID]:
		r.Trace, q.over = 0, true
	case q.owners != nil:
		q.owners[r.ID] = r.Trace
		fallthrough
	default:
		q.root = model.Ref{Trace: r.Trace, ID: r.ID}
	}
}

// place gives a trace to a record that names none, and stores it.
func (w *writer) place(f *file, r *record.Record) {
	q, symbols := &f.request, w.session.store.Symbols()
	switch {
	// A record known by its content must be the same in any file.
	case r.Flags.Has(record.Row):
		r.Trace = symbols.Intern("calls")
	case r.Flags.Has(record.Anonymous):
		r.Trace = symbols.Intern("steps")
	case q.root.Trace != 0 && r.Parent != 0 && q.spans[r.Parent] == sighting{}:
		if q.owners == nil {
			q.owners = map[record.ID]record.Symbol{}
		}
		r.Trace = cmp.Or(q.owners[r.Parent], q.root.Trace)
		q.owners[r.ID] = r.Trace
	default:
		w.addToRequest(f, r)
		return
	}
	w.upsert(r)
}

func (w *writer) addToRequest(f *file, r *record.Record) {
	q, content := &f.request, w.requests.contentOf(r)
	if q.history == 0 {
		w.requests.resume(f.Name, q, content)
	}
	now := sighting{uint32(content), brief(r.Start), brief(r.End), r.Usage.Input}
	switch before, known := q.spans[r.ID]; {
	case r.Flags.Has(record.Attachment):
	case known && before.content == now.content:
		q.again = append(q.again[max(len(q.again)-maxAgain, 0):], *r)
		r.Trace = q.trace
		w.upsert(r)
		return
	case known && before.contradicts(now):
		again := q.restart()
		for i := range again {
			again[i].Call = 0
			w.addToRequest(f, &again[i])
		}
		fallthrough
	default:
		q.note(r, now)
	}
	w.advance(f, content)
	if r.Trace = q.trace; q.copied != nil {
		q.copied = append(q.copied, *r)
	}
	if w.upsert(r); q.over {
		q.restart()
	}
}

// resume goes on with the request of the file that was at this path before it was
// rotated or truncated, unless the new one begins as a copy.
func (all *requests) resume(path string, q *request, first record.Key) {
	if before := all.open[path]; before != nil && all.traceAt[q.history.With(uint64(first))] == 0 {
		*q, *before = *before, request{}
	}
	all.open[path] = q
}

// contentOf hashes what a redacted copy of a record has too.
func (all *requests) contentOf(r *record.Record) record.Key {
	if all.traceAt == nil {
		*all = requests{maphash.MakeSeed(), map[record.Key]record.Symbol{}, map[record.Symbol]record.Key{}, map[string]int{}, map[string]*request{}}
	}
	plain := record.Record{ID: r.ID, Parent: r.Parent, Start: r.Start, End: r.End, Usage: r.Usage}
	plain.Name, plain.Model, plain.Agent, plain.Finish, plain.Flags = r.Name, r.Model, r.Agent, r.Finish, r.Flags
	return record.Key(maphash.Comparable(all.seed, plain)) | 1
}

// brief shortens a time, and keeps whether it is known.
func brief(at int64) uint32 {
	if at == 0 {
		return 0
	}
	return uint32(record.Key(0).With(uint64(at)))
}

// contradicts reports whether two lines cannot be parts or updates of one span.
func (s sighting) contradicts(next sighting) bool {
	if s.start != 0 && next.start != 0 {
		return s.start != next.start
	}
	return differ(s.end, next.end) || differ(s.input, next.input)
}

func (q *request) note(r *record.Record, now sighting) {
	if q.spans == nil {
		q.spans, q.awaited = map[record.ID]sighting{}, map[record.ID]bool{}
	}
	// A start that was logged apart from the end still tells this span from the next.
	if before := q.spans[r.ID]; before.end == 0 {
		now.start = cmp.Or(now.start, before.start)
	}
	q.spans[r.ID], q.again = now, nil
	delete(q.awaited, r.ID)
	if _, known := q.spans[r.Parent]; !known && r.Parent != 0 {
		q.awaited[r.Parent] = true
	}
}

// restart ends the request, and returns the lines that belong to the next one too.
func (q *request) restart() []record.Record {
	again := q.again
	*q = request{history: q.history.With(0), root: q.root, owners: q.owners}
	return again
}

// advance adds a span to the file's history, and finds the trace that goes with that.
func (w *writer) advance(f *file, content record.Key) {
	q, all := &f.request, &w.requests
	before := q.history
	q.history = before.With(uint64(content))
	if trace, ok := all.traceAt[q.history]; ok {
		if q.trace = trace; q.copied == nil {
			q.copied = []record.Record{}
		}
		return
	}
	if q.trace == 0 || all.latest[q.trace] != before {
		// It is no copy, though it may have begun like one.
		q.trace = w.newTrace(filepath.Base(f.Name))
		for i := range q.copied {
			q.copied[i].Trace = q.trace
			w.upsert(&q.copied[i])
		}
	}
	if !f.ownsTrace {
		f.ownsTrace = true
		w.update.OwnTraces++
	}
	q.copied, all.traceAt[q.history], all.latest[q.trace] = nil, q.trace, q.history
}

func (w *writer) newTrace(name string) record.Symbol {
	if w.requests.names[name]++; w.requests.names[name] > 1 {
		name = fmt.Sprintf("%s (%d)", name, w.requests.names[name])
	}
	return w.session.store.Symbols().Intern(name)
}
