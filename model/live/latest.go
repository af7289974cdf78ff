package live

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
)

// All is the limit that keeps everything.
const All = -1

// LandedAt is when a call ended, or began if that is all that is known, or else 0.
func LandedAt(span model.Span) int64 { return cmp.Or(span.End(), span.Start()) }

// latest keeps the last few of many items, by when their spans landed and then in
// order of arrival.
type latest[T any] struct {
	limit int
	items []timed[T]
	floor timed[T] // nothing before it can be among the last
}

type timed[T any] struct {
	at     int64
	handle model.Handle
	item   T
}

func (a timed[T]) compare(b timed[T]) int {
	return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.handle, b.handle))
}

func (l *latest[T]) add(span model.Span, item T) {
	const slack = 4096
	if next := (timed[T]{LandedAt(span), span.Handle(), item}); l.limit != 0 && (l.floor.handle == 0 || next.compare(l.floor) > 0) {
		l.items = append(l.items, next)
	}
	if l.limit != All && len(l.items) > 2*l.limit+slack {
		l.trim()
		l.floor = l.items[0]
	}
}

func (l *latest[T]) trim() {
	slices.SortFunc(l.items, timed[T].compare)
	if l.limit != All && len(l.items) > l.limit {
		l.items = l.items[:copy(l.items, l.items[len(l.items)-l.limit:])]
	}
}

// list returns the items, oldest first.
func (l *latest[T]) list() []T {
	l.trim()
	items := make([]T, len(l.items))
	for i, kept := range l.items {
		items[i] = kept.item
	}
	return items
}
