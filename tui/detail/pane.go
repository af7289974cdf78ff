// Package detail is the pane that says everything about one span.
//
// From the top, it shows what went wrong, the messages that are new at the span, a
// summary (summary.go), further facts (facts.go), the rest of the content, and events and
// attributes. The summary and the facts come from the store and are drawn at once. The
// rest is the body (body.go, content.go), which is read again from the input off the UI
// thread. All of them add lines to a writer (writer.go), which
// highlights the filter's words (highlight.go).
package detail

import (
	"cmp"
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

// Subject is the span to describe.
type Subject struct {
	Span     model.Span
	Analysis *analysis.Analysis
	Revealed bool // the user has asked for this trace's content
	// From is a descendant of Span whose path to the root is highlighted, or the zero Span.
	From model.Span
	// Run is what other spans recorded of this tool's run. It is empty unless content shows.
	Run conversation.ToolRun
	// Addition is what a tool put into the context, and Loss is how a call lost the cache. Both may be zero.
	Addition contexts.Addition
	Loss     *contexts.Loss
}

// bodyRequest is everything that a body depends on.
type bodyRequest struct {
	span     model.Span
	revealed bool
	run      conversation.ToolRun
	width    int
	theme    *theme.Theme
	filter   *query.Filter
}

// sameSubject reports whether two requests are for the same span with the same content.
// If so, the body of one may stay on screen until that of the other is ready.
func (r bodyRequest) sameSubject(other bodyRequest) bool {
	if r == (bodyRequest{}) {
		return false
	}
	return r.span.Handle() == other.span.Handle() && r.revealed == other.revealed
}

// Pane is the detail pane.
type Pane struct {
	env           *view.Env
	subject       Subject
	width, height int
	top           int // the first line that was scrolled to

	requested bodyRequest
	body      *body // nil until it has been read
	reading   view.Task[*body]
	// Only one read runs at a time, so reads of one snapshot share a reader and its cache.
	reader         *model.DetailReader
	readerSnapshot *model.Snapshot
}

// New returns an empty pane.
func New(env *view.Env) *Pane { return &Pane{env: env} }

// Show points the pane at a span, in a space of this size.
func (p *Pane) Show(subject Subject, width, height int) {
	p.subject = subject
	p.width, p.height = width, height
	request := bodyRequest{
		span:     subject.Span,
		revealed: subject.Revealed,
		run:      subject.Run,
		width:    width,
		theme:    p.env.Theme,
		filter:   p.env.Filter,
	}
	if request == p.requested {
		return
	}
	if !p.requested.sameSubject(request) {
		p.body = nil
		p.top = 0
	}
	p.requested = request
	p.readBody(request)
}

func (p *Pane) readBody(request bodyRequest) {
	if snapshot := request.span.Trace().Snapshot(); snapshot != p.readerSnapshot {
		p.readerSnapshot = snapshot
		p.reader = snapshot.NewDetailReader()
	}
	reader := p.reader
	visible := visibility{policy: p.env.Privacy, revealed: request.revealed}
	read := func(context.Context) *body {
		detail, err := reader.Read(request.span)
		w := newWriter(request.theme, request.width)
		w.highlight = highlightPattern(request.filter)
		return newBody(w, request.span, request.run, detail, err, visible)
	}
	p.reading.Queue(p.env, read, func(b *body) {
		if !request.sameSubject(p.requested) {
			return
		}
		isFirst := p.body == nil
		p.body = b
		if isFirst {
			p.scrollToHighlight()
		}
	})
}

// scrollToHighlight brings the first highlight in the content to the middle of the
// pane, if it is below the pane's last line.
func (p *Pane) scrollToHighlight() {
	if p.body.firstHighlight == 0 {
		return
	}
	line := len(p.troubleLines()) + p.body.firstHighlight
	if p.body.firstHighlight > len(p.body.lead) {
		line += len(p.factLines())
	}
	if height := p.textHeight(); line > height {
		p.Scroll(line - (height+1)/2)
	}
}

// textHeight is the number of lines under the pane's divider.
func (p *Pane) textHeight() int { return p.height - 1 }

// Key scrolls, and reports whether msg is a movement key.
func (p *Pane) Key(msg tea.KeyPressMsg) bool {
	moved, ok := view.RowsMoved(msg, p.textHeight())
	p.Scroll(moved)
	return ok
}

// Scroll moves down by some lines, as far as the text goes.
func (p *Pane) Scroll(lines int) {
	p.top = view.Clamp(p.top+lines, 0, len(p.lines())-p.textHeight())
}

func (p *Pane) troubleLines() []string {
	w := newWriter(p.env.Theme, p.width)
	w.trouble(p.subject, cmp.Or(p.body, &body{}))
	return w.lines
}

func (p *Pane) factLines() []string {
	b := cmp.Or(p.body, &body{})
	w := newWriter(p.env.Theme, p.width)
	if len(b.lead) > 0 {
		w.heading("span")
	}
	w.summary(p.subject, b)
	w.furtherFacts(p.subject.Span, p.env.Privacy)
	return w.lines
}

// lines is the whole text. The new messages come before the figures, so that someone who
// asks for content sees it without scrolling.
func (p *Pane) lines() []string {
	b := cmp.Or(p.body, &body{})
	return slices.Concat(p.troubleLines(), b.lead, p.factLines(), b.rest)
}

// Render draws the pane under a divider that has the span's ancestors and id.
func (p *Pane) Render(focused bool) []string {
	if p.height <= 0 {
		return nil
	}
	lines := p.lines()
	top := view.Clamp(p.top, 0, len(lines)-p.textHeight())
	list := view.List{Top: top, Rows: len(lines), Width: p.width, Height: p.textHeight()}
	text := list.Render(p.env.Theme, func(line int) string { return lines[line] })
	return append([]string{p.divider(focused)}, text...)
}

func (p *Pane) divider(focused bool) string {
	const dashesAndMargins = 10
	t := p.env.Theme
	span := p.subject.Span
	id := t.Muted.Render("span ") + termtext.Clip(span.ID(), p.width/2)
	focusMark := ""
	style := t.Strong
	if focused {
		focusMark = t.Accent.Render("▶ ")
		style = t.Accent.Bold()
	}
	room := p.width - termtext.Width(focusMark+id) - dashesAndMargins
	return view.Divider(t, focusMark+breadcrumbs(t, span, style, room), id, p.width)
}

// breadcrumbs names a span, in a style, after as many of its ancestors as fit in width.
func breadcrumbs(t *theme.Theme, span model.Span, style theme.Style, width int) string {
	const (
		separator = " › "
		ellipsis  = "… › "
	)
	text := style.Render(termtext.Clip(span.Name(), width))
	for ancestor, ok := span.Parent(); ok; ancestor, ok = ancestor.Parent() {
		name := termtext.Clip(ancestor.Name(), width) + separator
		needed := termtext.Width(name + text)
		if ancestor.Depth() > 0 {
			needed += termtext.Width(ellipsis) // in case the next ancestor does not fit
		}
		if needed > width {
			return termtext.Truncate(t.Muted.Render(ellipsis)+text, width)
		}
		text = t.Muted.Render(name) + text
	}
	return text
}
