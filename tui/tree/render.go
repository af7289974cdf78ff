package tree

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	besideFrom  = 150 // columns: the detail pane goes to the right of the tree
	paneFrom    = 12  // lines: there is room for the detail pane
	twoLineFrom = 16  // lines: and for a second line of verdict
)

// layout divides the view. Data never changes where the rows begin, nor takes lines
// from them, so that they stay where they are.
type layout struct {
	verdict, rules, rows  int // lines
	treeWidth             int
	paneWidth, paneHeight int // with its rule
}

func (v *View) layout() layout {
	width, height := v.env.Width, v.env.Height
	l := layout{verdict: 1, rules: 1, treeWidth: width, paneWidth: width}
	if height >= twoLineFrom {
		l.verdict = 2
	}
	reading := v.focus != onTree || v.page != nil && v.revealed[v.page.key()]
	switch {
	case v.focus == onDetailAlone, height < paneFrom && v.focus == onDetail:
		return layout{paneWidth: width, paneHeight: height}
	case height < paneFrom:
		l.rules = 0
	case width >= besideFrom:
		l.paneWidth, l.paneHeight = min(width*3/8, 100), height-l.verdict
		l.treeWidth, l.rows = width-l.paneWidth, l.paneHeight-l.rules
		return l
	case reading:
		l.paneHeight = height * 3 / 5
	default:
		l.paneHeight = max(height*3/10, 5)
	}
	l.rows = max(height-l.verdict-l.rules-l.paneHeight, 1)
	if l.paneHeight > 0 && v.page != nil { // the pane takes the lines that a small trace leaves
		spare := max(l.rows-v.page.trace.Len(), 0)
		l.rows, l.paneHeight = l.rows-spare, l.paneHeight+spare
	}
	return l
}

// Render implements view.View.
func (v *View) Render() []string {
	if v.env.Snapshot.Len() == 0 {
		return view.NoData(v.env)
	}
	if v.page == nil || v.opening && v.env.Trace != v.page.key() {
		return view.Notice(v.env, v.env.Theme.Muted.Render("Opening…"))
	}
	l := v.layout()
	pane := v.pane.Render(v.focus != onTree)
	if l.rows == 0 {
		return pane
	}
	painter := v.newPainter(l.treeWidth - 1)
	var tree []string
	if l.rules > 0 {
		tree = append(tree, view.Heading(v.env.Theme, painter.headings(v.modes()), l.treeWidth))
	}
	p := v.page
	rows := make([]string, l.rows)
	for line := range min(l.rows, len(p.rows)-p.cursor.Top) {
		rows[line] = painter.row(p.rows[p.cursor.Top+line], p.cursor.Top+line == p.cursor.Row)
	}
	tree = append(tree, view.WithScrollbar(v.env.Theme, rows, l.treeWidth, p.cursor.Top, len(p.rows))...)
	if l.treeWidth < v.env.Width {
		return append(v.verdict(l.verdict), view.Beside(tree, l.treeWidth, "", pane)...)
	}
	return slices.Concat(v.verdict(l.verdict), tree, pane)
}

// verdict says what happened and, where a line is left, what the trace adds up to.
func (v *View) verdict(height int) []string {
	t, width := v.env.Theme, v.env.Width-2
	verdict := report.Verdict(v.page.analysis)
	style := t.Tone(verdict.Tone)
	if report.Width(verdict.Text) <= width || height == 1 {
		return []string{" " + style.Render(report.Truncate(verdict.Text, width)), "   " + t.Muted.Render(v.overview())}[:height]
	}
	first := report.Wrap(verdict.Text, width)[0]
	rest := strings.TrimSpace(strings.TrimPrefix(verdict.Text, first))
	return []string{" " + style.Render(first), "   " + style.Render(report.Truncate(rest, width-2))}
}

func (v *View) overview() string {
	trace := v.page.trace
	totals := trace.Totals()
	parts := []string{report.Plural(totals.Spans, "span")}
	if totals.Calls > 0 {
		parts = append(parts, report.Plural(totals.Calls, "call"), report.ExactCost(totals), report.TokenParts(totals))
	}
	parts = append(parts, report.Stamp(trace.Start()), "trace "+report.Clip(trace.ID(), v.env.Width))
	for len(parts) > 1 && report.Width(view.Dotted(parts...)) > v.env.Width-4 {
		parts = parts[:len(parts)-1]
	}
	return view.Dotted(parts...)
}

// modes lists what is changing the tree's usual look.
func (v *View) modes() string {
	p, t := v.page, v.env.Theme
	var modes []string
	switch matches := len(p.matches); {
	case v.search != nil:
		modes = append(modes, "searching…")
	case p.filter == nil:
	case matches == 0 && v.env.Snapshot.Len() > 1:
		modes = append(modes, "no match here: n and N look on")
	default:
		modes = append(modes, view.Found(p.selected, v.env.Privacy.Content || v.revealed[p.key()]))
	}
	if v.following {
		modes = append(modes, "following the newest")
	}
	if p.zoom != none {
		modes = append(modes, "zoomed")
	}
	if p.order != byStart {
		modes = append(modes, "by "+p.order.String())
	}
	if v.env.Marked == p.key() {
		modes = append(modes, "marked to diff")
	}
	return t.Accent.Render(view.Dotted(modes...))
}
