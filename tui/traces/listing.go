package traces

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
)

// order is how the list is sorted.
type order int

const (
	oldestFirst order = iota
	newestFirst
	byCost
	byTokens
	byDuration
	byProblems

	orders
)

func (o order) String() string {
	return [...]string{"oldest first", "newest first", "by cost", "by tokens", "by duration", "by problems"}[o]
}

// compare puts the entry that the order shows first before the other.
func (o order) compare(a, b *entry) int {
	var first int
	switch o {
	case newestFirst:
		return cmp.Or(cmp.Compare(b.end(), a.end()), cmp.Compare(b.trace.Key(), a.trace.Key()))
	case byCost:
		first = cmp.Compare(analysis.Weight(b.totals()), analysis.Weight(a.totals()))
	case byTokens:
		first = cmp.Compare(b.totals().Tokens(), a.totals().Tokens())
	case byDuration:
		first = cmp.Compare(b.duration, a.duration)
	case byProblems:
		first = cmp.Compare(b.totals().Problems(), a.totals().Problems())
	}
	return cmp.Or(first, a.trace.Compare(b.trace))
}

// entry is a trace, or the heading of a session that has several.
type entry struct {
	trace    model.Trace   // of a heading, its oldest
	sum      *model.Totals // set unless the totals are those of the whole trace
	duration time.Duration
	session  model.Symbol // of a heading and its turns
	turns    []entry      // of a heading
}

func (e *entry) isHeading() bool { return len(e.turns) > 0 }

func (e *entry) totals() model.Totals {
	if e.sum != nil {
		return *e.sum
	}
	return e.trace.Totals()
}

// end is the latest time of a trace, or of a heading whose turns are newest first.
func (e *entry) end() int64 {
	if e.isHeading() {
		return e.turns[0].trace.End()
	}
	return e.trace.End()
}

// listing is the selected traces in order, with nothing folded. It is built off the
// UI thread and never changes.
type listing struct {
	filter    *query.Filter
	order     order
	selection *query.Selection

	entries      []*entry // each heading is followed by its turns
	ofTrace      map[model.TraceKey]int
	ofSession    map[model.Symbol]int
	costly       []int // the traces' entries, costliest first
	newest       int
	totals       model.Totals
	severalYears bool // so dates need theirs
}

// newListing returns nil if ctx ends. Earlier may be nil.
func newListing(ctx context.Context, snapshot *model.Snapshot, filter *query.Filter, by order, earlier *query.Selection) *listing {
	selection, err := query.All(snapshot).Where(ctx, filter, earlier)
	if err != nil {
		return nil
	}
	l := &listing{filter: filter, order: by, selection: selection}
	var all []entry
	for _, trace := range selection.Traces() {
		e := entry{trace: trace, duration: trace.Duration(), session: trace.Scope().Session}
		if filter != nil {
			e.sum = new(selection.In(trace).Totals())
		}
		l.totals.Add(new(e.totals()))
		all = append(all, e)
	}
	if filter == nil {
		l.totals = snapshot.Totals()
	}
	if timed := slices.IndexFunc(all, func(e entry) bool { return e.trace.Start() != 0 }); timed >= 0 {
		l.severalYears = time.Unix(0, all[timed].trace.Start()).Year() != time.Unix(0, all[len(all)-1].trace.Start()).Year()
	}
	l.index(sorted(grouped(all), by))
	return l
}

// grouped puts the traces of each session that has several under a heading.
func grouped(all []entry) (top []entry) {
	places := map[model.Symbol]int{}
	for _, e := range all {
		place, known := places[e.session]
		if !known {
			if e.session != 0 {
				places[e.session] = len(top)
			}
			top = append(top, e)
			continue
		}
		heading := &top[place]
		if !heading.isHeading() {
			heading.turns, heading.sum = []entry{*heading}, new(heading.totals())
		}
		heading.turns = append(heading.turns, e)
		heading.sum.Add(new(e.totals()))
		heading.duration += e.duration
	}
	for i := range top {
		if !top[i].isHeading() {
			top[i].session = 0
		}
	}
	return top
}

func sorted(top []entry, by order) (entries []*entry) {
	pointers := make([]*entry, len(top))
	for i := range top {
		pointers[i] = &top[i]
		slices.SortFunc(top[i].turns, func(a, b entry) int { return by.compare(&a, &b) })
	}
	slices.SortFunc(pointers, by.compare)
	for _, e := range pointers {
		entries = append(entries, e)
		for i := range e.turns {
			entries = append(entries, &e.turns[i])
		}
	}
	return entries
}

func (l *listing) index(entries []*entry) {
	l.entries, l.ofTrace, l.ofSession = entries, make(map[model.TraceKey]int, len(entries)), map[model.Symbol]int{}
	weights := make([]float64, len(entries))
	for i, e := range entries {
		if e.isHeading() {
			l.ofSession[e.session] = i
			continue
		}
		l.ofTrace[e.trace.Key()] = i
		if weights[i] = analysis.Weight(e.totals()); weights[i] > 0 {
			l.costly = append(l.costly, i)
		}
		if newest := entries[l.newest]; newest.isHeading() || e.trace.End() >= newest.trace.End() {
			l.newest = i
		}
	}
	slices.SortFunc(l.costly, func(a, b int) int { return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a, b)) })
}

// find returns where an entry of an earlier listing is in this one.
func (l *listing) find(e *entry) (int, bool) {
	if i, ok := l.ofSession[e.session]; ok && e.isHeading() {
		return i, true
	}
	trace, ok := l.selection.Snapshot().TraceByKey(e.trace.Key())
	if !ok {
		return 0, false
	}
	i, ok := l.ofTrace[trace.Key()]
	return i, ok
}
