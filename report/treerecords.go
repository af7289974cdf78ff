package report

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/wording"
)

func (t *treeReport) WriteJSON(p *document.Page) {
	beginTraces(p, t.selection.Totals(), t.selection.Doubts())
	p.EachTree(t.Traces, func(p *document.Page, i int) {
		trace := t.Traces[i]
		b := beginItem(p, i == 0)
		writeTrace(&b, trace)
		beginList(p, b, "spans")
		firstShown, _ := t.selection.In(trace).NextShown(-1)
		t.eachSpan(p, trace, func(p *document.Page, row *spanRow) {
			t.writeSpanJSON(p, row, row.Position() == firstShown)
		})
		p.Print(listEnd)
	})
	endDocument(p)
}

func (t *treeReport) writeSpanJSON(p *document.Page, row *spanRow, isFirst bool) {
	b := beginItem(p, isFirst)
	row.writeJSON(&b)
	row.writeFieldsUnlessZero(&b, treeFields)
	if t.policy.Reveals() {
		if attributes := t.policy.RevealedValues(t.detail(p, row.Span)); len(attributes) > 0 {
			b.Key("attributes").Value(attributes)
		}
	}
	if hit, found := t.search.hitIn(p, row.Span); found {
		b.Key("excerpt").Text(hit.Excerpt)
	}
	b.EndObject()
	p.PrintBytes(b)
}

// eachSpan calls write for each shown span of a trace, on every core if it is large.
func (t *treeReport) eachSpan(p *document.Page, trace model.Trace, write func(*document.Page, *spanRow)) {
	timeline := analysis.NewTimeline(trace)
	matches := t.selection.In(trace)
	p.EachRange(document.Divide(trace.Len()), func(p *document.Page, r document.Range) {
		row := &spanRow{timeline: timeline}
		for span := range matches.ShownBetween(r.From, r.To) {
			row.moveTo(span)
			row.selected = matches.Has(span.Position())
			write(p, row)
		}
	})
}

// treeColumns are the columns that the CSV of a tree always has.
var treeColumns = slices.Concat(
	[]spanField{{"trace_id", func(r *spanRow) value { return textValue(r.Trace().ID()) }}},
	spanFieldsNamed(
		"id", "parent_id", "depth", "name", "kind", "agent", "model",
		"input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "reasoning_tokens", "cost",
		"finish", "error_type", "start", "duration_ms", "self_ms",
	),
	// Unlike the key in JSON, this also marks a span that took no time.
	[]spanField{{"critical", func(r *spanRow) value { return flagValue(r.timeline.OnCriticalPath(r.Span)) }}},
)

func (t *treeReport) Records() document.Records {
	fields := slices.Clone(treeColumns)
	for i, measure := range wording.ListedMeasures {
		if t.anySpanHas(measure) {
			fields = append(fields, measureFields[i])
		}
	}
	if t.selection.Snapshot().HasScores() {
		fields = append(fields, spanField{"scores", func(r *spanRow) value { return textValue(scoresCell(r.Span)) }})
	}
	var titles []string
	for _, f := range fields {
		titles = append(titles, f.key)
	}
	if t.policy.Reveals() {
		titles = append(titles, "content")
	}
	return document.Records{Titles: titles, Rows: func(p *document.Page, write document.RowWriter) {
		p.EachTree(t.Traces, func(p *document.Page, i int) {
			t.eachSpan(p, t.Traces[i], func(p *document.Page, row *spanRow) {
				row.cells = row.cells[:0]
				for _, f := range fields {
					row.cells = append(row.cells, f.read(row).cell())
				}
				if t.policy.Reveals() {
					row.cells = append(row.cells, strings.Join(t.policy.RevealedText(t.detail(p, row.Span)), "\n"))
				}
				write(p, row.cells)
			})
		})
	}}
}

// anySpanHas reports whether a shown span has a measure.
func (t *treeReport) anySpanHas(measure field.Measure) bool {
	for _, trace := range t.Traces {
		for span := range t.selection.In(trace).Shown() {
			if span.Measures()[measure] != 0 {
				return true
			}
		}
	}
	return false
}
