package conversation

import (
	"cmp"
	"context"

	"github.com/tracewalk/tracewalk/model"
)

// Origins is where a phrase entered each of some conversations.
type Origins struct {
	Phrase string
	Found  []*Origin // one for each conversation that has the phrase
	// Searched counts the conversations that record any message.
	Searched int

	byTrace map[model.TraceKey]*Origin
}

// FindOrigins looks for a phrase in the whole sessions of some traces, since it may have entered
// in an earlier turn. It does I/O. With an error, the result has what could be read.
func FindOrigins(ctx context.Context, traces []model.Trace, phrase string) (*Origins, error) {
	o := &Origins{Phrase: phrase, byTrace: map[model.TraceKey]*Origin{}}
	var firstErr error
	for c, err := range Each(ctx, Sessions(traces)) {
		firstErr = cmp.Or(firstErr, err)
		if len(c.Entries) > 0 {
			o.Searched++
		}
		origin := c.FindOrigin(phrase)
		if origin == nil {
			continue
		}
		for _, trace := range origin.Traces {
			o.byTrace[trace] = origin
		}
		o.Found = append(o.Found, origin)
	}
	return o, firstErr
}

// Of returns the origin in a trace's conversation, or nil if the trace neither says the phrase
// nor sends it to a model.
func (o *Origins) Of(trace model.Trace) *Origin { return o.byTrace[trace.Key()] }
