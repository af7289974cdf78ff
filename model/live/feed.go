// Package live watches a store as it grows: which calls are new or have changed,
// what deserves an alert, and how the current run is going.
package live

import (
	"context"
	"hash/maphash"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

// News says what is new about a line of the feed.
type News uint8

// The kinds of news.
const (
	// Landed is a call that has finished, or a span that has failed.
	Landed News = iota
	// Changed means other tokens, another cost or another outcome.
	Changed
	// Relabelled means the same counts under another name, agent or trace, or with another duration.
	Relabelled
	// Withdrawn means that the line's call is counted on other lines.
	Withdrawn
)

// Change is news about one line of the feed. The newest change of each line adds up
// to the store's finished calls.
type Change struct {
	News  News
	spent bool // its tokens are seen for the first time
	// Span is what the line stands for now. If it is Withdrawn, that is the wrapper
	// or repeat that it turned out to be, or the call that its row was matched to.
	Span model.Span

	name  model.Handle
	trace record.Symbol
	at    int64 // when Span landed
}

// IDs returns the trace and span id that the line has had since it Landed. They are
// those of Span, unless a row has since been matched or moved.
func (c Change) IDs() (trace, span string) {
	snapshot := c.Span.Trace().Snapshot()
	return snapshot.Text(c.trace), snapshot.IDOf(c.name)
}

// line is what the feed last said about a span.
type line struct {
	counts, labels uint32 // digests
	trace          record.Symbol
	state          lineState
}

type lineState uint8

const (
	begun    lineState = 1 << iota // it has Landed
	standing                       // and is not Withdrawn
	counted                        // as a call
	spent                          // with tokens, at some time
)

const pageSize = 1 << 12

// Feed finds what has changed from one snapshot to the next. Its work follows the
// traces that changed. It is for one goroutine.
type Feed struct {
	// Filter keeps spans from landing until they meet it. It may be nil.
	Filter *query.Filter
	// Trace, if set, leaves out the traces that do not go by this id.
	Trace string

	last   *model.Snapshot
	pages  []*[pageSize]line             // by handle
	names  map[model.Handle]model.Handle // the lines that go by the id of another span
	newest model.Handle

	// Most of history never changes, so its lines are kept only once their trace does.
	unkept  map[model.TraceKey]struct{}
	passing *line // stands in for each line while none is kept
}

// doubt is a line that may have to be withdrawn, and the span that says so.
type doubt struct {
	handle model.Handle
	span   model.Span
}

// Advance tells each change since the last snapshot, in no particular order. It fails
// only when ctx ends, and has then seen nothing.
func (f *Feed) Advance(ctx context.Context, snapshot *model.Snapshot, tell func(Change)) error {
	if snapshot == f.last {
		return nil
	}
	changed := slices.Collect(snapshot.ChangedSince(f.last))
	if f.Trace != "" {
		changed = slices.DeleteFunc(changed, func(t model.Trace) bool { return !t.GoesBy(f.Trace) })
	}
	var chosen *query.Selection
	if f.Filter != nil {
		var err error
		if chosen, err = query.Only(snapshot, changed...).Where(ctx, f.Filter, nil); err != nil {
			return err
		}
	}
	if f.last == nil && chosen == nil {
		f.passing, f.unkept = new(line), make(map[model.TraceKey]struct{}, len(changed))
		for _, trace := range changed {
			f.unkept[trace.Key()] = struct{}{}
		}
	} else {
		f.keepLines(snapshot)
	}
	var doubts []doubt
	for _, trace := range changed {
		doubts = f.seeTrace(trace, chosen, doubts, tell)
	}
	// Only now is it sure that no other span has taken a line over.
	for _, d := range doubts {
		if l := f.line(d.handle); l.state&counted != 0 || l.state&standing != 0 && d.handle == d.span.Handle() {
			l.state &^= standing | counted
			tell(Change{News: Withdrawn, Span: d.span, name: f.nameOf(d.handle), trace: l.trace})
		}
	}
	f.last, f.passing = snapshot, nil
	return nil
}

// keepLines works out again what was said of the traces of history that next changes.
func (f *Feed) keepLines(next *model.Snapshot) {
	if len(f.unkept) == 0 {
		return
	}
	for trace := range f.last.ChangedSince(next) {
		if _, ok := f.unkept[trace.Key()]; ok {
			delete(f.unkept, trace.Key())
			f.seeTrace(trace, nil, nil, func(Change) {})
		}
	}
}

func (f *Feed) seeTrace(trace model.Trace, chosen *query.Selection, doubts []doubt, tell func(Change)) []doubt {
	for span := range trace.Spans() {
		if span.IsRecorded() {
			doubts = f.see(span, chosen, doubts, tell)
		}
	}
	return doubts
}

// Listed reports whether a span has a line in the feed: it is a finished call, or it
// has failed. A row is only written for a call that has finished.
func Listed(span model.Span) bool {
	return span.IsCall() && (!span.Running() || span.Inferred()) || span.Failed()
}

func (f *Feed) see(span model.Span, chosen *query.Selection, doubts []doubt, tell func(Change)) []doubt {
	h, listed := span.Handle(), Listed(span)
	l := f.line(h)
	f.newest = max(f.newest, h)
	for _, filler := range span.FilledBy() {
		switch other := f.line(filler); {
		case other.state&counted == 0:
		case l.state&begun == 0 && span.IsCall():
			f.swap(h, filler)
		default:
			doubts = append(doubts, doubt{filler, span})
		}
	}
	switch {
	case listed && (l.state&begun != 0 || chosen == nil || chosen.Has(span)), span.IsCall() && l.state&begun != 0:
		f.update(span, l, tell)
	case l.state&standing != 0:
		doubts = append(doubts, doubt{h, span})
	}
	return doubts
}

// swap hands the line of a row to the span that spent it, so that one call stays one
// line. The row gets the span's unused id, in case it is ever unmatched again.
func (f *Feed) swap(a, b model.Handle) {
	if f.names == nil {
		f.names = map[model.Handle]model.Handle{}
	}
	f.names[a], f.names[b] = f.nameOf(b), f.nameOf(a)
	*f.line(a), *f.line(b) = *f.line(b), *f.line(a)
}

func (f *Feed) update(span model.Span, l *line, tell func(Change)) {
	was := *l
	l.counts, l.labels = digests(span)
	l.state = was.state&spent | begun | standing
	if span.IsCall() {
		l.state |= counted
	}
	if span.Usage().Tokens() > 0 {
		l.state |= spent
	}
	news := Relabelled
	switch {
	case was == *l:
		return
	case was.state == 0:
		news, l.trace = Landed, span.Trace().IDSymbol()
	case was.counts != l.counts || was.state != l.state:
		news = Changed
	}
	tell(Change{News: news, Span: span, name: f.nameOf(span.Handle()), trace: l.trace, spent: (l.state&^was.state)&spent != 0})
}

var seed = maphash.MakeSeed()

func digests(span model.Span) (counts, labels uint32) {
	own, scope := span.Labels(), span.Scope()
	outcome := uint32(span.Finish())<<16 | uint32(own.Flags&record.Failed)
	usage, cost := span.Usage(), uint64(span.Cost()*1e12)
	counts = uint32(maphash.Comparable(seed, [...]uint32{
		usage.Input, usage.Output, usage.CacheRead, usage.CacheWrite, usage.Reasoning,
		uint32(cost), uint32(cost >> 32), outcome, uint32(own.ErrorType),
	}))
	labels = uint32(maphash.Comparable(seed, [...]uint32{
		uint32(span.Handle()), uint32(span.Trace().Key()), uint32(own.Name), uint32(own.Model),
		uint32(scope.Agent), uint32(span.Duration().Microseconds()),
	}))
	return counts, labels
}

func (f *Feed) line(h model.Handle) *line {
	if f.passing != nil {
		*f.passing = line{}
		return f.passing
	}
	for int(h/pageSize) >= len(f.pages) {
		f.pages = append(f.pages, nil)
	}
	if f.pages[h/pageSize] == nil {
		f.pages[h/pageSize] = new([pageSize]line)
	}
	return &f.pages[h/pageSize][h%pageSize]
}

func (f *Feed) nameOf(h model.Handle) model.Handle {
	if name, ok := f.names[h]; ok {
		return name
	}
	return h
}
