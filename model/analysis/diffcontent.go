package analysis

import (
	"cmp"
	"context"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/conversation"
)

// MessageDiff compares the conversations of two single traces.
type MessageDiff struct {
	Before, After *conversation.Conversation
	// First is nil if they say the same.
	First *conversation.Difference
}

// CompareContent sets Messages and Contexts, for which it reads the inputs again. With an error,
// Contexts has what could be read, but Messages is nil: a missing message would seem to be a difference.
func (d *Diff) CompareContent(ctx context.Context) error {
	var messagesErr, contextsErr error
	if d.before.Len() == 1 && d.after.Len() == 1 {
		d.Messages, messagesErr = compareMessages(ctx, d.before.traces[0].Trace(), d.after.traces[0].Trace())
	}
	earlier := d.before.wholeTraces()
	later := d.after.wholeTraces()
	if earlier != nil && later != nil {
		d.Contexts, contextsErr = contexts.Compare(ctx, earlier, later)
	}
	return cmp.Or(messagesErr, contextsErr)
}

// compareMessages returns nil unless both traces record messages. It also does so where filters
// chose two parts of one trace, whose whole conversation would only be compared with itself.
func compareMessages(ctx context.Context, before, after model.Trace) (*MessageDiff, error) {
	if before.Same(after) {
		return nil, nil
	}
	earlier, err := conversation.Read(ctx, []model.Trace{before})
	if err != nil || len(earlier.Entries) == 0 {
		return nil, err
	}
	later, err := conversation.Read(ctx, []model.Trace{after})
	if err != nil || len(later.Entries) == 0 {
		return nil, err
	}
	return &MessageDiff{Before: earlier, After: later, First: conversation.FirstDifference(earlier, later)}, nil
}

// wholeTraces returns the side's traces, or nil if it lacks some of their calls.
func (s Side) wholeTraces() (traces []model.Trace) {
	for _, matches := range s.traces {
		trace := matches.Trace()
		calls := trace.Totals().Calls
		if matches.Totals().Calls < calls || s.within.In(trace).Totals().Calls < calls {
			return nil
		}
		traces = append(traces, trace)
	}
	return traces
}
