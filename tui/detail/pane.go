// Package detail is the pane that says everything about one span. What the store
// holds is drawn at once; attributes and content are read off the UI thread.
package detail

import (
	"cmp"
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

// Subject is the span to describe.
type Subject struct {
	Span     model.Span
	Analysis *analysis.Analysis
	Revealed bool // the user has asked for this trace's content
	// From is a span below, whose path up to Span is lit. It is the zero Span otherwise.
	From model.Span
}

// order is everything that a body depends on.
type order struct {
	span    model.Span
	content bool
	width   int
	theme   *theme.Theme
	filter  *query.Filter
}

// Pane is the detail pane.
type Pane struct {
	env           *view.Env
	subject       Subject
	width, height int
	scroll        view.Scroll

	ordered order
	body    *body // nil until it has been read
	reading view.Task[*body]
	// Only one read runs at a time, so they share a reader and its cache.
	reader   *model.DetailReader
	snapshot *model.Snapshot
}

// New returns an empty pane.
func New(env *view.Env) *Pane { return &Pane{env: env} }

// Show points the pane at a span, in a space of this size.
func (p *Pane) Show(subject Subject, width, height int) {
	p.subject, p.width, p.height = subject, width, height
	next := order{subject.Span, subject.Revealed, width, p.env.Theme, p.env.Filter}
	if next == p.ordered {
		return
	}
	if !p.ordered.isLike(next) {
		p.body, p.scroll = nil, view.Scroll{}
	}
	p.ordered = next
	if snapshot := subject.Span.Trace().Snapshot(); snapshot != p.snapshot {
		p.snapshot, p.reader = snapshot, snapshot.NewDetailReader()
	}
	reader, privacy := p.reader, viewer{p.env.Privacy, subject.Revealed}
	p.reading.Queue(p.env, func(context.Context) *body {
		detail, err := reader.Read(next.span)
		s := newSheet(next.theme, next.width)
		s.sought = soughtBy(next.filter)
		return newBody(s, next.span, detail, err, privacy)
	}, func(b *body) {
		if !next.isLike(p.ordered) {
			return
		}
		opening := p.body == nil
		if p.body = b; opening && b.found > 0 {
			p.scrollToFound()
		}
	})
}

// scrollToFound brings what the filter sought in the content to the middle, if it is below the pane.
func (p *Pane) scrollToFound() {
	if line, height := len(p.summary())+p.body.found, p.height-1; line > height {
		p.Scroll(line - (height+1)/2)
	}
}

// isLike reports whether the body of one order may stand in until that of the other is ready.
func (o order) isLike(other order) bool {
	return o.theme != nil && o.span.Handle() == other.span.Handle() && o.content == other.content
}

// Key scrolls, and reports whether msg is a movement key.
func (p *Pane) Key(msg tea.KeyPressMsg) bool {
	step, ok := view.Step(msg, p.height-1)
	p.Scroll(step)
	return ok
}

// Scroll moves down by some lines.
func (p *Pane) Scroll(lines int) { p.scroll.By(lines, len(p.lines()), p.height-1) }

func (p *Pane) summary() []string {
	s := newSheet(p.env.Theme, p.width)
	s.summary(p.subject, p.body)
	return s.lines
}

func (p *Pane) lines() []string {
	b, below := cmp.Or(p.body, &body{}), newSheet(p.env.Theme, p.width)
	if len(b.messages) > 0 { // who asks for content sees it without scrolling
		below.heading("span")
	}
	below.particulars(p.subject.Span, p.env.Privacy)
	return slices.Concat(p.summary(), b.messages, below.lines, b.lines)
}

// Render draws the pane under a rule that has the span's path and id.
func (p *Pane) Render(focused bool) []string {
	if p.height <= 0 {
		return nil
	}
	t, span, height := p.env.Theme, p.subject.Span, p.height-1
	id := t.Muted.Render("span ") + report.Clip(span.ID(), p.width/2)
	mark, style := "", t.Strong
	if focused {
		mark, style = t.Accent.Render("▶ "), t.Accent.Bold()
	}
	const ruleCells = 10
	rule := view.Rule(t, mark+path(t, span, style, p.width-report.Width(mark+id)-ruleCells), id, p.width)
	lines := p.lines()
	scroll := p.scroll
	scroll.By(0, len(lines), height)
	return append([]string{rule}, view.WithScrollbar(t, scroll.Window(lines, height), p.width, scroll.Top, len(lines))...)
}

// path names a span and as many of its ancestors as fit in width.
func path(t *theme.Theme, span model.Span, style theme.Style, width int) string {
	const separator, more = " › ", "… › "
	text := style.Render(report.Clip(span.Name(), width))
	for above, ok := span.Parent(); ok; above, ok = above.Parent() {
		name, reserve := report.Clip(above.Name(), width)+separator, min(above.Depth(), 1)*report.Width(more)
		if report.Width(name+text)+reserve > width {
			return report.Truncate(t.Muted.Render(more)+text, width)
		}
		text = t.Muted.Render(name) + text
	}
	return text
}
