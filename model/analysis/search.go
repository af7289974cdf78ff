package analysis

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/model"
)

// FirstTroubled returns the index of the first of traces that has a finding, or -1.
// It analyses little more than it has to, and gives up when ctx ends.
func FirstTroubled(ctx context.Context, traces []model.Trace) int {
	const largestBatch = 1024
	for from, batch := 0, 1; from < len(traces) && ctx.Err() == nil; from, batch = from+batch, min(2*batch, largestBatch) {
		all := AnalyseAll(traces[from:min(from+batch, len(traces))])
		_ = AddDetails(ctx, all) // what cannot be read holds no loop
		if i := slices.IndexFunc(all, func(a *Analysis) bool { return a.Problems() > 0 }); i >= 0 {
			return from + i
		}
	}
	return -1
}
