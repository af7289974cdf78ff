// Package listing puts selected traces in order, with the turns of each session
// together under its total.
package listing

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/model/sessions"
)

// Listing is the selected traces in order, with every session expanded. It never changes.
type Listing struct {
	Filter    *query.Filter
	Order     Order
	Selection *query.Selection

	Entries []*Entry // each heading is followed by its turns

	// These hold indexes into Entries.
	OfTrace   map[model.TraceKey]int
	OfSession map[record.Symbol]int // of its heading
	Costly    []int                 // the traces that spent anything, costliest first
	Newest    int                   // the trace that ended last

	Totals       model.Totals
	SeveralYears bool // the traces began in different years, so a date needs its year
	// SessionsFirst says that the input has several sessions of coding agents. Each then has a
	// heading, even if it has only one turn.
	SessionsFirst bool
	Projects      []string // of the headings, each once
}

// New lists the traces that a filter selects, or returns nil if ctx ends.
func New(ctx context.Context, snapshot *model.Snapshot, filter *query.Filter, by Order, recall *query.FilterCache) *Listing {
	selection, err := recall.Where(ctx, query.All(snapshot), filter)
	if err != nil {
		return nil
	}
	l := &Listing{Filter: filter, Order: by, Selection: selection}
	traces := selection.Traces()
	entries := make([]Entry, len(traces))
	for i, trace := range traces {
		entries[i] = Entry{Trace: trace, Duration: trace.Duration(), Session: trace.Scope().Session}
		if trace.ScoreCount() > 0 {
			entries[i].failedScores = countFailedScores(selection.In(trace))
		}
		if filter != nil {
			entries[i].totals = new(selection.In(trace).Totals())
			l.Totals.Add(entries[i].totals)
		}
	}
	if filter == nil {
		l.Totals = snapshot.Totals()
	}
	l.SeveralYears = spansSeveralYears(traces)
	l.SessionsFirst = sessions.AreSeveral(snapshot)
	l.Entries = sortAndExpand(groupBySession(entries, l.SessionsFirst), by)
	l.buildIndexes()
	return l
}

func countFailedScores(matches query.Matches) (failed int32) {
	for score := range matches.Scores() {
		if score.Fails() {
			failed++
		}
	}
	return failed
}

// spansSeveralYears takes traces oldest first, which puts those without a time at the start.
func spansSeveralYears(traces []model.Trace) bool {
	first := slices.IndexFunc(traces, func(trace model.Trace) bool { return trace.Start() != 0 })
	if first < 0 {
		return false
	}
	year := func(trace model.Trace) int { return time.Unix(0, trace.Start()).Year() }
	return year(traces[first]) != year(traces[len(traces)-1])
}

// groupBySession puts the traces of each session that has several under a heading, and
// returns the top level. It reuses the memory of entries.
func groupBySession(entries []Entry, sessionsFirst bool) []Entry {
	top := entries[:0]
	indexOf := map[record.Symbol]int{}
	for _, entry := range entries {
		if index, known := indexOf[entry.Session]; known {
			top[index].addTurn(entry)
			continue
		}
		if entry.Session != 0 {
			indexOf[entry.Session] = len(top)
		}
		top = append(top, entry)
	}
	for i := range top {
		switch {
		case top[i].IsHeading():
		case sessionsFirst && sessions.IsTurn(top[i].Trace):
			top[i].becomeHeading()
		default:
			top[i].Session = 0
		}
	}
	return top
}

// sortAndExpand sorts the top level and each session's turns, and lists the turns after
// their heading.
func sortAndExpand(top []Entry, by Order) []*Entry {
	sorted := make([]*Entry, len(top))
	for i := range top {
		sorted[i] = &top[i]
		slices.SortFunc(top[i].Turns, func(a, b Entry) int { return by.compare(&a, &b) })
	}
	slices.SortFunc(sorted, by.compare)
	entries := make([]*Entry, 0, len(top))
	for _, entry := range sorted {
		entries = append(entries, entry)
		for i := range entry.Turns {
			entries = append(entries, &entry.Turns[i])
		}
	}
	return entries
}

// buildIndexes sets the fields that point into Entries.
func (l *Listing) buildIndexes() {
	l.OfTrace = make(map[model.TraceKey]int, len(l.Entries))
	l.OfSession = map[record.Symbol]int{}
	l.Costly = make([]int, 0, len(l.Entries))
	projects := map[string]bool{}
	weights := make([]float64, len(l.Entries))
	for i, entry := range l.Entries {
		if entry.IsHeading() {
			l.OfSession[entry.Session] = i
			projects[entry.Trace.Root().Project()] = true
			continue
		}
		l.OfTrace[entry.Trace.Key()] = i
		weights[i] = analysis.Weight(entry.Totals())
		if weights[i] > 0 {
			l.Costly = append(l.Costly, i)
		}
		if newest := l.Entries[l.Newest]; newest.IsHeading() || entry.Trace.End() >= newest.Trace.End() {
			l.Newest = i
		}
	}
	l.Projects = slices.Collect(maps.Keys(projects))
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
