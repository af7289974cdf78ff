package report

import (
	"github.com/tracewalk/tracewalk/internal/phrase"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// excerptAround is how many bytes of an excerpt stand on each side of its match.
const excerptAround = 60

// search shows where the spans of a selection have the words that they were chosen by.
type search struct {
	selection *query.Selection
	sought    phrase.Set // empty unless content may be shown
}

// newSearch accepts a nil selection, which has no hits.
func newSearch(selection *query.Selection, policy privacy.Policy) search {
	if selection == nil || !policy.Content {
		return search{}
	}
	return search{selection, phrase.NewSet(selection.Words()...)}
}

// hitJSON has raw text.
type hitJSON struct {
	SpanID  string `json:"span_id"`
	In      string `json:"in"` // a role, or the key of an attribute
	Excerpt string `json:"excerpt"`
}

// line is the hit as safe text.
func (h hitJSON) line() string {
	return termtext.Line(conversation.Role(h.In).Label() + ": " + h.Excerpt)
}

// hitIn returns where a selected span has the first phrase that is in its details.
func (s search) hitIn(p *document.Page, span model.Span) (hitJSON, bool) {
	if len(s.sought) == 0 || !s.selection.In(span.Trace()).Has(span.Position()) {
		return hitJSON{}, false
	}
	detail, err := p.Detail(span)
	p.FailAtEnd(err)
	for _, sought := range s.sought {
		hit, found := conversation.FindHit(span, detail, sought, excerptAround)
		if !found {
			continue
		}
		if hit.Message != nil {
			hit.Key = string(hit.Message.Role)
		}
		return hitJSON{SpanID: span.ID(), In: hit.Key, Excerpt: hit.String()}, true
	}
	return hitJSON{}, false
}

// hitsIn returns the hits of a trace. Of those with the same excerpt, as every later prompt
// has, it keeps the first at a step, or else the first.
func (s search) hitsIn(p *document.Page, trace model.Trace) (hits []hitJSON, spans []model.Span) {
	if len(s.sought) == 0 {
		return nil, nil
	}
	places := map[string]int{}
	for span := range s.selection.In(trace).Shown() {
		hit, found := s.hitIn(p, span)
		if !found {
			continue
		}
		if place, seen := places[hit.Excerpt]; !seen {
			places[hit.Excerpt] = len(hits)
			hits = append(hits, hit)
			spans = append(spans, span)
		} else if analysis.IsStep(span) && !analysis.IsStep(spans[place]) {
			hits[place] = hit
			spans[place] = span
		}
	}
	return hits, spans
}

// hitsByPosition is hitsIn, by the positions of the spans.
func (s search) hitsByPosition(p *document.Page, trace model.Trace) map[int]hitJSON {
	hits, spans := s.hitsIn(p, trace)
	byPosition := make(map[int]hitJSON, len(hits))
	for i, hit := range hits {
		byPosition[spans[i].Position()] = hit
	}
	return byPosition
}

// facts lists at most limit hits of a trace; 0 is no limit.
func (s search) facts(finder factFinder, trace model.Trace, limit int) (facts document.Facts) {
	hits, spans := s.hitsIn(finder.page, trace)
	for i, hit := range first(hits, limit) {
		facts = append(facts, fact("match", finder.mention(spans[i])), fact("", hit.line()))
	}
	if limit > 0 && len(hits) > limit {
		facts = append(facts, fact("and", wording.Count(len(hits)-limit)+" more; -n all lists them"))
	}
	return facts
}
