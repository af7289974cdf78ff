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

// latest keeps the last few of many changes, by when their spans landed and then in
// order of arrival.
type latest struct {
	limit   int
	changes []Change
	floor   *Change // nothing before it can be among the last
}

func compareLanding(a, b Change) int {
	if a.at != b.at {
		return cmp.Compare(a.at, b.at)
	}
	return cmp.Compare(a.Span.Handle(), b.Span.Handle())
}

// everyChange returns a latest that keeps all, with room for what is new in a snapshot.
func everyChange(earlier model.Totals, snapshot *model.Snapshot) latest {
	now := snapshot.Totals()
	return latest{limit: All, changes: make([]Change, 0, max(now.Calls+now.Errors-earlier.Calls-earlier.Errors, 0))}
}

func (l *latest) add(c Change) {
	const slack = 4096
	if c.at = LandedAt(c.Span); l.floor == nil || compareLanding(c, *l.floor) > 0 {
		l.changes = append(l.changes, c)
	}
	if l.limit != All && len(l.changes) > 2*l.limit+slack {
		l.floor = new(l.list()[0])
	}
}

// list returns the changes, oldest first.
func (l *latest) list() []Change {
	slices.SortFunc(l.changes, compareLanding)
	l.changes = slices.Delete(l.changes, 0, len(l.changes)-len(last(l.changes, l.limit)))
	return l.changes
}

// spans is list for the spans alone.
func (l *latest) spans() []model.Span {
	spans := make([]model.Span, len(l.list()))
	for i, c := range l.changes {
		spans[i] = c.Span
	}
	return spans
}
