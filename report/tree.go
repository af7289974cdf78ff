package report

import (
	"cmp"
	"iter"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Tree writes the selected spans of some traces, with the spans above them.
func Tree(out Output, selection *query.Selection, set analysis.Set) error {
	p, w := newPage(out), treeWriter{selection, set}
	var err error
	switch out.Form {
	case JSON:
		err = w.writeJSON(p)
	case CSV:
		err = w.writeCSV(p)
	default:
		err = w.writePage(p)
	}
	return cmp.Or(err, p.unread)
}

type treeWriter struct {
	selection *query.Selection
	analysis.Set
}

// shown yields the spans of a stretch that have a row.
func (s stretch) shown(matches query.Matches) iter.Seq[model.Span] {
	return matches.ShownBetween(s.from, s.to)
}

func (w treeWriter) writePage(p *page) error {
	p.eachStretch(w.Traces, w.drawTrace)
	if w.selection.Filtered() && len(w.Traces) > 0 {
		p.gap()
		p.paragraph(termtext.Badge{"Selected: " + wording.GrandTotal(w.selection.Totals()), termtext.Strong})
	} else if len(w.Traces) > 1 {
		p.gap()
		p.paragraph(termtext.Badge{"In all: " + wording.GrandTotal(w.selection.Totals()), termtext.Strong})
	}
	if hint := wording.PriceHint(w.Traces...); hint != "" {
		p.paragraph(termtext.Badge{hint, termtext.Muted})
	}
	return p.flush()
}

func (w treeWriter) drawTrace(p *page, i int) drawer {
	a, drawRows := w.Analyse(i), textRows
	if p.Form == Markdown {
		drawRows = markdownRows
	}
	trace := a.Trace()
	rows := drawRows(p, a, w.selection.In(trace))
	return func(p *page, s stretch) {
		if s.from == 0 {
			if i > 0 {
				p.gap()
			}
			p.heading(2, termtext.Badge{wording.TraceLine(trace), termtext.Strong})
			p.paragraph(wording.Verdict(a))
			p.gap()
		}
		if rows(p, s); s.to == trace.Len() {
			p.line()
			p.paragraph(termtext.Badge{wording.Spending(trace.Totals()), termtext.Muted})
		}
	}
}

var markdownColumns = []Column{
	{Title: "Span"}, {Title: "Outcome"}, {Title: "Tokens", Right: true}, {Title: "Cost", Right: true},
	{Title: "Time", Right: true}, {Title: "Share", Right: true}, {Title: "Content"},
}

func markdownRows(p *page, a *analysis.Analysis, matches query.Matches) drawer {
	columns := markdownColumns
	if !p.Privacy.Reveals() {
		columns = columns[:len(columns)-1]
	}
	return func(p *page, s stretch) {
		if s.from == 0 {
			p.write(appendMarkdownHeading(p.scratch[:0], columns))
		}
		for span := range s.shown(matches) {
			row := append(make([]Cell, 0, treeColumns+2),
				Cell{Text: strings.Repeat("· ", min(span.Depth(), deepestIndent)) + depthMark(span) + p.label(span, widestName)})
			for _, text := range rowCells(termtext.Style{}, a, span) {
				row = append(row, Cell{Text: text})
			}
			if p.Privacy.Reveals() {
				row = append(row, Cell{Text: strings.Join(p.revealedText(span), "\n")})
			}
			p.scratch = appendMarkdownRow(p.scratch[:0], row)
			p.write(p.scratch)
		}
	}
}
