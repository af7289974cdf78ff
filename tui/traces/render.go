package traces

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/listing"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

// heights is how many lines each part of the view has, from the top.
type heights struct {
	head    int // the totals and the columns' titles
	list    int
	preview int
}

func (v *View) heights() heights {
	const (
		minHeightForHead    = 6
		minHeightForPreview = 14
	)
	var h heights
	if v.env.Height >= minHeightForHead {
		h.head = 2
	}
	if v.env.Height >= minHeightForPreview {
		h.preview = 3
	}
	h.list = max(v.env.Height-h.head-h.preview, 1)
	return h
}

// Render implements view.View.
func (v *View) Render() []string {
	if v.env.Snapshot.Len() == 0 {
		return view.NoData(v.env)
	}
	if len(v.rows) == 0 {
		return v.noRows()
	}
	t := v.env.Theme
	heights := v.heights()
	widths := v.columnWidths()
	list := view.List{Top: v.cursor.Top, Rows: len(v.rows), Width: v.env.Width, Height: heights.list}
	rows := list.Render(t, func(row int) string {
		return view.Row(t, v.row(v.rows[row], widths), list.Width-view.ScrollbarWidth, row == v.cursor.Row)
	})
	head := []string{v.totalsLine(), v.heading(widths)}
	return slices.Concat(head[:heights.head], rows, view.Fill(v.preview(), heights.preview))
}

// noRows says why there are traces but no rows.
func (v *View) noRows() []string {
	t := v.env.Theme
	rowsAreComing := v.building.Busy() && v.env.Filter == nil
	if rowsAreComing || v.search != nil {
		return view.Notice(v.env, t.Muted.Render("Working…"))
	}
	return view.Notice(v.env,
		t.Strong.Render("No span matches "+termtext.Clip(v.listing.Filter.String(), v.env.Width)),
		t.Warning.Render(termtext.Clip(view.SearchWarning(v.listing.Selection), v.env.Width)),
		t.Muted.Render("/ starts another filter; esc goes back"))
}

func (v *View) totalsLine() string {
	t := v.env.Theme
	totals := v.listing.Totals
	parts := []string{t.Strong.Render(wording.Plural(totals.Traces, "trace"))}
	if v.listing.Filter != nil {
		parts = append(parts, t.Accent.Render(view.MatchSummary(v.listing.Selection, v.env.ShowsAllContent())))
	}
	if totals.Calls > 0 {
		parts = append(parts, wording.Plural(totals.Calls, "call"), wording.Flow(totals), t.Cost.Render(wording.Cost(totals)))
	}
	parts = append(parts, t.Badges(wording.TotalsBadges(totals)))
	if totals.Unpriced > 0 {
		parts = append(parts, t.Warning.Render(wording.Count(totals.Unpriced)+" unpriced"))
	}
	if dropped := v.env.Snapshot.Dropped().Spans; dropped > 0 && v.listing.Filter == nil {
		parts = append(parts, t.Warning.Render("the oldest "+wording.Plural(dropped, "span")+" dropped from memory, still counted"))
	}
	return " " + view.Dotted(parts...)
}

// heading has the columns' titles. That of the names also lists the modes that are on.
func (v *View) heading(widths columnWidths) string {
	t := v.env.Theme
	nameTitle := []string{"name"}
	if v.env.ShowsAllContent() {
		nameTitle = []string{"question"}
	}
	if v.env.ShowsAllContent() && len(v.listing.Filter.Words()) > 0 {
		nameTitle = []string{"match"}
	}
	if v.search != nil {
		nameTitle = append(nameTitle, t.Accent.Render("searching…"))
	}
	if v.following {
		nameTitle = append(nameTitle, t.Accent.Render("following the newest"))
	}
	if v.listing.Order != listing.OldestFirst {
		nameTitle = append(nameTitle, t.Accent.Render(v.listing.Order.String()))
	}
	return view.Heading(t, []view.Column{
		{Width: view.CursorWidth},
		{Title: "start, " + wording.Zone(v.newestEnd()), Width: widths.start, Left: true},
		{Title: view.Dotted(nameTitle...), Width: widths.name + widths.badges, Left: true},
		{Title: "scores", Width: widths.scores, Left: true},
		{Title: "time", Width: widths.duration},
		{Title: "calls", Width: widths.calls},
		{Title: "in→out", Width: widths.tokens},
		{Title: "cost", Width: widths.cost},
	}, v.env.Width)
}

// newestEnd is when the newest trace ended, or 0 if the traces have no times.
func (v *View) newestEnd() int64 { return v.listing.Entries[v.listing.Newest].Trace.End() }

// preview gives the verdict on the trace under the cursor, or the totals of the session.
func (v *View) preview() []string {
	const margin = "  "
	t := v.env.Theme
	width := v.env.Width
	entry := v.current()
	if entry.IsHeading() {
		session := termtext.Clip(entry.Trace.Snapshot().Text(entry.Session), width/2)
		return []string{
			view.Divider(t, t.Muted.Render("session ")+session, t.Muted.Render(termtext.Clip(entry.Trace.Root().Service(), width/4)), width),
			margin + view.Dotted(wording.TokenParts(entry.Totals()), wording.ExactCost(entry.Totals())),
			margin + t.Muted.Render(termtext.Clip(entry.Trace.Root().Project(), width)),
		}
	}
	id := t.Muted.Render("trace ") + termtext.Clip(entry.Trace.ID(), width/2)
	size := t.Muted.Render(wording.Plural(entry.Trace.Totals().Spans, "span"))
	lines := []string{view.Divider(t, id, size, width)}
	verdict := v.outcomes[entry.Trace.Key()].verdict
	for _, line := range termtext.Wrap(verdict.Text, width-2*len(margin)) {
		lines = append(lines, margin+t.Tone(verdict.Tone).Render(line))
	}
	return lines
}
