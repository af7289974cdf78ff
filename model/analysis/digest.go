package analysis

import (
	"context"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
)

// unread stands in a toolCall for the digest of an input that is yet to be read.
const unread = 1

// readInputs fills in the digests of each trace's unread suspects.
func readInputs(ctx context.Context, traces []model.Trace, suspects [][]toolCall) error {
	type place struct{ trace, call int32 }
	most := 0
	for _, calls := range suspects {
		most += len(calls)
	}
	pending := make([]place, 0, most)
	for trace, calls := range suspects {
		for i := range calls {
			if calls[i].input == unread {
				calls[i].input = 0
				pending = append(pending, place{int32(trace), int32(i)})
			}
		}
	}
	call := func(i int) *toolCall { return &suspects[pending[i].trace][pending[i].call] }
	span := func(i int) model.Span { return traces[pending[i].trace].Span(int(call(i).position)) }
	return traces[0].Snapshot().ScanDetails(ctx, len(pending), span, func(i int, detail record.Detail) {
		io := conversation.ToolIOOf(detail)
		call(i).input = io.Input.Digest
		call(i).result = io.Result.Digest
	})
}
