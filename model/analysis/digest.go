package analysis

import (
	"context"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// These stand in a toolCall for an input that has no digest.
const (
	unread      = 1 // it is yet to be read, as enough calls are like this one
	noArguments = 2 // as in next_page(), where only the results tell a loop
)

// digest hashes a tool's input and result, whatever the order of their parts.
func digest(detail record.Detail) (input, result uint32) {
	var sums [record.Outward + 1]uint32
	empty := false
	add := func(attributes []record.Attribute) {
		for _, attribute := range attributes {
			direction := attribute.Direction()
			value := strings.TrimSpace(attribute.Value)
			switch {
			case direction == record.Inward && (value == "{}" || value == "[]"):
				empty = true
			case direction != record.Neither && !isWithheld(value):
				sums[direction] += uint32(xxhash.Sum64String(value) * (xxhash.Sum64String(attribute.Key) | 1))
			}
		}
	}
	add(detail.Attributes)
	for _, event := range detail.Events {
		add(event.Attributes)
	}
	if sums[record.Inward] == 0 && empty {
		return noArguments, sums[record.Outward]
	}
	return sums[record.Inward], sums[record.Outward]
}

// isWithheld reports whether a value only stands in for one that was not recorded.
func isWithheld(value string) bool {
	const longest = 20
	return len(value) <= longest && slices.Contains(
		[]string{"", "null", "none", "redacted", "hidden", "masked", "omitted"},
		strings.ToLower(strings.Trim(value, `"_*<>[] `)))
}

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
		call(i).input, call(i).result = digest(detail)
	})
}
