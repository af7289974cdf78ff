package report

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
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

func rowCells(style termtext.Style, a *analysis.Analysis, span model.Span) [treeColumns]string {
	return [...]string{style.Badges(wording.RowBadges(a, span)), wording.Flow(span.Totals()), wording.SpanCost(span), wording.Duration(span.Duration()), wording.TimeShare(a, span)}
}

func newTreeRow(style termtext.Style, a *analysis.Analysis, span model.Span) treeRow {
	row := treeRow{span: span, label: wording.Label(span, widestName), cells: rowCells(style, a, span)}
	row.labelWidth, row.widths[badgeColumn] = termtext.Width(row.label), termtext.Width(row.cells[badgeColumn])
	for i := flowColumn; i < treeColumns; i++ {
		row.widths[i] = utf8.RuneCountInString(row.cells[i]) // numbers, with signs of one cell
	}
	return row
}

// textTree draws the rows of one trace.
type textTree struct {
	*analysis.Analysis
	matches query.Matches
	layout  treeLayout
}

// textRows makes the rows of a small trace once. Those of a large one are made to be
// measured, and again to be written.
func textRows(p *page, a *analysis.Analysis, matches query.Matches) drawer {
	t, trace := &textTree{Analysis: a, matches: matches}, a.Trace()
	if trace.Len() <= wholeRows {
		t.layout.widen(t.makeRows(p, stretch{0, trace.Len()}))
		t.layout.fit(p.Style.Width, trace)
		return func(p *page, _ stretch) { t.writeRows(p, p.rows, 0) }
	}
	layouts := make([]treeLayout, partsOf(trace.Len()))
	p.inParts(len(layouts), func(p *page, number int) { layouts[number].widen(t.makeRows(p, stretchOf(trace, number))) })
	starts := make([]guides, len(layouts))
	var open guides
	for number, layout := range layouts {
		t.layout.include(layout.name, layout.columns)
		starts[number] = open
		for span := range stretchOf(trace, number).shown(matches) {
			open.enter(matches, span)
		}
	}
	t.layout.fit(p.Style.Width, trace)
	return func(p *page, s stretch) { t.writeRows(p, t.makeRows(p, s), starts[s.from/rowsPerPart]) }
}

// makeRows returns rows that last until the page's next.
func (t *textTree) makeRows(p *page, s stretch) []treeRow {
	p.rows = p.rows[:0]
	for span := range s.shown(t.matches) {
		p.rows = append(p.rows, newTreeRow(p.Style, t.Analysis, span))
	}
	return p.rows
}

// depthMark stands for the indentation that a very deep span goes without.
func depthMark(span model.Span) string {
	if span.Depth() <= deepestIndent {
		return ""
	}
	return "[" + strconv.Itoa(span.Depth()) + "] "
}

// widen makes room for rows.
func (l *treeLayout) widen(rows []treeRow) {
	for i := range rows {
		row := &rows[i]
		l.include(2*min(row.span.Depth(), deepestIndent)+len(depthMark(row.span))+row.labelWidth, row.widths)
	}
}

func (l *treeLayout) include(name int, columns [treeColumns]int) {
	l.name = max(l.name, name)
	for i, width := range columns {
		l.columns[i] = max(l.columns[i], width)
	}
}

// fit shares out a line of room cells, or of any length if that is 0.
func (l *treeLayout) fit(room int, trace model.Trace) {
	l.name = min(l.name, widestName)
	timed := trace.End() > trace.Start()
	if room == 0 {
		if timed {
			l.bar = pipedBar
		}
		return
	}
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
}

// guides has a bit for each depth at which the open span has a later sibling.
type guides uint16

func (g *guides) enter(matches query.Matches, span model.Span) {
	bit := guides(1) << min(span.Depth(), deepestIndent)
	if *g &^= bit; span.Depth() > 0 && hasNextSibling(matches, span) {
		*g |= bit
	}
}

// draw returns the lines down to a depth, at which it draws one sign or the other.
func (g guides) draw(depth int, goesOn, ends string) string {
	var lines strings.Builder
	lines.Grow(depth * len(goesOn))
	for level := 1; level <= depth; level++ {
		signs := [...]string{"  ", "│ "}
		if level == depth {
			signs = [...]string{ends, goesOn}
		}
		lines.WriteString(signs[g>>level&1])
	}
	return lines.String()
}

func (t *textTree) writeRows(p *page, rows []treeRow, open guides) {
	for i := 0; i < len(rows) && p.err == nil; i++ {
		span := rows[i].span
		open.enter(t.matches, span)
		line := t.appendCells(t.appendName(p.scratch[:0], p.Style, &rows[i], open), p.Style, &rows[i])
		p.scratch = append(bytes.TrimRight(appendAll(line, columnGap, t.bar(p.Style, span)), " "), '\n')
		if p.write(p.scratch); p.Privacy.Reveals() {
			p.writeContent(span, open.draw(min(span.Depth(), deepestIndent), "│ ", "  "))
		}
	}
}

func (t *textTree) appendName(line []byte, style termtext.Style, row *treeRow, open guides) []byte {
	depth, mark, tone := min(row.span.Depth(), deepestIndent), depthMark(row.span), termtext.Plain
	if !t.matches.Has(row.span.Position()) {
		tone = termtext.Muted
	}
	room := max(t.layout.name-2*depth-len(mark), narrowestBar)
	name, width := row.label, row.labelWidth
	if width > room {
		name = wording.Label(row.span, room)
		width = termtext.Width(name)
	}
	return appendAll(line, style.Paint(termtext.Muted, open.draw(depth, "├ ", "└ ")+mark), style.Paint(tone, name), termtext.Spaces(room-width))
}

func (t *textTree) appendCells(line []byte, style termtext.Style, row *treeRow) []byte {
	for i, cell := range row.cells {
		switch fill := termtext.Spaces(t.layout.columns[i] - row.widths[i]); {
		case t.layout.columns[i] == 0:
		case i == badgeColumn:
			line = appendAll(line, columnGap, cell, fill)
		case i == shareColumn:
			line = appendAll(line, columnGap, fill, style.Paint(termtext.Muted, cell))
		default:
			line = appendAll(line, columnGap, fill, cell)
		}
	}
	return line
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

func (t *textTree) bar(style termtext.Style, span model.Span) string {
	bar, tone := chart.Waterfall(span, t.Trace().Start(), t.Trace().End(), t.layout.bar), termtext.Accent
	if !t.OnCriticalPath(span) {
		bar, tone = chart.OffPath(bar), termtext.Muted
	}
	if found := t.FindingsAt(span); len(found) > 0 {
		tone = wording.KindBadge(found[0].Kind).Tone
	}
	return style.Paint(tone, bar)
}

func (p *page) writeContent(span model.Span, guide string) {
	below := "  "
	if span.HasChildren() {
		below = "│ "
	}
	guide += below
	for _, text := range p.revealedText(span) {
		for i, line := range p.wrapped(text, termtext.Width(guide)+2) {
			p.line(p.Style.Paint(termtext.Muted, guide+termtext.Spaces(2*min(i, 1))+line))
		}
	}
}
