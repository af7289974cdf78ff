// Package listing puts selected traces in order, with the turns of each session
// together under its total.
package listing

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

// Order is how the list is sorted.
type Order int

// The orders.
const (
	OldestFirst Order = iota
	NewestFirst
	ByCost
	ByTokens
	ByDuration
	ByProblems

	orders
)

func (o Order) String() string {
	return [...]string{"oldest first", "newest first", "by cost", "by tokens", "by duration", "by problems"}[o]
}

// Next is the order after this one, and after the last the first.
func (o Order) Next() Order { return (o + 1) % orders }

// compare puts the entry that the order shows first before the other.
func (o Order) compare(a, b *Entry) int {
	var first int
	switch o {
	case NewestFirst:
		return cmp.Or(cmp.Compare(b.end(), a.end()), cmp.Compare(b.Trace.Key(), a.Trace.Key()))
	case ByCost:
		first = cmp.Compare(analysis.Weight(b.Totals()), analysis.Weight(a.Totals()))
	case ByTokens:
		first = cmp.Compare(b.Totals().Tokens(), a.Totals().Tokens())
	case ByDuration:
		first = cmp.Compare(b.Duration, a.Duration)
	case ByProblems:
		first = cmp.Compare(b.Totals().Problems(), a.Totals().Problems())
	}
	return cmp.Or(first, a.Trace.Compare(b.Trace))
}

// Entry is a trace, or the heading of a session that has several.
type Entry struct {
	Trace    model.Trace   // of a heading, its oldest
	sum      *model.Totals // set unless the totals are those of the whole trace
	Duration time.Duration
	Session  record.Symbol // of a heading and its turns
	Turns    []Entry       // of a heading
}

// IsHeading reports whether the entry stands for a session.
func (e *Entry) IsHeading() bool { return len(e.Turns) > 0 }

// Totals sums the selected spans of the trace, or of all of a heading's turns.
func (e *Entry) Totals() model.Totals {
	if e.sum != nil {
		return *e.sum
	}
	return e.Trace.Totals()
}

// end is the latest time of a trace, or of a heading whose turns are newest first.
func (e *Entry) end() int64 {
	if e.IsHeading() {
		return e.Turns[0].Trace.End()
	}
	return e.Trace.End()
}

// Listing is the selected traces in order, with nothing folded. It never changes.
type Listing struct {
	Filter    *query.Filter
	Order     Order
	Selection *query.Selection

	Entries      []*Entry // each heading is followed by its turns
	OfTrace      map[model.TraceKey]int
	OfSession    map[record.Symbol]int
	Costly       []int // the traces' entries, costliest first
	Newest       int
	Totals       model.Totals
	SeveralYears bool // so dates need theirs
}

// New lists the traces that a filter selects, or returns nil if ctx ends.
func New(ctx context.Context, snapshot *model.Snapshot, filter *query.Filter, by Order, recall *query.Recall) *Listing {
	selection, err := recall.Where(ctx, query.All(snapshot), filter)
	if err != nil {
		return nil
	}
	l := &Listing{Filter: filter, Order: by, Selection: selection}
	all := make([]Entry, 0, selection.TraceLen())
	for _, trace := range selection.Traces() {
		e := Entry{Trace: trace, Duration: trace.Duration(), Session: trace.Scope().Session}
		if filter != nil {
			e.sum = new(selection.In(trace).Totals())
		}
		l.Totals.Add(new(e.Totals()))
		all = append(all, e)
	}
	if filter == nil {
		l.Totals = snapshot.Totals()
	}
	if timed := slices.IndexFunc(all, func(e Entry) bool { return e.Trace.Start() != 0 }); timed >= 0 {
		l.SeveralYears = time.Unix(0, all[timed].Trace.Start()).Year() != time.Unix(0, all[len(all)-1].Trace.Start()).Year()
	}
	l.index(sorted(grouped(all), by))
	return l
}

// grouped puts the traces of each session that has several under a heading, in the memory of all.
func grouped(all []Entry) []Entry {
	top, places := all[:0], map[record.Symbol]int{}
	for _, e := range all {
		place, known := places[e.Session]
		if !known {
			if e.Session != 0 {
				places[e.Session] = len(top)
			}
			top = append(top, e)
			continue
		}
		heading := &top[place]
		if !heading.IsHeading() {
			heading.Turns, heading.sum = []Entry{*heading}, new(heading.Totals())
		}
		heading.Turns = append(heading.Turns, e)
		heading.sum.Add(new(e.Totals()))
		heading.Duration += e.Duration
	}
	for i := range top {
		if !top[i].IsHeading() {
			top[i].Session = 0
		}
	}
	return top
}

func sorted(top []Entry, by Order) (entries []*Entry) {
	pointers := make([]*Entry, len(top))
	for i := range top {
		pointers[i] = &top[i]
		slices.SortFunc(top[i].Turns, func(a, b Entry) int { return by.compare(&a, &b) })
	}
	slices.SortFunc(pointers, by.compare)
	entries = make([]*Entry, 0, len(top))
	for _, e := range pointers {
		entries = append(entries, e)
		for i := range e.Turns {
			entries = append(entries, &e.Turns[i])
		}
	}
	return entries
}

func (l *Listing) index(entries []*Entry) {
	l.Entries, l.OfTrace, l.OfSession = entries, make(map[model.TraceKey]int, len(entries)), map[record.Symbol]int{}
	weights := make([]float64, len(entries))
	l.Costly = make([]int, 0, len(entries))
	for i, e := range entries {
		if e.IsHeading() {
			l.OfSession[e.Session] = i
			continue
		}
		l.OfTrace[e.Trace.Key()] = i
		if weights[i] = analysis.Weight(e.Totals()); weights[i] > 0 {
			l.Costly = append(l.Costly, i)
		}
		if newest := entries[l.Newest]; newest.IsHeading() || e.Trace.End() >= newest.Trace.End() {
			l.Newest = i
		}
	}
	slices.SortFunc(l.Costly, func(a, b int) int { return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a, b)) })
}

// Find returns where an entry of an earlier listing is in this one.
func (l *Listing) Find(e *Entry) (int, bool) {
	if i, ok := l.OfSession[e.Session]; ok && e.IsHeading() {
		return i, true
	}
	trace, ok := l.Selection.Snapshot().TraceByKey(e.Trace.Key())
	if !ok {
		return 0, false
	}
	i, ok := l.OfTrace[trace.Key()]
	return i, ok
}
