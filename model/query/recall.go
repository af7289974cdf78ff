package query

import (
	"context"
	"sync/atomic"
)

// FilterCache remembers what the last filter selected, so that applying that filter again
// judges only the traces that are new or changed. It is safe for concurrent use.
type FilterCache struct{ last atomic.Pointer[Selection] }

// Where is within.Where, with the remembered selection as the earlier one.
func (r *FilterCache) Where(ctx context.Context, within *Selection, filter *Filter) (*Selection, error) {
	last := r.last.Load()
	found, err := within.Where(ctx, filter, last)
	if err != nil {
		return nil, err
	}
	if filter == nil {
		r.last.Store(nil) // the old selection would keep its snapshot in memory
		return found, nil
	}
	// A search of a few traces must not replace what is known about many.
	lastKnowsMore := last.isResultOf(filter) && !found.allTraces && found.size() < last.size()
	if !lastKnowsMore {
		r.last.Store(found)
	}
	return found, nil
}
