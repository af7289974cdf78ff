package model

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// SearchDetails is ScanDetails for a search. It gives each span's Hit for each phrase, which is
// never an UnknownHit, and leaves out the spans that have none.
func (s *Snapshot) SearchDetails(
	ctx context.Context, count int, span func(i int) Span, search *record.Search, visit func(i int, hits []record.Hit),
) error {
	return s.scan(ctx, count, span, func(r *DetailReader, i int) error {
		hits, err := r.search(span(i), search)
		if slices.ContainsFunc(hits, isHit) {
			visit(i, hits)
		}
		return err
	})
}

func isHit(hit record.Hit) bool { return hit != record.NoHit }

// search returns a span's hits, which last until the next call. It reads the span only if its records cannot tell.
func (r *DetailReader) search(span Span, search *record.Search) ([]record.Hit, error) {
	if hits, known := r.searchRecords(span, search); known {
		return hits, nil
	}
	detail, err := r.Borrow(span)
	return search.AppendHits(nil, detail), err
}

// searchRecords searches a span's records one by one. That cannot tell what the span holds if
// they have pieces of one text, or if a later record may replace the value with the best hit.
func (r *DetailReader) searchRecords(span Span, search *record.Search) (hits []record.Hit, known bool) {
	searcher, canSearch := r.content.(record.Searcher)
	if !canSearch {
		return nil, false
	}
	r.findRecords(span, withCopies)
	r.hits = append(r.hits[:0], make([]record.Hit, len(search.Phrases))...)
	for i, link := range r.links {
		found, err := searcher.Search(search, link.block, link.index)
		if err != nil {
			return nil, false // reading the span will report it
		}
		isLast := i == len(r.links)-1
		for which, hit := range found {
			mayBeReplaced := !isLast && (hit == record.HiddenHit || hit == record.ShownHit)
			if mayBeReplaced || hit == record.UnknownHit {
				return nil, false
			}
			r.hits[which] = max(r.hits[which], hit)
		}
	}
	return r.hits, true
}
