package tree

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

// The widths of the columns, each with the gap before it.
const (
	gutterWidth   = 2
	tokensWidth   = 10
	costWidth     = 10
	durationWidth = 7
	narrowestName = 24
	narrowestBar  = 10
	widestBadges  = 18
)

// painter draws the rows of one frame.
type painter struct {
	*page
	env   *view.Env
	theme *theme.Theme
	width int

	name, badges, tokens, cost, duration, bar int // columns; 0 where there is no room or no data
	step                                      int // cells for each level of depth

	root     model.Span // of the zoom
	from, to int64      // the waterfall's times
	ticking  bool       // running spans last until now
}

func (v *View) newPainter(width int) *painter {
	p := &painter{page: v.page, env: v.env, theme: v.env.Theme, width: width, ticking: v.Ticking()}
	trace := v.page.trace
	p.root, p.from, p.to = trace.Root(), trace.Start(), trace.End()
	if p.ticking {
		p.to = max(p.to, v.env.Now.UnixNano())
	}
	if p.zoom != none {
		if p.root = p.span(p.zoom); p.root.Start() != 0 && p.root.Duration() > 0 {
			p.from, p.to = p.root.Start(), p.root.End()
		}
	}
	room := width - gutterWidth - narrowestName
	take := func(cells int, wanted bool) int {
		if !wanted || cells > room {
			return 0
		}
		room -= cells
		return cells
	}
	p.cost = take(max(p.widestCost+1, costWidth), trace.Totals().Calls > 0)
	p.duration = take(durationWidth, trace.Duration() > 0 || p.to > p.from)
	// Long badges borrow from their own row's name before they cost the tree its waterfall.
	p.badges = take(max(min(p.widestBadges, widestBadges, room-tokensWidth-narrowestBar-1), len("tool_calls"))+1, true)
	p.tokens = take(tokensWidth, trace.Totals().Tokens() > 0)
	p.bar = take(narrowestBar, p.duration+p.tokens > 0)

	// The names get what they need of the rest, up to two thirds of it.
	const wideStep, narrowStep = 4, 2
	extra := room
	if p.bar > 0 {
		extra = max(min(p.widestLabel+wideStep*p.deepest+2-narrowestName, max(room*2/3, min(room, 10))), 0)
		p.bar += room - extra
	}
	if p.name, p.step = narrowestName+extra, narrowStep; p.widestLabel+wideStep*p.deepest <= p.name {
		p.step = wideStep
	}
	return p
}

// headings names the columns, for the rule above them.
func (p *painter) headings(modes string) []view.Column {
	scale := "share of the spend"
	if p.to > p.from {
		scale = report.Duration(time.Duration(p.to - p.from))
	} else if p.duration > 0 {
		scale = "share of the time"
	}
	if p.bar < len(scale)+3 {
		scale = "share"
	}
	return []view.Column{
		{Width: gutterWidth + 1}, {Title: modes, Width: p.name + p.badges - 1, Left: true},
		{Title: "in→out", Width: p.tokens}, {Title: "cost", Width: p.cost},
		{Title: "time", Width: p.duration}, {Title: scale, Width: p.bar},
	}
}

func (p *painter) row(index int32, chosen bool) string {
	t, span := p.theme, p.span(index)
	costStyle := t.Cost
	if !span.IsCall() {
		costStyle = t.Muted
	}
	badges := report.Truncate(t.Badges(p.env.Settle(p.trace, badgesOf(p.analysis, span))), max((p.name+p.badges)/2, 1))
	room := p.name + p.badges
	if badges != "" {
		// A name that would be cut pushes the badges out of line, as far as they leave room.
		needed := report.Width(p.lead(index)) + report.Width(report.Name(span, room))
		room = min(max(p.name, needed), room-report.Width(badges)-1)
		badges = " " + badges
	}
	text := report.Pad(report.Pad(p.label(index, room), room)+badges, p.name+p.badges) +
		t.Muted.Render(report.PadLeft(report.Flow(span.Totals()), p.tokens)) +
		costStyle.Render(report.PadLeft(report.SpanCost(span), p.cost)) +
		report.PadLeft(report.Duration(p.durationOf(span)), p.duration) + p.waterfall(span)
	if !chosen && p.isLit(index) {
		return report.Pad(t.Accent.Render("» ")+text, p.width)
	}
	return view.Row(t, text, p.width, chosen)
}

func (p *painter) isLit(index int32) bool { return p.lit != none && p.contains(index, p.lit) }

// badgesOf takes a nil analysis too.
func badgesOf(a *analysis.Analysis, span model.Span) []report.Badge {
	badges := report.RowBadges(a, span)
	if span.Inferred() {
		badges = append(badges, report.Badge{Text: "inferred", Tone: report.Muted})
	}
	return badges
}

func (p *painter) durationOf(span model.Span) time.Duration {
	if p.ticking && span.Running() && span.Start() != 0 {
		return time.Duration(max(p.to-span.Start(), 0))
	}
	return span.Duration()
}

// label is the lead, the name and the subtitle.
func (p *painter) label(index int32, width int) string {
	t, span := p.theme, p.span(index)
	style := t.Text
	switch {
	case p.isMatch(index):
		style = t.Match
	case p.isLit(index):
		style = t.Accent.Bold()
	case p.filter != nil, span.IsPlaceholder():
		style = t.Muted
	case span.HasChildren():
		style = t.Strong
	}
	text := p.lead(index)
	name := report.Name(span, width-report.Width(text))
	if span.IsPlaceholder() && p.env.IsLive(p.trace) {
		name = "(running)"
	}
	text += style.Render(name)
	const shortestSubtitle = 4
	if subtitle := report.Subtitle(span, width); subtitle != "" && width-report.Width(text) >= 2+shortestSubtitle {
		text += t.Muted.Render("  " + subtitle)
	}
	return text
}

// lead is the guides and the fold marker.
func (p *painter) lead(index int32) string {
	guides := p.theme.Faint.Render(p.guides(index))
	switch {
	case p.isFolded(index):
		return guides + p.theme.Accent.Render("▸ ")
	case p.hasChildren(index):
		return guides + p.theme.Muted.Render("▾ ")
	}
	return guides
}

// guides draws the lines to a row's nearest ancestors. Where there are too many to
// draw, the row's depth stands in for the rest.
func (p *painter) guides(index int32) string {
	depth := p.span(index).Depth() - p.root.Depth()
	levels, lead := depth, report.Spaces(p.step-2)
	if most := p.name / 2 / p.step; depth > most && p.step == 2 {
		number := strconv.Itoa(depth) + "┊"
		levels = max(most-(len(number)-1)/2, 1)
		lead = report.PadLeft(number, max(2*(most-levels), report.Width(number)))
	}
	if levels = min(levels, p.name); levels <= 0 {
		return ""
	}
	parts := make([]string, 0, levels+1)
	for level := range levels {
		switch last := p.isLast(index); {
		case level == 0 && last:
			parts = append(parts, "└ ")
		case level == 0:
			parts = append(parts, "├ ")
		case last:
			parts = append(parts, report.Spaces(p.step))
		default:
			parts = append(parts, "│"+report.Spaces(p.step-1))
		}
		index = p.parent(index)
	}
	slices.Reverse(parts)
	return lead + strings.Join(parts, "")
}

// waterfall shows when a span ran. Without a clock it shows its share of the time,
// and without durations either, of the spend.
func (p *painter) waterfall(span model.Span) string {
	width := p.bar - 2
	var bar string
	switch {
	case width <= 0:
		return ""
	case p.to > p.from:
		bar = report.Waterfall(span, p.from, p.to, width)
	case p.duration > 0:
		bar = report.Bar(p.analysis.TimeShare(span), width)
	default:
		bar = report.Bar(analysis.Share(span.Totals(), span.Trace().Totals()), width)
	}
	style := p.theme.Kind(span.Kind())
	switch {
	case span.Failed():
		style = p.theme.Error
	case span.Finish() >= record.FinishLength:
		style = p.theme.Warning
	case span.HasChildren():
		style = p.theme.DimKind(span.Kind())
	}
	if !p.analysis.OnCriticalPath(span) {
		bar = report.OffPath(bar)
	}
	return "  " + style.Render(bar)
}
