package analysis

import (
	"context"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
)

// CompareContexts says which sources of input changed. It returns nil if a side lacks some calls
// of its traces. It does I/O, and with an error compares what could be read.
func CompareContexts(ctx context.Context, before, after Side) (*contexts.Comparison, error) {
	earlier, later := before.wholeTraces(), after.wholeTraces()
	if earlier == nil || later == nil {
		return nil, nil
	}
	return contexts.Compare(ctx, earlier, later)
}

// wholeTraces returns the side's traces, or nil if it lacks some of their calls.
func (s Side) wholeTraces() (traces []model.Trace) {
	for _, matches := range s.traces {
		trace := matches.Trace()
		if calls := trace.Totals().Calls; matches.Totals().Calls < calls || s.within.In(trace).Totals().Calls < calls {
			return nil
		}
		traces = append(traces, trace)
	}
	return traces
}
