package query

import (
	"context"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// Filter is a list of terms that a span must all meet. A nil Filter selects everything.
type Filter struct {
	terms []term
}

// A verdict is what a term makes of one span.
type verdict uint8

const (
	undecided verdict = iota // the span's details must say, or they lack the attribute
	fails
	meetsHidden // by content that the screen does not show
	meets
)

func verdictOf(met bool) verdict {
	if met {
		return meets
	}
	return fails
}

type term struct {
	text    string
	word    string // what a bare word or phrase searches for
	negated bool
	// stored makes a judge of what the store keeps. A judge is for one goroutine.
	stored func() func(model.Span) verdict
	// detail judges the spans that stored leaves undecided, or all if stored is nil.
	detail    func(record.Detail) verdict
	anyRoot   bool // it asks for roots, so one that was made up will do
	inherited bool // a span without the attribute goes by its nearest ancestor with it
	// ifAbsent is the verdict on a span whose details leave it undecided.
	ifAbsent verdict
	// unseen and unmatched say what may be wrong when no span has the term's
	// attribute, and when the filter selects nothing.
	unseen, unmatched *SyntaxError
}

func (t *term) rejects(v verdict) bool { return v != undecided && (v == fails) != t.negated }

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
	return &Filter{slices.Concat(f.terms, other.terms)}
}

// Words lists the bare words and phrases that a match must hold. The filter may be nil.
func (f *Filter) Words() (words []string) {
	if f == nil {
		return nil
	}
	for _, t := range f.terms {
		if t.word != "" && !t.negated {
			words = append(words, t.word)
		}
	}
	return words
}

// ReadsDetails reports whether the filter looks at attributes, which means reading the input again.
func (f *Filter) ReadsDetails() bool {
	return f != nil && slices.ContainsFunc(f.terms, func(t term) bool { return t.detail != nil })
}

// FirstMatching returns the index of the first of traces that has a span which meets
// the filter, or -1. It reads little more than it has to, and gives up when ctx ends.
func (f *Filter) FirstMatching(ctx context.Context, traces []model.Trace) int {
	const batch = 256
	for from := 0; from < len(traces); from += batch {
		some := traces[from:min(from+batch, len(traces))]
		selected, err := Only(some[0].Snapshot(), some...).Where(ctx, f, nil)
		if err != nil {
			break
		}
		if i := slices.IndexFunc(some, func(t model.Trace) bool { return selected.In(t).Any() }); i >= 0 {
			return from + i
		}
	}
	return -1
}
