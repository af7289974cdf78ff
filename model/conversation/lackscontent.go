package conversation

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// LacksContent reports whether no span of some traces has any content, as in a redacted copy.
// It reads only as far as the first that has some. It is false if it cannot tell.
func LacksContent(ctx context.Context, traces ...model.Trace) bool {
	if len(traces) == 0 || slices.ContainsFunc(traces, model.Trace.HasComments) {
		return false
	}
	details := traces[0].Snapshot().NewDetailReader()
	for _, trace := range traces {
		for span := range trace.Spans() {
			detail, err := details.Borrow(span)
			if err != nil || ctx.Err() != nil || hasContent(detail) {
				return false
			}
		}
	}
	return true
}

func hasContent(detail record.Detail) bool {
	isContent := func(a record.Attribute) bool { return a.Class() == field.Content }
	inEvent := func(e record.Event) bool { return slices.ContainsFunc(e.Attributes, isContent) }
	return slices.ContainsFunc(detail.Attributes, isContent) || slices.ContainsFunc(detail.Events, inEvent)
}
