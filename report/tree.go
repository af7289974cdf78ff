package report

import (
	"cmp"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
)

// Tree writes the selected spans of analysed traces, with the spans above them.
func Tree(out Output, selection *query.Selection, all iter.Seq[*analysis.Analysis]) error {
	w := newTreeWriter(out, selection)
	var err error
	switch out.Form {
	case JSON:
		err = w.writeJSON(all)
	case CSV:
		err = w.writeCSV(all)
	default:
		err = w.writePage(slices.Collect(all))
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

func newTreeWriter(out Output, selection *query.Selection) *treeWriter {
	return &treeWriter{Output: out, selection: selection, details: selection.Snapshot().NewDetailReader()}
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

// rowsPerPart is about how many rows one core draws at a time.
const rowsPerPart = 1024

// writeTraces draws traces on every core.
func (w *treeWriter) writeTraces(all []*analysis.Analysis) error {
	starts, rows := []int{0}, 0
	for i, a := range all {
		if rows += a.Trace().Len(); rows >= rowsPerPart || i == len(all)-1 {
			starts, rows = append(starts, i+1), 0
		}
	}
	var workers []*treeWriter
	err := WriteInTurn(w.Writer, len(starts)-1, func() PartWriter {
		worker, p := newTreeWriter(w.Output, w.selection), newPageOfSize(w.Output, partBuffer)
		workers = append(workers, worker)
		return func(number int, to io.Writer) error {
			p.buffer.Reset(to)
			for i := starts[number]; i < starts[number+1] && p.err == nil; i++ {
				if i > 0 {
					p.gap()
				}
				worker.writeTrace(p, all[i])
			}
			return p.flush()
		}
	})
	for _, worker := range workers {
		w.unread = cmp.Or(w.unread, worker.unread)
	}
	return err
}

func (w *treeWriter) writeTrace(p *page, a *analysis.Analysis) {
	p.heading(2, Badge{traceLine(a.Trace()), Strong})
	p.paragraph(Verdict(a))
	if p.gap(); p.Form == Markdown {
		w.writeMarkdownRows(p, a)
	} else {
		w.writeRows(p, a)
	}
	p.gap()
	p.paragraph(Badge{spending(a.Trace().Totals()), Muted})
}

func (w *treeWriter) writePage(all []*analysis.Analysis) error {
	if err := w.writeTraces(all); err != nil {
		return err
	}
	p, traces := newPage(w.Output), make([]model.Trace, len(all))
	for i, a := range all {
		traces[i] = a.Trace()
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
