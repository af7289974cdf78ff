package count

import (
	"iter"

	"github.com/tracewalk/tracewalk/model/record"
)

// A reading that goes on for ever knows copies only within a window of recent input. Each time
// that its store drops old records, whatever remembers records is asked to forget old ones too.
// This file does so for the rules of this package.

// Window tells what is recent from what may be forgotten. The zero value is ready for Advance.
type Window struct {
	// HasTrace reports whether the store still has a trace.
	HasTrace func(id record.Symbol) bool

	// These have what each table held at this and the last Advance, by the table's address.
	current, last map[any]any
}

// Advance begins a round of forgetting.
func (w *Window) Advance(hasTrace func(id record.Symbol) bool) {
	w.HasTrace = hasTrace
	w.last = w.current
	w.current = map[any]any{}
}

// roundsRemembered is for how many rounds an entry stays without changing. With two, the store
// has dropped a record before the rules forget it.
const roundsRemembered = 2

type aged[V any] struct {
	value  V
	rounds int
}

// Forget takes the entries out of a table that have long been unchanged. It must be called with
// the same pointer in each round.
func Forget[K, V comparable](w *Window, table *map[K]V) {
	ForgetUnless(w, table, func(K, V) bool { return false })
}

// ForgetUnless is Forget, but spares the entries that are in use.
func ForgetUnless[K, V comparable](w *Window, table *map[K]V, inUse func(K, V) bool) {
	if len(*table) == 0 {
		return
	}
	last, _ := w.last[table].(map[K]aged[V])
	ages := map[K]aged[V]{}
	kept := map[K]V{} // a new map, since a map never shrinks
	for key, value := range *table {
		age := aged[V]{value: value}
		if earlier, known := last[key]; known && earlier.value == value {
			age.rounds = earlier.rounds + 1
		}
		if age.rounds < roundsRemembered || inUse(key, value) {
			ages[key] = age
			kept[key] = value
		}
	}
	w.current[table] = ages
	*table = kept
}

// Forget lets go of old prompts and calls.
func (h *History) Forget(w *Window) {
	Forget(w, &h.prompts)
	Forget(w, &h.calls)
	Forget(w, &h.settledBy)
	Forget(w, &h.summed)
	Forget(w, &h.unprompted)
}

// Forget lets go of old ids.
func (ids *ResponseIDs) Forget(w *Window) { Forget(w, &ids.first) }

// Forget lets go of old responses.
func (responses *IDLessResponses) Forget(w *Window) { Forget(w, &responses.seen) }

// Forget lets go of what all files showed long ago.
func (all *Resolver) Forget(w *Window) {
	Forget(w, &all.reruns.request)
	ForgetUnless(w, &all.reruns.latest, all.hasRequest(w))
	Forget(w, &all.reruns.traces)
	Forget(w, &all.fileTraces.byHistory)
	Forget(w, &all.fileTraces.longestHistory)
	Forget(w, &all.placed)
}

// Forget lets go of what the file showed long ago.
func (f *FileResolver) Forget(w *Window) {
	ForgetUnless(w, &f.runs.request, f.all.hasRequest(w))
	Forget(w, &f.untraced.request.spans)
	Forget(w, &f.untraced.request.missingParents)
	Forget(w, &f.untraced.roots.traceOf)
}

func (all *Resolver) hasRequest(w *Window) func(run record.Symbol, request int) bool {
	return func(run record.Symbol, request int) bool { return w.HasTrace(all.traceOfRequest(run, request)) }
}

// RepeatRun is some identical records of one file.
type RepeatRun struct {
	Trace       TraceKey
	First, Last record.ID
}

// All yields each run of identical records.
func (x *Repeats) All() iter.Seq[RepeatRun] {
	return func(yield func(RepeatRun) bool) {
		for key, last := range x.latest {
			if !yield(RepeatRun{key.trace, key.hash, last}) {
				return
			}
		}
	}
}

// Only returns the runs whose last record is in a new store. NewTraceOf gives the key that a
// record's trace has there, or 0.
func (x *Repeats) Only(newTraceOf func(TraceKey, record.ID) TraceKey) Repeats {
	kept := Repeats{latest: map[repeatKey]record.ID{}}
	for key, last := range x.latest {
		key.trace = newTraceOf(key.trace, last)
		if key.trace != 0 {
			kept.latest[key] = last
		}
	}
	return kept
}
