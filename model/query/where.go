package query

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/tracewalk/tracewalk/internal/bitset"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/record"
)

// Where returns the spans of s that meet a filter. A stand-in meets none, unless it is
// a root and the filter asks for roots. Where fails only when ctx ends.
//
// Earlier may be nil. If it is what the same Filter gave for an earlier snapshot, the
// traces that have not changed since are not judged again.
func (s *Selection) Where(ctx context.Context, filter *Filter, earlier *Selection) (*Selection, error) {
	if filter == nil {
		return s, nil
	}
	result := &Selection{
		numbering: s.numbering,
		allTraces: s.allTraces,
		matched:   bitset.New(s.size()),
		filter:    filter,
		applied:   s.applied.And(filter),
		narrowed:  s.Filtered(),
		lookups:   make([]attributeLookup, len(filter.terms)),
		unread:    s.unread,
	}
	if s.hidden != nil || filter.ReadsDetails() {
		result.hidden = bitset.New(s.size())
	}
	candidates := s.matched
	if !s.Filtered() && earlier.isResultOf(filter) {
		candidates = result.reuse(earlier)
	}
	pending, err := result.judgeStored(ctx, candidates)
	if err != nil {
		return nil, err
	}
	if pending.Next(0, s.size()) < s.size() {
		if err := result.judgeDetails(ctx, pending); err != nil {
			return nil, err
		}
	}
	result.hidden.AddCommon(s.hidden, result.matched)
	result.shown = s.withAncestors(result.matched)
	return result, nil
}

// isResultOf reports whether filter alone chose s, from whole traces. S may be nil.
func (s *Selection) isResultOf(filter *Filter) bool {
	return s != nil && s.filter == filter && !s.narrowed
}

// reuse copies the results for the traces that are unchanged since earlier, and returns
// the spans of the others.
func (s *Selection) reuse(earlier *Selection) bitset.Set {
	copy(s.lookups, earlier.lookups)
	s.unread = earlier.unread
	changed := bitset.New(s.size())
	for index, trace := range s.traces {
		start, end := s.bounds(index)
		if from, ok := earlier.startOf(trace); ok {
			s.matched.AddRange(start, earlier.matched, from, trace.Len())
			s.hidden.AddRange(start, earlier.hidden, from, trace.Len())
			continue
		}
		for number := start; number < end; number++ {
			changed.Add(number)
		}
	}
	return changed
}

// judgeStored selects the candidates that meet the filter by what the store keeps. It
// returns those that only their details can decide. Nil candidates means every span.
func (s *Selection) judgeStored(ctx context.Context, candidates bitset.Set) (pending bitset.Set, err error) {
	terms := s.filter.terms
	wantsRoots := slices.ContainsFunc(terms, func(t term) bool { return t.wantsRoots })
	lostCache := s.findLostCaches(ctx, candidates)
	pending = bitset.New(s.size())
	err = s.walkParts(ctx, candidates, func(int) Visitor {
		judges := s.filter.newJudges()
		return func(number int, span model.Span) {
			decided := true
			for i, judgeSpan := range judges {
				v := judgeSpan(span.Unmasked())
				if terms[i].wantsLostCaches && lostCache[span.Handle()] {
					v = meets
				}
				if terms[i].rejects(v) {
					return
				}
				decided = decided && v != undecided
			}
			switch {
			case IsStandIn(span):
				if decided && wantsRoots && span.Depth() == 0 {
					s.matched.Add(number)
				}
			case decided:
				s.matched.Add(number)
			default:
				pending.Add(number)
			}
		}
	})
	return pending, err
}

// findLostCaches looks through the traces that have a candidate, if the filter asks for lost caches.
func (s *Selection) findLostCaches(ctx context.Context, candidates bitset.Set) map[model.Handle]bool {
	if !slices.ContainsFunc(s.filter.terms, func(t term) bool { return t.wantsLostCaches }) {
		return nil
	}
	var traces []model.Trace
	for index, trace := range s.traces {
		if start, end := s.bounds(index); candidates == nil || candidates.Next(start, end) < end {
			traces = append(traces, trace)
		}
	}
	found, err := contexts.FindLostCaches(ctx, traces)
	s.unread = cmp.Or(err, s.unread)
	return found
}

// judgeDetails selects the pending spans whose details meet the filter.
func (s *Selection) judgeDetails(ctx context.Context, pending bitset.Set) error {
	terms := s.filter.terms
	read := s.readVerdicts(ctx, pending)
	// Of several terms that read details, the store may have decided some for a span,
	// and must be asked again. A single one is known to be undecided.
	askStore := len(read) > 1
	return s.walkParts(ctx, pending, func(int) Visitor {
		judges := s.filter.newJudges()
		return func(number int, span model.Span) {
			hidden := false
			for _, r := range read {
				if askStore && judges[r.term](span.Unmasked()) != undecided {
					continue
				}
				v := r.verdicts[number]
				if v == undecided {
					v = terms[r.term].ifAbsent
				}
				if terms[r.term].rejects(v) {
					return
				}
				hidden = hidden || v == meetsHidden
			}
			s.matched.Add(number)
			if hidden {
				s.hidden.Add(number)
			}
		}
	})
}

// detailVerdicts is what one term made of the spans' details.
type detailVerdicts struct {
	term     int       // its index in the filter
	verdicts []verdict // by span number
	found    atomic.Bool
}

func (d *detailVerdicts) set(number int, v verdict) {
	d.verdicts[number] = v
	if v != undecided && !d.found.Load() { // loading first keeps the cores from contending
		d.found.Store(true)
	}
}

// readVerdicts reads the details of the pending spans once, for all terms that need them.
func (s *Selection) readVerdicts(ctx context.Context, pending bitset.Set) []*detailVerdicts {
	terms := s.filter.terms
	var read []*detailVerdicts
	for i, t := range terms {
		if t.judgeDetail != nil {
			read = append(read, &detailVerdicts{term: i, verdicts: make([]verdict, s.size())})
		}
	}
	if slices.ContainsFunc(terms, func(t term) bool { return t.inherited }) {
		pending = s.withAncestors(pending)
	}
	if err := s.fillVerdicts(ctx, pending, read); err != nil {
		s.unread = err
	}
	for _, r := range read {
		if r.found.Load() {
			s.lookups[r.term] = attributeFound
		} else if s.lookups[r.term] == notLookedUp {
			s.lookups[r.term] = attributeMissing
		}
		if terms[r.term].inherited {
			inherit(ctx, s.numbering, pending, r.verdicts)
		}
	}
	return read
}

// fillVerdicts judges the details of some spans. A search leaves those without a hit undecided.
func (s *Selection) fillVerdicts(ctx context.Context, among bitset.Set, read []*detailVerdicts) error {
	if search := s.filter.Search(); search != nil {
		return s.searchDetails(ctx, among, search, func(number int, hits []record.Hit) {
			for i, r := range read {
				r.set(number, verdictsOfHits[hits[i]])
			}
		})
	}
	return s.readDetails(ctx, among, func(number int, detail record.Detail) {
		for _, r := range read {
			r.set(number, s.filter.terms[r.term].judgeDetail(detail))
		}
	})
}

// attributeLookup says whether any span that was read had a term's attribute.
type attributeLookup uint8

const (
	notLookedUp attributeLookup = iota
	attributeMissing
	attributeFound
)

// Warning points at a term that parses but, going by the data, may not be what was meant:
// an attribute that no span has, or a value that selects nothing. It may be nil.
func (s *Selection) Warning() *SyntaxError {
	if s.filter == nil {
		return nil
	}
	for i, t := range s.filter.terms {
		if t.ifNoAttribute != nil && s.lookups[i] == attributeMissing {
			return t.ifNoAttribute
		}
		if t.scoreKey == nil {
			continue
		}
		if warning := NoSuchScore(*t.scoreKey, s.snapshot); warning != nil {
			return warning
		}
	}
	for _, t := range s.filter.terms {
		if t.ifNoMatch != nil && s.Len() == 0 {
			return t.ifNoMatch
		}
	}
	return nil
}
