package live

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
)

// All is the limit that keeps everything.
const All = -1

// lastN returns the last n items. N may be All.
func lastN[T any](items []T, n int) []T {
	if n == All {
		return items
	}
	return items[max(len(items)-n, 0):]
}

// LandedAt returns when a call ended, or when it began if that is all that is known, or else 0.
func LandedAt(span model.Span) int64 { return cmp.Or(span.End(), span.Start()) }

// latest keeps the newest of many changes, which may be added in any order.
type latest struct {
	limit   int // how many to keep, or All
	changes []Change
	floor   *Change // if set, nothing older than it can be among the newest
}

// keepAll returns a latest without a limit. It has room for the lines that a snapshot
// adds to the earlier totals.
func keepAll(earlier model.Totals, snapshot *model.Snapshot) latest {
	now := snapshot.Totals()
	added := now.Calls + now.Errors - earlier.Calls - earlier.Errors
	return latest{limit: All, changes: make([]Change, 0, max(added, 0))}
}

// compareLanding orders changes by when their spans landed, and then by arrival.
func compareLanding(a, b Change) int {
	if a.landedAt != b.landedAt {
		return cmp.Compare(a.landedAt, b.landedAt)
	}
	return cmp.Compare(a.Span.Handle(), b.Span.Handle())
}

func (l *latest) add(change Change) {
	const slack = 4096 // lets many changes gather between two sorts
	change.landedAt = LandedAt(change.Span)
	if l.floor == nil || compareLanding(change, *l.floor) > 0 {
		l.changes = append(l.changes, change)
	}
	if l.limit != All && len(l.changes) > 2*l.limit+slack {
		l.floor = new(l.sorted()[0])
	}
}

// sorted drops the changes beyond the limit, and returns the rest, oldest first.
func (l *latest) sorted() []Change {
	slices.SortFunc(l.changes, compareLanding)
	excess := len(l.changes) - len(lastN(l.changes, l.limit))
	l.changes = slices.Delete(l.changes, 0, excess)
	return l.changes
}

// spans returns the spans of the sorted changes.
func (l *latest) spans() []model.Span {
	changes := l.sorted()
	spans := make([]model.Span, len(changes))
	for i, change := range changes {
		spans[i] = change.Span
	}
	return spans
}
