package stats

import (
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	// tableHeadHeight is the line of groupings and the line of the columns' titles.
	tableHeadHeight = 2
	// margins is the cells that a line of text leaves free, one on either side.
	margins = 2
)

// heights is how many lines each part of the view has, from the top. The table's head
// stands between the summary and the rows.
type heights struct {
	summary, rows, charts, notes int
}

func (v *View) heights() heights {
	const (
		minRows         = 3
		minChartsHeight = 5
		maxChartsHeight = 20
		// In a view that is not this tall, the summary and the notes get only a share of it.
		minHeightForAllText = 30
	)
	height := v.env.Height
	var h heights
	if v.table != nil {
		h.summary = len(v.summaryLines())
		h.notes = len(wording.StatsNotes(v.table.stats))
	}
	if height < minHeightForAllText {
		h.summary = min(h.summary, height/7)
		h.notes = min(h.notes, height/16)
	}
	// The charts get what the rows leave, and at least half, if that is enough for both.
	shared := height - h.summary - tableHeadHeight - h.notes
	h.charts = min(max(shared-v.rowCount()-1, shared/2), maxChartsHeight)
	if h.charts < minChartsHeight || shared-h.charts < min(minRows, v.rowCount()) {
		h.charts = 0
	}
	h.rows = max(shared-h.charts, 1)
	return h
}

// Render implements view.View.
func (v *View) Render() []string {
	t := v.env.Theme
	switch {
	case v.env.Snapshot.Len() == 0:
		return view.NoData(v.env)
	case v.table == nil:
		return view.Notice(v.env, t.Muted.Render("Adding up…"))
	case len(v.table.stats.Groups) == 0 && v.table.filter != nil && v.prompt == nil:
		return view.Notice(v.env, t.Strong.Render("No span matches the filter"), "", t.Muted.Render("/ changes it, esc clears it"))
	}
	heights := v.heights()
	lines := v.summaryLines()[:heights.summary]
	lines = append(lines, v.groupingsLine())
	lines = append(lines, v.tableLines(heights.rows)...)
	lines = append(lines, v.chartLines(heights.charts)...)
	for _, note := range wording.StatsNotes(v.table.stats)[:heights.notes] {
		lines = append(lines, " "+t.Muted.Render(termtext.Clip(note, v.env.Width-margins)))
	}
	return lines
}

// summaryLines has the sentences that sum the table up, two to a line where they fit.
func (v *View) summaryLines() []string {
	const separator = " · "
	t := v.env.Theme
	var lines []string
	for i, text := range wording.StatsSummary(v.table.stats) {
		last := len(lines) - 1
		secondOfPair := i%2 == 1
		switch {
		case i == 0:
			lines = append(lines, " "+t.Strong.Render(text))
		case secondOfPair && termtext.Width(lines[last]+separator+text) < v.env.Width-1:
			lines[last] += t.Faint.Render(separator) + text
		default:
			lines = append(lines, " "+termtext.Truncate(text, v.env.Width-margins))
		}
	}
	return lines
}
