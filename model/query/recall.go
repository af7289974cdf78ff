package query

import (
	"context"
	"sync/atomic"
)

// Recall remembers what the last filter selected, so that whoever applies it next looks
// only at the traces that are new to it. It is safe for concurrent use.
type Recall struct{ last atomic.Pointer[Selection] }

// Where is within.Where, with what is remembered as its earlier selection.
func (r *Recall) Where(ctx context.Context, within *Selection, filter *Filter) (*Selection, error) {
	last := r.last.Load()
	found, err := within.Where(ctx, filter, last)
	switch {
	case err != nil:
	case filter == nil:
		r.last.Store(nil) // it would keep its snapshot in memory
	case last == nil, last.filter != filter, found.whole, found.size() >= last.size():
		r.last.Store(found)
	}
	return found, err
}
