package tree

import (
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	gap           = "  "
	foldMarkWidth = 2
)

// painter draws the rows of one frame.
type painter struct {
	*visit
	env    *view.Env
	theme  *theme.Theme
	width  int
	widths columnWidths

	costs     costs
	arguments map[model.Handle]string // of tools; empty unless content shows
	excerpts  *view.Excerpts

	rootDepth int   // of the span that is drawn as the root
	from, to  int64 // the times at the waterfall's edges
	clockRuns bool  // running spans last until now
}

func (v *View) newPainter(width int) *painter {
	p := &painter{visit: v.shown, env: v.env, theme: v.env.Theme, width: width, clockRuns: v.clockRuns()}
	p.costs = v.visibleCosts()
	p.excerpts = &v.excerpts
	p.arguments = v.visibleTools().arguments
	p.from, p.to = p.trace.Start(), p.trace.End()
	if p.clockRuns {
		p.to = max(p.to, v.env.Now.UnixNano())
	}
	if p.zoom != none {
		root := p.span(p.zoom)
		p.rootDepth = p.depth(p.zoom)
		if root.Start() != 0 && root.Duration() > 0 {
			p.from, p.to = root.Start(), root.End()
		}
	}
	showsExcerpts := len(p.filter.Words()) > 0 && v.env.ShowsContent(p.key())
	p.widths = fitColumns(p.hierarchy, width, p.hasTimeline(), len(p.arguments) > 0 || showsExcerpts)
	return p
}

func (p *painter) hasTimeline() bool { return p.to > p.from }

// titles names the columns. The names have the view's modes for their title.
func (p *painter) titles(modes string) []view.Column {
	return []view.Column{
		{Width: view.CursorWidth + 1},
		{Title: modes, Width: p.widths.name + p.widths.badges - 1, Left: true},
		{Title: "in→out", Width: p.widths.tokens},
		{Title: "cost", Width: p.widths.cost},
		{Title: "time", Width: p.widths.duration},
		{Title: p.waterfallTitle(), Width: p.widths.bar},
	}
}

// waterfallTitle says what the whole width of the waterfall stands for.
func (p *painter) waterfallTitle() string {
	const cellsAroundTitle = 3
	title := "share of the spend"
	if p.hasTimeline() {
		title = wording.Duration(time.Duration(p.to - p.from))
	} else if p.widths.duration > 0 {
		title = "share of the time"
	}
	if len(title)+cellsAroundTitle > p.widths.bar {
		return "share"
	}
	return title
}

func (p *painter) row(node int32, chosen bool) string {
	t := p.theme
	span := p.span(node)
	costStyle := t.Cost
	if !span.IsCall() {
		costStyle = t.Muted
	}
	text := p.labelAndBadges(node) +
		p.tokens(span) +
		costStyle.Render(termtext.PadLeft(wording.SpanCost(span), p.widths.cost)) +
		termtext.PadLeft(wording.Duration(p.duration(span)), p.widths.duration) +
		p.waterfall(span)
	if !chosen && p.isOnPath(node) {
		return termtext.Pad(t.Accent.Render("» ")+text, p.width)
	}
	return view.Row(t, text, p.width, chosen)
}

// tokens is what a tool added to the context, or else the tokens of the calls at or below a span.
func (p *painter) tokens(span model.Span) string {
	added := wording.Added(p.costs.additions[span.Handle()])
	if added != "" && span.Totals().Calls == 0 {
		return p.theme.Kind(analysis.StepKind(span)).Render(termtext.PadLeft(added, p.widths.tokens))
	}
	return p.theme.Muted.Render(termtext.PadLeft(wording.Flow(span.Totals()), p.widths.tokens))
}

// badges are those of badgesOf and a call's use of the cache, which takes the place of an
// ordinary finish reason.
func (p *painter) badges(span model.Span) string {
	badges := wording.Settle(badgesOf(p.analysis, span), span.Activity(p.env.Watch()))
	cache := wording.CacheBadge(span, p.costs.losses[span.Handle()])
	if cache.Text == "" {
		return p.theme.Badges(badges)
	}
	isFinishReason := func(b termtext.Badge) bool { return b.Tone == termtext.Muted && b != inferredBadge }
	return p.theme.Badges(append(slices.DeleteFunc(badges, isFinishReason), cache))
}

// labelAndBadges fills the columns of the name and the badges, which borrow from each
// other. Badges take up to half of both. A name that would be cut pushes them to the
// right, as far as they leave room.
func (p *painter) labelAndBadges(node int32) string {
	span := p.span(node)
	width := p.widths.name + p.widths.badges
	badges := termtext.Truncate(p.badges(span), max(width/2, 1))
	if badges == "" {
		return termtext.Pad(p.label(node, width), width)
	}
	badges = " " + badges
	needed := termtext.Width(p.prefix(node)) + termtext.Width(nameOf(span, width))
	labelWidth := min(max(p.widths.name, needed), width-termtext.Width(badges))
	return termtext.Pad(termtext.Pad(p.label(node, labelWidth), labelWidth)+badges, width)
}

var inferredBadge = termtext.Badge{Text: "inferred", Tone: termtext.Muted}

// badgesOf returns a span's badges. With a nil analysis, it leaves out those for findings.
func badgesOf(a *analysis.Analysis, span model.Span) []termtext.Badge {
	badges := wording.RowBadges(a, span)
	if span.Inferred() {
		badges = append(badges, inferredBadge)
	}
	return badges
}

func (p *painter) duration(span model.Span) time.Duration {
	if p.clockRuns && span.Running() && span.Start() != 0 {
		return time.Duration(max(p.to-span.Start(), 0))
	}
	return span.Duration()
}

// waterfall shows when a span ran. Without clock times it shows the span's share of the
// time, and without durations either, its share of the spend.
func (p *painter) waterfall(span model.Span) string {
	width := p.widths.bar - len(gap)
	var bar string
	switch {
	case width <= 0:
		return ""
	case p.hasTimeline():
		bar = chart.Waterfall(span, p.from, p.to, width)
	case p.widths.duration > 0:
		bar = chart.Bar(p.analysis.TimeShare(span), width)
	default:
		bar = chart.Bar(analysis.Share(span.Totals(), span.Trace().Totals()), width)
	}
	if !p.analysis.OnCriticalPath(span) {
		bar = chart.OffPath(bar)
	}
	return gap + p.barStyle(span).Render(bar)
}

func (p *painter) barStyle(span model.Span) theme.Style {
	cutShort := span.Finish() >= record.FinishLength
	switch {
	case span.Failed():
		return p.theme.Error
	case cutShort:
		return p.theme.Warning
	case analysis.IsStep(span):
		return p.theme.Kind(analysis.StepKind(span))
	case span.HasChildren() || !p.steps.Has(span.Position()):
		return p.theme.DimKind(span.Kind())
	}
	return p.theme.Kind(span.Kind())
}
