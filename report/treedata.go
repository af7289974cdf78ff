package report

import (
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report/wording"
)

type traceJSON struct {
	ID         string     `json:"id"`
	Start      string     `json:"start,omitempty"`
	DurationMS float64    `json:"duration_ms,omitempty"`
	Totals     totalsJSON `json:"totals"`
}

func newTraceJSON(trace model.Trace) traceJSON {
	return traceJSON{trace.ID(), wording.MachineTime(trace.Start()), wording.Milliseconds(trace.Duration()), newTotalsJSON(trace.Totals())}
}

type documentJSON struct {
	Totals totalsJSON `json:"totals"`
}

func (w treeWriter) writeJSON(p *page) error {
	p.openList(documentJSON{newTotalsJSON(w.selection.Totals())}, "traces")
	p.eachStretch(w.Traces, func(_ *page, i int) drawer {
		trace := w.Traces[i]
		timeline, matches := analysis.NewTimeline(trace), w.selection.In(trace)
		first, _ := matches.NextShown(-1)
		return func(p *page, s stretch) {
			if s.from == 0 {
				p.nextItem(i == 0)
				p.openList(newTraceJSON(trace), "spans")
			}
			for span := range s.shown(matches) {
				p.nextItem(span.Position() == first)
				p.spanJSON(timeline, span, matches.Has(span.Position()))
			}
			if s.to == trace.Len() {
				p.closeList()
			}
		}
	})
	return p.endJSON()
}

func (p *page) spanJSON(timeline *analysis.Timeline, span model.Span, selected bool) {
	o, data := openObject(p.scratch[:0]), newSpanData(span)
	data.addTo(&o)
	maybe := optional{&o}
	maybe.number("self_ms", wording.Milliseconds(timeline.SelfTime(span)))
	maybe.number("time_share", timeline.TimeShare(span))
	maybe.flag("critical", data.duration > 0 && timeline.OnCriticalPath(span))
	maybe.flag("ancestor", !selected) // kept only because a match is below it
	if p.Privacy.Reveals() {
		detail, _ := p.detail(span)
		if attributes := p.Privacy.RevealedValues(detail); len(attributes) > 0 {
			o.any("attributes", attributes)
		}
	}
	p.scratch = o.close()
	p.write(p.scratch)
}

func (w treeWriter) writeCSV(p *page) error {
	heading := strings.Fields(`trace_id id parent_id depth name kind agent model input_tokens output_tokens
		cache_read_tokens cache_write_tokens reasoning_tokens cost finish error_type start duration_ms self_ms critical`)
	if p.Privacy.Reveals() {
		heading = append(heading, "content")
	}
	p.row(heading...)
	p.eachStretch(w.Traces, func(_ *page, i int) drawer {
		timeline, matches := analysis.NewTimeline(w.Traces[i]), w.selection.In(w.Traces[i])
		return func(p *page, s stretch) {
			cells := make([]string, 0, len(heading))
			for span := range s.shown(matches) {
				if cells = appendSpanCells(cells[:0], timeline, span); p.Privacy.Reveals() {
					cells = append(cells, strings.Join(p.revealedText(span), "\n"))
				}
				p.row(cells...)
			}
		}
	})
	return p.flush()
}

func appendSpanCells(cells []string, timeline *analysis.Timeline, span model.Span) []string {
	s := newSpanData(span)
	count := func(n uint32) string { return strconv.Itoa(int(n)) }
	return append(cells,
		span.Trace().ID(), s.id, s.parentID, strconv.Itoa(s.depth), s.name, s.kind, s.agent, s.model,
		count(s.usage.Input), count(s.usage.Output), count(s.usage.CacheRead), count(s.usage.CacheWrite), count(s.usage.Reasoning),
		wording.If(!s.unpriced, wording.Unrounded(s.cost)), s.finish, s.errorType, wording.MachineTime(s.start), wording.Unrounded(wording.Milliseconds(s.duration)),
		wording.Unrounded(wording.Milliseconds(timeline.SelfTime(span))), strconv.FormatBool(timeline.OnCriticalPath(span)),
	)
}
