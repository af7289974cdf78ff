package query

import (
	"context"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
)

// Filter is a list of terms that a span must all meet. A nil Filter selects everything,
// and every method accepts one.
type Filter struct {
	terms []term
}

func filterOf(t term) *Filter { return &Filter{terms: []term{t}} }

// String returns the filter as it would be typed.
func (f *Filter) String() string {
	if f == nil {
		return ""
	}
	texts := make([]string, len(f.terms))
	for i, t := range f.terms {
		texts[i] = t.text
	}
	return strings.Join(texts, " ")
}

// And returns a filter with the terms of both.
func (f *Filter) And(other *Filter) *Filter {
	switch {
	case f == nil:
		return other
	case other == nil:
		return f
	}
	return &Filter{terms: slices.Concat(f.terms, other.terms)}
}

// Words lists the bare words and phrases that a match must hold.
func (f *Filter) Words() []string {
	if f == nil {
		return nil
	}
	var words []string
	for _, t := range f.terms {
		if t.word != "" && !t.negated {
			words = append(words, t.word)
		}
	}
	return words
}

// ReadsDetails reports whether the filter looks at attributes or messages, which means reading the input again.
func (f *Filter) ReadsDetails() bool {
	return f != nil && slices.ContainsFunc(f.terms, func(t term) bool { return t.judgeDetail != nil || t.wantsLostCaches })
}

// FirstMatching returns the index of the first of traces that has a span which meets
// the filter. It returns -1 if there is none, or if ctx ends. It judges the traces in
// small batches, so it reads little beyond the first match.
func (f *Filter) FirstMatching(ctx context.Context, traces []model.Trace) int {
	const batchSize = 256
	for from := 0; from < len(traces); from += batchSize {
		batch := traces[from:min(from+batchSize, len(traces))]
		selected, err := Only(batch[0].Snapshot(), batch...).Where(ctx, f, nil)
		if err != nil {
			break
		}
		for i, trace := range batch {
			if selected.In(trace).Any() {
				return from + i
			}
		}
	}
	return -1
}

// newJudges returns a judge for each term, for one goroutine.
func (f *Filter) newJudges() []judge {
	judges := make([]judge, len(f.terms))
	for i, t := range f.terms {
		if t.newJudge == nil {
			judges[i] = func(model.Span) verdict { return undecided }
		} else {
			judges[i] = t.newJudge()
		}
	}
	return judges
}
