package contexts

import (
	"context"

	"github.com/tracewalk/tracewalk/model"
)

// Addition is what one tool or retrieval put into a context, and what carrying that cost.
type Addition struct {
	Tokens    int64
	Cost      float64
	Estimated bool
	// Unpriced says that Cost leaves out some calls.
	Unpriced bool
}

// Additions returns the addition of each tool and retrieval whose result a call was sent.
func (b *Bill) Additions() map[model.Handle]Addition {
	additions := map[model.Handle]Addition{}
	sumAdditions(additions, b.Contexts)
	return additions
}

// ReadAdditions gives the Additions of what Read returns, with far less work.
func ReadAdditions(ctx context.Context, traces []model.Trace) (map[model.Handle]Addition, error) {
	additions := map[model.Handle]Addition{}
	r := newReading(traces, onlyResults)
	err := r.run(ctx, func(found []*Context) { sumAdditions(additions, found) })
	return additions, err
}

func sumAdditions(additions map[model.Handle]Addition, found []*Context) {
	inContext := map[model.Handle]int64{} // a retrieval has a source for each document
	for _, c := range found {
		clear(inContext)
		for _, s := range c.Sources {
			if !s.HasOwnStep() {
				continue
			}
			handle := s.Span.Handle()
			inContext[handle] += s.Tokens
			sum := additions[handle]
			additions[handle] = Addition{
				Tokens:    max(sum.Tokens, inContext[handle]), // two branches of a fork hold the same result
				Cost:      sum.Cost + s.Cost,
				Estimated: sum.Estimated || s.Estimated,
				Unpriced:  sum.Unpriced || c.Unpriced > 0,
			}
		}
	}
}

// HasOwnStep reports whether a source is the result of a tool or a retrieval that has a span.
func (s *Source) HasOwnStep() bool {
	return (s.Kind == ToolResult || s.Kind == Document) && !s.Span.IsCall()
}
