package tree

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	minWidthForPaneBeside   = 150 // the detail pane goes to the right of the tree
	minHeightForPane        = 12
	minHeightForLongVerdict = 16
	maxPaneWidth            = 100
	minPaneHeight           = 5
)

// sizes divides the view among its parts. New data never changes where the rows begin,
// nor takes lines from them, so that they stay where they are.
type sizes struct {
	verdict, heading, rows int // lines, from the top; with no rows, the pane fills the view
	treeWidth              int
	paneWidth, paneHeight  int // with its divider
}

func (v *View) sizes() sizes {
	width, height := v.env.Width, v.env.Height
	hasRoomForBoth := height >= minHeightForPane
	if v.focus == onDetailAlone || v.focus == onDetail && !hasRoomForBoth {
		return sizes{paneWidth: width, paneHeight: height}
	}
	s := sizes{verdict: 1, heading: 1, treeWidth: width, paneWidth: width}
	if height >= minHeightForLongVerdict {
		s.verdict = 2
	}
	switch {
	case !hasRoomForBoth:
		s.heading = 0
		s.rows = max(height-s.verdict, 1)
	case width >= minWidthForPaneBeside:
		s.paneWidth = min(width*3/8, maxPaneWidth)
		s.paneHeight = height - s.verdict
		s.treeWidth = width - s.paneWidth
		s.rows = s.paneHeight - s.heading
	default:
		shared := height - s.verdict - s.heading
		s.rows = max(shared-v.wantedPaneHeight(), 1)
		if v.shown != nil {
			s.rows = min(s.rows, v.shown.fullLength()) // the pane takes the lines that a small trace leaves
		}
		s.paneHeight = shared - s.rows
	}
	return s
}

// fullLength is the most rows that the trace has, with no fold or filter.
func (v *visit) fullLength() int {
	if v.stepsOnly {
		return max(v.trace.Len()-v.steps.Hidden(), len(v.spans.nodes))
	}
	return v.trace.Len()
}

// wantedPaneHeight is the height of a pane below the tree. It is taller while it is being read.
func (v *View) wantedPaneHeight() int {
	switch {
	case v.focus != onTree:
		return v.env.Height * 3 / 5
	case v.shown != nil && v.env.IsRevealed(v.shown.key()):
		return v.env.Height / 2
	}
	return max(v.env.Height*3/10, minPaneHeight)
}

// Render implements view.View.
func (v *View) Render() []string {
	if v.env.Snapshot.Len() == 0 {
		return view.NoData(v.env)
	}
	if v.shown == nil || v.opening && v.env.Trace != v.shown.key() {
		return view.Notice(v.env, v.env.Theme.Muted.Render("Opening…"))
	}
	sizes := v.sizes()
	pane := v.pane.Render(v.focus != onTree)
	if sizes.rows == 0 {
		return pane
	}
	verdict := v.verdictLines(sizes.verdict)
	tree := v.treeLines(sizes)
	if sizes.treeWidth < v.env.Width {
		return slices.Concat(verdict, view.Beside(tree, sizes.treeWidth, "", pane))
	}
	return slices.Concat(verdict, tree, pane)
}

// treeLines is the heading, if it has room, and the rows.
func (v *View) treeLines(sizes sizes) []string {
	t := v.env.Theme
	outline := v.shown.outline
	painter := v.newPainter(sizes.treeWidth - view.ScrollbarWidth)
	list := view.List{Top: outline.cursor.Top, Rows: len(outline.rows), Width: sizes.treeWidth, Height: sizes.rows}
	rows := list.Render(t, func(row int) string { return painter.row(outline.rows[row], row == outline.cursor.Row) })
	if sizes.heading == 0 {
		return rows
	}
	heading := view.Heading(t, painter.titles(v.modes()), sizes.treeWidth)
	return append([]string{heading}, rows...)
}

// verdictLines says what happened, in one line or two. If the verdict leaves the second
// free, that says what the trace adds up to.
func (v *View) verdictLines(height int) []string {
	const margins = 2
	t := v.env.Theme
	width := v.env.Width - margins
	verdict := wording.Verdict(v.shown.analysis, v.env.Watch())
	style := t.Tone(verdict.Tone)
	if height == 1 {
		return []string{" " + style.Render(termtext.Truncate(verdict.Text, width))}
	}
	if termtext.Width(verdict.Text) <= width {
		return []string{" " + style.Render(verdict.Text), "   " + t.Muted.Render(v.overview(width-margins))}
	}
	first := termtext.Wrap(verdict.Text, width)[0]
	rest := strings.TrimSpace(strings.TrimPrefix(verdict.Text, first))
	return []string{" " + style.Render(first), "   " + style.Render(termtext.Truncate(rest, width-margins))}
}

// overview has as many of the trace's totals as fit in width.
func (v *View) overview(width int) string {
	trace := v.shown.trace
	totals := trace.Totals()
	parts := []string{wording.Plural(totals.Spans, "span")}
	if totals.Calls > 0 {
		parts = append(parts, wording.Plural(totals.Calls, "call"), wording.ExactCost(totals), wording.TokenParts(totals))
	}
	parts = append(parts, wording.Stamp(trace.Start()), "trace "+termtext.Clip(trace.ID(), v.env.Width))
	for len(parts) > 1 && termtext.Width(view.Dotted(parts...)) > width {
		parts = parts[:len(parts)-1]
	}
	return view.Dotted(parts...)
}

// modes lists what is changing the tree's usual look.
func (v *View) modes() string {
	modes := []string{v.searchStatus()}
	if v.shown.stepsOnly && v.shown.filter == nil {
		modes = append(modes, "steps only, "+wording.Count(v.shown.steps.Hidden())+" hidden")
	}
	if v.following {
		modes = append(modes, "following the newest")
	}
	if v.shown.zoom != none {
		modes = append(modes, "zoomed")
	}
	if v.shown.order != byStart {
		modes = append(modes, "by "+v.shown.order.String())
	}
	if v.env.Marked == v.shown.key() {
		modes = append(modes, "marked to diff")
	}
	return v.env.Theme.Accent.Render(view.Dotted(modes...))
}

func (v *View) searchStatus() string {
	switch {
	case v.search != nil:
		return "searching…"
	case v.shown.filter == nil:
		return ""
	case len(v.shown.matches) == 0 && v.env.Snapshot.Len() > 1:
		return "no match here: n and N look on"
	}
	return view.MatchSummary(v.shown.selection, v.env.ShowsContent(v.shown.key()))
}
