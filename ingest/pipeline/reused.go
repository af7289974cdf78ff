package pipeline

import (
	"cmp"
	"fmt"

	"github.com/tracewalk/tracewalk/model/record"
)

// A flat record's span id need not be its alone. Ids may start again with each request
// of a run, and a logger gives every line the id of the span around it.

// reruns is what all files have shown of runs whose span ids started again. The first
// request of such a run is the trace named after it, and the others are numbered from 1.
type reruns struct {
	traces  map[record.Symbol][]record.Symbol // by run
	request map[runSpan]int                   // of each span, except those of the first
}

// runSpan is a span of a run, by what stays the same when it is sent again or updated.
type runSpan struct {
	run   record.Symbol
	input uint32
	id    record.ID
	at    int64
}

// runCursor is where one file is in its runs.
type runCursor struct {
	request map[record.Symbol]int // by run
	root    record.Record         // the last line, if it repeated a root, as a new request would
}

func runSpanOf(run record.Symbol, r *record.Record) runSpan {
	if r.Start != 0 {
		return runSpan{run: run, id: r.ID, at: r.Start}
	}
	return runSpan{run, r.Usage.Input, r.ID, r.End}
}

func (all *reruns) trace(run record.Symbol, request int) record.Symbol {
	if request == 0 {
		return run
	}
	return all.traces[run][request-1]
}

// placeInRun moves a record that names only its run to the trace of its request.
func (w *writer) placeInRun(f *file, r *record.Record) {
	run, all, root := r.Trace, &w.reruns, f.runs.root
	request := f.runs.request[run]
	r.Trace, f.runs.root.Run = all.trace(run, request), 0
	if r.Flags.Has(record.Logged) {
		return
	}
	held, found, again := w.session.store.Held(r)
	clash := found && isAnotherSpan(&held, r, root.Run == run)
	if again && !clash && held.Parent|r.Parent == 0 && held.Name == r.Name && r.Usage.Tokens() == 0 && !held.Flags.Has(record.Running) {
		f.runs.root = *r
	}
	// With no time to know it by, a span that this request lacks is its own.
	if clash || !found && request > 0 && r.Start|r.End != 0 {
		if known, ok := w.requestOf(run, *r); ok {
			request = known
		} else if clash {
			request = w.beginRequest(run)
			if root.Run == run {
				root.Trace = all.trace(run, request)
				w.upsert(&root)
			}
		}
	}
	if request == 0 {
		r.Trace = run
		return
	}
	if f.runs.request == nil {
		f.runs.request = map[record.Symbol]int{}
	}
	key := runSpanOf(run, r)
	r.Trace, f.runs.request[run] = all.trace(run, request), max(f.runs.request[run], request)
	all.request[key] = cmp.Or(all.request[key], request)
}

// requestOf finds the request that already has a copy of r.
func (w *writer) requestOf(run record.Symbol, r record.Record) (int, bool) {
	key := runSpanOf(run, &r)
	r.Trace = run
	if held, found, _ := w.session.store.Held(&r); found && runSpanOf(run, &held) == key {
		return 0, true
	}
	request, ok := w.reruns.request[key]
	return request, ok
}

func (w *writer) beginRequest(run record.Symbol) int {
	all, symbols := &w.reruns, w.session.store.Symbols()
	if all.traces == nil {
		*all = reruns{map[record.Symbol][]record.Symbol{}, map[runSpan]int{}}
	}
	request := len(all.traces[run]) + 1
	all.traces[run] = append(all.traces[run], symbols.Intern(fmt.Sprintf("%s (%d)", symbols.Text(run), request+1)))
	return request
}

// isAnotherSpan reports whether two records with one id cannot be parts, copies or
// updates of one span. Less will do right after the root has come again.
func isAnotherSpan(a, b *record.Record, afterRoot bool) bool {
	flags := a.Flags | b.Flags
	switch {
	case flags.Has(record.Attachment):
		return false
	case a.Start != 0 && b.Start != 0:
		return a.Start != b.Start && (a.End != 0 && a.End <= b.Start || b.End != 0 && b.End <= a.Start)
	case flags.Has(record.Running) || a.Usage.Input == 0 || b.Usage.Input == 0:
		return false
	case a.Call != 0 && b.Call != 0:
		return a.Call != b.Call
	}
	later := a.Start|b.Start == 0 && differ(a.End, b.End) && !flags.Has(record.DurationOnly)
	if a.Usage.Input == b.Usage.Input {
		return afterRoot && later
	}
	return afterRoot || later || differ(a.Name, b.Name) || differ(a.Parent, b.Parent)
}

// differ reports whether two values are both known, and not the same.
func differ[T comparable](a, b T) bool {
	var unknown T
	return a != unknown && b != unknown && a != b
}

// placeLogged makes a call of each log line that has counts, once two under one span id
// are not the same call. The span keeps the first, and is then their wrapper.
func (w *writer) placeLogged(r *record.Record) {
	store := w.session.store
	held, found, _ := store.Held(r)
	if !found || !held.Flags.Has(record.Logged) {
		return
	}
	first, next := callBelow(held), callBelow(*r)
	_, divided, _ := store.Held(&first)
	switch same := held.Usage.Input == r.Usage.Input && !differ(held.Call, r.Call); {
	case same && divided:
		next.ID = first.ID
	case same:
		return
	case !divided:
		w.upsert(&first)
	}
	*r = next
}

func callBelow(r record.Record) record.Record {
	r.Parent, r.ID = r.ID, r.Call.With(uint64(r.ID), uint64(r.Usage.Input)).ID()
	r.Kind, r.Flags = record.KindChat, r.Flags&^record.Running
	return r
}
