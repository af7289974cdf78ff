package contexts

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/model"
)

// MayHaveLostCache is false for most calls that lost no cache. It looks only at the call.
func MayHaveLostCache(call model.Span) bool {
	usage := call.Usage()
	return call.HasCacheCount() && int64(usage.Input)-int64(usage.CacheRead) >= shortestCached
}

// FindLostCaches gives the calls in the Losses of what Read returns, with less work.
func FindLostCaches(ctx context.Context, traces []model.Trace) (map[model.Handle]bool, error) {
	isLost := map[model.Handle]bool{}
	suspects := slices.DeleteFunc(slices.Clone(traces), func(trace model.Trace) bool { return !hasSpan(trace, MayHaveLostCache) })
	err := newReading(suspects, onlyLosses).run(ctx, func(found []*Context) {
		for _, c := range found {
			for _, loss := range c.Losses {
				isLost[loss.Span.Handle()] = true
			}
		}
	})
	return isLost, err
}
