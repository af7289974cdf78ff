package report

import (
	"bytes"
	"iter"
	"slices"
	"strconv"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
)

const (
	// deepestIndent keeps the output linear in a chain of any depth.
	deepestIndent = 12
	widestName    = 72
	narrowestName = 24
	widestBar     = 40
	narrowestBar  = 8
	pipedBar      = 20
)

// The columns of a tree after the name.
const (
	badgeColumn = iota
	flowColumn
	costColumn
	durationColumn
	shareColumn
	treeColumns
)

// treeLayout is the widths of one trace's rows. A column with no values has none.
type treeLayout struct {
	name, bar int
	columns   [treeColumns]int
}

// treeRow is the text of a span's row, with the width of each cell.
type treeRow struct {
	span       model.Span
	label      string // at its widest
	labelWidth int
	cells      [treeColumns]string
	widths     [treeColumns]int
}

// keptRows is the size of the largest trace whose rows are made once, and not once to
// be measured and again to be written.
const keptRows = 1 << 14

func (w *treeWriter) rows(a *analysis.Analysis, matches query.Matches) iter.Seq[treeRow] {
	rows := func(yield func(treeRow) bool) {
		for span := range matches.Shown() {
			row := treeRow{span: span, label: Label(span, widestName), cells: [...]string{
				w.Style.Badges(RowBadges(a, span)), Flow(span.Totals()), SpanCost(span), Duration(span.Duration()), timeShare(a, span),
			}}
			row.labelWidth = Width(row.label)
			for i, cell := range row.cells {
				row.widths[i] = Width(cell)
			}
			if !yield(row) {
				return
			}
		}
	}
	if a.Trace().Len() > keptRows {
		return rows
	}
	w.kept = slices.AppendSeq(w.kept[:0], rows)
	return slices.Values(w.kept)
}

func timeShare(a *analysis.Analysis, span model.Span) string {
	if share := a.TimeShare(span); share > 0 {
		return Percent(share)
	}
	return ""
}

// depthMark stands for the indentation that a very deep span goes without.
func depthMark(span model.Span) string {
	if span.Depth() <= deepestIndent {
		return ""
	}
	return "[" + strconv.Itoa(span.Depth()) + "] "
}

func (w *treeWriter) layOut(a *analysis.Analysis, rows iter.Seq[treeRow]) (l treeLayout) {
	for row := range rows {
		span := row.span
		l.name = max(l.name, 2*min(span.Depth(), deepestIndent)+len(depthMark(span))+row.labelWidth)
		for i, width := range row.widths {
			l.columns[i] = max(l.columns[i], width)
		}
	}
	l.name = min(l.name, widestName)
	timed := a.Trace().End() > a.Trace().Start()
	if w.Style.Width == 0 {
		if timed {
			l.bar = pipedBar
		}
		return l
	}
	room := w.Style.Width
	for _, width := range l.columns {
		room -= width + min(width, 1)*len(columnGap)
	}
	lacking := narrowestBar + len(columnGap) + min(l.name, narrowestName) - room
	if share := l.columns[shareColumn] + len(columnGap); timed && lacking > 0 && lacking <= share {
		room, lacking, l.columns[shareColumn] = room+share, 0, 0 // the bar shows the share too
	}
	if timed && lacking <= 0 {
		l.bar = min(max(room-len(columnGap)-l.name, narrowestBar), widestBar)
		room -= l.bar + len(columnGap)
	}
	l.name = min(l.name, max(room, narrowestName))
	return l
}

func (w *treeWriter) writeRows(p *page, a *analysis.Analysis) {
	matches := w.selection.In(a.Trace())
	rows := w.rows(a, matches)
	layout := w.layOut(a, rows)
	var guides [deepestIndent + 1]string // what is drawn under the open span at each depth
	var line []byte
	for row := range rows {
		span := row.span
		depth, branch := min(span.Depth(), deepestIndent), ""
		switch {
		case depth == 0:
		case hasNextSibling(matches, span):
			branch, guides[depth] = guides[depth-1]+"├ ", guides[depth-1]+"│ "
		default:
			branch, guides[depth] = guides[depth-1]+"└ ", guides[depth-1]+"  "
		}
		tone := Plain
		if !matches.Has(span.Position()) {
			tone = Muted
		}
		room := max(layout.name-2*depth-len(depthMark(span)), narrowestBar)
		name, width := row.label, row.labelWidth
		if width > room {
			name = Label(span, room)
			width = Width(name)
		}
		line = appendAll(line[:0], w.Style.Paint(Muted, branch+depthMark(span)), w.Style.Paint(tone, name), Spaces(room-width))
		for i, cell := range row.cells {
			switch fill := Spaces(layout.columns[i] - row.widths[i]); {
			case layout.columns[i] == 0:
			case i == badgeColumn:
				line = appendAll(line, columnGap, cell, fill)
			case i == shareColumn:
				line = appendAll(line, columnGap, fill, w.Style.Paint(Muted, cell))
			default:
				line = appendAll(line, columnGap, fill, cell)
			}
		}
		line = appendAll(line, columnGap, w.bar(a, span, layout.bar))
		if _, p.err = p.buffer.Write(append(bytes.TrimRight(line, " "), '\n')); p.err != nil {
			return
		}
		w.writeContent(p, span, guides[depth])
	}
}

func appendAll(line []byte, parts ...string) []byte {
	for _, part := range parts {
		line = append(line, part...)
	}
	return line
}

func hasNextSibling(matches query.Matches, span model.Span) bool {
	parent, _ := span.Parent()
	next, ok := matches.NextShown(span.SubtreeEnd() - 1)
	return ok && next < parent.SubtreeEnd()
}

func (w *treeWriter) bar(a *analysis.Analysis, span model.Span, width int) string {
	bar, tone := Waterfall(span, a.Trace().Start(), a.Trace().End(), width), Accent
	if !a.OnCriticalPath(span) {
		bar, tone = OffPath(bar), Muted
	}
	if found := a.FindingsAt(span); len(found) > 0 {
		tone = kindBadge(found[0].Kind).Tone
	}
	return w.Style.Paint(tone, bar)
}

func (w *treeWriter) writeContent(p *page, span model.Span, guide string) {
	if !w.Privacy.Reveals() {
		return
	}
	below := "  "
	if span.HasChildren() {
		below = "│ "
	}
	guide += below
	for _, text := range w.Privacy.revealedText(w.detail(span)) {
		for i, line := range p.wrapped(text, Width(guide)+2) {
			p.line(w.Style.Paint(Muted, guide+Spaces(2*min(i, 1))+line))
		}
	}
}
