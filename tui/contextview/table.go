package contextview

import (
	"strings"

	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	gap       = "  "
	fillWidth = 2 // a band's fill and the space after it
)

// columnWidths each include their gap. A column that has no room has the width 0.
type columnWidths struct {
	name, tokens, calls, input, share, cost, bar int
}

// columnWidths admits the columns that fit, and shares what is left between the names and the bars.
func (v *View) columnWidths() columnWidths {
	const (
		minName = 24
		maxName = 84
		// The names take this much of the room before the bars get any.
		namesFirst = 9
		minBar     = 6
	)
	whole := v.outline.bill.Spend
	widestCost := termtext.Width(gap + wording.SpendCostCell(whole, whole, whole.Cost))
	widestCalls := termtext.Width(" ×" + wording.Count(whole.Calls))
	var w columnWidths
	room := view.FitColumns(v.env.Width-view.CursorWidth-view.ScrollbarWidth-minName,
		view.Want{Width: max(widestCost, 10), Into: &w.cost},
		view.Want{Width: 7, Into: &w.share},
		view.Want{Width: 8, Into: &w.tokens},
		view.Want{Width: max(widestCalls, 7), Into: &w.calls},
		view.Want{Width: 7, Into: &w.input})
	if half := (room - namesFirst) / 2; half >= minBar {
		w.bar = max(half, minName+room-maxName)
	}
	w.name = minName + room - w.bar
	return w
}

// tableLines is the heading, if it has room, and the rows.
func (v *View) tableLines(heights heights) []string {
	t := v.env.Theme
	widths := v.columnWidths()
	list := view.List{Top: v.cursor.Top, Rows: len(v.rows), Width: v.env.Width, Height: heights.rows}
	rows := list.Render(t, func(row int) string {
		return view.Row(t, v.row(v.rows[row], widths), list.Width-view.ScrollbarWidth, row == v.cursor.Row && !v.onAdvice)
	})
	heading := view.Heading(t, []view.Column{
		{Width: view.CursorWidth + 1},
		{Title: view.Dotted("source", t.Accent.Render(v.modes())), Width: widths.name - 1, Left: true},
		{Title: "tokens", Width: widths.tokens},
		{Title: "calls", Width: widths.calls},
		{Title: "input", Width: widths.input},
		{Title: "share", Width: widths.share},
		{Title: "cost", Width: widths.cost},
	}, v.env.Width)
	return append([]string{heading}[:heights.heading], rows...)
}

func (v *View) modes() string {
	return view.Dotted(wording.If(v.following, "following the newest"), wording.If(v.env.Filter != nil, "not filtered"))
}

// cells is the text of a row.
type cells struct {
	label         string // styled
	tokens, calls string
	input         int64
	dollars       float64
	barStyle      theme.Style
}

func (v *View) row(index int, widths columnWidths) string {
	t := v.env.Theme
	e := &v.outline.entries[index]
	prefix := termtext.Spaces(len(gap)*e.depth) + v.foldMark(index)
	if e.key.level == lossesLevel || e.key.level == lossLevel {
		return v.lossRow(e, prefix, widths)
	}
	c := v.cellsOf(e, widths.name-termtext.Width(prefix)-fillWidth)
	whole := v.outline.bill.Spend
	share := whole.Share(c.input, c.dollars)
	var bar string
	if widths.bar > 0 {
		bar = gap + c.barStyle.Render(chart.Bar(share, widths.bar-len(gap)))
	}
	return termtext.Pad(prefix+c.label, widths.name) +
		termtext.PadLeft(c.tokens, widths.tokens) +
		t.Muted.Render(termtext.PadLeft(c.calls, widths.calls)) +
		t.Muted.Render(termtext.PadLeft(wording.Tokens(c.input), widths.input)) +
		termtext.PadLeft(wording.Percent(share), widths.share) +
		t.Cost.Render(termtext.PadLeft(wording.SpendCostCell(whole, e.context.Spend, c.dollars), widths.cost)) +
		bar
}

func (v *View) foldMark(index int) string {
	switch {
	case v.isFolded(index):
		return v.env.Theme.Accent.Render("▸ ")
	case v.outline.entries[index].end > index+1:
		return v.env.Theme.Muted.Render("▾ ")
	}
	return "  "
}

func (v *View) cellsOf(e *entry, width int) cells {
	t := v.env.Theme
	words := v.words()
	switch e.key.level {
	case contextLevel:
		c := e.context
		label := t.Strong.Render(wording.ContextName(c.Context)) + t.Muted.Render(gap+wording.Clock(c.Series[0].Span.Time()))
		return cells{label: label, calls: wording.Count(c.Calls), input: c.Input, dollars: c.Cost, barStyle: t.Muted}
	case sourceLevel:
		c := v.sourceCells(e.source, "call "+wording.Count(e.source.Call), width) // its group says the rest
		c.label = termtext.Spaces(fillWidth) + c.label
		return c
	default:
	}
	g := &e.context.groups[e.group]
	c := cells{label: words.Group(g), tokens: wording.SourceTokens(g.Tokens, g.Estimated), input: g.Input, dollars: g.Cost}
	if e.source != nil {
		c = v.sourceCells(e.source, c.label, width)
	}
	fill := chart.FillOf(e.group)
	c.barStyle = t.Tone(fill.Tone)
	c.label = c.barStyle.Render(fill.Text) + " " + c.label
	return c
}

func (v *View) sourceCells(s *contexts.Source, name string, width int) cells {
	t := v.env.Theme
	words := v.words()
	subject := words.Subject(s, v.env.Width)
	if subject == "" && words.Policy.Content {
		subject = v.outline.arguments[s.Span.Handle()]
	}
	subject = clipKeepingFileName(subject, width-termtext.Width(name+gap))
	return cells{
		label:  termtext.JoinPresent(gap, name, t.Muted.Render(subject)),
		tokens: wording.SourceTokens(s.Tokens, s.Estimated), calls: "×" + wording.Count(s.Calls),
		input: s.Input, dollars: s.Cost, barStyle: t.Faint,
	}
}

// clipKeepingFileName cuts a path at its start, and any other text at its end.
func clipKeepingFileName(text string, width int) string {
	isPath := strings.ContainsAny(text, `/\`) && !strings.Contains(text, " ")
	if isPath && width > 1 {
		return termtext.TruncateStart(text, width)
	}
	return termtext.Truncate(text, width)
}

// lossRow has no share, since the price of a loss is already in the cost of the sources.
func (v *View) lossRow(e *entry, prefix string, widths columnWidths) string {
	t := v.env.Theme
	text := "cache lost on " + wording.Plural(len(e.context.Losses), "call") + ", within the costs above"
	dollars := e.context.lostCost
	if e.loss != nil {
		text = wording.If(len(e.context.Losses) == 1, "cache lost on ") + "call " + wording.Count(e.loss.Call) + ": " + wording.LossCause(e.loss)
		dollars = e.loss.Cost
	}
	textWidth := widths.name + widths.tokens + widths.calls + widths.input + widths.share
	return termtext.Pad(prefix+t.Error.Render(wording.SignCacheLoss)+" "+text, textWidth) +
		t.Warning.Render(termtext.PadLeft(wording.SpendCostCell(v.outline.bill.Spend, e.context.Spend, dollars), widths.cost))
}
