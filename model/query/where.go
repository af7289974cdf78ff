package query

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/tracewalk/tracewalk/internal/bitset"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// Where returns the spans of s that meet a filter. Spans that only stand in for
// a parent, run or agent never do. It fails only when ctx ends.
//
// Earlier may be nil, or what the same Filter gave for an earlier snapshot: the
// traces that have not changed since are then not looked at again.
func (s *Selection) Where(ctx context.Context, filter *Filter, earlier *Selection) (*Selection, error) {
	if filter == nil {
		return s, nil
	}
	result := &Selection{numbering: s.numbering, whole: s.whole, matched: bitset.New(s.size()), unread: s.unread}
	result.doubts = make([]doubt, len(filter.terms))
	for i := range filter.terms {
		result.doubts[i].term = &filter.terms[i]
	}
	if s.hidden != nil || filter.ReadsDetails() {
		result.hidden = bitset.New(s.size())
	}
	among := s.matched
	if among == nil {
		if result.filter = filter; earlier != nil && earlier.filter == filter {
			among = result.reuse(earlier)
		}
	}
	pending, err := result.judgeStored(ctx, filter, among)
	if err == nil && pending.Next(0, s.size()) < s.size() {
		err = result.judgeDetails(ctx, filter, pending)
	}
	if err != nil {
		return nil, err
	}
	for i, word := range s.hidden {
		result.hidden[i] |= word & result.matched[i]
	}
	result.shown = s.withAncestors(result.matched)
	return result, nil
}

// reuse copies what earlier knows, and returns the spans that are left to judge.
func (s *Selection) reuse(earlier *Selection) bitset.Set {
	left := bitset.New(s.size())
	copy(s.doubts, earlier.doubts)
	s.unread = earlier.unread
	for place, trace := range s.traces {
		start := int(s.starts[place])
		if from, ok := earlier.startOf(trace); ok {
			s.matched.AddRange(start, earlier.matched, from, trace.Len())
			s.hidden.AddRange(start, earlier.hidden, from, trace.Len())
			continue
		}
		for position := range trace.Len() {
			left.Add(start + position)
		}
	}
	return left
}

func (f *Filter) judges() []func(model.Span) verdict {
	judges := make([]func(model.Span) verdict, len(f.terms))
	for i, t := range f.terms {
		if judges[i] = func(model.Span) verdict { return undecided }; t.stored != nil {
			judges[i] = t.stored()
		}
	}
	return judges
}

// judgeStored selects the spans that meet the filter by what the store keeps, and
// returns those that their details must decide.
func (s *Selection) judgeStored(ctx context.Context, filter *Filter, among bitset.Set) (bitset.Set, error) {
	pending := bitset.New(s.size())
	anyRoot := slices.ContainsFunc(filter.terms, func(t term) bool { return t.anyRoot })
	return pending, s.walkParts(ctx, among, func(int) Visitor {
		judges := filter.judges()
		return func(number int, span model.Span) {
			into, decided := s.matched, true
			for i, judge := range judges {
				switch v := judge(span); {
				case v == undecided:
					into, decided = pending, false
				case filter.terms[i].rejects(v):
					return
				}
			}
			if !IsStandIn(span) || anyRoot && decided && span.Depth() == 0 {
				into.Add(number)
			}
		}
	})
}

// IsStandIn reports whether the store made span up to hold others.
func IsStandIn(span model.Span) bool {
	return !span.IsRecorded() && !span.Labels().Flags.Has(record.Synthetic)
}

// judgeDetails selects the pending spans whose details meet the filter.
func (s *Selection) judgeDetails(ctx context.Context, filter *Filter, pending bitset.Set) error {
	verdicts := s.readVerdicts(ctx, filter, pending)
	// With one such term, it is known to be the one that left a span pending.
	alone := len(slices.DeleteFunc(slices.Clone(verdicts), func(column []verdict) bool { return column == nil })) == 1
	return s.walkParts(ctx, pending, func(int) Visitor {
		judges := filter.judges()
		return func(number int, span model.Span) {
			hidden := false
			for i, column := range verdicts {
				if column == nil || !alone && judges[i](span) != undecided {
					continue
				}
				v := column[number]
				if v == undecided {
					v = filter.terms[i].ifAbsent
				}
				if filter.terms[i].rejects(v) {
					return
				}
				hidden = hidden || v == meetsHidden
			}
			if s.matched.Add(number); hidden {
				s.hidden.Add(number)
			}
		}
	})
}

// readVerdicts returns, for each term that judges details, its verdict on each pending span.
func (s *Selection) readVerdicts(ctx context.Context, filter *Filter, pending bitset.Set) [][]verdict {
	verdicts := make([][]verdict, len(filter.terms))
	for i, t := range filter.terms {
		if t.detail != nil {
			verdicts[i] = make([]verdict, s.size())
		}
	}
	if slices.ContainsFunc(filter.terms, func(t term) bool { return t.inherited }) {
		pending = s.withAncestors(pending)
	}
	seen := make([]atomic.Bool, len(verdicts))
	err := s.readDetails(ctx, pending, func(number int, detail record.Detail) {
		for i, column := range verdicts {
			if column == nil {
				continue
			}
			if column[number] = filter.terms[i].detail(detail); column[number] != undecided && !seen[i].Load() {
				seen[i].Store(true)
			}
		}
	})
	if err != nil {
		s.unread = err
	}
	for i, t := range filter.terms {
		s.doubts[i].sought, s.doubts[i].seen = true, s.doubts[i].seen || seen[i].Load()
		if t.inherited {
			inherit(ctx, s.numbering, pending, verdicts[i])
		}
	}
	return verdicts
}

// doubt records whether any span that was read had a term's attribute.
type doubt struct {
	term         *term
	sought, seen bool
}

// Doubt points at a term that parses but may not be what was meant, going by the
// data: an attribute that no span has, or a value that selects nothing. It may be nil.
func (s *Selection) Doubt() *SyntaxError {
	for _, d := range s.doubts {
		if d.term.unseen != nil && d.sought && !d.seen {
			return d.term.unseen
		}
	}
	for _, d := range s.doubts {
		if d.term.unmatched != nil && s.Len() == 0 {
			return d.term.unmatched
		}
	}
	return nil
}
