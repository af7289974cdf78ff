package analysis

import (
	"cmp"
	"context"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
)

// SetOf is NewSet for the traces of a conversation. It reads nothing unless the
// conversation has one tool call often enough for a loop.
func SetOf(ctx context.Context, c *conversation.Conversation) (Set, error) {
	times := map[record.Key]int{}
	for i := range c.Entries {
		if e := &c.Entries[i]; e.Role == conversation.ToolCall {
			times[e.Hash]++
			if times[e.Hash] == loopRepeats {
				return NewSet(ctx, c.Traces)
			}
		}
	}
	return Set{Traces: c.Traces}, nil
}

// Said compares what two single traces said.
type Said struct {
	Before, After *conversation.Conversation
	// First is nil if they say the same.
	First *conversation.Difference
}

// CompareSaid returns nil unless each side is one trace that records messages. It does I/O,
// and with an error compares what could be read.
func CompareSaid(ctx context.Context, before, after Side) (*Said, error) {
	if before.Len() != 1 || after.Len() != 1 {
		return nil, nil
	}
	return CompareSaidIn(ctx, before.traces[0].Trace(), after.traces[0].Trace())
}

// CompareSaidIn is CompareSaid for two traces.
func CompareSaidIn(ctx context.Context, before, after model.Trace) (*Said, error) {
	earlier, beforeErr := conversation.Read(ctx, []model.Trace{before})
	later, afterErr := conversation.Read(ctx, []model.Trace{after})
	err := cmp.Or(beforeErr, afterErr)
	if len(earlier.Entries) == 0 || len(later.Entries) == 0 {
		return nil, err
	}
	return &Said{Before: earlier, After: later, First: conversation.FirstDifference(earlier, later)}, err
}
