package stats

import (
	"maps"
	"slices"

	"github.com/tracewalk/tracewalk/internal/recent"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
)

// sorter deals spans into piles, for one goroutine. Its branches form a tree with
// a level for each key.
type sorter struct {
	selection *query.Selection
	columns   []*query.Column
	hosted    model.Tariff
	root      *branch
	branches  map[edge]*branch
	recent    []recent.Cache[codedEdge, *branch] // one for each column
	piles     []*pile
	unpriced  query.ModelSet
}

type branch struct {
	id     uint64
	values []query.Value
	pile   *pile // at the last level
}

type edge struct {
	from *branch
	text string
}

type codedEdge struct{ from, code uint64 }

func newSorter(s *query.Selection, columns []*query.Column, hosted model.Tariff) *sorter {
	return &sorter{
		selection: s, columns: columns, hosted: hosted, root: new(branch), unpriced: query.ModelSet{},
		branches: map[edge]*branch{}, recent: make([]recent.Cache[codedEdge, *branch], len(columns)),
	}
}

func (s *sorter) add(number int, span model.Span) {
	p := s.pileOf(number, span)
	p.addSpan(span)
	switch {
	case span.IsCall():
		p.addCall(span, s.hosted)
		s.unpriced.AddUnpriced(span)
	case p.Calls == 0 && !p.unnamed && span.IsRecorded():
		if seconds, ok := query.SpanSeconds(span); ok && !s.isInside(p, number, span) {
			p.others.Add(seconds)
		}
	}
}

// isInside reports whether the span's time is already part of its parent's, in the same pile.
func (s *sorter) isInside(p *pile, number int, span model.Span) bool {
	parent, ok := span.Parent()
	number += parent.Position() - span.Position()
	return ok && parent.IsRecorded() && s.selection.HasNumber(number) && s.pileOf(number, parent) == p
}

func (s *sorter) pileOf(number int, span model.Span) *pile {
	at := s.root
	for i, c := range s.columns {
		code := c.Code(number, span)
		next, known := s.recent[i].Slot(codedEdge{at.id, code}, at.id<<20+code)
		if !known {
			*next = s.follow(at, c.Value(number, span))
		}
		at = *next
	}
	return s.pileAt(at)
}

func (s *sorter) follow(from *branch, value query.Value) *branch {
	next := s.branches[edge{from, value.Text}]
	if next == nil {
		next = &branch{id: uint64(len(s.branches) + 1), values: append(slices.Clip(from.values), value)}
		s.branches[edge{from, value.Text}] = next
	}
	return next
}

func (s *sorter) pileAt(b *branch) *pile {
	if b.pile == nil {
		named := slices.ContainsFunc(b.values, func(v query.Value) bool { return v.Text != "" })
		b.pile = &pile{Group: Group{Values: b.values}, unnamed: len(b.values) > 0 && !named}
		s.piles = append(s.piles, b.pile)
	}
	return b.pile
}

// join takes over the piles of the sorter that had the next run of spans.
func (s *sorter) join(next *sorter) {
	maps.Copy(s.unpriced, next.unpriced)
	for _, p := range next.piles {
		at := s.root
		for _, value := range p.Values {
			at = s.follow(at, value)
		}
		if at.pile == nil {
			at.pile, s.piles = p, append(s.piles, p)
		} else {
			at.pile.join(p)
		}
	}
}
