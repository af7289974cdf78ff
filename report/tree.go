package report

import (
	"cmp"
	"iter"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
)

// Tree writes the selected spans of analysed traces, with the spans above them.
func Tree(out Output, selection *query.Selection, all iter.Seq[*analysis.Analysis]) error {
	w := treeWriter{Output: out, selection: selection, details: selection.Snapshot().NewDetailReader()}
	var err error
	switch out.Form {
	case JSON:
		err = w.writeJSON(all)
	case CSV:
		err = w.writeCSV(all)
	default:
		err = w.writePage(all)
	}
	return cmp.Or(err, w.unread)
}

type treeWriter struct {
	Output
	selection *query.Selection
	details   *model.DetailReader
	unread    error
	kept      []treeRow // of the trace being written
}

// detail reads a span's details only if the user asked for some.
func (w *treeWriter) detail(span model.Span) model.Detail {
	if !w.Privacy.Reveals() {
		return model.Detail{}
	}
	detail, err := w.details.Read(span)
	w.unread = cmp.Or(w.unread, err)
	return detail
}

func (w *treeWriter) writePage(all iter.Seq[*analysis.Analysis]) error {
	p := newPage(w.Output)
	var traces []model.Trace
	for a := range all {
		if traces = append(traces, a.Trace()); len(traces) > 1 {
			p.gap()
		}
		p.heading(2, Badge{traceLine(a.Trace()), Strong})
		p.paragraph(Verdict(a))
		if p.gap(); p.Form == Markdown {
			w.writeMarkdownRows(p, a)
		} else {
			w.writeRows(p, a)
		}
		p.gap()
		if p.paragraph(Badge{spending(a.Trace().Totals()), Muted}); p.err != nil {
			return p.err
		}
	}
	if w.selection.Filtered() && len(traces) > 0 {
		p.gap()
		p.paragraph(Badge{"Selected: " + grandTotal(w.selection.Totals()), Strong})
	} else if len(traces) > 1 {
		p.gap()
		p.paragraph(Badge{"In all: " + grandTotal(w.selection.Totals()), Strong})
	}
	if hint := priceHint(traces...); hint != "" {
		p.paragraph(Badge{hint, Muted})
	}
	return p.flush()
}

func (w *treeWriter) writeMarkdownRows(p *page, a *analysis.Analysis) {
	table := Table{Columns: []Column{
		{Title: "Span"}, {Title: "Outcome"}, {Title: "Tokens", Right: true}, {Title: "Cost", Right: true},
		{Title: "Time", Right: true}, {Title: "Share", Right: true},
	}}
	if w.Privacy.Reveals() {
		table.Columns = append(table.Columns, Column{Title: "Content"})
	}
	for span := range w.selection.In(a.Trace()).Shown() {
		cells := []string{
			strings.Repeat("· ", min(span.Depth(), deepestIndent)) + depthMark(span) + w.label(span, widestName),
			Style{}.Badges(RowBadges(a, span)), Flow(span.Totals()), SpanCost(span), Duration(span.Duration()), timeShare(a, span),
		}
		if w.Privacy.Reveals() {
			cells = append(cells, strings.Join(w.Privacy.revealedText(w.detail(span)), "\n"))
		}
		table.Add(cells...)
	}
	p.table(&table)
}
